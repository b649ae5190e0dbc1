"""The best set in a pool. No branch here depends on the dice, so the same code takes one real
pool, or imagined ones in lanes."""

import numpy as np

from rollsim.compiled import bits
from rollsim.compiled.bits import select
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.lanes import Lanes, count_lane_bits, lookup16, lookup32, spread, where
from rollsim.games.bears.policies.outlook import WILD
from rollsim.games.bears.policies.weights import NO_SET, RUN_PARTS
from rollsim.games.bears.rules import position as packed
from rollsim.games.bears.rules import sets, shapes
from rollsim.games.bears.rules.position import ALL_COLORS, ANIMAL, COLOR_COUNT, Counts

Best = tuple[Lanes, Lanes, Lanes]  # a set's worth, its kinds, and how many dice of each


def _longest_run(runs: int) -> int:
    """The green kinds of the longest of these runs, above the index of its worth."""
    faces = max(
        bits.members(runs), key=lambda faces: (faces.bit_count(), faces >> ANIMAL), default=0
    )
    index = (faces & 31).bit_count() + WILD * (faces >> ANIMAL)
    return packed.kinds_of_faces(faces, 0) << 4 | index


# By the setup's `run_rule`, whether a color's animal is there, and its numbers.
_LONGEST_RUN = np.array(
    [[_longest_run(int(runs)) for runs in row] for row in shapes.RUNS], np.int32
).reshape(-1, 2, 32)


@inline
def better(best: Best, worth: Lanes, kinds: Lanes, copies: Lanes) -> Best:
    wins = worth >= best[0]
    return where(wins, worth, best[0]), where(wins, kinds, best[1]), where(wins, copies, best[2])


@inline
def _best_in_hollandica(setup: Struct, outlook: Struct, counts: Counts, best: Best) -> Best:
    kinds = packed.present(counts) & outlook.usable
    for face in range(5):
        colors = packed.colors_showing(kinds, face)
        best = better(best, lookup32(outlook.matches, colors), colors << 5 * face, best[2])
    for color in range(COLOR_COUNT):
        run = longest_run(setup, kinds, color)
        best = better(best, lookup16(outlook.worth[color], run), run >> 4 << color, best[2])
    return best


@inline
def _some_run(kinds: Lanes, colors: Lanes) -> Lanes:
    """Wuppertal: a run in exactly these colors, which must exist."""
    ones = sets.longer_runs(kinds & 0, packed.colors_showing(kinds, 0))
    twos = sets.longer_runs(ones, packed.colors_showing(kinds, 1))
    threes = sets.longer_runs(twos, packed.colors_showing(kinds, 2))
    fours = sets.longer_runs(threes, packed.colors_showing(kinds, 3))
    run = kinds & 0
    for step, below in enumerate((fours, threes, twos, ones, run)):
        # A color is useful on this face if the other colors can end a run on the face below.
        face, useful = 4 - step, kinds & 0
        for color in range(COLOR_COUNT):
            useful |= ((below | 1) >> (colors ^ 1 << color) & 1) << color
        useful &= colors & packed.colors_showing(kinds, face)
        run |= (useful & -useful) << 5 * face
        colors ^= useful & -useful
    return run


@inline
def or_alike_numbers(setup: Struct, weights: Struct, counts: Counts, best: Best) -> Best:
    """Wuppertal: the best matching set of numbers, unless `best` is worth more."""
    one = best[2]
    for copies in range(1, packed.DICE_PER_COLOR + 1):
        if copies >= setup.min_set:
            numbers = packed.at_least(counts, copies) & setup.alike[copies]
            colors = packed.number_colors(numbers)
            alike = lookup32(weights.best_color, colors)
            numbers &= (alike & ALL_COLORS) * 0x108421
            worth = where(colors, (alike >> 5) * copies, NO_SET)
            best = better(best, worth, numbers & -numbers, one * copies)
    return best


