"""The distinct legal sets in a pool: counted and picked by rank, without being listed."""

import numpy as np

from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import count_bits, has_bit, nth_bit, without_lowest
from rollsim.compiled.dice import next_below
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.structs import layout, local
from rollsim.games.bears.rules import position as packed
from rollsim.games.bears.rules.shapes import RUNS, SUBSETS, addable_kinds

MAX_SETS = 700  # no pool holds more: at most 620 runs and 30 sets of identical dice

GROUP_COUNT = 10
SURVEY = layout(
    # Wuppertal: the kinds that can be taken n + 1 at a time.
    # Hollandica: the matching sets of each number (as SUBSETS), then the runs of each color.
    groups=(np.int64, GROUP_COUNT),
    # Wuppertal only. `run_colors` has a bit for each set of colors that makes a run, and
    # `ending[face + 1]` a byte, which counts its runs that end on that face. Row 0 sums them.
    run_colors=np.int64,
    ending=(np.int64, (6, 4)),
    barred=(np.int64, 6),  # by the same rows: the sets of colors whose runs `largest_set` rules out
)


@inline
def longer_runs(color_sets: int, colors: int) -> int:
    """Wuppertal: the color sets of the runs that end on a face shown in these colors, given
    those that end on the face below. Bit n stands for the colors in n."""
    before = color_sets | 1
    return (
        (before & 0x55555555) << 1 & -(colors & 1)
        | (before & 0x33333333) << 2 & -(colors >> 1 & 1)
        | (before & 0x0F0F0F0F) << 4 & -(colors >> 2 & 1)
        | (before & 0x00FF00FF) << 8 & -(colors >> 3 & 1)
        | (before & 0x0000FFFF) << 16 & -(colors >> 4 & 1)
    )


@inline
def run_color_sets(setup: Struct, kinds: int) -> int:
    """Wuppertal: a bit for each set of colors in which these kinds hold a long enough run."""
    found = ending = kinds & 0  # of the same type, which may be lanes
    for face in range(5):
        ending = longer_runs(ending, packed.colors_showing(kinds, face))
        found |= ending
    return found & setup.enough_colors


@inline
def _extended(counts: int, colors: int) -> int:
    """Eight counts of runs, each moved to the byte of its colors plus one of the first three."""
    return (
        ((counts & 0x00FF00FF00FF00FF) << 8 & -(colors & 1))
        + ((counts & 0x0000FFFF0000FFFF) << 16 & -(colors >> 1 & 1))
        + ((counts & 0x00000000FFFFFFFF) << 32 & -(colors >> 2 & 1))
    )


@routine
def count_runs(setup: Struct, position: Struct, survey: Struct) -> None:
    kinds, ending = packed.present(packed.counts_of(position)), survey.ending
    neither = grey = black = both = 0
    sums = 0, 0, 0, 0
    for face in range(5):
        colors = packed.colors_showing(kinds, face)
        has_grey, has_black = -(colors >> 3 & 1), -(colors >> 4 & 1)
        neither |= 1  # a run may start here
        both = _extended(both, colors) + (black & has_grey) + (grey & has_black)
        black = _extended(black, colors) + (neither & has_black)
        grey = _extended(grey, colors) + (neither & has_grey)
        neither = _extended(neither, colors)
        row = face + 1
        ending[row, 0], ending[row, 1], ending[row, 2], ending[row, 3] = neither, grey, black, both
        survey.barred[row] = 0
        sums = sums[0] + neither, sums[1] + grey, sums[2] + black, sums[3] + both
    ending[0, 0], ending[0, 1], ending[0, 2], ending[0, 3] = sums
    if setup.largest_set:
        _bar_runs_that_can_grow(kinds, survey)


@routine
def _bar_runs_that_can_grow(kinds: int, survey: Struct) -> None:
    """The faces beside a run, and so whether it can grow, follow from its colors and last face."""
    beside = (kinds & packed.NUMBER_KINDS) << 5  # by row, with empty ones at both ends
    for colors in each_bit(survey.run_colors):
        size = count_bits(colors)
        for row in range(size, 6):
            below = packed.colors_showing(beside, row - size)
            above = packed.colors_showing(beside, row + 1)
            if (below | above) & ~colors:
                survey.barred[row] |= 1 << colors
                barred = runs_ending(survey, row, colors)
                survey.ending[0, colors >> 3] -= barred << 8 * (colors & 7)
        if runs_ending(survey, 0, colors) == 0:
            survey.run_colors ^= 1 << colors


@inline
def runs_ending(survey: Struct, row: int, colors: int) -> int:
    return survey.ending[row, colors >> 3] >> 8 * (colors & 7) & 255


