"""A few moves in order of worth."""

import numpy as np

from rollsim.compiled.bits import select
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.structs import layout

MAX_LISTED = 48
_COLUMN = np.int64, MAX_LISTED + 1
SHORTLIST = layout(count=np.int64, moves=_COLUMN, worths=_COLUMN)

# For many offers in a row. Each move has its worth above it, so ranking them needs no branch.
PODIUM = layout(size=np.int64, entries=_COLUMN)
_WORTH = 33
_MOVE = (1 << _WORTH) - 1
_VACANT = -(1 << 62)


@inline
def _sink(shortlist: Struct, place: int, move: int, worth: int) -> None:
    while place > 0 and shortlist.worths[place - 1] < worth:
        shortlist.moves[place] = shortlist.moves[place - 1]
        shortlist.worths[place] = shortlist.worths[place - 1]
        place -= 1
    shortlist.moves[place], shortlist.worths[place] = move, worth


@inline
def is_listed(shortlist: Struct, move: int) -> bool:
    listed = False
    for place in range(shortlist.count):
        listed |= shortlist.moves[place] == move
    return listed


@routine
def offer(shortlist: Struct, move: int, worth: int, limit: int) -> None:
    """List a move if it is new and among the best `limit`."""
    if shortlist.count >= limit and worth <= shortlist.worths[limit - 1]:
        return
    if not is_listed(shortlist, move):
        _sink(shortlist, shortlist.count, move, worth)
        shortlist.count = min(shortlist.count + 1, limit)


@routine
def reorder(shortlist: Struct) -> None:
    """Put the best first again, after worths have changed. Equals keep their order."""
    for place in range(1, shortlist.count):
        _sink(shortlist, place, shortlist.moves[place], shortlist.worths[place])


@inline
def clear(podium: Struct, size: int) -> None:
    podium.size = size
    for place in range(size):
        podium.entries[place] = _VACANT


@inline
def enter(podium: Struct, move: int, worth: int) -> None:
    """Keep a move, which has no columns, if it is among the best and not there yet."""
    entry = worth << _WORTH | move
    for place in range(podium.size):
        held = podium.entries[place]
        podium.entries[place] = max(held, entry)
        entry = select(held == entry, _VACANT, min(held, entry))


@inline
def would_enter(podium: Struct, worth: int) -> bool:
    return worth > podium.entries[podium.size - 1] >> _WORTH


@inline
def move_at(podium: Struct, place: int) -> int:
    """The best one, if that place is vacant."""
    entry = podium.entries[place]
    return select(entry == _VACANT, podium.entries[0], entry) & _MOVE


@inline
def list_podium(podium: Struct, shortlist: Struct) -> None:
    count = 0
    for place in range(podium.size):
        entry = podium.entries[place]
        shortlist.moves[place], shortlist.worths[place] = entry & _MOVE, entry >> _WORTH
        count += entry != _VACANT
    shortlist.count = count
