"""Whose fault it is when a game cannot be played to its end, in words."""

from rollsim.compiled.jit import Struct
from rollsim.engine.authored.records import fields_of, in_words
from rollsim.engine.loop import MAX_STEPS, NOBODY, EndlessGameError, IllegalMoveError
from rollsim.engine.registry import game_of
from rollsim.engine.stepping import Stepper
from rollsim.engine.table import Table
from rollsim.engine.user_code.errors import CodeError
from rollsim.engine.user_code.hooks import blaming
from rollsim.engine.user_code.program import place_of
from rollsim.errors import PolicyError, RollsimError
from rollsim.text.words import quote


def blame(table: Table, match: Struct, state: Stepper, error: BaseException) -> None:
    """Raise an error that names the culprit, unless that is rollsim itself."""
    game, thinking = f"game {match['game'] + 1}", int(match["thinking"])
    cause = f"in {game} it raised {type(error).__name__}: {error}".removesuffix(": ")
    if isinstance(error, IllegalMoveError) and thinking == NOBODY:
        player = table.players[match["seating"][state.to_move]]
        try:
            when, why = game_of(table).explain(table, state, int(match["move"]))
        except Exception as in_explaining:
            return blame(table, match, state, in_explaining)
        who = quote(player.name) + (f" ({player.policy})" if player.code else "")
        raise PolicyError(f"policy {who}: illegal move in {game}, {when}: {why}") from None
    code = None if thinking == NOBODY else table.players[thinking].code
    if code and not isinstance(error, RollsimError):
        with blaming(table.players[thinking].name):
            raise CodeError(cause, *place_of(code, error))
    if table.code is None or (isinstance(error, RollsimError) and not isinstance(error, CodeError)):
        return
    place = place_of(table.code, error)
    if isinstance(error, CodeError):
        cause, place = f"in {game}, {error.cause}", (error.file, error.line)
    elif isinstance(error, EndlessGameError):
        cause = (
            f"{game} ({table.title}) never ends: to_move had not given OVER after {MAX_STEPS:,} "
            "moves and rolls. Either the rules have no end, or these policies never reach it"
        )
    if thinking == NOBODY:
        position = "The position"
    else:
        position = f"{table.players[thinking].name} was choosing a move. The real position"
    raise CodeError(f"{cause}.\n{position}: {in_words(fields_of(state))}", *place) from None
