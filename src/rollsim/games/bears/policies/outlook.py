"""What each set is worth to one seat, and the best set in any pool, real or imagined."""

import numpy as np

from rollsim.compiled.bits import (
    count_bits,
    highest_bit,
    lowest_bit,
    nth_bit,
    select,
    without_lowest,
)
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.structs import layout
from rollsim.games.bears.policies.weights import NO_SET, WHOLE
from rollsim.games.bears.rules.mechanics import new_colors, rival_herd
from rollsim.games.bears.rules.position import (
    ALL_COLORS,
    ALL_KINDS,
    ANIMAL,
    COLOR_COUNT,
    GREEN_KINDS,
    NO_COLUMN,
    NUMBER_KINDS,
    PASS,
    WITHOUT_COLUMNS,
    Counts,
    at_least,
    colors_showing,
    column_choice,
    copies_of,
    dice_of_color,
    dice_of_colors,
    faces_showing,
    identical,
    number_colors,
    one_fewer,
    present,
    wide,
)
from rollsim.games.bears.rules.sets import RUNS, longer_runs, run_color_sets, usable_kinds

# A set with its worth above it, so that `max` finds the best of both at once.
_WORTH = 33
_NOTHING = NO_SET << _WORTH
_WILD = 8

OUTLOOK = layout(
    # By color and count. Wuppertal: of animals. Hollandica: of a run's numbers, plus _WILD.
    worth=(np.int32, (COLOR_COUNT, 16)),
    matches=(np.int32, 32),  # Hollandica: a matching set, by colors
    pens=(np.int32, 8),  # Wuppertal: filling a pen to that size
    usable=np.int64,  # kinds
)


def _longest_run(runs: int) -> int:
    """The green kinds of the longest of these runs, above the index of its worth."""
    legal = [faces for faces in range(64) if runs >> faces & 1]
    faces = max(legal, key=lambda faces: (faces.bit_count(), faces >> ANIMAL), default=0)
    kinds = sum(1 << 5 * face for face in range(6) if faces >> face & 1)
    return kinds << 4 | (faces & 31).bit_count() + _WILD * (faces >> ANIMAL)


_LONGEST_RUN = np.array([[_longest_run(int(runs)) for runs in row] for row in RUNS], np.int32)


@inline
def unclaimed_of(position: Struct, color: int) -> int:
    return count_bits(position.unclaimed & dice_of_color(color))


@inline
def likely_column(weights: Struct, position: Struct, seat: int, color: int) -> int:
    column = position.columns[seat, color]
    return select(column == NO_COLUMN, weights.usual_column[position.free[seat]], column)


