"""`expert`: plays the heuristic's best moves out on imagined dice, and keeps what wins most.

All candidates meet the same imagined dice, the worse half is dropped again and again, and the
heuristic's own opinion counts as a number of rollouts. The dice come from the policy's own stream.
"""

import math

import numpy as np

from rollsim.compiled.bits import wide
from rollsim.compiled.dice import next_bits
from rollsim.compiled.jit import Struct, inline, kernel, routine
from rollsim.compiled.structs import copy_struct, layout, local, new_struct
from rollsim.games.bears.policies import heuristic, rerolling, taking
from rollsim.games.bears.policies.best_sets import best_set
from rollsim.games.bears.policies.deciding import ANY_MOVE, allowed
from rollsim.games.bears.policies.outlook import OUTLOOK, look, with_columns
from rollsim.games.bears.policies.shortlist import MAX_LISTED, SHORTLIST, offer
from rollsim.games.bears.policies.weights import ONE, POINT, WEIGHTS, make_weights
from rollsim.games.bears.rules import mechanics, options, takes
from rollsim.games.bears.rules.position import NO_TARGET, POSITION, SAME
from rollsim.inputs.options import whole
from rollsim.players.halving import sequential_halving

BUDGET = whole("budget", 1600, 1, 10**6, "about how many turns it imagines for a decision")

SEARCH = layout(
    weights=WEIGHTS,
    effort=heuristic.EFFORT,
    budget=np.int64,
    takes=np.int64,  # the most that are played out
    doubt=np.int64,  # the worth by which the heuristic may be wrong about a move
    weighs_bonus=np.bool_,
    column_doubt=np.int64,  # the worth that other columns than the heuristic's are taken to lose
    # By rounds to come: the lead that multiplies the odds of winning by e.
    spread=(np.float64, options.MAX_ROUNDS),
)
_TRIALS = layout(
    wins=(np.float64, MAX_LISTED),  # summed chances, by candidate
    openness=np.float64,  # summed chance * (1 - chance), over all rollouts
    rollouts=np.int64,
    rounds_to_come=np.int64,  # summed too
)
_Context = tuple[Struct, Struct, Struct, Struct, Struct]  # setup, search, position, moves, trials
_TRUST = 50  # the rollouts that the heuristic's opinion counts as
_DECIDED = 0.01  # below this mean openness, no move is likely to change the winner
_FINE = 1e9  # turns summed chances into a shortlist's integers


def make_search(setup: Struct, budget: int) -> Struct:
    search = new_struct(SEARCH)
    search["weights"], search["budget"] = make_weights(setup), budget
    width = math.isqrt(math.isqrt(budget))
    heuristic.set_effort(search["effort"], budget / 60)
    search["takes"] = min(max(width - 1, 2), 16)
    search["effort"]["finalists"] = min(max(width - 2, 2), 12)
    search["effort"]["sets_weighed"] = max(2 * search["takes"] + 2, 8)
    search["effort"]["set_blocks"] = (width + 3) // 4
    search["effort"]["weighs_replies"] = True
    search["weighs_bonus"] = setup["position_bonus"].any()
    # A round's luck grows with the points that are at stake in it.
    at_stake = 6 * setup["values"].sum() + 2 * setup["animal_points"] + 2 * setup["bonus"].max()
    luck = 0.08 * POINT * max(int(at_stake), 1)
    search["doubt"] = round(luck * width / 14)
    search["column_doubt"] = round(luck / 4)
    search["spread"] = [luck * math.sqrt(rounds + 0.06) for rounds in range(options.MAX_ROUNDS)]
    return search


@inline
def _play_on(setup: Struct, weights: Struct, position: Struct, move: int, key: int) -> None:
    """Make a move, and finish the round by the heuristic's first impressions."""
    own = local(OUTLOOK)
    if position.rolled:
        mechanics.apply_take(setup, position, move)
    else:
        mechanics.roll(position, move, key)
    while position.rolled or not mechanics.round_is_over(setup, position):
        look(setup, weights, position, position.seat, wide(ONE), own)
        if not position.rolled:
            if mechanics.in_opening(setup, position):
                dice = mechanics.opening_dice(setup, position.turn)
            else:
                keep = best_set(setup, weights, own, position)
                dice = rerolling.reroll_beside(setup, position, keep)
            mechanics.roll(position, dice, key)
        take = best_set(setup, weights, own, position)
        mechanics.apply_take(setup, position, with_columns(setup, weights, position, take, wide(0)))


