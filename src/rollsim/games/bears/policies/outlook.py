"""What each set is worth to one seat."""

import numpy as np

from rollsim.compiled import bits, lanes
from rollsim.compiled.bits import count_bits, lowest_bit, select, wide
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.structs import layout
from rollsim.games.bears.policies.ranked_ties import animals_gain
from rollsim.games.bears.policies.weights import NO_SET, ONE
from rollsim.games.bears.rules import mechanics, sets
from rollsim.games.bears.rules import position as packed
from rollsim.games.bears.rules.position import ALL_COLORS, COLOR_COUNT

WILD = 8  # added to the length of a run that has an animal
_INDICES = np.arange(32, dtype=np.int32).reshape(2, lanes.LANE_COUNT)
# The mean of so many colors, by their dice. A table, as dividing is slow.
_MEAN = np.array([[(dice + n // 2) // max(n, 1) for dice in range(32)] for n in range(8)], np.uint8)

OUTLOOK = layout(
    # By color and count. Wuppertal: of animals. Hollandica: of a run's numbers, plus WILD.
    worth=(np.int32, (COLOR_COUNT, 16)),
    matches=(np.int32, 32),  # Hollandica: a matching set, by colors; NO_SET if too few
    pens=(np.int32, 16),  # Wuppertal: filling a pen to that size, which is never above 6
    usable=np.int64,  # kinds
)


@inline
def _unclaimed(position: Struct, color: int) -> int:
    return count_bits(position.unclaimed & packed.dice_of_color(color))


@inline
def _others_unclaimed(position: Struct, placed: int, color: int) -> int:
    """The mean of the unclaimed dice in the other colors that have no column."""
    others = ALL_COLORS & ~placed & ~(1 << color)
    dice = position.unclaimed & packed.dice_of_colors(others)
    return _MEAN[count_bits(others), count_bits(dice)]


@inline
def _race_lead(weights: Struct, stage: int, herd: int, rival: int) -> int:
    race = weights.race[stage]
    return race[herd, rival] - race[rival, herd] * weights.rival // ONE


@routine
def look(
    setup: Struct, weights: Struct, position: Struct, seat: int, animals: int, outlook: Struct
) -> None:
    """Fill a seat's outlook. `animals` is how much they count, as a fraction of ONE."""
    stage, herd = count_bits(position.unclaimed), wide(position.herd[seat])
    rival = mechanics.rival_herd(position, seat)
    lead = _race_lead(weights, stage, herd, rival)
    if setup.hollandica:
        wild = (_race_lead(weights, stage, herd + 1, rival) - lead) * animals // ONE
        _look_at_colors(setup, weights, position, seat, wild, outlook)
    else:
        for size in range(7):
            gain = _race_lead(weights, stage, max(size, herd), rival) - lead
            outlook.pens[size] = gain * animals // ONE
        outlook.pens[7:] = 0
        for color in range(COLOR_COUNT):
            pens = outlook.pens[position.animals[seat, color] :]
            lanes.store(outlook.worth[color], lanes.load_twice(pens))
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
            wild = animals_gain(weights, stage, own, grown, rival) * animals // ONE
            for count in range(1, 8):
                worth[WILD + count] = worth[count] + wild
        else:
            for count in range(1, 7):
                grown = min(position.animals[seat, color] + count, 6) << COLOR_COUNT | 1 << color
                gain = animals_gain(weights, stage, own, max(own, grown), rival)
                worth[count] = gain * animals // ONE


@inline
def _look_at_colors(
    setup: Struct, weights: Struct, position: Struct, seat: int, wild: int, outlook: Struct
) -> None:
    outlook.usable = sets.usable_kinds(position, seat, packed.ALL_KINDS)
    counts = lanes.load(_INDICES[0])
    wilds = lanes.where(counts & WILD, wild, 0)
    for color in range(COLOR_COUNT):
        left, column = _unclaimed(position, color), wide(position.columns[seat, color])
        others = _others_unclaimed(position, wide(position.placed[seat]), color)
        first = lanes.load_twice(weights.first_gain[position.free[seat], others, left])
        more = lanes.load_twice(weights.gain[max(column, 0), position.numbers[seat, color], left])
        worth, other = lanes.where(lanes.spread(column) == packed.NO_COLUMN, first, more), seat
        for _ in range(1, setup.players):
            other = select(other + 1 == setup.players, 0, other + 1)
            column, free = position.columns[other, color], position.free[other]
            column = select(column == packed.NO_COLUMN, weights.usual_column[free], column)
            worth += lanes.load_twice(weights.loss[column, position.numbers[other, color], left])
        lanes.store(outlook.worth[color], lanes.where(counts, worth + wilds, NO_SET))
    for half in range(2):
        colors, sums = lanes.load(_INDICES[half]), lanes.spread(0)
        for color in range(COLOR_COUNT):
            sums += lanes.where(colors & 1 << color, outlook.worth[color, 1], 0)
        sums = lanes.where(setup.enough_colors >> colors & 1, sums, NO_SET)
        lanes.store(outlook.matches[half * lanes.LANE_COUNT :], sums)


@inline
def set_worth(setup: Struct, weights: Struct, outlook: Struct, take: int) -> int:
    """The worth of a legal set."""
    kinds, color = take & packed.ALL_KINDS, lowest_bit(take) % 5
    if setup.hollandica:
        if kinds & ~(packed.GREEN_KINDS << color):
            return outlook.matches[packed.number_colors(kinds)]
        wild = WILD * (kinds > packed.NUMBER_KINDS)
        return outlook.worth[color, count_bits(kinds & packed.NUMBER_KINDS) + wild]
    if kinds > packed.NUMBER_KINDS:
        return outlook.worth[color, packed.copies_of(take)]
    return weights.of_colors[packed.number_colors(kinds)] * packed.copies_of(take)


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
