"""Rolls that a policy imagines, from its own stream of chance: a block of them in as many lanes."""

from itertools import permutations

import numpy as np

from rollsim.compiled import lanes
from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.dice import next_below, seed_for
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.lanes import Lanes
from rollsim.compiled.structs import layout
from rollsim.games.bears.rules.position import DICE_COUNT, Counts, counts_of, one_fewer, one_more

BLOCK = lanes.LANE_COUNT
MAX_BLOCKS = 6
ROLLS = layout(kinds=(np.int32, (MAX_BLOCKS, DICE_COUNT, BLOCK)))  # each die's kind, as a bit


def _face_orders() -> np.ndarray:
    """A die's faces over a block. For less noise, each six rolls show each face once."""
    orders = np.array(list(permutations(range(6))), np.int8)
    places = range(len(orders))
    shuffled = [orders[sorted(places, key=lambda n: seed_for(n, name))] for name in "ab"]
    return np.ascontiguousarray(np.hstack([orders, *shuffled])[:, :BLOCK])


FACE_ORDERS = _face_orders()
_GREEN_KINDS = 5 * FACE_ORDERS


@inline
def rolled_kinds(position: Struct, die: int) -> Lanes:
    return 1 << die // 6 << lanes.load(_GREEN_KINDS[next_below(position, len(_GREEN_KINDS))])


@routine
def imagine(position: Struct, dice: int, blocks: int, rolls: Struct) -> None:
    for block in range(blocks):
        for die in each_bit(dice):
            lanes.store(rolls.kinds[block, die], rolled_kinds(position, die))


@inline
def in_each_lane(counts: Counts) -> Counts:
    return lanes.spread(counts[0]), lanes.spread(counts[1]), lanes.spread(counts[2])


@inline
def rerolled(position: Struct, dice: int, rolls: Struct, block: int) -> Counts:
    """The pool after each of a block's rolls of these dice."""
    counts = in_each_lane(counts_of(position))
    for die in each_bit(dice):
        counts = one_fewer(counts, lanes.spread(1 << position.kinds[die]))
        counts = one_more(counts, lanes.load(rolls.kinds[block, die]))
    return counts
