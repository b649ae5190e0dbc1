"""The moves in `expert`'s playouts: the heuristic's first impressions, for a board in each lane."""

import numpy as np

from rollsim.compiled import lanes
from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import select, wide
from rollsim.compiled.jit import Struct, inline
from rollsim.compiled.lanes import LANE_COUNT, Lanes, load, spread, where
from rollsim.compiled.lookups import lookup8, lookup32
from rollsim.compiled.structs import layout
from rollsim.games.bears.policies import best_sets
from rollsim.games.bears.policies.best_sets import Best, better
from rollsim.games.bears.policies.constants import HOLLANDICA_CONSTANTS
from rollsim.games.bears.policies.outlook import WILD
from rollsim.games.bears.policies.weights import NO_SET, ONE, POINT, prospects
from rollsim.games.bears.rules import position as packed
from rollsim.games.bears.rules.options import MAX_PLAYERS
from rollsim.games.bears.rules.position import ALL_COLORS, ANIMAL, COLOR_COUNT, GREEN_KINDS, Counts

_BY_LANE = np.int32, LANE_COUNT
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
    # The rest is for the mover, as `look` finds it. These two are for Wuppertal.
    rival=_BY_LANE,  # the size of the largest other herd
    lead=_BY_LANE,
    # These are for Hollandica.
    wild=_BY_LANE,  # the worth of one more animal
    standings=_BY_COLOR,
    prospects=_BY_COLOR,
    losses=_BY_COLOR,  # to the others, for each die taken
    singles=_BY_COLOR,  # the worth of taking one die, shifted as in a rank
)
# The heuristic's tables, cut down to sizes in which all lanes can look up at once.
INSTINCTS = layout(
    # A lead in the race for the Best Animal Set, by unclaimed dice and 8 * herd + rival herd.
    lead=(np.int32, (packed.DICE_COUNT + 1, 2, 32)),
    # Hollandica: what an animal adds to it, by unclaimed dice and 6 * herd + rival herd.
    wild=(np.int32, (packed.DICE_COUNT + 1, 32)),
    sums=(np.int32, 32),  # these two are the setup's, as narrow as lanes are
    bonus=(np.int32, 8),
    # Hollandica. By a color's standing: the bonus above the dice to expect at the round's end,
    # what one more die adds to each, and what an opponent loses of each with one unclaimed die.
    final=(np.int32, 32),
    added=(np.int32, 32),
    lost=(np.int32, 32),
    middle_column=(np.int32, 32),  # by free columns, as a bit
    middle_value=(np.int32, 32),
    new_color=_BY_LANE,
)
# A color's 28 standings fit one table for `lookup32`. They go by dice held or unclaimed, and then
# by dice held, so each die taken leads to the next standing.
_FIRST_STANDING = np.cumsum(range(8), dtype=np.int32)
_DICE_BITS = 12
# A rank is a set's worth above four bits for its place: a run's color, or _MATCH plus a face.
_PLACE_BITS, _MATCH = 4, 8
_MIDDLE = COLOR_COUNT // 2  # the column whose chances stand for all
_ANIMALS = ALL_COLORS << 5 * ANIMAL


def set_instincts(instincts: Struct, setup: Struct, weights: Struct) -> None:
    race, players = weights["race"].astype(np.int64), int(setup["players"])
    lead = race - race.transpose(0, 2, 1) * weights["rival"] // ONE
    instincts["lead"] = lead.reshape(-1, 2, 32)
    instincts["wild"][:, :30] = np.diff(lead[:, :6, :6], axis=1).reshape(-1, 30)
    instincts["sums"], instincts["bonus"] = setup["sums"], setup["bonus"][:8]
    constants, ones = HOLLANDICA_CONSTANTS[players], np.ones(COLOR_COUNT)
    dice, held = np.tril_indices(packed.DICE_PER_COLOR + 1)
    denial = constants.denial * constants.rival_loss / (players - 1)
    instincts["final"] = instincts["lost"] = 0
    for shift, values, bonus in (0, ones, 0), (_DICE_BITS, 0 * ones, constants.bonus):
        final = POINT * prospects(setup, constants, values, setup["bonus"] * bonus)[_MIDDLE]
        for name, table in ("final", final), ("lost", np.diff(final, prepend=0) * denial):
            instincts[name][:28] += np.rint(table[held, dice - held]).astype(np.int32) << shift
    instincts["added"][:27] = np.diff(instincts["final"][:28])
    instincts["middle_column"] = 1 << weights["usual_column"]
    instincts["middle_value"] = setup["values"][weights["usual_column"]]
    instincts["new_color"] = round(constants.new_color * setup["sums"][-1] / COLOR_COUNT * POINT)


