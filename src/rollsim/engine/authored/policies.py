"""`choose(decision, params)`, from the game's file or from a policy file, joined to the loop."""

from typing import Any

from numba import types

from rollsim.compiled.read_only import ReadOnly
from rollsim.compiled.structs import Brain
from rollsim.engine.authored.mechanics import make_join
from rollsim.engine.authored.spec import Function
from rollsim.engine.authored.views import DICE, Decision
from rollsim.engine.table import Player
from rollsim.engine.user_code.hooks import Hook, user_brain


def policy_brain(game: Any, player: Player, own: Function | None = None) -> Brain:
    """`own` is a function in the game's file, whose code the player must then carry."""
    join = make_join(game)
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
