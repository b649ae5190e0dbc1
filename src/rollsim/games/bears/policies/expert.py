"""`expert`: plays the heuristic's best moves out on imagined dice, and keeps what wins most.

The moves race on the same imagined dice, from the policy's own stream. The heuristic's opinion
counts as a number of playouts, and a move drops out once it is unlikely to gain on the leader.
"""

import math

import numpy as np

from rollsim.compiled import lanes
from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import count_bits
from rollsim.compiled.dice import next_bits
from rollsim.compiled.jit import Struct, inline, kernel, routine
from rollsim.compiled.lanes import LANE_COUNT
from rollsim.compiled.structs import clear_struct, copy_struct, layout, local, new_struct
from rollsim.games.bears.policies import heuristic, playouts, quick_play, rerolling, taking
from rollsim.games.bears.policies.deciding import ANY_MOVE, allowed
from rollsim.games.bears.policies.outlook import with_columns
from rollsim.games.bears.policies.shortlist import MAX_LISTED, SHORTLIST, offer
from rollsim.games.bears.policies.weights import POINT, WEIGHTS, make_weights
from rollsim.games.bears.rules import mechanics, options, takes
from rollsim.games.bears.rules.position import NO_TARGET, POSITION, SAME
from rollsim.inputs.options import whole
from rollsim.players.halving import reorder

BUDGET = whole("budget", 1600, 1, 10**6, "how much it imagines for a decision")

SEARCH = layout(
    instincts=quick_play.INSTINCTS,  # first, so that the tables of both are aligned
    weights=WEIGHTS,
    effort=heuristic.EFFORT,
    takes=np.int64,  # the most that are played out
    with_other_columns=np.int64,  # the best sets, which are also tried in other columns
    column_doubt=np.int64,  # the worth that other columns than the heuristic's are taken to lose
    nearby_doubt=np.int64,  # and that a re-roll is taken to lose by a change
    climbs=np.int64,  # the most races between the best re-roll and those near it
    most_turns=np.int64,  # that one race plays out, each in all lanes
    negligible=np.float64,  # a gain in the chance of winning that is not worth more playouts
    looks_past_round=np.bool_,  # there is a position bonus or a target
    # By rounds to come: the lead that multiplies the odds of winning by e.
    spread=(np.float64, options.MAX_ROUNDS),
)
_RACE = layout(
    # By candidate. Chances are in parts of _SURE.
    wins=(np.int64, MAX_LISTED),  # summed chances
    squares=(np.int64, MAX_LISTED),  # summed squares of their differences from the leader's
    chances=(np.int32, (MAX_LISTED, LANE_COUNT)),  # of the latest playouts
    playouts=np.int64,  # of each candidate that is still in the race
    slope=np.float64,  # the chance that a unit of worth adds, summed over the leader's playouts
)
_ENDINGS = layout(
    totals=(np.int32, (options.MAX_PLAYERS, LANE_COUNT)),
    steepness=(np.float32, LANE_COUNT),  # POINT over the spread
    odds=(np.float32, LANE_COUNT),  # against winning
)
_SURE = 1 << 13
_TRUST_IN_TAKES, _TRUST_IN_REROLLS = 15, 100  # the playouts that the heuristic's opinion counts as
_ERRORS = 1.6  # the standard errors by which a move may trail, and stay in the race
_EXCHANGES = 6  # random ones, among the re-rolls near the best


