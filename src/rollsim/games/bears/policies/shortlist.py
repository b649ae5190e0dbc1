"""A few moves in order of worth."""

import numpy as np

from rollsim.compiled import top_k
from rollsim.compiled.bits import select
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.structs import layout
from rollsim.engine.protocol import is_listed

MAX_LISTED = 48
_COLUMN = np.int64, MAX_LISTED + 1
SHORTLIST = layout(count=np.int64, moves=_COLUMN, worths=_COLUMN)

# This faster form is for many offers in a row. An entry is a worth with its move in the low bits.
TOP_K = layout(size=np.int64, entries=_COLUMN)
_WORTH = 33
_MOVE = (1 << _WORTH) - 1


@routine
def offer(shortlist: Struct, move: int, worth: int, limit: int) -> None:
    """List a move if it is new and among the best `limit`."""
    if shortlist.count >= limit and worth <= shortlist.worths[limit - 1]:
        return
    if not is_listed(shortlist, move):
        columns = shortlist.worths, shortlist.moves
        top_k.insert(columns, shortlist.count, (worth, move), top_k.HIGHEST_FIRST)
        shortlist.count = min(shortlist.count + 1, limit)


@inline
def clear(top: Struct, size: int) -> None:
    top.size = size
    for place in range(size):
        top.entries[place] = top_k.VACANT


@inline
def enter(top: Struct, move: int, worth: int) -> None:
    """Keep a move, which has no columns, if it is among the best and not there yet."""
    top_k.insert_distinct(top.entries, top.size, worth << _WORTH | move)


@inline
def would_enter(top: Struct, worth: int) -> bool:
    return worth > top.entries[top.size - 1] >> _WORTH


@inline
def move_at(top: Struct, place: int) -> int:
    """If that place is vacant, this gives the best move."""
    entry = top.entries[place]
    return select(entry == top_k.VACANT, top.entries[0], entry) & _MOVE


@inline
def list_top(top: Struct, shortlist: Struct) -> None:
    count = 0
    for place in range(top.size):
        entry = top.entries[place]
        shortlist.moves[place], shortlist.worths[place] = entry & _MOVE, entry >> _WORTH
        count += entry != top_k.VACANT
    shortlist.count = count
