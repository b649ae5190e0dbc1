"""Which set to take: each good one, weighed against what it leaves to the others."""

import numpy as np

from rollsim.compiled import lanes
from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import highest_bit, select, wide
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.lanes import LANE_COUNT, Lanes
from rollsim.compiled.structs import layout, local
from rollsim.games.bears.policies import imagining, outlook, shortlist
from rollsim.games.bears.policies.best_sets import best_worth, goes_on, take_best, without
from rollsim.games.bears.policies.deciding import ANY_MOVE, allowed
from rollsim.games.bears.policies.outlook import OUTLOOK, look
from rollsim.games.bears.policies.weights import ONE
from rollsim.games.bears.rules import mechanics, sets
from rollsim.games.bears.rules import position as packed
from rollsim.games.bears.rules.options import MAX_PLAYERS
from rollsim.games.bears.rules.position import PASS
from rollsim.players.halving import reorder

_OUTLOOKS = layout(own=OUTLOOK, first=OUTLOOK, second=OUTLOOK, third=OUTLOOK)
_MOST_COMING = 2 * MAX_PLAYERS  # turns, in a snake
_COMING = layout(
    outlooks=_OUTLOOKS,
    count=np.int64,
    offsets=(np.int64, _MOST_COMING),  # by turn: its player, in seats on from the mover
    added=(np.int32, (_MOST_COMING, 3, LANE_COUNT)),  # by turn: counts of new dice
    kinds=(np.int32, LANE_COUNT),  # of the take in each lane
    copies=(np.int32, LANE_COUNT),
    replies=(np.int32, LANE_COUNT),
    worths=(np.int64, LANE_COUNT),  # in parts of ONE
)


@routine
def list_sets(
    setup: Struct, weights: Struct, position: Struct, own: Struct, limit: int, listed: Struct
) -> None:
    """The `limit` sets that are worth most in themselves."""
    survey, kinds = local(sets.SURVEY), packed.present(packed.counts_of(position))
    sets.survey_sets(setup, position, survey)
    top = local(shortlist.TOP_K)
    shortlist.clear(top, limit)
    filled = 0
    for group in range(sets.GROUP_COUNT):
        filled |= (survey.groups[group] != 0) << group
    # Skipping the empty groups at once saves branches that the processor could not predict.
    for group in each_bit(filled):
        for member in each_bit(survey.groups[group]):
            take = sets.group_set(setup, group, member)
            shortlist.enter(top, take, outlook.set_worth(setup, weights, own, take))
    color_sets = survey.run_colors
    while color_sets:
        # High colors tend to be worth most, so they go first and fill the list early.
        colors = highest_bit(color_sets)
        color_sets, worth = color_sets ^ 1 << colors, wide(weights.of_colors[colors])
        for rank in range(sets.runs_ending(survey, 0, colors)):
            if not shortlist.would_enter(top, worth):
                break
            shortlist.enter(top, sets.nth_run(kinds, survey, colors, rank), worth)
    shortlist.list_top(top, listed)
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
    for ahead in range(coming.count):
        turn, counts = position.turn + 1 + ahead, imagining.in_each_lane((0, 0, 0))
        for die in each_bit(mechanics.opening_dice(setup, turn) if turn < setup.opening else 0):
            counts = packed.one_more(counts, imagining.rolled_kinds(position, die))
        for digit, row in enumerate(counts):
            lanes.store(coming.added[ahead, digit], row)


