"""What each set is worth to one seat, and the best set in any pool, real or imagined."""

import numpy as np

from rollsim.compiled import bits
from rollsim.compiled.bits import count_bits, highest_bit, lowest_bit, select, wide
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.structs import layout
from rollsim.games.bears.policies.ranked_ties import animals_gain
from rollsim.games.bears.policies.weights import NO_SET, WHOLE
from rollsim.games.bears.rules import mechanics, sets, shapes
from rollsim.games.bears.rules import position as packed
from rollsim.games.bears.rules.position import ALL_COLORS, ANIMAL, COLOR_COUNT, Counts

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
    faces = max(
        bits.members(runs), key=lambda faces: (faces.bit_count(), faces >> ANIMAL), default=0
    )
    return packed.kinds_of_faces(faces, 0) << 4 | (faces & 31).bit_count() + _WILD * (
        faces >> ANIMAL
    )


_LONGEST_RUN = np.array(
    [[_longest_run(int(runs)) for runs in row] for row in shapes.RUNS], np.int32
)


@inline
def _unclaimed(position: Struct, color: int) -> int:
    return count_bits(position.unclaimed & packed.dice_of_color(color))


@inline
def _others_unclaimed(position: Struct, placed: int, color: int) -> int:
    """The mean of the unclaimed dice in the other colors that have no column."""
    others = ALL_COLORS & ~placed & ~(1 << color)
    dice = position.unclaimed & packed.dice_of_colors(others)
    return (count_bits(dice) + count_bits(others) // 2) // max(count_bits(others), 1)


@inline
def _race_lead(weights: Struct, stage: int, herd: int, rival: int) -> int:
    race = weights.race[stage]
    return race[herd, rival] - race[rival, herd] * weights.rival // WHOLE


@routine
def look(
    setup: Struct, weights: Struct, position: Struct, seat: int, animals: int, outlook: Struct
) -> None:
    """Fill a seat's outlook. `animals` is how much they count, as a fraction of WHOLE."""
    stage, herd = count_bits(position.unclaimed), position.herd[seat]
    rival = mechanics.rival_herd(position, seat)
    lead = _race_lead(weights, stage, herd, rival)
    if setup.hollandica:
        wild = (_race_lead(weights, stage, herd + 1, rival) - lead) * animals // WHOLE
        _look_at_colors(setup, weights, position, seat, wild, outlook)
    else:
        for size in range(7):
            gain = _race_lead(weights, stage, max(size, herd), rival) - lead
            outlook.pens[size] = gain * animals // WHOLE
        for color in range(COLOR_COUNT):
            for count in range(7):
                size = min(position.animals[seat, color] + count, 6)
                outlook.worth[color, count] = outlook.pens[size]
    if setup.ties_by_rank:
        _look_at_ranks(setup, weights, position, seat, animals, outlook)


@routine
def _look_at_ranks(
    setup: Struct, weights: Struct, position: Struct, seat: int, animals: int, outlook: Struct
) -> None:
    """Where rank breaks ties, each kind of animal has a worth of its own."""
    stage, own = count_bits(position.unclaimed), mechanics.ranked_herd(setup, position, seat)
    rival = mechanics.ranked_rival_herd(setup, position, seat)
    for color in range(COLOR_COUNT):
        worth = outlook.worth[color]
        if setup.hollandica:
            grown = own + (1 << COLOR_COUNT) | 1 << color
            wild = animals_gain(weights, stage, own, grown, rival) * animals // WHOLE
            for count in range(1, 8):
                worth[_WILD + count] = worth[count] + wild
        else:
            for count in range(1, 7):
                grown = min(position.animals[seat, color] + count, 6) << COLOR_COUNT | 1 << color
                gain = animals_gain(weights, stage, own, max(own, grown), rival)
                worth[count] = gain * animals // WHOLE


@inline
def _look_at_colors(
    setup: Struct, weights: Struct, position: Struct, seat: int, wild: int, outlook: Struct
) -> None:
    outlook.usable = sets.usable_kinds(position, seat, packed.ALL_KINDS)
    outlook.matches[0] = 0
    for color in range(COLOR_COUNT):
        left, column = _unclaimed(position, color), position.columns[seat, color]
        if column == packed.NO_COLUMN:
            others = _others_unclaimed(position, position.placed[seat], color)
            gains = weights.first_gain[position.free[seat], others, left]
        else:
            gains = weights.gain[column, position.numbers[seat, color], left]
        worth = outlook.worth[color]
        for count in range(8):
            worth[count] = gains[count]
        for other in range(setup.players):
            if other != seat:
                column, free = position.columns[other, color], position.free[other]
                column = select(column == packed.NO_COLUMN, weights.usual_column[free], column)
                losses = weights.loss[column, position.numbers[other, color], left]
                for count in range(8):
                    worth[count] += losses[count]
        for count in range(8):
            worth[_WILD + count] = worth[count] + wild
        worth[0] = NO_SET
    for colors in range(1, 32):
        first = outlook.worth[lowest_bit(colors), 1]
        outlook.matches[colors] = outlook.matches[bits.without_lowest(colors)] + first


@inline
def set_worth(setup: Struct, weights: Struct, outlook: Struct, take: int) -> int:
    """The worth of a legal set."""
    kinds, color = take & packed.ALL_KINDS, lowest_bit(take) % 5
    if setup.hollandica:
        if kinds & ~(packed.GREEN_KINDS << color):
            return outlook.matches[packed.number_colors(kinds)]
        wild = _WILD * (kinds > packed.NUMBER_KINDS)
        return outlook.worth[color, count_bits(kinds & packed.NUMBER_KINDS) + wild]
    if kinds > packed.NUMBER_KINDS:
        return outlook.worth[color, packed.copies_of(take)]
    return weights.of_colors[packed.number_colors(kinds)] * packed.copies_of(take)


@inline
def _best_in_hollandica(setup: Struct, outlook: Struct, counts: Counts) -> int:
    kinds, best = packed.present(counts) & outlook.usable, _NOTHING
    for n in range(COLOR_COUNT):
        run = _LONGEST_RUN[setup.run_rule, packed.faces_showing(kinds, n)]
        best = max(best, outlook.worth[n, run & 15] << _WORTH | run >> 4 << n)
        colors = packed.colors_showing(kinds, n)
        match = outlook.matches[colors] << _WORTH | colors << 5 * n
        best = max(best, select(setup.enough_colors >> colors & 1 != 0, match, _NOTHING))
    return best


@inline
def _some_run(kinds: int, colors: int) -> int:
    """Wuppertal: a run in exactly these colors, which must exist."""
    ones = sets.longer_runs(0, packed.colors_showing(kinds, 0))
    twos = sets.longer_runs(ones, packed.colors_showing(kinds, 1))
    threes = sets.longer_runs(twos, packed.colors_showing(kinds, 2))
    fours = sets.longer_runs(threes, packed.colors_showing(kinds, 3))
    ending = 1, ones | 1, twos | 1, threes | 1, fours | 1
    run = 0
    for face in range(4, -1, -1):
        # The colors without which the rest of the run can end on the face below.
        below, useful = ending[face], 0
        for color in range(COLOR_COUNT):
            useful |= (below >> (colors ^ 1 << color) & 1) << color
        useful &= colors & packed.colors_showing(kinds, face)
        run |= (useful & -useful) << 5 * face
        colors ^= useful & -useful
    return run


@inline
def _best_in_wuppertal(
    setup: Struct, weights: Struct, outlook: Struct, counts: Counts, dice_too: bool
) -> int:
    best, copies = _NOTHING, setup.min_set
    while packed.at_least(counts, copies):
        kinds = packed.at_least(counts, copies) & setup.alike[copies]
        alike = weights.best_color[packed.number_colors(kinds)]
        numbers = kinds & (alike & ALL_COLORS) * 0x108421
        worth = select(numbers != 0, (alike >> 5) * copies, NO_SET)
        best = max(best, worth << _WORTH | packed.identical(numbers & -numbers, copies))
        animals = kinds & ~packed.NUMBER_KINDS
        while animals:
            worth = outlook.worth[highest_bit(animals) - 5 * ANIMAL, copies]
            best = max(best, worth << _WORTH | packed.identical(1 << highest_bit(animals), copies))
            animals ^= 1 << highest_bit(animals)
        copies += 1
    color_sets, run = sets.run_color_sets(setup, packed.present(counts)), NO_SET << 5
    for byte in range(4):
        run = max(run, weights.best_run[byte, color_sets >> 8 * byte & 255])
    if dice_too and run >> 5 > best >> _WORTH:
        return run >> 5 << _WORTH | _some_run(packed.present(counts), run & ALL_COLORS)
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
    return select(passes, 0, best >> _WORTH), select(
        passes, packed.PASS, best & packed.WITHOUT_COLUMNS
    )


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
    for _ in range(packed.copies_of(take)):
        counts = packed.one_fewer(counts, take & packed.ALL_KINDS)
    return counts


@inline
def ends_round(setup: Struct, weights: Struct, turn: int, take: int, left: Counts) -> bool:
    """Whether this turn's take ends the round while the dice left might still make a set."""
    if not weights.minds_end or turn + 1 < setup.opening:
        return False
    if take == packed.PASS and turn >= setup.opening and setup.ending_misses == 1:
        return True
    return (
        count_bits(left[0]) + 2 * count_bits(left[1]) + 4 * count_bits(left[2]) < setup.pool_floor
    )


@routine
def with_columns(setup: Struct, weights: Struct, position: Struct, take: int, shift: int) -> int:
    """A set with columns for its new colors, each `shift` free columns below the best one.

    The color with the most dice to come chooses first.
    """
    colors = mechanics.new_colors(setup, position, take)
    placed, free = wide(position.placed[position.seat]), wide(position.free[position.seat])
    while colors:
        first = 0
        for color in range(COLOR_COUNT):
            first = max(first, (colors >> color & 1) * (_unclaimed(position, color) << 3 | color))
        left, color = first >> 3, first & 7
        count = count_bits(take & packed.NUMBER_KINDS & packed.GREEN_KINDS << color)
        column = weights.first_column[free, _others_unclaimed(position, placed, color), left, count]
        rank = count_bits(free & (1 << column) - 1) + shift
        column = bits.nth_bit(free, min(max(rank, 0), count_bits(free) - 1))
        take |= packed.column_choice(color, column)
        colors, placed, free = colors ^ 1 << color, placed | 1 << color, free ^ 1 << column
    return take
