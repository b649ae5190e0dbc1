"""Which dice make a set."""

from collections.abc import Iterable

import numpy as np

from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import as_int64, count_bits, has_bit, lowest_bit, select
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.games.bears.rules import position as packed
from rollsim.games.bears.rules.options import MAX_MIN_SIZE

# What may be wrong with a move: in its dice, in a take's set, or in its columns.
LEGAL, MALFORMED, NOT_IN_POOL, TOO_MANY = range(4)
MUST_TAKE, TOO_FEW, NOT_A_SET, STRAY_ANIMAL, ANIMAL_HELD, NOT_LARGEST = range(4, 10)
COLUMN_MISSING, COLUMN_UNWANTED, COLUMN_TAKEN = range(10, 13)


def is_run(faces: int) -> bool:
    """Whether these faces of one color make a run in Hollandica, whatever its length."""
    numbers, wild = faces & 31, faces >> packed.ANIMAL
    stand_ins = [1 << face for face in range(5) if not numbers >> face & 1] if wild else [0]
    return numbers != 0 and any("01" not in f"{numbers | each:b}" for each in stand_ins)


def _within(superset: int, parts: Iterable[int]) -> int:
    return as_int64(sum(1 << part for part in parts if part & ~superset == 0))


# Both tables hold sets of sets: bit n stands for the colors, or the faces, in n.
SUBSETS = np.array([_within(colors, range(32)) for colors in range(32)])
_ALL_RUNS = list(filter(is_run, range(64)))
_LONG_ENOUGH = np.array(
    [
        [_within(faces, (n for n in _ALL_RUNS if n.bit_count() >= size)) for faces in range(64)]
        for size in range(1, MAX_MIN_SIZE + 1)
    ]
)
# By the setup's `run_rule` and the faces of one color. The later rows hold lone numbers too.
RUNS = np.vstack([_LONG_ENOUGH, _LONG_ENOUGH | _LONG_ENOUGH[0] & ~_LONG_ENOUGH[1]])


@inline
def is_running(take: int) -> bool:
    """Whether a set holds different faces."""
    kinds = take & packed.ALL_KINDS
    return kinds >> 5 * (lowest_bit(kinds) // 5) > packed.ALL_COLORS


@inline
def shape_fault(setup: Struct, position: Struct, kinds: int, copies: int) -> int:
    """What keeps so many dice of each of these kinds from being a set for the seat to move."""
    if kinds & ~packed.at_least(packed.counts_of(position), copies):
        return NOT_IN_POOL
    size = count_bits(kinds) * copies
    if size < setup.min_set:
        return TOO_FEW
    if setup.hollandica:
        found = _hollandica_fault(position, kinds) if copies == 1 else NOT_A_SET
    elif count_bits(kinds) == 1:
        found = LEGAL
    else:
        found = _wuppertal_run_fault(kinds) if copies == 1 else NOT_A_SET
    if setup.min_match == setup.min_run or found != LEGAL:
        return found
    lone_number = (size == 1) & (kinds <= packed.NUMBER_KINDS)  # both a match and a run
    least = select(is_running(kinds), setup.min_run, setup.min_match)
    return LEGAL if lone_number or size >= least else TOO_FEW


@inline
def _wuppertal_run_fault(kinds: int) -> int:
    if kinds & ~packed.NUMBER_KINDS:
        return STRAY_ANIMAL
    faces = 0
    for face in range(5):
        faces |= (packed.colors_showing(kinds, face) != 0) << face
    size = count_bits(kinds)
    consecutive = faces >> lowest_bit(faces) == (1 << size) - 1
    return LEGAL if consecutive and count_bits(packed.number_colors(kinds)) == size else NOT_A_SET


@inline
def _hollandica_fault(position: Struct, kinds: int) -> int:
    face, color = divmod(lowest_bit(kinds), 5)
    animals = packed.colors_showing(kinds, packed.ANIMAL)
    faces = packed.faces_showing(kinds, color)
    if kinds & ~(packed.GREEN_KINDS << color) == 0 and has_bit(RUNS[0, faces], faces):
        return ANIMAL_HELD if animals & position.penned[position.seat] else LEGAL
    if animals:
        return STRAY_ANIMAL
    return LEGAL if kinds >> 5 * face < 32 else NOT_A_SET


@routine
def addable_kinds(setup: Struct, position: Struct, take: int) -> int:
    """The kinds of the pool dice that would each make a set into a larger one."""
    kinds, copies, found = take & packed.ALL_KINDS, packed.copies_of(take), 0
    for kind in each_bit(kinds if copies > 1 else packed.present(packed.counts_of(position))):
        fault = shape_fault(setup, position, kinds | 1 << kind, copies + has_bit(kinds, kind))
        found |= (fault == LEGAL) << kind
    return found
