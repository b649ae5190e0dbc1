"""`expert`: plays the heuristic's best moves out on imagined dice, and keeps what wins most.

All candidates meet the same imagined dice, the worse half is dropped again and again, and the
heuristic's own opinion counts as a few rollouts. The dice come from the policy's own stream.
"""

import math

import numpy as np

from rollsim.core.bits import count_bits, select, without_lowest
from rollsim.core.dice import next_bits
from rollsim.core.jit import Record, inline, kernel, routine
from rollsim.core.native import copy_record, layout, local, new_record
from rollsim.core.options import whole
from rollsim.games.bears.heuristic import helpful_colors, rank_rerolls, rank_sets
from rollsim.games.bears.options import MAX_ROUNDS
from rollsim.games.bears.outlook import OUTLOOK, best_set, expected_score, look, with_columns
from rollsim.games.bears.rules import (
    apply_take,
    dice_of_set,
    in_opening,
    opening_dice,
    roll,
    round_is_over,
    round_score,
)
from rollsim.games.bears.shortlist import MAX_LISTED, SHORTLIST, offer, reorder
from rollsim.games.bears.state import POSITION, counts_of, dice_of_colors
from rollsim.games.bears.weights import DEFAULT_TACTICS, POINT, WEIGHTS, WHOLE, make_weights

BUDGET = whole("budget", 1200, 1, 10**6, "imagined turns for each decision; more is stronger")

SEARCH = layout(
    weights=WEIGHTS,
    budget=np.int64,
    sets=np.int64,  # candidates
    rerolls=np.int64,
    rerolls_sifted=np.int64,
    blocks=np.int64,  # of rolls that the heuristic imagines
    horizon=np.int64,
    trust=np.float64,
    cols=np.int64,
    rblocks=np.int64,
    rtrust=np.float64,
    gap=np.float64,
    rgap=np.float64,
    rbudget=np.float64,
    # By rounds to come: the lead that multiplies the odds of winning by e.
    spread=(np.float64, MAX_ROUNDS),
)
_TRIALS = layout(wins=(np.float64, MAX_LISTED), slope=np.float64, rollouts=np.int64)
_CERTAIN = 1e9
KNOBS = {}


def make_search(setup: Record, budget: int) -> Record:
    search = new_record(SEARCH)
    search["weights"] = make_weights(setup, DEFAULT_TACTICS)
    search["budget"] = budget
    k = (
        dict(
            sets=6,
            rerolls=4,
            rerolls_sifted=16,
            blocks=2,
            horizon=99,
            trust=30,
            cols=1,
            rblocks=2,
            rtrust=30,
            soft=0.1,
            gap=99,
            rgap=99,
            rbudget=1,
        )
        | KNOBS
    )
    soft = k.pop("soft")
    for n, v in k.items():
        search[n] = v
    at_stake = 6 * setup["values"].sum() + 2 * setup["animal_points"] + 2 * setup["bonus"].max()
    for rounds in range(MAX_ROUNDS):
        search["spread"][rounds] = 0.08 * POINT * max(at_stake, 1) * math.sqrt(rounds + soft)
    return search


@inline
def _quick_reroll(setup: Record, position: Record, keep: int) -> int:
    """All dice but a set's; if too many, those that could join it. No chance is involved, so
    that rollouts of different moves stay alike."""
    dice = position.pool ^ dice_of_set(position, keep)
    helpful = dice & dice_of_colors(helpful_colors(keep))
    for _ in range(count_bits(dice) - setup.max_reroll):
        spare = select(dice & ~helpful != 0, dice & ~helpful, dice)
        dice ^= spare ^ without_lowest(spare)
    return dice


@inline
def _play_on(setup: Record, search: Record, position: Record, move: int, key: int) -> None:
    """Make a move, and play on by the heuristic's first impressions."""
    weights, stop = search.weights, position.turn + search.horizon
    own = local(OUTLOOK)
    if position.rolled:
        apply_take(setup, position, move)
    else:
        roll(position, move, key)
    while position.rolled or not (round_is_over(setup, position) or position.turn >= stop):
        look(setup, weights, position, position.seat, np.int64(WHOLE), own)
        if not position.rolled:
            if in_opening(setup, position):
                dice = opening_dice(setup, position.turn)
            else:
                keep = best_set(setup, weights, own, counts_of(position))[1]
                dice = _quick_reroll(setup, position, keep)
            roll(position, dice, key)
        take = best_set(setup, weights, own, counts_of(position))[1]
        apply_take(setup, position, with_columns(setup, weights, position, take, np.int64(0)))


