"""`heuristic`: weighs each good set against what it leaves, and tries out re-rolls."""

from itertools import permutations

import numpy as np

from rollsim.core.bits import count_bits, has_bit, lowest_bit, select, without_lowest
from rollsim.core.dice import next_below, next_member
from rollsim.core.jit import Record, inline, kernel, routine
from rollsim.core.native import layout, local
from rollsim.games.bears.baselines import reroll_around
from rollsim.games.bears.options import MAX_PLAYERS
from rollsim.games.bears.outlook import (
    OUTLOOK,
    best_set,
    best_worth,
    look,
    set_worth,
    with_columns,
    without_set,
)
from rollsim.games.bears.rules import dice_of_set, next_seat, opening_dice
from rollsim.games.bears.sets import (
    GROUP_COUNT,
    SURVEY,
    group_set,
    nth_run,
    runs_ending,
    survey_sets,
)
from rollsim.games.bears.shortlist import MAX_LISTED, SHORTLIST, offer, reorder
from rollsim.games.bears.state import (
    ALL_COLORS,
    ANIMAL,
    COLOR_COUNT,
    DICE_COUNT,
    PASS,
    Counts,
    colors_showing,
    counts_of,
    dice_of_color,
    number_colors,
    one_fewer,
    one_more,
    present,
)
from rollsim.games.bears.weights import WHOLE

SETS_WEIGHED = 8
REROLLS_TRIED = 12
# Imagined rolls come in blocks of six, in which each die shows each face once.
_BLOCK = 6
_FACE_ORDERS = np.array(list(permutations(range(6))), np.int8)
_ROLLS = layout(kinds=(np.int32, (DICE_COUNT, 8)))  # by die and roll: its kind, as a bit
_OUTLOOKS = layout(own=OUTLOOK, first=OUTLOOK, second=OUTLOOK, third=OUTLOOK)
_OPENINGS = layout(counts=(np.int64, (MAX_PLAYERS, _BLOCK, 3)))  # by coming turn and roll
_URGES = layout(of_die=(np.int64, DICE_COUNT))


@routine
def _imagine(position: Record, dice: int, rolls: Record) -> None:
    while dice:
        die, order = lowest_bit(dice), next_below(position, len(_FACE_ORDERS))
        for roll in range(_BLOCK):
            rolls.kinds[die, roll] = 1 << 5 * _FACE_ORDERS[order, roll] + die // 6
        dice = without_lowest(dice)


@inline
def _with_rolled(counts: Counts, dice: int, rolls: Record, roll: int) -> Counts:
    while dice:
        counts = one_more(counts, rolls.kinds[lowest_bit(dice), roll])
        dice = without_lowest(dice)
    return counts


@routine
def list_sets(
    setup: Record, weights: Record, position: Record, own: Record, limit: int, sets: Record
) -> None:
    """The `limit` sets that are worth most in themselves."""
    survey, kinds = local(SURVEY), present(counts_of(position))
    survey_sets(setup, position, survey)
    sets.count = 0
    for group in range(GROUP_COUNT):
        members = survey.groups[group]
        while members:
            take = group_set(setup, group, lowest_bit(members))
            offer(sets, take, set_worth(setup, weights, own, take), limit)
            members = without_lowest(members)
    for colors in range(31, 0, -1):
        worth = np.int64(weights.of_colors[colors])
        for rank in range(runs_ending(survey, 0, colors) * has_bit(survey.run_colors, colors)):
            if sets.count == limit and worth <= sets.worths[limit - 1]:
                break
            offer(sets, nth_run(kinds, survey, colors, rank), worth, limit)
    if sets.count == 0 or not setup.must_take:
        offer(sets, PASS, 0, limit + 1)


@inline
def _rival(outlooks: Record, order: int) -> Record:
    return outlooks.first if order == 0 else outlooks.second if order == 1 else outlooks.third


@inline
def _imagine_openings(setup: Record, position: Record, openings: Record) -> None:
    """The dice that the next turn of each player adds to the pool."""
    rolls = local(_ROLLS)
    for ahead in range(setup.players):
        turn = position.turn + 1 + ahead
        dice = opening_dice(setup, turn) if turn < setup.opening else 0
        _imagine(position, dice, rolls)
        for roll in range(_BLOCK):
            added = openings.counts[ahead, roll]
            added[0], added[1], added[2] = _with_rolled((0, 0, 0), dice, rolls, roll)