@inline
def _others_unclaimed(position: Struct, placed: int, color: int) -> int:
    """The mean of the unclaimed dice in the other colors that have no column."""
    others = ALL_COLORS & ~placed & ~(1 << color)
    dice = position.unclaimed & dice_of_colors(others)
    return (count_bits(dice) + count_bits(others) // 2) // max(count_bits(others), 1)


@inline
def _race_lead(weights: Struct, stage: int, herd: int, rival: int) -> int:
    return (
        weights.race[stage, herd, rival] - weights.race[stage, rival, herd] * weights.rival // WHOLE
    )


@routine
def look(
    setup: Struct, weights: Struct, position: Struct, seat: int, animals: int, outlook: Struct
) -> None:
    """Fill a seat's outlook. `animals` is how much they count, as a fraction of WHOLE."""
    stage, herd = count_bits(position.unclaimed), position.herd[seat]
    rival = rival_herd(position, seat)
    lead = _race_lead(weights, stage, herd, rival)
    if setup.hollandica:
        wild = (_race_lead(weights, stage, herd + 1, rival) - lead) * animals // WHOLE
        _look_at_colors(setup, weights, position, seat, wild, outlook)
        return
    for size in range(7):
        gain = (_race_lead(weights, stage, max(size, herd), rival) - lead) * animals // WHOLE
        outlook.pens[size] = gain
    for color in range(COLOR_COUNT):
        for count in range(7):
            size = min(position.animals[seat, color] + count, 6)
            outlook.worth[color, count] = outlook.pens[size]


@inline
def _look_at_colors(
    setup: Struct, weights: Struct, position: Struct, seat: int, wild: int, outlook: Struct
) -> None:
    outlook.usable = usable_kinds(position, seat, ALL_KINDS)
    outlook.matches[0] = 0
    for color in range(COLOR_COUNT):
        left, column = unclaimed_of(position, color), position.columns[seat, color]
        if column == NO_COLUMN:
            others = _others_unclaimed(position, position.placed[seat], color)
            gains = weights.first_gain[position.free[seat], others, left]
        else:
            gains = weights.gain[column, position.numbers[seat, color], left]
        worth = outlook.worth[color]
        for count in range(8):
            worth[count] = gains[count]
        for other in range(setup.players):
            if other != seat:
                column = likely_column(weights, position, other, color)
                losses = weights.loss[column, position.numbers[other, color], left]
                for count in range(8):
                    worth[count] += losses[count]
        for count in range(8):
            worth[_WILD + count] = worth[count] + wild
        worth[0] = NO_SET
    for colors in range(1, 32):
        first = outlook.worth[lowest_bit(colors), 1]
        outlook.matches[colors] = outlook.matches[without_lowest(colors)] + first


@inline
def set_worth(setup: Struct, weights: Struct, outlook: Struct, take: int) -> int:
    """The worth of a legal set."""
    kinds, color = take & ALL_KINDS, lowest_bit(take) % 5
    if setup.hollandica:
        if kinds & ~(GREEN_KINDS << color):
            return outlook.matches[number_colors(kinds)]
        wild = _WILD * (kinds > NUMBER_KINDS)
        return outlook.worth[color, count_bits(kinds & NUMBER_KINDS) + wild]
    if kinds > NUMBER_KINDS:
        return outlook.worth[color, copies_of(take)]
    return weights.of_colors[number_colors(kinds)] * copies_of(take)


@inline
def _best_in_hollandica(setup: Struct, outlook: Struct, counts: Counts) -> int:
    kinds, best = present(counts) & outlook.usable, _NOTHING
    for n in range(COLOR_COUNT):
        run = _LONGEST_RUN[setup.min_set & 3, faces_showing(kinds, n)]
        best = max(best, outlook.worth[n, run & 15] << _WORTH | run >> 4 << n)
        colors = colors_showing(kinds, n)
        match = outlook.matches[colors] << _WORTH | colors << 5 * n
        best = max(best, select(setup.enough_colors >> colors & 1 != 0, match, _NOTHING))
    return best


@inline
def _some_run(kinds: int, colors: int) -> int:
    """Wuppertal: a run in exactly these colors, which must exist."""
    ones = longer_runs(0, colors_showing(kinds, 0))
    twos = longer_runs(ones, colors_showing(kinds, 1))
    threes = longer_runs(twos, colors_showing(kinds, 2))
    fours = longer_runs(threes, colors_showing(kinds, 3))
    ending = 1, ones | 1, twos | 1, threes | 1, fours | 1
    run = 0
    for face in range(4, -1, -1):
        # The colors without which the rest of the run can end on the face below.
        below, useful = ending[face], 0
        for color in range(COLOR_COUNT):
            useful |= (below >> (colors ^ 1 << color) & 1) << color
        useful &= colors & colors_showing(kinds, face)
        run |= (useful & -useful) << 5 * face
        colors ^= useful & -useful
    return run


@inline
def _best_in_wuppertal(
    setup: Struct, weights: Struct, outlook: Struct, counts: Counts, dice_too: bool
) -> int:
    best, copies = _NOTHING, setup.min_set
    while at_least(counts, copies):
        kinds = at_least(counts, copies)
        alike = weights.best_color[number_colors(kinds)]
        numbers = kinds & (alike & ALL_COLORS) * 0x108421
        worth = select(numbers != 0, (alike >> 5) * copies, NO_SET)
        best = max(best, worth << _WORTH | identical(numbers & -numbers, copies))
        animals = kinds & ~NUMBER_KINDS
        while animals:
            worth = outlook.worth[highest_bit(animals) - 5 * ANIMAL, copies]
            best = max(best, worth << _WORTH | identical(1 << highest_bit(animals), copies))
            animals ^= 1 << highest_bit(animals)
        copies += 1
    color_sets, run = run_color_sets(setup, present(counts)), NO_SET << 5
    for byte in range(4):
        run = max(run, weights.best_run[byte, color_sets >> 8 * byte & 255])
    if dice_too and run >> 5 > best >> _WORTH:
        return run >> 5 << _WORTH | _some_run(present(counts), run & ALL_COLORS)
    return max(best, run >> 5 << _WORTH)


@inline
def _best(
    setup: Struct, weights: Struct, outlook: Struct, counts: Counts, dice_too: bool
) -> tuple[int, int]:
    if setup.hollandica:
        best = _best_in_hollandica(setup, outlook, counts)
    else:
        best = _best_in_wuppertal(setup, weights, outlook, counts, dice_too)
    passes = best >> _WORTH <= select(setup.must_take, NO_SET, -1)
    return select(passes, 0, best >> _WORTH), select(passes, PASS, best & WITHOUT_COLUMNS)


@routine
def best_set(setup: Struct, weights: Struct, outlook: Struct, counts: Counts) -> tuple[int, int]:
    """The best of the largest sets among these dice: its worth, and the set."""
    return _best(setup, weights, outlook, counts, True)


@routine
def best_worth(setup: Struct, weights: Struct, outlook: Struct, counts: Counts) -> int:
    """The worth that `best_set` gives, found sooner."""
    return _best(setup, weights, outlook, counts, False)[0]


@inline
def without_set(counts: Counts, take: int) -> Counts:
    for _ in range(copies_of(take)):
        counts = one_fewer(counts, take & ALL_KINDS)
    return counts


@routine
def with_columns(setup: Struct, weights: Struct, position: Struct, take: int, shift: int) -> int:
    """A set with columns for its new colors, each `shift` free columns below the best one.

    The color with the most dice to come chooses first.
    """
    colors = new_colors(setup, position, take)
    placed, free = wide(position.placed[position.seat]), wide(position.free[position.seat])
    while colors:
        first = 0
        for color in range(COLOR_COUNT):
            first = max(first, (colors >> color & 1) * (unclaimed_of(position, color) << 3 | color))
        left, color = first >> 3, first & 7
        count = count_bits(take & NUMBER_KINDS & GREEN_KINDS << color)
        column = weights.first_column[free, _others_unclaimed(position, placed, color), left, count]
        rank = count_bits(free & (1 << column) - 1) + shift
        column = nth_bit(free, min(max(rank, 0), count_bits(free) - 1))
        take |= column_choice(color, column)
        colors, placed, free = colors ^ 1 << color, placed | 1 << color, free ^ 1 << column
    return take
