"""Whose fault it is when a game cannot be played to its end, in words."""

from rollsim.compiled.jit import Struct
from rollsim.engine.loop import NOBODY, IllegalMoveError
from rollsim.engine.registry import game_of
from rollsim.engine.stepping import Stepper
from rollsim.engine.table import Table
from rollsim.engine.user_code.hooks import crashed, moved_illegally


def blame(table: Table, match: Struct, state: Stepper, error: Exception) -> Exception:
    index, thinking = int(match["game"]), int(match["thinking"])
    if isinstance(error, IllegalMoveError) and thinking == NOBODY:
        player = table.players[match["seating"][state.to_move]]
        return moved_illegally(
            player, index, *game_of(table).explain(table, state, int(match["move"]))
        )
    if thinking != NOBODY and table.players[thinking].code:
        return crashed(table.players[thinking], index, error)
    return error