@inline
def _aftermath(
    setup: Record,
    weights: Record,
    position: Record,
    outlooks: Record,
    openings: Record,
    roll: int,
    counts: Counts,
) -> int:
    """What a pool is worth to the player who leaves it, if everyone takes their best in turn."""
    worth = 0
    for ahead in range(setup.players):
        # Only a new color arrives with several of a kind, so only `ones` can carry.
        ones, twos, fours = one_more(counts, openings.counts[ahead, roll, 0])
        counts = (
            ones,
            twos | openings.counts[ahead, roll, 1],
            fours | openings.counts[ahead, roll, 2],
        )
        late = int(position.turn + 1 + ahead >= setup.opening)
        if ahead + 1 == setup.players:
            worth += weights.follow[late] * best_worth(setup, weights, outlooks.own, counts)
        else:
            reply, take = best_set(setup, weights, _rival(outlooks, ahead), counts)
            worth -= weights.reply[late] * reply
            counts = without_set(counts, take)
    return worth // WHOLE


@routine
def rank_sets(
    setup: Record, weights: Record, position: Record, limit: int, blocks: int, sets: Record
) -> None:
    """The best sets, without columns, after `blocks` of imagined rolls."""
    outlooks, openings = local(_OUTLOOKS), local(_OPENINGS)
    seat = position.seat
    look(setup, weights, position, seat, np.int64(WHOLE), outlooks.own)
    list_sets(setup, weights, position, outlooks.own, limit, sets)
    if sets.count == 1 or weights.reply[0] | weights.reply[1] == 0:
        return
    for order in range(setup.players - 1):
        seat = next_seat(setup, seat)
        look(setup, weights, position, seat, weights.animal_denial, _rival(outlooks, order))
    tries = blocks * _BLOCK if position.turn + 1 < setup.opening else 1
    for attempt in range(tries):
        roll = attempt % _BLOCK
        if roll == 0:
            _imagine_openings(setup, position, openings)
        for place in range(sets.count):
            left = without_set(counts_of(position), sets.moves[place])
            worth = _aftermath(setup, weights, position, outlooks, openings, roll, left)
            sets.worths[place] += worth // tries
    reorder(sets)


@inline
def helpful_colors(keep: int) -> int:
    """The colors whose dice could join a set."""
    colors = number_colors(keep) | colors_showing(keep, ANIMAL)
    return colors if count_bits(colors) == 1 else ALL_COLORS ^ colors


@routine
def _reroll_for(
    setup: Record, weights: Record, position: Record, outlooks: Record, keep: int, noise: int
) -> int:
    """The dice most worth re-rolling while these stay: those that could join the set, those
    that the next player wants, and spare copies. `noise` varies the choice."""
    dice = position.pool ^ dice_of_set(position, keep)
    if count_bits(dice) <= setup.max_reroll:
        return dice
    wanted = 0
    if weights.reroll_reply:
        left = without_set(counts_of(position), keep)
        wanted = best_set(setup, weights, outlooks.first, left)[1]
    helpful, seen = helpful_colors(keep), keep
    urges, rest = local(_URGES), dice
    for place in range(count_bits(dice)):
        die = lowest_bit(rest)
        kind, color = position.kinds[die], die // 6
        spare = has_bit(seen, kind) if setup.hollandica else kind >= 5 * ANIMAL
        urge = 16 * has_bit(helpful, color) + 10 * spare + 6 * has_bit(wanted, kind)
        urge += 2 * _color_rank(setup, weights, outlooks.own, color)
        urges.of_die[place] = urge + next_below(position, noise) << 5 | die
        seen, rest = seen | 1 << kind, without_lowest(rest)
    chosen = 0
    for place in range(count_bits(dice)):
        above = 0
        for other in range(count_bits(dice)):
            above += urges.of_die[other] > urges.of_die[place]
        chosen |= (above < setup.max_reroll) << (urges.of_die[place] & 31)
    return chosen