@inline
def rival_herd(setup: Struct, boards: Struct, seat: int) -> Lanes:
    best = spread(0)
    for other in range(setup.players):
        best = lanes.maximum(best, load(boards.herds[other]) & select(other == seat, 0, -1))
    return best


@inline
def _lead_of(lead: np.ndarray, herd: Lanes, rival: Lanes) -> Lanes:
    index = 8 * herd + rival
    return where(herd > 3, lookup32(lead[1], index), lookup32(lead[0], index))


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
    grown = lanes.maximum(load(boards.herds[seat]) >> 5, largest >> 8)
    gain = _lead_of(lead, grown, load(boards.rival)) - load(boards.lead)
    kinds = (largest & ALL_COLORS) << 5 * ANIMAL
    return better(best, where(largest, gain, NO_SET), kinds, largest >> 5 & 7)


@inline
def _colors_of(kinds: Lanes) -> Lanes:
    return packed.number_colors(kinds) | packed.colors_showing(kinds, ANIMAL)


@inline
def _standing(held: Lanes, unclaimed: Lanes) -> Lanes:
    return lookup8(_FIRST_STANDING, held + unclaimed) + held


@inline
def _expected(table: np.ndarray, standing: Lanes, value: Lanes) -> Lanes:
    """The worth of a table's dice and bonus, in a column of this value."""
    entry = lookup32(table, standing)
    return value * (entry & (1 << _DICE_BITS) - 1) + (entry >> _DICE_BITS)


@inline
def _look_at_colors(
    setup: Struct, instincts: Struct, boards: Struct, seat: int, colors: int
) -> None:
    for color in each_bit(colors):
        held, value = load(boards.held[seat, color]), load(boards.values[seat, color])
        left, loss, other = load(boards.unclaimed[color]), spread(0), seat
        for _ in range(1, setup.players):
            other = select(other + 1 == setup.players, 0, other + 1)
            standing = _standing(load(boards.held[other, color]), left)
            loss += _expected(instincts.lost, standing, load(boards.values[other, color]))
        standing, new = _standing(held, left), (held == 0) & load(instincts.new_color)
        single = _expected(instincts.added, standing, value) + new + loss
        lanes.store(boards.standings[color], standing)
        lanes.store(boards.prospects[color], _expected(instincts.final, standing, value) - new)
        lanes.store(boards.losses[color], loss)
        lanes.store(boards.singles[color], single << _PLACE_BITS)


@inline
def look(
    setup: Struct, instincts: Struct, boards: Struct, seat: int, stage: int, kinds: int
) -> None:
    """Work out what stays the same for the mover throughout a turn, for these kinds' colors."""
    herd, rival = load(boards.herds[seat]) >> 5, rival_herd(setup, boards, seat) >> 5
    if setup.hollandica:
        lanes.store(boards.wild, lookup32(instincts.wild[stage], 6 * herd + rival))
        _look_at_colors(setup, instincts, boards, seat, _colors_of(kinds))
    else:
        lanes.store(boards.rival, rival)
        lanes.store(boards.lead, _lead_of(instincts.lead[stage], herd, rival))


@inline
def _colors_with_runs(setup: Struct, kinds: Lanes) -> int:
    """Those that may have a run in some lane: two numbers in a row, or a number and the animal."""
    partners = kinds >> 5 | packed.colors_showing(kinds, ANIMAL) * GREEN_KINDS
    return packed.number_colors(lanes.needed_bits(kinds & (partners | -wide(setup.min_set == 1))))