@inline
def _rounds_to_come(setup: Struct, position: Struct) -> int:
    """Between rounds. With a target, as many as the leader needs at its pace so far."""
    most = setup.rounds - position.round
    if setup.target_score == NO_TARGET:
        return most
    totals = position.totals
    best = max(totals[0], totals[1], totals[2], totals[3], 1)
    needed = (max(setup.target_score - best, 0) * position.round + best - 1) // best
    return 0 if position.game_is_over else min(max(needed, 1), most)


@inline
def _add_coming_bonuses(setup: Struct, position: Struct, rounds: int) -> None:
    """Add the position bonuses that are sure to come: one round's, if the totals pick starters."""
    if setup.next_start > SAME:
        rounds = min(rounds, 1)
    for _ in range(rounds):
        for seat in range(setup.players):
            position.totals[seat] += mechanics.position_points(setup, position, seat)
        position.starter = mechanics.next_starter(setup, position)


@inline
def _win_chance(setup: Struct, totals: Struct, seat: int, spread: float) -> float:
    """A soft maximum of the totals. An eighth power stands in for exp, which varies by machine."""
    odds = 0.0
    for other in range(setup.players):
        if other != seat:
            lead = totals[other] - totals[seat]
            ratio = 1 + abs(lead) * POINT / (8 * spread)
            ratio = ratio * ratio * ratio * ratio
            odds += ratio * ratio if lead > 0 else 1 / (ratio * ratio)
    return 1 / (1 + odds)


@inline
def _try_each(context: _Context, alive: Struct) -> int:
    """One rollout of each move still alive, all on the same dice. Gives the turns played."""
    setup, search, position, moves, trials = context
    imagined, key, turns = local(POSITION), next_bits(position), 0
    for place in range(alive.count):
        index = alive.moves[place]
        copy_struct(imagined, position)
        _play_on(setup, search.weights, imagined, moves.moves[index], key)
        turns += imagined.turn - position.turn
        mechanics.finish_round(setup, imagined)
        rounds = _rounds_to_come(setup, imagined)
        if search.weighs_bonus:
            _add_coming_bonuses(setup, imagined, rounds)
        chance = _win_chance(setup, imagined.totals, position.seat, search.spread[rounds])
        trials.wins[index] += chance
        trials.openness += chance * (1 - chance)
        trials.rollouts += 1
        trials.rounds_to_come += rounds
    return turns


@inline
def _add_opinions(context: _Context, alive: Struct) -> bool:
    """Add the heuristic's opinion to the rollouts. Gives whether the game is decided."""
    _, search, _, moves, trials = context
    # Openness over spread is the slope that turns the heuristic's worths into chances.
    openness = trials.openness / trials.rollouts
    slope = openness / search.spread[trials.rounds_to_come // trials.rollouts]
    for place in range(alive.count):
        index = alive.moves[place]
        opinion = _TRUST * slope * moves.worths[index]
        alive.worths[place] = (trials.wins[index] + opinion) * _FINE
    return openness < _DECIDED


_best_index = sequential_halving(_try_each, _add_opinions)


@inline
def _best_move(setup: Struct, search: Struct, position: Struct, moves: Struct) -> int:
    trials, alive = local(_TRIALS), local(SHORTLIST)
    alive.count, trials.openness, trials.rollouts, trials.rounds_to_come = 0, 0.0, 0, 0
    for index in range(moves.count):
        alive.moves[index], trials.wins[index] = index, 0.0
        alive.count += moves.worths[index] >= moves.worths[0] - search.doubt
    work = search.budget if position.rolled else search.budget // 2
    return moves.moves[_best_index((setup, search, position, moves, trials), alive, work)]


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
            take = with_columns(setup, search.weights, position, sets.moves[place], shift)
            if among != ANY_MOVE:
                take = takes.nearest_allowed(take, allowed(among))
            offer(moves, take, sets.worths[place] - abs(shift) * search.column_doubt, search.takes)


@kernel
def choose_by_search(setup: Struct, position: Struct, search: Struct, among: int) -> int:
    moves = local(SHORTLIST)
    list_moves(setup, search, position, moves, among)
    return _best_move(setup, search, position, moves)
