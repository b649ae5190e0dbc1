"""Rolls that a policy imagines, from its own stream of chance."""

from itertools import permutations

import numpy as np

from rollsim.compiled.bits import lowest_bit, without_lowest
from rollsim.compiled.dice import next_below
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.structs import layout
from rollsim.games.bears.rules.position import Counts, one_more

# Rolls come in blocks of six, in which each die shows each face once, for less noise.
BLOCK = 6
MAX_BLOCKS = 16
ROLLS = layout(kinds=(np.int32, (MAX_BLOCKS * BLOCK, 32)))  # by roll and die: its kind, as a bit

_FACE_ORDERS = np.array(list(permutations(range(6))), np.int8)


@routine
def imagine(position: Struct, dice: int, blocks: int, rolls: Struct) -> None:
    while dice:
        die = lowest_bit(dice)
        for block in range(blocks):
            order = next_below(position, len(_FACE_ORDERS))
            for roll in range(BLOCK):
                rolls.kinds[block * BLOCK + roll, die] = (
                    1 << 5 * _FACE_ORDERS[order, roll] + die // 6
                )
        dice = without_lowest(dice)


@inline
def with_rolled(counts: Counts, dice: int, rolls: Struct, roll: int) -> Counts:
    while dice:
        counts = one_more(counts, rolls.kinds[roll, lowest_bit(dice)])
        dice = without_lowest(dice)
    return counts