@inline
def or_run(setup: Struct, weights: Struct, kinds: Lanes, best: Best) -> Best:
    """Wuppertal: the best run, if it is worth more than `best`."""
    color_sets, zero = sets.run_color_sets(setup, kinds), kinds & 0
    run = zero + (NO_SET << 5)
    for part in range(RUN_PARTS):
        dearest = lookup32(weights.best_run[part], color_sets >> 5 * part)
        run = where(dearest > run, dearest, run)
    found = run >> 5, _some_run(kinds, run & ALL_COLORS), zero + 1
    return better(found, best[0], best[1], best[2])


@inline
def count_animals(counts: Counts, color: int) -> Lanes:
    kind = 5 * ANIMAL + color
    return counts[0] >> kind & 1 | counts[1] >> kind - 1 & 2 | counts[2] >> kind - 2 & 4


@inline
def _best_in_wuppertal(
    setup: Struct, weights: Struct, outlook: Struct, counts: Counts, best: Best
) -> Best:
    one, best = best[2], or_alike_numbers(setup, weights, counts, best)
    for color in range(COLOR_COUNT):
        count = count_animals(counts, color)
        worth = where(count >= setup.min_match, lookup16(outlook.worth[color], count), NO_SET)
        best = better(best, worth, one << 5 * ANIMAL + color, count)
    return or_run(setup, weights, packed.present(counts), best)


@inline
def or_pass(setup: Struct, best: Best) -> Best:
    """A pass has no kinds, and is worth 0."""
    takes = best[0] > select(setup.must_take, NO_SET, -1)
    return where(takes, best[0], 0), where(takes, best[1], 0), where(takes, best[2], 1)


@inline
def longest_run(setup: Struct, kinds: Lanes, color: int) -> Lanes:
    """Hollandica: its kinds as if green, above four bits for its count of numbers plus WILD."""
    faces, runs = packed.faces_showing(kinds, color), _LONGEST_RUN[setup.run_rule]
    return where(faces >> ANIMAL, lookup32(runs[1], faces), lookup32(runs[0], faces))


@inline
def _best(setup: Struct, weights: Struct, outlook: Struct, counts: Counts) -> Best:
    """The best of the largest sets."""
    zero = counts[0] & 0
    best = zero + NO_SET, zero, zero + 1
    if setup.hollandica:
        best = _best_in_hollandica(setup, outlook, counts, best)
    else:
        best = _best_in_wuppertal(setup, weights, outlook, counts, best)
    return or_pass(setup, best)


@routine
def best_set(setup: Struct, weights: Struct, outlook: Struct, position: Struct) -> int:
    """In the real pool, as a take without columns."""
    _, kinds, copies = _best(setup, weights, outlook, packed.counts_of(position))
    return packed.identical(kinds, copies)


@routine
def best_worth(setup: Struct, weights: Struct, outlook: Struct, counts: Counts) -> Lanes:
    return _best(setup, weights, outlook, counts)[0]


@routine
def take_best(
    setup: Struct, weights: Struct, outlook: Struct, counts: Counts
) -> tuple[Lanes, Lanes, Counts]:
    """The best set's worth and kinds, and the pool that it leaves."""
    worth, kinds, copies = _best(setup, weights, outlook, counts)
    return worth, kinds, without(counts, kinds, copies)


@inline
def without(counts: Counts, kinds: Lanes, copies: Lanes) -> Counts:
    """A subtraction in binary, of so many dice from each of these kinds."""
    ones, twos, fours = packed.one_fewer(counts, where(copies & 1, kinds, 0))
    pairs = where(copies & 2, kinds, 0)
    return ones, twos ^ pairs, fours ^ ~twos & pairs ^ where(copies & 4, kinds, 0)


@inline
def pool_size(counts: Counts) -> Lanes:
    ones, twos, fours = counts
    return count_lane_bits(ones) + 2 * count_lane_bits(twos) + 4 * count_lane_bits(fours)


@inline
def goes_on(setup: Struct, weights: Struct, turn: int, taken: Lanes, left: Counts) -> Lanes:
    """All ones, but 0 where taking these kinds ends the round with a set perhaps still there."""
    if not weights.weighs_end or turn + 1 < setup.opening:
        return spread(-1)
    dice = pool_size(left)
    if turn >= setup.opening and setup.ending_misses == 1:
        return (dice >= setup.pool_floor) & (taken != 0)
    return dice >= setup.pool_floor
