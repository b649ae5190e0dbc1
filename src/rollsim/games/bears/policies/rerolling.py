"""Which dice to re-roll: a few sensible choices, varied die by die and tried on imagined rolls."""

import numpy as np

from rollsim.compiled import lanes
from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import count_bits, has_bit, select, wide
from rollsim.compiled.dice import next_below, next_member
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.structs import layout, local
from rollsim.games.bears.policies import imagining, shortlist, taking
from rollsim.games.bears.policies.best_sets import best_worth, goes_on, take_best
from rollsim.games.bears.policies.deciding import ANY_MOVE, allowed
from rollsim.games.bears.policies.outlook import OUTLOOK, look
from rollsim.games.bears.policies.shortlist import SHORTLIST, offer
from rollsim.games.bears.policies.weights import ONE
from rollsim.games.bears.rules import position as packed
from rollsim.games.bears.rules.mechanics import dice_of_set, next_seat
from rollsim.games.bears.rules.position import ALL_COLORS, ANIMAL, PASS
from rollsim.players.halving import reorder

_TRIAL = layout(rolls=imagining.ROLLS, own=OUTLOOK, rival=OUTLOOK, blocks=np.int64, reply=np.int64)
_BATCH = 5  # variations that are made together, so that the processor can overlap their trials
_REMEMBERED = 4 * lanes.LANE_COUNT
_TRIED = layout(latest=(np.int32, _REMEMBERED), count=np.int64)


@inline
def reroll_beside(setup: Struct, position: Struct, keep: int) -> int:
    """All dice but a set's. If they are too many, those that could join it come first."""
    dice = position.pool ^ dice_of_set(position, keep)
    colors = packed.number_colors(keep) | packed.colors_showing(keep, ANIMAL)
    helpful = packed.dice_of_colors(select(count_bits(colors) == 1, colors, ALL_COLORS ^ colors))
    for _ in range(count_bits(dice) - setup.max_reroll):
        spare = select(dice & ~helpful != 0, dice & ~helpful, dice)
        dice ^= spare & -spare
    return dice


@routine
def canonical(position: Struct, dice: int) -> int:
    """The same re-roll, by the lowest numbered of identical dice."""
    chosen = 0
    for die in each_bit(dice):
        face, color = divmod(wide(position.kinds[die]), 5)
        alike = position.showing[face] & packed.dice_of_color(color) & ~chosen
        chosen |= alike & -alike
    return chosen


@inline
def varied(setup: Struct, position: Struct, dice: int) -> int:
    """A re-roll with one die more, one fewer, or one exchanged."""
    die = next_member(position, position.pool)
    others = select(has_bit(dice, die), position.pool & ~dice, dice)
    dice ^= 1 << die
    exchanges = (count_bits(dice) > setup.max_reroll) | (next_below(position, 2) != 0)
    other = next_member(position, select(others != 0, others, 1))
    return dice ^ (others & exchanges << other)


@inline
def _note(tried: Struct, dice: int) -> None:
    """Add a re-roll, unless it is among the latest."""
    same = lanes.spread(0)
    for first in range(0, _REMEMBERED, lanes.LANE_COUNT):
        same |= lanes.load(tried.latest[first:]) == dice
    tried.latest[tried.count % _REMEMBERED] = dice
    tried.count += lanes.total(same) == 0


@routine
def _worth_of(
    setup: Struct, weights: Struct, position: Struct, trial: Struct, dice: int, reply: int
) -> int:
    """The mean over the imagined rolls of the best set, less `reply` parts of the next one."""
    total = 0
    for block in range(trial.blocks):
        counts = imagining.rerolled(position, dice, trial.rolls, block)
        if reply:
            worth, taken, left = take_best(setup, weights, trial.own, counts)
            replies = best_worth(setup, weights, trial.rival, left)
            replies &= goes_on(setup, weights, position.turn, taken, left)
            total += lanes.total(worth) - lanes.total(replies) * reply // ONE
        else:
            total += lanes.total(best_worth(setup, weights, trial.own, counts))
    return total // imagining.BLOCK // trial.blocks


@inline
def _explore(
    setup: Struct, weights: Struct, position: Struct, effort: Struct, trial: Struct, rerolls: Struct
) -> None:
    """Start from keeping each good set, or none, and then vary the best so far."""
    sets = local(SHORTLIST)
    taking.list_sets(setup, weights, position, trial.own, effort.sets_kept, sets)
    imagining.imagine(position, position.pool, effort.blocks, trial.rolls)
    top, tried = local(shortlist.TOP_K), local(_TRIED)
    shortlist.clear(top, effort.tried_again)
    tried.latest.fill(-1)
    tried.count, done, reply = 0, 0, trial.reply * effort.weighs_replies
    for place in range(sets.count + 1):
        keep = select(place < sets.count, sets.moves[place], PASS)
        _note(tried, reroll_beside(setup, position, keep))
    for batch in range(effort.batches + 1):
        for _ in range(_BATCH if batch else 0):
            parent = shortlist.move_at(top, wide(next_below(position, 4) == 0))
            _note(tried, varied(setup, position, parent))
        for index in range(done, tried.count):
            dice = wide(tried.latest[index % _REMEMBERED])
            shortlist.enter(top, dice, _worth_of(setup, weights, position, trial, dice, reply))
        done = tried.count
    shortlist.list_top(top, rerolls)


@inline
def _try_listed(
    setup: Struct,
    weights: Struct,
    position: Struct,
    effort: Struct,
    trial: Struct,
    rerolls: Struct,
    among: int,
) -> None:
    imagining.imagine(position, position.pool, effort.blocks, trial.rolls)
    rerolls.count, reply = 0, trial.reply * effort.weighs_replies
    for index in range(allowed(among).count):
        worth = _worth_of(setup, weights, position, trial, allowed(among).moves[index], reply)
        offer(rerolls, allowed(among).moves[index], worth, effort.tried_again)


@routine
def rank_rerolls(
    setup: Struct, weights: Struct, position: Struct, effort: Struct, rerolls: Struct, among: int
) -> None:
    """The best few re-rolls with their mean worth.

    The best of many noisy estimates is too high. So the first estimate counts only half, and the
    best re-rolls are measured again on new rolls, while the worse half is dropped each time.
    """
    trial = local(_TRIAL)
    trial.blocks = effort.blocks
    look(setup, weights, position, position.seat, wide(ONE), trial.own)
    rival = next_seat(setup, position.seat, position.turn)
    # If the same seat moves next, what it leaves counts in its favor, though only by half.
    again = rival == position.seat
    trial.reply = select(again, -weights.again // 2, weights.reroll_reply)
    look(setup, weights, position, rival, select(again, ONE, weights.animal_denial), trial.rival)
    if setup.max_reroll == 0 or position.pool == 0:
        rerolls.count, rerolls.moves[0], rerolls.worths[0] = 1, 0, 0
        return
    if among == ANY_MOVE:
        _explore(setup, weights, position, effort, trial, rerolls)
    else:
        _try_listed(setup, weights, position, effort, trial, rerolls, among)
    blocks, reply, halves = effort.blocks, trial.reply, 1
    while True:
        imagining.imagine(position, position.pool, blocks, trial.rolls)
        for place in range(rerolls.count):
            dice = rerolls.moves[place]
            rerolls.worths[place] += 2 * _worth_of(setup, weights, position, trial, dice, reply)
        halves += 2
        reorder(rerolls)
        rerolls.count = min(max(rerolls.count // 2, effort.finalists), rerolls.count)
        if rerolls.count <= effort.finalists:
            break
    for place in range(rerolls.count):
        rerolls.worths[place] //= halves