@inline
def _faces_with_matches(kinds: Lanes) -> int:
    """Those that show in two colors in some lane. Each face loses its first color, all at once."""
    others, faces = lanes.needed_bits(kinds & (kinds | GREEN_KINDS << 4) - GREEN_KINDS), 0
    for face in range(5):
        faces |= (packed.colors_showing(others, face) != 0) << face
    return faces


@inline
def _best_in_hollandica(
    setup: Struct, instincts: Struct, boards: Struct, seat: int, kinds: Lanes
) -> Best:
    kinds &= ~((load(boards.herds[seat]) & ALL_COLORS) << 5 * ANIMAL)
    best = no_set = spread(NO_SET << _PLACE_BITS)
    runs, matches = _colors_with_runs(setup, kinds), _faces_with_matches(kinds)
    if not runs | matches:
        return spread(NO_SET), kinds, spread(1)
    for color in each_bit(runs):
        run = best_sets.run_length(setup, kinds, color)
        count, value = run & 7, load(boards.values[seat, color])
        worth = _expected(instincts.final, load(boards.standings[color]) + count, value)
        worth += count * load(boards.losses[color]) - load(boards.prospects[color])
        worth += (run >= WILD) & load(boards.wild)
        best = lanes.maximum(best, where(run, worth << _PLACE_BITS | color, no_set))
    for face in each_bit(matches):
        colors, rank = packed.colors_showing(kinds, face), spread(_MATCH + face)
        for color in range(COLOR_COUNT):
            rank += where(colors & 1 << color, load(boards.singles[color]), 0)
        best = lanes.maximum(best, where(setup.enough_colors >> colors & 1, rank, no_set))
    place = best & _MATCH - 1
    run = best_sets.longest_run(setup, kinds, place) if runs else kinds
    kinds = where(best & _MATCH, kinds & ALL_COLORS << 5 * place, run)
    return best >> _PLACE_BITS, kinds, spread(1)


@inline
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
    kinds = packed.present(counts)
    if setup.hollandica:
        best = _best_in_hollandica(setup, instincts, boards, seat, kinds)
    else:
        best = spread(NO_SET), spread(0), spread(1)
        best = best_sets.or_alike_numbers(setup, weights, counts, best)
        best = _or_animals(setup, instincts.lead[stage], boards, seat, counts, best)
        best = best_sets.or_run(setup, weights, kinds, best)
    return best_sets.or_pass(setup, best)


@inline
def column_for(instincts: Struct, free: Lanes, count: Lanes, unclaimed: Lanes) -> Lanes:
    """A new color's column, as a bit: the highest if it promises many dice, or else the middle."""
    highest, middle = free & -free, lookup32(instincts.middle_column, free)
    return where(3 * count + unclaimed >= 8, highest, middle)


@inline
def pick_up(setup: Struct, counts: Counts, keep: Best) -> tuple[Counts, Lanes]:
    """The pool that a re-roll leaves lying, and its hand. If the dice beside `keep` are too many,
    animals and those that could join it go first.

    A hand has five bits for the colors of which it holds a die, five for those with two, and so on.
    """
    spare, hand = best_sets.without(counts, keep[1], keep[2]), spread(0)
    colors = _colors_of(keep[1])
    is_one_color = (colors != 0) & (colors & colors - 1 == 0)
    first = where(is_one_color, colors, ALL_COLORS ^ colors) * GREEN_KINDS | _ANIMALS
    kinds = packed.present(spare)
    for _ in range(min(setup.max_reroll, packed.DICE_COUNT)):
        if not lanes.needed_bits(kinds):
            break
        choices = where(kinds & first, kinds & first, kinds)
        die = choices & -choices
        kinds ^= die & ~packed.at_least(spare, 2)
        spare = packed.one_fewer(spare, die)
        # The product copies the die to every higher face.
        color = packed.colors_showing(die * GREEN_KINDS, ANIMAL)
        hand |= (hand << 5 | ALL_COLORS) & color * GREEN_KINDS
    # Taking from a complement is adding.
    ones, twos, fours = best_sets.without((~spare[0], ~spare[1], ~spare[2]), keep[1], keep[2])
    return (~ones, ~twos, ~fours), hand