def make_search(setup: Struct, budget: int) -> Struct:
    search, width = new_struct(SEARCH), math.isqrt(math.isqrt(budget))
    search["weights"], effort = make_weights(setup), search["effort"]
    quick_play.set_instincts(search["instincts"], setup, search["weights"])
    heuristic.set_effort(effort, budget / 60)
    search["takes"] = min(max(width * (width - 1), 2), MAX_LISTED - 1)
    search["with_other_columns"] = width * width // 32
    effort["sets_weighed"], effort["set_blocks"] = max(search["takes"], 8), (width + 3) // 4
    effort["finalists"], effort["weighs_replies"] = min(max(width - 1, 2), 32), True
    search["climbs"] = max(width // 2 - 1, 0)
    search["most_turns"] = budget * min(math.isqrt(budget), 48) // 24
    # Hollandica has more moves to race, so it settles for less to take the same time.
    search["negligible"] = (0.46 if setup["hollandica"] else 0.38) / math.sqrt(budget)
    search["negligible"] /= setup["players"]
    search["looks_past_round"] = setup["position_bonus"].any() or setup["target_score"] != NO_TARGET
    # A round's luck grows with the points that are at stake in it.
    at_stake = 6 * setup["values"].sum() + 2 * setup["animal_points"] + 2 * setup["bonus"].max()
    luck = 0.08 * POINT * max(int(at_stake), 1)
    search["column_doubt"], search["nearby_doubt"] = round(luck / 4), round(luck / 22)
    search["spread"] = [luck * math.sqrt(rounds + 0.06) for rounds in range(options.MAX_ROUNDS)]
    return search


@inline
def _rounds_to_come(setup: Struct, position: Struct) -> int:
    """Between rounds. With a target, as many as the leader needs at its pace so far."""
    most = setup.rounds - position.round
    if setup.target_score == NO_TARGET:
        return most
    totals = position.totals
    best = max(totals[0], totals[1], totals[2], totals[3])
    pace = max(best, 1)
    needed = (max(setup.target_score - best, 0) * position.round + pace - 1) // pace
    return min(needed, most)


@inline
def _add_coming_bonuses(setup: Struct, position: Struct, rounds: int) -> None:
    """Add the position bonuses that are sure to come: one round's, if the totals pick starters."""
    if setup.next_start > SAME:
        rounds = min(rounds, 1)
    for _ in range(rounds):
        for seat in range(setup.players):
            position.totals[seat] += mechanics.position_points(setup, position, seat)
        position.starter = mechanics.next_starter(setup, position)


@routine
def _look_past_round(setup: Struct, search: Struct, position: Struct, endings: Struct) -> None:
    after = local(POSITION)
    copy_struct(after, position)
    after.round += 1
    for lane in range(LANE_COUNT):
        after.starter = position.starter
        for seat in range(setup.players):
            after.totals[seat] = endings.totals[seat, lane]
        after.starter = mechanics.next_starter(setup, after)
        rounds = _rounds_to_come(setup, after)
        _add_coming_bonuses(setup, after, rounds)
        endings.steepness[lane] = POINT / search.spread[rounds]
        for seat in range(setup.players):
            endings.totals[seat, lane] = after.totals[seat]


@inline
def _win_chances(setup: Struct, endings: Struct, seat: int, chances: np.ndarray) -> None:
    """A soft maximum of the totals. An eighth power stands in for exp, which varies by machine."""
    one = np.float32(1)
    endings.odds.fill(0)
    for other in range(setup.players):
        for lane in range(LANE_COUNT if other != seat else 0):
            lead = np.float32(endings.totals[other, lane] - endings.totals[seat, lane])
            ratio = min(one + abs(lead) * endings.steepness[lane] / np.float32(8), np.float32(99))
            ratio = ratio * ratio * (ratio * ratio)
            endings.odds[lane] += ratio * ratio if lead > 0 else one / (ratio * ratio)
    for lane in range(LANE_COUNT):
        chances[lane] = np.int32(np.float32(_SURE) / (one + endings.odds[lane]))


@inline
def _try_each(
    setup: Struct, search: Struct, position: Struct, moves: Struct, alive: Struct, race: Struct
) -> int:
    """Play out each move that is still alive, all on the same dice. Gives the turns played."""
    endings, key, turns = local(_ENDINGS), next_bits(position), 0
    endings.steepness.fill(POINT / search.spread[setup.rounds - position.round - 1])
    for index in alive.moves[: alive.count]:
        move = moves.moves[index]
        turns += playouts.play_out(
            setup, search.weights, search.instincts, position, move, key, endings.totals
        )
        if search.looks_past_round:
            _look_past_round(setup, search, position, endings)
        _win_chances(setup, endings, position.seat, race.chances[index])
    leader = lanes.load(race.chances[alive.moves[0]])
    for place in range(alive.count):
        index = alive.moves[place]
        chances = lanes.load(race.chances[index])
        gaps = chances - (leader if place else lanes.load(race.chances[alive.moves[1]]))
        race.wins[index] += lanes.total(chances)
        race.squares[index] += lanes.total(gaps * gaps)
    race.slope += lanes.total(leader * (_SURE - leader)) / _SURE * endings.steepness[0] / POINT
    race.playouts += LANE_COUNT
    return turns


@inline
def _drop_laggards(
    search: Struct, moves: Struct, is_take: bool, alive: Struct, race: Struct
) -> None:
    """Rank the moves, and keep those that may yet beat the leader by enough to matter."""
    trust = _TRUST_IN_TAKES if is_take else _TRUST_IN_REROLLS
    for place in range(alive.count):
        index = alive.moves[place]
        opinion = trust * race.slope / race.playouts * moves.worths[index]
        alive.worths[place] = race.wins[index] + opinion
    reorder(alive)
    # A variance from few playouts may be far too low, so the margin starts wider.
    margin = _ERRORS * _ERRORS * (1 + LANE_COUNT / race.playouts)
    evidence, kept = race.playouts + trust, 1
    for place in range(1, alive.count):
        index = alive.moves[kept] = alive.moves[place]
        gap = (alive.worths[0] - alive.worths[place]) / evidence + search.negligible * _SURE
        kept += gap * gap < margin * race.squares[index] / race.playouts / evidence
    alive.count = kept


@routine
def _best_move(setup: Struct, search: Struct, position: Struct, moves: Struct) -> int:
    race, alive = local(_RACE), local(SHORTLIST)
    clear_struct(race)
    alive.count, turns = moves.count, 0
    for index in range(moves.count):
        alive.moves[index] = index
    while alive.count > 1 and turns < search.most_turns:
        turns += _try_each(setup, search, position, moves, alive, race)
        _drop_laggards(search, moves, position.rolled, alive, race)
    return moves.moves[alive.moves[0]]


@routine
def list_moves(setup: Struct, search: Struct, position: Struct, moves: Struct, among: int) -> None:
    """The moves worth a search, for whichever decision is due, in the heuristic's order."""
    if not position.rolled:
        rerolling.rank_rerolls(setup, search.weights, position, search.effort, moves, among)
        return
    sets = local(SHORTLIST)
    taking.rank_sets(setup, search.weights, position, search.effort, sets, among)
    moves.count = 0
    for place in range(sets.count):
        for shift in (0, -1, 1):  # the heuristic's columns, then higher and lower ones
            if shift and place >= search.with_other_columns:
                break
            take = with_columns(setup, search.weights, position, sets.moves[place], shift)
            if among != ANY_MOVE:
                take = takes.nearest_allowed(take, allowed(among))
            offer(moves, take, sets.worths[place] - abs(shift) * search.column_doubt, search.takes)


@inline
def _list_near(setup: Struct, search: Struct, position: Struct, best: int, moves: Struct) -> None:
    """A re-roll, those with a die more or fewer, some with one exchanged, and none at all."""
    moves.count, worth = 0, -search.nearby_doubt
    offer(moves, rerolling.canonical(position, best), 0, MAX_LISTED)
    offer(moves, 0, worth, MAX_LISTED)
    for die in each_bit(position.pool):
        if count_bits(best ^ 1 << die) <= setup.max_reroll:
            offer(moves, rerolling.canonical(position, best ^ 1 << die), worth, MAX_LISTED)
    for _ in range(_EXCHANGES):
        dice = rerolling.varied(setup, position, best)
        offer(moves, rerolling.canonical(position, dice), worth, MAX_LISTED)


@kernel
def choose_by_search(setup: Struct, position: Struct, search: Struct, among: int) -> int:
    moves = local(SHORTLIST)
    list_moves(setup, search, position, moves, among)
    best = _best_move(setup, search, position, moves)
    if position.rolled or among != ANY_MOVE or setup.max_reroll == 0 or position.pool == 0:
        return best
    for _ in range(search.climbs):
        _list_near(setup, search, position, best, moves)
        best = _best_move(setup, search, position, moves)
        if best == moves.moves[0]:
            break
    return best
