"""`choose(decision, params)`, from the game's file or from a policy file, joined to the loop."""

from typing import Any

from numba import types

from rollsim.compiled.read_only import ReadOnly
from rollsim.compiled.structs import Bot
from rollsim.engine.table import Player
from rollsim.plugins.authored.mechanics import make_join
from rollsim.plugins.authored.spec import Function
from rollsim.plugins.authored.views import DICE, Decision
from rollsim.plugins.user_code.hooks import Hook, user_bot


def policy_bot(game: Any, player: Player, own: Function | None = None) -> Bot:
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
    return user_bot(player, game, join, (hook,), is_small=own is not None)
