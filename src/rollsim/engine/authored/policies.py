"""`choose(decision, params)`, from the game's file or from a policy file, joined to the loop."""

from collections.abc import Callable
from typing import Any

from numba import types

from rollsim.compiled.jit import Struct
from rollsim.compiled.read_only import ReadOnly, read_only
from rollsim.compiled.structs import Brain, copy_struct, local
from rollsim.engine.authored.spec import Function
from rollsim.engine.authored.views import DICE, THROW, Decision, make_dice
from rollsim.engine.protocol import MOVES
from rollsim.engine.table import Player
from rollsim.engine.user_code.hooks import Hook, user_brain


def policy_brain(game: Any, player: Player, own: Function | None = None) -> Brain:
    """`own` is a function in the game's file, whose code the player must then carry."""

    def join(kind: Any, choose: Any) -> Callable[..., int]:
        def policy(setup: Struct, position: Struct, memory: Struct) -> int:
            moves, throw, params = local(MOVES), local(THROW), local(kind)
            moves.count, throw.count, throw.stream = 0, 0, position.stream
            game.list_moves(setup, position, 0, moves)
            # A copy, so that nothing is carried from one decision to the next.
            copy_struct(params, memory)
            decision = Decision(
                *(read_only(setup.rules), read_only(position.own), game.seat_of(setup, position)),
                *(moves.moves[: moves.count], make_dice(throw, throw)),
            )
            move = choose(decision, params)
            position.stream = throw.stream
            return types.int64(move)

        return policy

    join.__qualname__ += game.__name__ + (own.__name__ if own else "")
    seen = ReadOnly(game.RULES), ReadOnly(game.OWN), types.int64, types.int64[::1], DICE
    hook = Hook(
        "" if own else "choose",
        "choose(decision, params)",
        (types.NamedTuple(seen, Decision),),
        types.int64,
        "a move, which is a whole number",
        own,
        renews_params=True,
    )
    return user_brain(player, game, join, (hook,), is_small=own is not None)