@routine
def _weigh_aftermath(
    setup: Struct, weights: Struct, position: Struct, coming: Struct, taken: Lanes, copies: Lanes
) -> None:
    """What the pool is worth to the player who makes each lane's take, if all take their best."""
    counts = without(imagining.in_each_lane(packed.counts_of(position)), taken, copies)
    playing, outlooks = lanes.spread(-1), coming.outlooks
    coming.worths.fill(0)
    for ahead in range(coming.count):
        playing &= goes_on(setup, weights, position.turn + ahead, taken, counts)
        # Only a new color arrives with several of a kind, so only `ones` can carry.
        added = coming.added[ahead]
        ones, twos, fours = packed.one_more(counts, lanes.load(added[0]))
        counts = ones, twos | lanes.load(added[1]), fours | lanes.load(added[2])
        late, offset = wide(position.turn + 1 + ahead >= setup.opening), coming.offsets[ahead]
        if ahead + 1 == coming.count:
            weight, reply = weights.follow[late], best_worth(setup, weights, outlooks.own, counts)
        else:
            weight = select(offset == 0, weights.again, -weights.reply[late])
            reply, taken, counts = take_best(setup, weights, _outlook_of(outlooks, offset), counts)
        lanes.store(coming.replies, reply & playing)
        for lane in range(LANE_COUNT):
            coming.worths[lane] += weight * coming.replies[lane]


@inline
def _weigh_on_rolls(
    setup: Struct, weights: Struct, position: Struct, coming: Struct, listed: Struct, blocks: int
) -> None:
    """While dice are still to be added, each set meets a roll in each lane."""
    for _ in range(blocks):
        _imagine_openings(setup, position, coming)
        for place in range(listed.count):
            take, total = listed.moves[place], 0
            kinds, copies = take & packed.ALL_KINDS, packed.copies_of(take)
            _weigh_aftermath(
                setup, weights, position, coming, lanes.spread(kinds), lanes.spread(copies)
            )
            for lane in range(LANE_COUNT):
                total += coming.worths[lane]
            listed.worths[place] += total // (ONE * LANE_COUNT) // blocks


@inline
def _weigh_together(
    setup: Struct, weights: Struct, position: Struct, coming: Struct, listed: Struct
) -> None:
    """Once all dice are in play, each set has a lane of its own."""
    _imagine_openings(setup, position, coming)
    for first in range(0, listed.count, LANE_COUNT):
        count = min(listed.count - first, LANE_COUNT)
        for lane in range(LANE_COUNT):
            take = listed.moves[first + min(lane, count - 1)]
            coming.kinds[lane], coming.copies[lane] = (
                take & packed.ALL_KINDS,
                packed.copies_of(take),
            )
        kinds, copies = lanes.load(coming.kinds), lanes.load(coming.copies)
        _weigh_aftermath(setup, weights, position, coming, kinds, copies)
        for lane in range(count):
            listed.worths[first + lane] += coming.worths[lane] // ONE


@routine
def rank_sets(
    setup: Struct, weights: Struct, position: Struct, effort: Struct, listed: Struct, among: int
) -> None:
    """The best sets, without columns, with their worth less what they leave.

    Only those are weighed that `among` allows.
    """
    coming = local(_COMING)
    outlooks, seat = coming.outlooks, position.seat
    look(setup, weights, position, seat, wide(ONE), outlooks.own)
    if among == ANY_MOVE:
        list_sets(setup, weights, position, outlooks.own, effort.sets_weighed, listed)
    else:
        listed.count = 0
        for index in range(allowed(among).count):
            take = allowed(among).moves[index] & packed.WITHOUT_COLUMNS
            worth = outlook.set_worth(setup, weights, outlooks.own, take) if take != PASS else 0
            shortlist.offer(listed, take, worth, effort.sets_weighed)
    if listed.count == 1 or weights.reply[0] | weights.reply[1] == 0:
        return
    for offset in range(1, setup.players):
        seat = select(seat + 1 == setup.players, 0, seat + 1)
        look(setup, weights, position, seat, weights.animal_denial, _outlook_of(outlooks, offset))
    _list_coming_turns(setup, position, coming)
    if position.turn + 1 < setup.opening:
        _weigh_on_rolls(setup, weights, position, coming, listed, effort.set_blocks)
    else:
        _weigh_together(setup, weights, position, coming, listed)
    reorder(listed)
