"""A few moves in order of worth."""

import numpy as np

from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.structs import layout

MAX_LISTED = 48
_COLUMN = np.int64, MAX_LISTED + 1
SHORTLIST = layout(count=np.int64, moves=_COLUMN, worths=_COLUMN)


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
