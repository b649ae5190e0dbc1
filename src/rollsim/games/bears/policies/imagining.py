"""Rolls that a policy imagines, from its own stream of chance."""

from itertools import permutations

import numpy as np

from rollsim.compiled.bit_loops import each_bit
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
    for die in each_bit(dice):
        for block in range(blocks):
            faces = _FACE_ORDERS[next_below(position, len(_FACE_ORDERS))]
            for roll in range(BLOCK):
                rolls.kinds[block * BLOCK + roll, die] = 1 << 5 * faces[roll] + die // 6


@inline
def with_rolled(counts: Counts, dice: int, rolls: Struct, roll: int) -> Counts:
    for die in each_bit(dice):
        counts = one_more(counts, rolls.kinds[roll, die])
    return counts
