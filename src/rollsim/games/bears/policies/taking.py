"""Which set to take: each good one, weighed against what it leaves to the others."""

import numpy as np

from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import highest_bit, select, wide
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.structs import layout, local
from rollsim.games.bears.policies import imagining, outlook, shortlist
from rollsim.games.bears.policies.outlook import OUTLOOK, look
from rollsim.games.bears.policies.weights import WHOLE
from rollsim.games.bears.rules import mechanics, sets
from rollsim.games.bears.rules import position as packed
from rollsim.games.bears.rules.options import MAX_PLAYERS
from rollsim.games.bears.rules.position import PASS

_OUTLOOKS = layout(own=OUTLOOK, first=OUTLOOK, second=OUTLOOK, third=OUTLOOK)
_MOST_COMING = 2 * MAX_PLAYERS  # turns, in a snake
_COMING = layout(
    outlooks=_OUTLOOKS,
    count=np.int64,
    offsets=(np.int64, _MOST_COMING),  # by turn: its player, in seats on from the mover
    added=(np.int64, (imagining.BLOCK, _MOST_COMING, 3)),  # by roll and turn: counts of new dice
)


@routine
def list_sets(
    setup: Struct, weights: Struct, position: Struct, own: Struct, limit: int, listed: Struct
) -> None:
    """The `limit` sets that are worth most in themselves."""
    survey, kinds = local(sets.SURVEY), packed.present(packed.counts_of(position))
    sets.survey_sets(setup, position, survey)
    listed.count = 0
    for group in range(sets.GROUP_COUNT):
        for member in each_bit(survey.groups[group]):
            take = sets.group_set(setup, group, member)
            shortlist.offer(listed, take, outlook.set_worth(setup, weights, own, take), limit)
    color_sets = survey.run_colors
    while color_sets:
        colors = highest_bit(color_sets)  # the dearest tend to come first, and fill the list
        color_sets, worth = color_sets ^ 1 << colors, wide(weights.of_colors[colors])
        for rank in range(sets.runs_ending(survey, 0, colors)):
            if listed.count == limit and worth <= listed.worths[limit - 1]:
                break
            shortlist.offer(listed, sets.nth_run(kinds, survey, colors, rank), worth, limit)
    if listed.count == 0 or not setup.must_take:
        shortlist.offer(listed, PASS, 0, limit + 1)


@inline
def _outlook_of(outlooks: Struct, offset: int) -> Struct:
    """Of the player so many seats on from the mover."""
    if offset <= 1:
        return outlooks.first if offset else outlooks.own
    return outlooks.second if offset == 2 else outlooks.third


@inline
def _list_coming_turns(setup: Struct, position: Struct, coming: Struct) -> None:
    """Up to the mover's first turn after an opponent's."""
    offset = coming.count = 0
    while coming.count < 2 or offset:
        offset = mechanics.next_seat(setup, offset, position.turn + coming.count)
        coming.offsets[coming.count] = offset
        coming.count += 1


@inline
def _imagine_openings(setup: Struct, position: Struct, coming: Struct) -> None:
    """The dice that each coming turn adds to the pool."""
    rolls = local(imagining.ROLLS)
    for ahead in range(coming.count):
        turn = position.turn + 1 + ahead
        dice = mechanics.opening_dice(setup, turn) if turn < setup.opening else 0
        imagining.imagine(position, dice, wide(1), rolls)
        for roll in range(imagining.BLOCK):
            added = coming.added[roll, ahead]
            added[0], added[1], added[2] = imagining.with_rolled((0, 0, 0), dice, rolls, roll)


@inline
def _aftermath(
    setup: Struct, weights: Struct, position: Struct, coming: Struct, roll: int, take: int
) -> int:
    """What the pool is worth to the player who makes this take, if all take their best in turn."""
    worth, added, outlooks = 0, coming.added[roll], coming.outlooks
    counts = outlook.without_set(packed.counts_of(position), take)
    for ahead in range(coming.count):
        if outlook.ends_round(setup, weights, position.turn + ahead, take, counts):
            break
        # Only a new color arrives with several of a kind, so only `ones` can carry.
        ones, twos, fours = packed.one_more(counts, added[ahead, 0])
        counts = ones, twos | added[ahead, 1], fours | added[ahead, 2]
        late, offset = int(position.turn + 1 + ahead >= setup.opening), coming.offsets[ahead]
        if ahead + 1 == coming.count:
            worth += weights.follow[late] * outlook.best_worth(setup, weights, outlooks.own, counts)
        else:
            reply, take = outlook.best_set(setup, weights, _outlook_of(outlooks, offset), counts)
            worth += select(offset == 0, weights.again, -weights.reply[late]) * reply
            counts = outlook.without_set(counts, take)
    return worth // WHOLE


@routine
def rank_sets(
    setup: Struct, weights: Struct, position: Struct, effort: Struct, listed: Struct, among: Struct
) -> None:
    """The best sets, without columns, with their worth less what they leave.

    `among`, if given, lists the only ones allowed.
    """
    coming = local(_COMING)
    outlooks, seat = coming.outlooks, position.seat
    look(setup, weights, position, seat, wide(WHOLE), outlooks.own)
    if among is None:
        list_sets(setup, weights, position, outlooks.own, effort.sets_weighed, listed)
    else:
        listed.count = 0
        for index in range(among.count):
            take = among.moves[index] & packed.WITHOUT_COLUMNS
            worth = outlook.set_worth(setup, weights, outlooks.own, take) if take != PASS else 0
            shortlist.offer(listed, take, worth, effort.sets_weighed)
    if listed.count == 1 or weights.reply[0] | weights.reply[1] == 0:
        return
    for offset in range(1, setup.players):
        seat = select(seat + 1 == setup.players, 0, seat + 1)
        look(setup, weights, position, seat, weights.animal_denial, _outlook_of(outlooks, offset))
    _list_coming_turns(setup, position, coming)
    tries = effort.set_blocks * imagining.BLOCK if position.turn + 1 < setup.opening else 1
    for attempt in range(tries):
        roll = attempt % imagining.BLOCK
        if roll == 0:
            _imagine_openings(setup, position, coming)
        for place in range(listed.count):
            worth = _aftermath(setup, weights, position, coming, roll, listed.moves[place])
            listed.worths[place] += worth // tries
    shortlist.reorder(listed)
