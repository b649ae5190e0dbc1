"""Second opinions on the turns that the search found to be nearly equal."""

import numpy as np

from rollsim.compiled.bits import count_bits, nth_bit, wide
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.structs import copy_struct, layout, local
from rollsim.games.america.policies.action_masks import ANY_MOVE
from rollsim.games.america.policies.expert import search_state
from rollsim.games.america.policies.expert.features import mirror
from rollsim.games.america.policies.expert.network import ONE_X
from rollsim.games.america.policies.expert.search import search_turn
from rollsim.games.america.rules.position import POSITION, make_die

_CONTENDERS = 4
_CLOSE_FOR_MIRROR = ONE_X * 4 // 100
_CLOSE_FOR_ROLLS = ONE_X * 7 // 100
_DOUBT = 16  # a sample of this many rolls counts as much as the network's own opinion

# The best turns by rank, one for each value, and what to add to those values.
_CLOSE = layout(rank=(np.int64, _CONTENDERS), change=(np.int64, _CONTENDERS), count=np.int64)


@routine
def consult_mirror(setup: Struct, position: Struct, search: Struct) -> None:
    """A sheet is worth the same with 6 for 1, and so on, but the network errs differently there."""
    close, start, end = local(_CLOSE), local(POSITION), local(POSITION)
    if not _find_close(search.turns, wide(_CLOSE_FOR_MIRROR), close):
        return
    copy_struct(start, position)
    mirror(start)
    search_state.begin_turn(setup, start, search)
    for index in range(close.count):
        copy_struct(end, position)
        search_state.play_turn(setup, end, search.turns, close.rank[index])
        mirror(end)
        gap = search_state.sheet_value(setup, end, search) - search.turns.value[close.rank[index]]
        close.change[index] = gap // 2
    found = local(search_state.TURNS)
    copy_struct(found, search.turns)
    _rank_again(found, close, search.turns)


@routine
def look_ahead(setup: Struct, position: Struct, search: Struct) -> None:
    """Judge the close turns by how they fare against a fixed sample of next rolls."""
    close, found, end = local(_CLOSE), local(search_state.TURNS), local(POSITION)
    if not _find_close(search.turns, wide(_CLOSE_FOR_ROLLS), close):
        return
    copy_struct(found, search.turns)
    width, search.width = search.width, 1
    for index in range(close.count):
        copy_struct(end, position)
        search_state.play_turn(setup, end, found, close.rank[index])
        total, rolls = _sum_over_rolls(setup, end, search)
        close.change[index] = (total - rolls * found.value[close.rank[index]]) // (rolls + _DOUBT)
    search.width = width
    _rank_again(found, close, search.turns)


@routine
def _find_close(turns: Struct, margin: int, close: Struct) -> bool:
    """Collect the turns near the best. Those of equal value count as one, as they look alike."""
    close.count = 0
    for rank in range(turns.count):
        if close.count == _CONTENDERS or turns.value[rank] > turns.value[0] + margin:
            break
        if rank == 0 or turns.value[rank] != turns.value[rank - 1]:
            close.rank[close.count] = rank
            close.count += 1
    return close.count > 1


@routine
def _rank_again(found: Struct, close: Struct, turns: Struct) -> None:
    """Rank the turns by their new values, shifted so that the former best keeps its value."""
    turns.count = 0
    for rank in range(found.count):
        value = found.value[rank]
        for index in range(close.count):
            if found.value[rank] == found.value[close.rank[index]]:
                value += close.change[index] - close.change[0]
        search_state.keep_turn(
            turns, value, found.powers[rank], found.first[rank], found.second[rank]
        )


@inline
def _sum_over_rolls(setup: Struct, sheet: Struct, search: Struct) -> tuple[int, int]:
    """The sum of the values after next rolls, and their number.

    They come in whole runs, each of which shows every die twice. Every other run is mirrored.
    """
    rolled, size = local(POSITION), count_bits(sheet.bag)
    runs, total = 2 * -(-search.lookahead // (12 * size)), 0
    for run in range(runs):
        for roll in range(6 * size):
            number, place = divmod(roll, size)
            partner = (place + 1 + (number + run) % (size - 1)) % size
            first, second = nth_bit(sheet.bag, place), nth_bit(sheet.bag, partner)
            copy_struct(rolled, sheet)
            if run % 2:
                mirror(rolled)
            rolled.bag ^= 1 << first | 1 << second
            rolled.die = make_die(first, 1 + number)
            rolled.other = make_die(second, 1 + (number + partner + run) % 6)
            search_turn(setup, rolled, search, wide(ANY_MOVE), wide(ANY_MOVE))
            total += search.turns.value[0]
    return total, runs * 6 * size
