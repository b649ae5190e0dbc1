"""The moves in `expert`'s playouts: the heuristic's first impressions, for a board in each lane."""

import numpy as np

from rollsim.compiled import lanes
from rollsim.compiled.bits import select
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.lanes import LANE_COUNT, Lanes, count_lane_bits, load, lookup32, spread, where
from rollsim.compiled.structs import layout
from rollsim.games.bears.policies import best_sets
from rollsim.games.bears.policies.best_sets import Best, better
from rollsim.games.bears.policies.constants import HOLLANDICA_CONSTANTS
from rollsim.games.bears.policies.outlook import WILD
from rollsim.games.bears.policies.weights import NO_SET, ONE, POINT, prospects
from rollsim.games.bears.rules import position as packed
from rollsim.games.bears.rules.options import MAX_PLAYERS
from rollsim.games.bears.rules.position import ALL_COLORS, ANIMAL, COLOR_COUNT, GREEN_KINDS, Counts

_BY_SEAT = np.int32, (MAX_PLAYERS, LANE_COUNT)
_BY_COLOR = np.int32, (COLOR_COUNT, LANE_COUNT)
_BY_SEAT_AND_COLOR = np.int32, (MAX_PLAYERS, COLOR_COUNT, LANE_COUNT)
BOARDS = layout(
    held=_BY_SEAT_AND_COLOR,  # animals in Wuppertal, numbers in Hollandica
    values=_BY_SEAT_AND_COLOR,  # Hollandica: of a color's column, once it has one
    unclaimed=_BY_COLOR,  # Hollandica
    free=_BY_SEAT,  # columns
    herds=_BY_SEAT,  # as `ranked_herd` gives them
    points=_BY_SEAT,
    # Hollandica, for the mover: what `look_at_colors` finds.
    prospects=_BY_COLOR,
    losses=_BY_COLOR,  # to the others, for each die taken
    singles=_BY_COLOR,  # the worth of taking one die
)
INSTINCTS = layout(
    # A lead in the race for the Best Animal Set, by unclaimed dice and 8 * herd + rival herd.
    lead=(np.int32, (packed.DICE_COUNT + 1, 2, 32)),
    sums=(np.int32, 32),  # these two are the setup's, as narrow as lanes are
    bonus=(np.int32, 32),
    # Hollandica. By a color's standing: the dice and the bonus to expect at the round's end,
    # and how much of each an opponent loses with one unclaimed die.
    final_dice=(np.int32, 32),
    final_bonus=(np.int32, 32),
    lost_dice=(np.int32, 32),
    lost_bonus=(np.int32, 32),
    middle_column=(np.int32, 32),  # by free columns, as a bit
    new_color=np.int64,
)
# A color's 28 standings, by dice held and dice unclaimed, fit one table for `lookup32`.
_FIRST_STANDING = np.array([held * (15 - held) // 2 for held in range(32)], np.int32)
_MIDDLE = COLOR_COUNT // 2  # the column whose chances stand for all
_ANIMALS = ALL_COLORS << 5 * ANIMAL


def set_instincts(instincts: Struct, setup: Struct, weights: Struct) -> None:
    race, players = weights["race"].astype(np.int64), int(setup["players"])
    lead = race - race.transpose(0, 2, 1) * weights["rival"] // ONE
    instincts["lead"] = lead.reshape(-1, 2, 32)
    instincts["sums"], instincts["bonus"][:12] = setup["sums"], setup["bonus"]
    constants, ones = HOLLANDICA_CONSTANTS[players], np.ones(COLOR_COUNT)
    possible = np.add.outer(range(8), range(8)) <= packed.DICE_PER_COLOR
    denial = constants.denial * constants.rival_loss / (players - 1)
    for name, values, bonus in ("dice", ones, 0), ("bonus", 0 * ones, constants.bonus):
        final = POINT * prospects(setup, constants, values, setup["bonus"] * bonus)[_MIDDLE]
        instincts[f"final_{name}"][:28] = np.rint(final[possible])
        instincts[f"lost_{name}"][:28] = np.rint(np.diff(final, prepend=0)[possible] * denial)
    instincts["middle_column"] = 1 << weights["usual_column"]
    instincts["new_color"] = round(constants.new_color * setup["sums"][-1] / COLOR_COUNT * POINT)


@inline
def rival_herd(setup: Struct, boards: Struct, seat: int) -> Lanes:
    best = spread(0)
    for other in range(setup.players):
        best = lanes.maximum(best, load(boards.herds[other]) & select(other == seat, 0, -1))
    return best


@inline
def _herd_gain(lead: np.ndarray, herd: Lanes, grown: Lanes, rival: Lanes) -> Lanes:
    old, new = 8 * herd + rival, 8 * grown + rival
    after = where(new >> 5, lookup32(lead[1], new), lookup32(lead[0], new))
    return after - where(old >> 5, lookup32(lead[1], old), lookup32(lead[0], old))


@inline
def _or_animals(
    setup: Struct, lead: np.ndarray, boards: Struct, seat: int, counts: Counts, best: Best
) -> Best:
    """Wuppertal: the animals that make the largest pen, unless `best` is worth more."""
    largest = spread(0)
    for color in range(COLOR_COUNT):
        count = best_sets.count_animals(counts, color)
        pen = load(boards.held[seat, color]) + count << 8 | count << 5 | 1 << color
        largest = lanes.maximum(largest, pen & (count >= setup.min_match))
    herd, rival = load(boards.herds[seat]) >> 5, rival_herd(setup, boards, seat) >> 5
    gain = _herd_gain(lead, herd, lanes.maximum(herd, largest >> 8), rival)
    kinds = (largest & ALL_COLORS) << 5 * ANIMAL
    return better(best, where(largest, gain, NO_SET), kinds, largest >> 5 & 7)


@inline
def _prospect(instincts: Struct, value: Lanes, held: Lanes, unclaimed: Lanes) -> Lanes:
    standing = lookup32(_FIRST_STANDING, held) + unclaimed
    dice = lookup32(instincts.final_dice, standing)
    return value * dice + lookup32(instincts.final_bonus, standing)


@inline
def look_at_colors(setup: Struct, instincts: Struct, boards: Struct, seat: int) -> None:
    """Hollandica: what the dice of each color are worth to the mover in this turn."""
    for color in range(COLOR_COUNT):
        left, loss, other = load(boards.unclaimed[color]), spread(0), seat
        for _ in range(1, setup.players):
            other = select(other + 1 == setup.players, 0, other + 1)
            standing = lookup32(_FIRST_STANDING, load(boards.held[other, color])) + left
            loss += load(boards.values[other, color]) * lookup32(instincts.lost_dice, standing)
            loss += lookup32(instincts.lost_bonus, standing)
        held, value = load(boards.held[seat, color]), load(boards.values[seat, color])
        now = _prospect(instincts, value, held, left) - ((held == 0) & instincts.new_color)
        with_one = _prospect(instincts, value, held + 1, left - 1)
        lanes.store(boards.prospects[color], now)
        lanes.store(boards.losses[color], loss)
        lanes.store(boards.singles[color], with_one - now + loss)


@inline
def _best_in_hollandica(
    setup: Struct, instincts: Struct, lead: np.ndarray, boards: Struct, seat: int, kinds: Lanes
) -> Best:
    herd, rival = load(boards.herds[seat]), rival_herd(setup, boards, seat)
    wild = _herd_gain(lead, herd >> 5, (herd >> 5) + 1, rival >> 5)
    kinds &= ~((herd & ALL_COLORS) << 5 * ANIMAL)
    best = spread(NO_SET), spread(0), spread(1)
    for color in range(COLOR_COUNT):
        run = best_sets.longest_run(setup, kinds, color)
        count, value = run & 7, load(boards.values[seat, color])
        held, left = load(boards.held[seat, color]), load(boards.unclaimed[color])
        worth = _prospect(instincts, value, held + count, left - count)
        worth += count * load(boards.losses[color]) - load(boards.prospects[color])
        worth = where(run, worth + where(run & WILD, wild, 0), NO_SET)
        best = better(best, worth, run >> 4 << color, best[2])
    for face in range(5):
        colors, worth = packed.colors_showing(kinds, face), spread(0)
        for color in range(COLOR_COUNT):
            worth += where(colors & 1 << color, load(boards.singles[color]), 0)
        worth = where(setup.enough_colors >> colors & 1, worth, NO_SET)
        best = better(best, worth, colors << 5 * face, best[2])
    return best


@routine
def best_set(
    setup: Struct,
    weights: Struct,
    instincts: Struct,
    boards: Struct,
    seat: int,
    stage: int,
    counts: Counts,
) -> Best:
    """`stage` is about how many dice are unclaimed."""
    kinds, lead = packed.present(counts), instincts.lead[stage]
    if setup.hollandica:
        best = _best_in_hollandica(setup, instincts, lead, boards, seat, kinds)
    else:
        best = spread(NO_SET), spread(0), spread(1)
        best = best_sets.or_alike_numbers(setup, weights, counts, best)
        best = _or_animals(setup, lead, boards, seat, counts, best)
        best = best_sets.or_run(setup, weights, kinds, best)
    return best_sets.or_pass(setup, best)


@inline
def column_for(instincts: Struct, free: Lanes, count: Lanes, unclaimed: Lanes) -> Lanes:
    """A new color's column, as a bit: the highest if it promises many dice, or else the middle."""
    highest, middle = free & -free, lookup32(instincts.middle_column, free)
    return where(3 * count + unclaimed >= 8, highest, middle)


@inline
def _colors_of(kinds: Lanes) -> Lanes:
    return packed.number_colors(kinds) | packed.colors_showing(kinds, ANIMAL)


@inline
def pick_up(setup: Struct, counts: Counts, keep: Best) -> tuple[Counts, Lanes]:
    """The pool that a re-roll leaves lying, and its hand. If the dice beside `keep` are too many,
    animals and those that could join it go first.

    A hand has five bits for the colors of which it holds a die, five for those with two, and so on.
    """
    spare, colors, hand = (
        best_sets.without(counts, keep[1], keep[2]),
        _colors_of(keep[1]),
        spread(0),
    )
    first = (
        where(count_lane_bits(colors) == 1, colors, ALL_COLORS ^ colors) * GREEN_KINDS | _ANIMALS
    )
    for _ in range(min(setup.max_reroll, packed.DICE_COUNT)):
        kinds = packed.present(spare)
        kinds = where(kinds & first, kinds & first, kinds)
        die = kinds & -kinds
        spare, counts = packed.one_fewer(spare, die), packed.one_fewer(counts, die)
        hand |= (hand << 5 | ALL_COLORS) & _colors_of(die) * GREEN_KINDS
    return counts, hand