@inline
def _color_rank(setup: Record, weights: Record, own: Record, color: int) -> int:
    worths = own.matches if setup.hollandica else weights.of_colors
    rank = 0
    for other in range(COLOR_COUNT):
        rank += worths[1 << other] < worths[1 << color]
    return rank


@inline
def _list_rerolls(
    setup: Record, weights: Record, position: Record, outlooks: Record, limit: int, rerolls: Record
) -> None:
    """Re-rolls that keep one of the best sets, one die, or nothing."""
    sets = local(SHORTLIST)
    list_sets(setup, weights, position, outlooks.own, limit // 2, sets)
    rerolls.count = 0
    for attempt in range(2 * limit):
        if attempt < sets.count:
            keep, noise = sets.moves[attempt], 2
        elif attempt % 3 == 0:
            keep, noise = sets.moves[next_below(position, min(sets.count, 2))], 24
        elif attempt == sets.count + 1:
            keep, noise = PASS, 2
        else:
            keep, noise = 1 << position.kinds[next_member(position, position.pool)], 8
        offer(rerolls, _reroll_for(setup, weights, position, outlooks, keep, noise), 0, limit)
        if rerolls.count == limit:
            break


@inline
def _try_reroll(
    setup: Record, weights: Record, position: Record, outlooks: Record, rolls: Record, dice: int
) -> int:
    """The summed worth of a re-roll over one block of imagined rolls."""
    kept, rest = counts_of(position), dice
    while rest:
        kept = one_fewer(kept, 1 << position.kinds[lowest_bit(rest)])
        rest = without_lowest(rest)
    total = 0
    for roll in range(_BLOCK):
        counts = _with_rolled(kept, dice, rolls, roll)
        worth, take = best_set(setup, weights, outlooks.own, counts)
        reply = best_worth(setup, weights, outlooks.first, without_set(counts, take))
        total += worth - reply * weights.reroll_reply // WHOLE
    return total


@routine
def rank_rerolls(
    setup: Record,
    weights: Record,
    position: Record,
    limit: int,
    blocks: int,
    finalists: int,
    rerolls: Record,
) -> None:
    """The best `finalists` of `limit` re-rolls, by successive halving from `blocks` each."""
    outlooks, rolls = local(_OUTLOOKS), local(_ROLLS)
    rival = next_seat(setup, position.seat)
    look(setup, weights, position, position.seat, np.int64(WHOLE), outlooks.own)
    look(setup, weights, position, rival, weights.animal_denial, outlooks.first)
    _list_rerolls(setup, weights, position, outlooks, limit, rerolls)
    tried = 0
    while rerolls.count > 1:
        for _ in range(blocks):
            _imagine(position, position.pool, rolls)
            for place in range(rerolls.count):
                dice = rerolls.moves[place]
                rerolls.worths[place] += _try_reroll(
                    setup, weights, position, outlooks, rolls, dice
                )
        tried += blocks * _BLOCK
        reorder(rerolls)
        if rerolls.count <= finalists:
            break
        rerolls.count = max(rerolls.count // 2, finalists)
        blocks += (blocks + 1) // 2
    for place in range(rerolls.count):
        rerolls.worths[place] //= max(tried, 1)


@routine
def quick_set(setup: Record, weights: Record, position: Record) -> int:
    """The best set in itself, with no look ahead."""
    own = local(OUTLOOK)
    look(setup, weights, position, position.seat, np.int64(WHOLE), own)
    return best_set(setup, weights, own, counts_of(position))[1]


@kernel
def reroll_by_weights(setup: Record, position: Record, weights: Record) -> int:
    if weights.reroll_effort == 0:
        return reroll_around(setup, position, quick_set(setup, weights, position))
    rerolls = local(SHORTLIST)
    limit = min(max(REROLLS_TRIED * weights.reroll_effort // WHOLE, 2), MAX_LISTED)
    blocks = max(weights.reroll_effort // WHOLE, 1)
    rank_rerolls(setup, weights, position, limit, blocks, np.int64(1), rerolls)
    return rerolls.moves[0]


@kernel
def take_by_weights(setup: Record, position: Record, weights: Record) -> int:
    sets = local(SHORTLIST)
    rank_sets(setup, weights, position, np.int64(SETS_WEIGHED), np.int64(1), sets)
    return with_columns(setup, weights, position, sets.moves[0], np.int64(0))
