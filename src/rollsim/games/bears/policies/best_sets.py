"""The best set in a pool. The same code takes one real pool, or imagined ones in lanes, so it
branches on the dice only to skip what no lane holds."""

import numpy as np

from rollsim.compiled import bits, lanes
from rollsim.compiled.bits import select
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.lanes import (
    Lanes,
    count_lane_bits,
    spread,
    where,
)
from rollsim.compiled.lookups import lookup8, lookup16, lookup32, lookup_nibble, nibble_table
from rollsim.games.bears.policies.outlook import WILD
from rollsim.games.bears.policies.weights import NO_SET, RUN_PARTS
from rollsim.games.bears.rules import position as packed
from rollsim.games.bears.rules import sets, shapes
from rollsim.games.bears.rules.position import ALL_COLORS, ANIMAL, COLOR_COUNT, GREEN_KINDS, Counts

Best = tuple[Lanes, Lanes, Lanes]  # a set's worth, its kinds, and how many dice of each


def _longest(runs: int) -> int:
    """The faces of the longest of these runs."""
    return max(
        bits.members(runs), key=lambda faces: (faces.bit_count(), faces >> ANIMAL), default=0
    )


_GREEN = np.array([packed.kinds_of_faces(faces, 0) for faces in range(64)], np.int32)
# The next three are by the setup's `run_rule` and a color's faces.
_LONGEST = np.array([[_longest(int(runs)) for runs in row] for row in shapes.RUNS])
_RUN_LENGTHS = nibble_table(
    sum(_LONGEST >> face & 1 for face in range(5)) + WILD * (_LONGEST >> ANIMAL)
)
# The run's kinds as if green, and one bit above them those for when the animal is there too.
_RUN_KINDS = _GREEN[_LONGEST[:, :32]] | _GREEN[_LONGEST[:, 32:]] << 1


@inline
def better(best: Best, worth: Lanes, kinds: Lanes, copies: Lanes) -> Best:
    wins = worth >= best[0]
    return where(wins, worth, best[0]), where(wins, kinds, best[1]), where(wins, copies, best[2])


@inline
def _best_in_hollandica(setup: Struct, outlook: Struct, counts: Counts, best: Best) -> Best:
    kinds, run = packed.present(counts) & outlook.usable, best
    for face in range(5):
        colors = packed.colors_showing(kinds, face)
        best = better(best, lookup32(outlook.matches, colors), colors << 5 * face, best[2])
    # Only the best run's kinds are looked up, so its color stands in for them until then.
    for color in range(COLOR_COUNT):
        worth = lookup16(outlook.worth[color], run_length(setup, kinds, color))
        run = better(run, worth, color, run[2])
    return better(best, run[0], longest_run(setup, kinds, run[1]), best[2])


@inline
def _extended(
    kinds: Lanes, face: int, below: Lanes, run: Lanes, colors: Lanes
) -> tuple[Lanes, Lanes]:
    """Wuppertal: add a die of this face to a run, if its other colors can end a run on the face
    below. Gives the run, and the colors that it still lacks."""
    # With the bit for all these colors at the top, the bit for all but one has a fixed place.
    ends, useful = (below | 1) << (colors ^ ALL_COLORS), kinds & 0
    for color in range(COLOR_COUNT):
        useful |= ends >> ALL_COLORS - (1 << color) - color & 1 << color
    useful &= colors & packed.colors_showing(kinds, face)
    return run | (useful & -useful) << 5 * face, colors ^ useful & -useful


@inline
def or_alike_numbers(setup: Struct, weights: Struct, counts: Counts, best: Best) -> Best:
    """Wuppertal: the best matching set of numbers, unless `best` is worth more."""
    one = best[2]
    for copies in range(1, packed.DICE_PER_COLOR + 1):
        if copies == 4 and not lanes.any_lane(counts[2]):
            break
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
    zero = kinds & 0
    ones = sets.longer_runs(zero, packed.colors_showing(kinds, 0))
    twos = sets.longer_runs(ones, packed.colors_showing(kinds, 1))
    threes = sets.longer_runs(twos, packed.colors_showing(kinds, 2))
    fours = sets.longer_runs(threes, packed.colors_showing(kinds, 3))
    fives = sets.longer_runs(fours, packed.colors_showing(kinds, 4))
    color_sets, top = (twos | threes | fours | fives) & setup.enough_colors, zero + (NO_SET << 5)
    if not lanes.any_lane(color_sets):
        return best
    for part in range(RUN_PARTS):
        dearest = lookup8(weights.best_run[part], color_sets >> 3 * part)
        top = where(dearest > top, dearest, top)
    # LLVM would leave a loop over these faces rolled up, which is slower.
    run, colors = _extended(kinds, 4, fours, zero, top & ALL_COLORS)
    run, colors = _extended(kinds, 3, threes, run, colors)
    run, colors = _extended(kinds, 2, twos, run, colors)
    run, colors = _extended(kinds, 1, ones, run, colors)
    # A color that is still lacking starts the run, on the lowest face.
    return better((top >> 5, run | colors, zero + 1), best[0], best[1], best[2])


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
def run_length(setup: Struct, kinds: Lanes, color: int) -> Lanes:
    """Hollandica: the count of numbers in a color's longest run, plus WILD if it has the animal."""
    return lookup_nibble(_RUN_LENGTHS[setup.run_rule], packed.faces_showing(kinds, color))


@inline
def longest_run(setup: Struct, kinds: Lanes, color: Lanes) -> Lanes:
    """Hollandica: its kinds."""
    faces = packed.faces_showing(kinds, color)
    return (lookup32(_RUN_KINDS[setup.run_rule], faces) >> (faces >> ANIMAL) & GREEN_KINDS) << color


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