@inline
def _final_worth(setup: Record, search: Record, position: Record, seat: int) -> int:
    if round_is_over(setup, position):
        return POINT * (position.totals[seat] + round_score(setup, position, seat))
    return POINT * position.totals[seat] + expected_score(setup, search.weights, position, seat)


@inline
def _win_chance(setup: Record, search: Record, position: Record, seat: int, spread: float) -> float:
    """A soft maximum of the totals. The power stands in for exp, which varies by machine."""
    own, odds = _final_worth(setup, search, position, seat), 0.0
    for other in range(setup.players):
        if other != seat:
            lead = (_final_worth(setup, search, position, other) - own) / spread
            ratio = 1 + abs(lead) / 8
            ratio = ratio * ratio * ratio * ratio
            odds += ratio * ratio if lead > 0 else 1 / (ratio * ratio)
    return 1 / (1 + odds)


@routine
def _best_move(setup: Record, search: Record, position: Record, candidates: Record) -> int:
    trials, alive, imagined = local(_TRIALS), local(SHORTLIST), local(POSITION)
    spread = search.spread[setup.rounds - 1 - position.round]
    trust = search.trust if position.rolled else search.rtrust
    alive.count, trials.slope, trials.rollouts = candidates.count, 0.0, 0
    for place in range(candidates.count):
        alive.moves[place], trials.wins[place] = place, 0.0
    work = search.budget if position.rolled else int(search.budget * search.rbudget)
    gap = (search.gap if position.rolled else search.rgap) * POINT
    while candidates.worths[alive.count - 1] < candidates.worths[0] - gap:
        alive.count -= 1
    while alive.count > 1:
        halvings = 1
        while 1 << halvings < alive.count:
            halvings += 1
        rest = work - work // halvings
        while work > rest:
            key = next_bits(position)
            for place in range(alive.count):
                index = alive.moves[place]
                copy_record(imagined, position)
                _play_on(setup, search, imagined, candidates.moves[index], key)
                chance = _win_chance(setup, search, imagined, position.seat, spread)
                trials.wins[index] += chance
                trials.slope += chance * (1 - chance) / spread
                trials.rollouts += 1
                work -= imagined.turn - position.turn
        # The slope turns the heuristic's points into chances of winning.
        per_worth = trust * trials.slope / max(trials.rollouts, 1)
        for place in range(alive.count):
            index = alive.moves[place]
            wins = trials.wins[index] + per_worth * candidates.worths[index]
            alive.worths[place] = int(wins * _CERTAIN)
        reorder(alive)
        alive.count = (alive.count + 1) // 2
    return candidates.moves[alive.moves[0]]


@routine
def list_moves(setup: Record, search: Record, position: Record, candidates: Record) -> None:
    """The moves worth a search, of whichever decision is due, in the heuristic's order."""
    weights = search.weights
    if not position.rolled:
        sifted, blocks = search.rerolls_sifted, search.rblocks
        rank_rerolls(setup, weights, position, sifted, blocks, search.rerolls, candidates)
        return
    sets = local(SHORTLIST)
    rank_sets(setup, weights, position, 2 * search.sets, search.blocks, sets)
    candidates.count = 0
    for place in range(sets.count):
        for shift in (0, -1, 1):  # the heuristic's columns, then higher and lower ones
            take = with_columns(setup, weights, position, sets.moves[place], shift)
            offer(
                candidates, take, sets.worths[place] - abs(shift) * POINT * search.cols, search.sets
            )


@kernel
def choose_by_search(setup: Record, position: Record, search: Record) -> int:
    candidates = local(SHORTLIST)
    list_moves(setup, search, position, candidates)
    return _best_move(setup, search, position, candidates)
