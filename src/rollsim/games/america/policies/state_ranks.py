"""What `heuristic` gains by filling each state, before the number written and any power count.

A *rank* is `gain << 6 | state`, in 32 bits. A state's *level* is how many numbers still fit there:
none, one, two, three or all.
"""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from rollsim.compiled import lanes
from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import select, wide, wrapping_multiply
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.lanes import LANE_COUNT, Lanes, load
from rollsim.compiled.lookups import lookup8
from rollsim.compiled.structs import layout
from rollsim.games.america.policies import near_ties
from rollsim.games.america.rules import mechanics
from rollsim.games.america.rules.options import MAX_ROUNDS
from rollsim.games.america.rules.position import TURNS_PER_ROUND
from rollsim.games.america.rules.sheet_map import MAX_STATES, SheetMap

ONE_X = 1 << 16
MOST_CROWDED = 3
_DICE_PER_ROUND = 2 * TURNS_PER_ROUND
MOST_DICE = _DICE_PER_ROUND * MAX_ROUNDS
_MOST_XS = 500  # that a state may gain or lose, so that its rank fits
_NO_RANK = -(1 << 31)
_STATES = np.arange(MAX_STATES, dtype=np.int32)

TABLES = layout(
    borders=(np.int8, (8 * 256, MAX_STATES)),  # as `_border_counts` gives them
    region_of=(np.int32, MAX_STATES),
    # These are the weights by dice to come, shifted as in a rank.
    worth=(np.int32, (MOST_DICE, 8)),  # of a blank state, by level
    steps=(np.int32, (MOST_DICE, 4)),  # what each level adds to the one below
    open_border=(np.int32, MOST_DICE),
    crowding=(np.int32, MOST_DICE),
)

# How one sheet looks.
RANKS = layout(
    harmless=(np.int32, MAX_STATES),  # for an X or a guarded number, which cost neighbors nothing
    counts=(np.int8, (2, MAX_STATES)),  # each state's level, and its neighbors where a number fits
    crowding=(np.int32, (1, 8)),  # by region
    steps=(np.int32, 4),
    above=(np.int64, 4),  # by level, the blank states that are above it
    falling=(np.int64, 4),  # those of them that would not be, beside the die's number
)


def fill_tables(
    tables: Struct, weights: Mapping[str, float], units: np.ndarray, sheet_map: SheetMap
) -> None:
    """`units` are what a weight of 1 gains, by dice to come."""
    tables["borders"] = _border_counts(sheet_map)
    tables["region_of"][: len(sheet_map.states)] = sheet_map.region_of
    fits = [weights[f"{count}_fit"] for count in ("one", "two", "three", "all")]
    # Only huge weights, on a map where some state has over 15 neighbors, are scaled down.
    largest = max(map(abs, (*fits, weights["open_border"], weights["crowding"])))
    terms = 3 * max(map(len, sheet_map.neighbors)) + 1 + MOST_CROWDED
    units = units / max(largest * terms / _MOST_XS, 1)
    tables["steps"] = np.outer(units, np.diff(fits, prepend=0)).astype(np.int32) << 6
    tables["worth"][:, 1:5] = tables["steps"].cumsum(axis=1)
    for name in "open_border", "crowding":
        tables[name] = (units * weights[name]).astype(np.int32) << 6


@lru_cache(maxsize=16)
def _border_counts(sheet_map: SheetMap) -> np.ndarray:
    """For each subset of each eight states: how many of them each state of the map borders."""
    borders = np.zeros((MAX_STATES, MAX_STATES), np.int8)
    for state, neighbors in enumerate(sheet_map.neighbors):
        borders[state, list(neighbors)] = 1
    subsets = np.arange(256)[:, None] >> np.arange(8) & 1
    return (subsets @ borders.reshape(8, 8, MAX_STATES)).reshape(-1, MAX_STATES).astype(np.int8)


@inline
def rank_states(setup: Struct, position: Struct, tables: Struct, dice: int, ranks: Struct) -> None:
    """Work out what holds for any die, with so many dice to come."""
    spare = lanes.narrowed(lanes.count_lane_bits(load(setup.regions) & position.blank))
    spare = lanes.where_bits(position.bag, spare - 1, spare) - dice // _DICE_PER_ROUND
    spare = lanes.minimum(lanes.maximum(spare, -MOST_CROWDED), MOST_CROWDED)
    lanes.store(ranks.crowding, spare * tables.crowding[dice])
    above = mechanics.option_levels(position)
    levels = borders = none = lanes.zeros(ranks.counts)
    for level in range(4):
        ranks.above[level], ranks.steps[level] = above[level], tables.steps[dice, level]
        levels += lanes.where_bits(above[level], none + 1, none)
    for group in range(8):
        borders += load(tables.borders, 256 * group + (above[0] >> 8 * group & 255))
    lanes.store(ranks.counts, levels, 0)
    lanes.store(ranks.counts, borders, 1)
    for first in range(0, MAX_STATES, LANE_COUNT):
        gains = load(ranks.counts[1], first) * tables.open_border[dice]
        gains += lookup8(ranks.crowding[0], load(tables.region_of, first))
        gains -= lookup8(tables.worth[dice], load(ranks.counts[0], first))
        lanes.store(ranks.harmless, gains + load(_STATES, first), first)


@routine
def nudge_ranks(setup: Struct, position: Struct, widest: int, ranks: Struct) -> None:
    key, width = near_ties.turn_key(position), near_ties.faded(setup, position, widest)
    for state in range(MAX_STATES):
        ranks.harmless[state] += near_ties.nudge(wrapping_multiply(state + 1, key), width) << 6


@inline
def set_number(position: Struct, number: int, ranks: Struct) -> None:
    same = position.accepts[number]
    below = select(number > 1, position.accepts[number - 1], 0)
    above = select(number < 6, position.accepts[number + 1], 0)
    staying = below | same | above, same & (below | above), below & above, same & 0
    for level in range(4):
        ranks.falling[level] = ranks.above[level] & ~staying[level]


@inline
def _harm(ranks: Struct, neighbors: Lanes) -> Lanes:
    harm = neighbors & 0
    for level in range(4):
        harm += lanes.count_lane_bits(neighbors & ranks.falling[level]) * ranks.steps[level]
    return harm


@inline
def rank_of(setup: Struct, ranks: Struct, state: int, exposed: int) -> int:
    """With the number written there. Only neighbors that are `exposed` lose worth."""
    return wide(ranks.harmless[state]) - _harm(ranks, setup.neighbors[state] & exposed)


@inline
def best_for_number(setup: Struct, ranks: Struct, states: int, exposed: int) -> int:
    """The highest `rank_of` these states."""
    if lanes.counts_bits_slowly():
        best = _NO_RANK
        for state in each_bit(states):
            best = max(best, rank_of(setup, ranks, state, exposed))
        return best
    bests = lanes.first_half(lanes.spread(_NO_RANK))
    while states:
        first, chosen, states = lanes.next_run(states)
        harm = lanes.narrowed(_harm(ranks, load(setup.neighbors, first) & exposed))
        found = lanes.first_half(load(ranks.harmless, first)) - harm
        bests = lanes.where_bits(chosen, lanes.maximum(bests, found), bests)
    return lanes.highest(bests)


@inline
def best_harmless(ranks: Struct, states: int) -> int:
    best = lanes.spread(_NO_RANK)
    for first in range(0, MAX_STATES, LANE_COUNT):
        better = lanes.maximum(best, load(ranks.harmless, first))
        best = lanes.where_bits(states >> first, better, best)
    return lanes.highest(best)
