"""The rest of a round on imagined dice, played in all lanes at once.

Only the pool's counts are kept, since dice of one kind are alike. A lane whose round is over gets
an empty pool, so that it passes until the others are done.
"""

import numpy as np

from rollsim.compiled import lanes
from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import count_bits, select, wide
from rollsim.compiled.dice import below, draw
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.lanes import (
    LANE_COUNT,
    Lanes,
    count_lane_bits,
    load,
    spread,
    where,
)
from rollsim.compiled.lookups import lookup8, lookup32
from rollsim.compiled.structs import copy_struct, local
from rollsim.games.bears.policies import best_sets, quick_play
from rollsim.games.bears.policies.imagining import in_each_lane
from rollsim.games.bears.rules import mechanics
from rollsim.games.bears.rules import position as packed
from rollsim.games.bears.rules.position import ALL_COLORS, ANIMAL, COLOR_COUNT, GREEN_KINDS, Counts

_CLUTCH_COUNT = 6**COLOR_COUNT


def _clutches() -> np.ndarray:
    """The kinds of each roll of one die in every color, shuffled. The first come again last."""
    # numpy promises that this generator's numbers will never change.
    order = np.random.RandomState(0).permutation(_CLUTCH_COUNT)
    kinds = sum(1 << 5 * (order // 6**color % 6) + color for color in range(COLOR_COUNT))
    return np.resize(kinds, _CLUTCH_COUNT + LANE_COUNT).astype(np.int32)


_CLUTCHES = _clutches()


@inline
def _hand_of(dice: int) -> Lanes:
    hand = 0
    for color in range(COLOR_COUNT):
        count = count_bits(dice & packed.dice_of_color(color))
        hand |= (GREEN_KINDS & (1 << 5 * count) - 1) << color
    return spread(hand)


@inline
def _rolled(counts: Counts, hand: Lanes, key: int, turn: int) -> Counts:
    """A color's nth die of a turn shows the same face whatever else is rolled."""
    held = lanes.needed_bits(hand)
    for nth in range(packed.DICE_PER_COLOR):
        if not held >> 5 * nth:
            break
        clutch = load(_CLUTCHES, below(draw(key, 8 * turn + nth), _CLUTCH_COUNT))
        counts = packed.one_more(counts, clutch & (hand >> 5 * nth & ALL_COLORS) * GREEN_KINDS)
    return counts


@inline
def _set_up(setup: Struct, weights: Struct, position: Struct, boards: Struct) -> None:
    for seat in range(setup.players):
        lanes.store(boards.herds[seat], spread(mechanics.ranked_herd(setup, position, seat)))
        lanes.store(boards.points[seat], spread(position.points[seat]))
        lanes.store(boards.free[seat], spread(position.free[seat]))
        held = position.numbers[seat] if setup.hollandica else position.animals[seat]
        for color in range(COLOR_COUNT):
            column = position.columns[seat, color]
            column = select(column < 0, weights.usual_column[position.free[seat]], column)
            lanes.store(boards.held[seat, color], spread(held[color]))
            lanes.store(boards.values[seat, color], spread(setup.values[column]))
    for color in range(COLOR_COUNT):
        unclaimed = count_bits(position.unclaimed & packed.dice_of_color(color))
        lanes.store(boards.unclaimed[color], spread(unclaimed))


@inline
def _take_in_wuppertal(
    instincts: Struct, boards: Struct, seat: int, kinds: Lanes, copies: Lanes
) -> None:
    points = lookup32(instincts.sums, packed.number_colors(kinds)) * copies
    lanes.store(boards.points[seat], load(boards.points[seat]) + points)
    herd = load(boards.herds[seat])
    for color in range(COLOR_COUNT):
        pen = load(boards.held[seat, color]) + where(kinds & 1 << 5 * ANIMAL + color, copies, 0)
        lanes.store(boards.held[seat, color], pen)
        herd = lanes.maximum(herd, where(pen, pen << 5 | 1 << color, 0))
    lanes.store(boards.herds[seat], herd)


@inline
def _take_in_hollandica(instincts: Struct, boards: Struct, seat: int, kinds: Lanes) -> None:
    free, points = load(boards.free[seat]), load(boards.points[seat])
    colors, animal = packed.number_colors(kinds), packed.colors_showing(kinds, ANIMAL)
    # A set has one die in each of its colors, or all its dice in one.
    dice = where(colors & colors - 1, 1, count_lane_bits(kinds))
    numbers = dice - where(animal, 1, 0)
    for color in each_bit(lanes.needed_bits(colors) & ALL_COLORS):
        is_taken, held = colors & 1 << color != 0, load(boards.held[seat, color])
        count, is_new = numbers & is_taken, (held == 0) & is_taken
        unclaimed = load(boards.unclaimed[color]) - (dice & is_taken)
        value = load(boards.values[seat, color])
        if lanes.needed_bits(is_new):
            column = quick_play.column_for(instincts, free, numbers, unclaimed)
            value = where(is_new, lookup32(instincts.sums, column), value)
            free ^= column & is_new
            lanes.store(boards.values[seat, color], value)
        points += value * count
        lanes.store(boards.held[seat, color], held + count)
        lanes.store(boards.unclaimed[color], unclaimed)
    if lanes.needed_bits(free ^ load(boards.free[seat])):
        usual = lookup32(instincts.middle_value, free)
        for color in range(COLOR_COUNT):
            values = boards.values[seat, color]
            lanes.store(values, where(load(boards.held[seat, color]), load(values), usual))
    lanes.store(boards.herds[seat], load(boards.herds[seat]) + where(animal, 32 + animal, 0))
    lanes.store(boards.free[seat], free)
    lanes.store(boards.points[seat], points)


@inline
def _round_score(setup: Struct, instincts: Struct, boards: Struct, seat: int) -> Lanes:
    """Without the position bonus."""
    herd, rival = load(boards.herds[seat]), quick_play.rival_herd(setup, boards, seat)
    tie = wide(setup.ties_score)
    is_best = herd >= rival if setup.ties_by_rank else (herd >> 5) + tie > rival >> 5
    score = load(boards.points[seat]) + ((herd >> 5) * setup.animal_points & is_best)
    for color in range(COLOR_COUNT if setup.hollandica else 0):
        score += lookup8(instincts.bonus, load(boards.held[seat, color]))
    return score


@routine
def play_out(
    setup: Struct,
    weights: Struct,
    instincts: Struct,
    position: Struct,
    move: int,
    key: int,
    totals: np.ndarray,
) -> int:
    """Make a move, finish the round, and write `totals` by seat and lane. Gives the turns."""
    start, boards = local(packed.POSITION), local(quick_play.BOARDS)
    copy_struct(start, position)
    if position.rolled:
        mechanics.apply_take(setup, start, move)
    else:
        for die in each_bit(move):
            mechanics.lift(start, die)
    _set_up(setup, weights, start, boards)
    counts, missed = in_each_lane(packed.counts_of(start)), spread(start.missed)
    seat, turn, unclaimed = wide(start.seat), wide(start.turn), spread(count_bits(start.unclaimed))
    while True:
        stage = lanes.total(unclaimed) // LANE_COUNT
        is_chosen = turn >= setup.opening and turn != position.turn
        if is_chosen:
            # It takes one miss or everyone's to end a round. All unclaimed dice are in the pool.
            goes_on = (missed < (1 << setup.ending_misses) - 1) & (unclaimed >= setup.pool_floor)
            counts = counts[0] & goes_on, counts[1] & goes_on, counts[2] & goes_on
            if not lanes.any_lane(packed.present(counts)):
                break
        kinds_in_play = lanes.needed_bits(packed.present(counts)) if is_chosen else -1
        quick_play.look(setup, instincts, boards, seat, stage, kinds_in_play)
        if is_chosen:
            keep = quick_play.best_set(setup, weights, instincts, boards, seat, stage, counts)
            counts, hand = quick_play.pick_up(setup, counts, keep)
        else:
            hand = _hand_of(mechanics.opening_dice(setup, turn) if turn < setup.opening else move)
        counts = _rolled(counts, hand, key, turn)
        _, kinds, copies = quick_play.best_set(
            setup, weights, instincts, boards, seat, stage, counts
        )
        if setup.hollandica:
            _take_in_hollandica(instincts, boards, seat, kinds)
        else:
            _take_in_wuppertal(instincts, boards, seat, kinds, copies)
        counts = best_sets.without(counts, kinds, copies)
        unclaimed -= count_lane_bits(kinds) * copies
        missed = where(kinds, 0, missed | select(turn < setup.opening, 0, 1 << seat))
        seat, turn = mechanics.next_seat(setup, seat, turn), turn + 1
    for seat in range(setup.players):
        before = position.totals[seat] + mechanics.position_points(setup, position, seat)
        lanes.store(totals[seat], _round_score(setup, instincts, boards, seat) + before)
    return turn - position.turn