@inline
def _open_runs(survey: Struct, row: int, colors: int) -> int:
    return runs_ending(survey, row, colors) * (not has_bit(survey.barred[row], colors))


@routine
def nth_run(kinds: int, survey: Struct, colors: int, rank: int) -> int:
    """One of the runs in exactly these colors, built from its last die down."""
    row = 1
    while rank >= _open_runs(survey, row, colors):
        rank -= _open_runs(survey, row, colors)
        row += 1
    run = 0
    while without_lowest(colors):
        row -= 1
        choices = colors & packed.colors_showing(kinds, row)
        while rank >= runs_ending(survey, row, colors ^ choices & -choices):
            rank -= runs_ending(survey, row, colors ^ choices & -choices)
            choices = without_lowest(choices)
        run |= (choices & -choices) << 5 * row
        colors ^= choices & -choices
    return run | colors << 5 * (row - 1)


@inline
def usable_kinds(position: Struct, seat: int, kinds: int) -> int:
    """Hollandica: all but the animals that a seat already holds."""
    return kinds & ~(position.penned[seat] << 5 * packed.ANIMAL)


@routine
def survey_groups(setup: Struct, position: Struct, survey: Struct) -> None:
    """A survey but for `ending`, which can wait until the runs are known to matter."""
    counts = packed.counts_of(position)
    kinds = packed.present(counts)
    if setup.hollandica:
        kinds = usable_kinds(position, position.seat, kinds)
        for n in range(packed.COLOR_COUNT):
            survey.groups[n] = SUBSETS[packed.colors_showing(kinds, n)] & setup.enough_colors
            survey.groups[5 + n] = RUNS[setup.run_rule, packed.faces_showing(kinds, n)]
        survey.run_colors = 0
    else:
        for n in range(GROUP_COUNT):
            survey.groups[n] = packed.at_least(counts, n + 1) & setup.alike[n + 1]
        survey.run_colors = run_color_sets(setup, kinds)
    if setup.largest_set:
        _keep_largest(setup, position, survey)


@routine
def _keep_largest(setup: Struct, position: Struct, survey: Struct) -> None:
    for group in range(GROUP_COUNT):
        for member in each_bit(survey.groups[group]):
            if addable_kinds(setup, position, group_set(setup, group, member)):
                survey.groups[group] ^= 1 << member
    if survey.run_colors:
        count_runs(setup, position, survey)


@inline
def survey_sets(setup: Struct, position: Struct, survey: Struct) -> None:
    """Find the sets open to the seat to move."""
    survey_groups(setup, position, survey)
    if survey.run_colors:
        count_runs(setup, position, survey)


@inline
def count_sets(survey: Struct) -> int:
    count = 0
    for group in range(GROUP_COUNT):
        count += count_bits(survey.groups[group])
    for colors in each_bit(survey.run_colors):
        count += runs_ending(survey, 0, colors)
    return count


@inline
def group_set(setup: Struct, group: int, member: int) -> int:
    if not setup.hollandica:
        return packed.identical(1 << member, group + 1)
    return member << 5 * group if group < 5 else packed.kinds_of_faces(member, group - 5)


@routine
def any_set(setup: Struct, position: Struct, survey: Struct) -> int:
    """A uniform choice among the surveyed sets, with no columns yet; PASS if there is none."""
    count = count_sets(survey)
    rank = next_below(position, count) if count else 0
    for group in range(GROUP_COUNT):
        members = survey.groups[group]
        if rank < count_bits(members):
            return group_set(setup, group, nth_bit(members, rank))
        rank -= count_bits(members)
    for colors in each_bit(survey.run_colors):
        if rank < runs_ending(survey, 0, colors):
            return nth_run(packed.present(packed.counts_of(position)), survey, colors, rank)
        rank -= runs_ending(survey, 0, colors)
    return packed.PASS


@routine
def list_all_sets(setup: Struct, position: Struct, sets: np.ndarray) -> int:
    """Write out every set open to the seat to move, and PASS if it is legal. Gives the count."""
    survey, kinds, count = local(SURVEY), packed.present(packed.counts_of(position)), 0
    survey_sets(setup, position, survey)
    for group in range(GROUP_COUNT):
        for member in each_bit(survey.groups[group]):
            sets[count] = group_set(setup, group, member)
            count += 1
    for colors in each_bit(survey.run_colors):
        for rank in range(runs_ending(survey, 0, colors)):
            sets[count] = nth_run(kinds, survey, colors, rank)
            count += 1
    sets[count] = packed.PASS
    return count + (count == 0 or not setup.must_take)
