"""One kernel serves a policy's free choice and its choice among the moves that habits leave.

The kernel is `decide(setup, position, memory, among)`, where `among` is the address of the moves
allowed, or ANY_MOVE. It is slow to compile, so both entry points call it by address.
"""

from typing import Any

import numpy as np
from numba import types

from rollsim.compiled.calls import call, entry_address
from rollsim.compiled.jit import Struct, inline, kernel
from rollsim.compiled.structs import Bot, address, address_of, layout, new_struct, struct_at
from rollsim.engine.protocol import MOVES, bot_of
from rollsim.games.bears.rules import protocol

ANY_MOVE = 0
_DECIDER = layout(decide=np.int64, memory_at=np.int64)


@inline
def allowed(among: int) -> Struct:
    """The list at this address, which must not be ANY_MOVE."""
    return struct_at(MOVES, among)


@kernel
def _choose(setup: Struct, position: Struct, decider: Struct) -> int:
    return call(decider.decide, (setup, position, decider.memory_at, ANY_MOVE))


@kernel
def _best_of(setup: Struct, position: Struct, ranking: Struct) -> int:
    decider = struct_at(_DECIDER, ranking.memory)
    return call(decider.decide, (setup, position, decider.memory_at, address_of(ranking.moves)))


def deciding_bot(decide: Any, kind: Any, memory: Struct) -> Bot:
    decider = new_struct(_DECIDER)
    decider["decide"] = entry_address(decide, protocol.SETUP, protocol.POSITION, kind, types.int64)
    decider["memory_at"] = address(memory)
    return bot_of(_choose, protocol, _DECIDER, decider, keep_alive=memory, best_of=_best_of)
