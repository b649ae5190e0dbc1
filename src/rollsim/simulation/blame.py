"""Whose fault it is when a game cannot be played to its end, in words."""

import bdb
import linecache
import traceback
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from textwrap import indent
from typing import Any, Protocol, Self

from rollsim.compiled.jit import Struct
from rollsim.engine.game import Game, Playback
from rollsim.engine.loop import MAX_STEPS, NOBODY, EndlessGameError, IllegalMoveError
from rollsim.engine.table import Player, Table
from rollsim.errors import PolicyError, RollsimError
from rollsim.plugins.authored.notation import fields_of, in_words
from rollsim.plugins.user_code.errors import PLAIN_REMEDY, CodeError, ResultError
from rollsim.plugins.user_code.modules import files_of, paths_of
from rollsim.plugins.user_code.program import place_of
from rollsim.text.notices import notice
from rollsim.text.words import quote

_MOST_FRAMES = 30


class FailedMatch(Playback, Protocol):
    game: Game
    struct: Struct  # a `loop.MATCH`
    python_sides: dict[int, Any]  # by player, for those that run as ordinary Python
    play_again: Callable[[Any, int, int], object]

    def at_table(self, table: Table) -> Self: ...


def blame(match: FailedMatch, error: BaseException) -> None:
    """Raise an error that names the culprit, unless that is rollsim itself."""
    try:
        _blame(match, error)
    except RollsimError as failure:
        failure.table = match.table
        raise


def _blame(match: FailedMatch, error: BaseException) -> None:
    table, thinking = match.table, int(match.struct["thinking"])
    if any(player.is_examined for player in table.players):
        return
    if isinstance(error, bdb.BdbQuit):
        raise KeyboardInterrupt from None
    if isinstance(error, MemoryError):
        # Whoever asked last need not be who took it all.
        if thinking != NOBODY:
            name = quote(table.players[thinking].name)
            error.add_note(f"In {_game(match)}, the policy {name} was choosing a move.")
    elif isinstance(error, KeyboardInterrupt):
        if thinking in match.python_sides and (frames := _own_frames(match, thinking, error)):
            name, at = table.players[thinking].name, frames[-1]
            notice(f"In {_game(match)}, {quote(name)} was at {at.filename}, line {at.lineno}.")
    elif isinstance(error, IllegalMoveError) and thinking == NOBODY:
        _blame_move(match, int(match.struct["seating"][match.latest.to_move]))
    elif thinking != NOBODY and _is_users(match, thinking) and not isinstance(error, RollsimError):
        _blame_policy(match, thinking, error)
    elif table.code and (isinstance(error, CodeError) or not isinstance(error, RollsimError)):
        _blame_game(match, thinking, error)


def _game(match: FailedMatch) -> str:
    return f"game {match.struct['game'] + 1}"


def _raised(match: FailedMatch, error: BaseException) -> str:
    if isinstance(error, ResultError):
        return f"in {_game(match)}, {error}."
    return f"in {_game(match)} it raised {type(error).__name__}: {error}".removesuffix(": ")


def _is_users(match: FailedMatch, player: int) -> bool:
    return bool(match.table.players[player].code) or player in match.python_sides


def _blame_move(match: FailedMatch, player: int) -> None:
    culprit = match.table.players[player]
    try:
        when, why = match.game.notation.explain(
            match.table, match.latest, int(match.struct["move"])
        )
    except Exception as in_explaining:
        return blame(match, in_explaining)
    lines, place = [], ""
    if _is_users(match, player):
        again, error = _played_again(match, player)
        file, line = again.python_sides[player].last_return if error else ("", 0)
        place = _place(match, culprit, file, line)
        lines = [*_quoted(file, line), *_position(again if error else match, player)]
    cause = f"policy {quote(culprit.name)}{place}: illegal move in {_game(match)}, {when}: {why}"
    raise PolicyError("\n".join([cause, *lines])) from None


def _blame_policy(match: FailedMatch, player: int, error: BaseException) -> None:
    culprit, seen, found = match.table.players[player], match, error
    if not (player in match.python_sides and _own_frames(match, player, error)):
        again, repeated = _played_again(match, player)
        seen, found = (again, repeated) if repeated else (match, error)
    if player not in seen.python_sides:
        assert culprit.code
        file, line = place_of(culprit.code, error)
        lines = [
            "Played again as ordinary Python, whose whole numbers never overflow, it did not fail "
            f"here. {PLAIN_REMEDY}"
        ]
    elif frames := _own_frames(seen, player, found):
        places = Counter((frame.filename, frame.lineno) for frame in frames)
        file, line = frames[-1].filename, frames[-1].lineno
        if isinstance(found, RecursionError):  # where the stack ran out is chance
            file, line = next((place for place in places if places[place] > 1), (file, line))
        calls = "".join(traceback.StackSummary.from_list(frames).format()[-_MOST_FRAMES:])
        ending = "".join(traceback.format_exception_only(found)).rstrip()
        lines = [f"Traceback (most recent call last):\n{calls}{ending}"]
    else:
        file, line = seen.python_sides[player].last_return
        lines = _quoted(file, line)
    place = _place(match, culprit, file, line)
    cause = f"policy {quote(culprit.name)}{place}: {_raised(match, error)}"
    message = "\n".join([cause, *lines, *_position(seen, player)])
    raise PolicyError(message) from (error if player in match.python_sides else None)


def _played_again(match: FailedMatch, player: int) -> tuple[FailedMatch, BaseException | None]:
    """The failed game with this player as ordinary Python; and its error, if it fails there too."""
    table, index = match.table, int(match.struct["game"])
    examined = replace(table.players[player], is_plain=True, is_examined=True)
    seats = tuple(examined if each.name == examined.name else each for each in table.seats)
    with suppress(RollsimError):
        again = match.at_table(replace(table, seats=seats))
        try:
            match.play_again(again, index, index + 1)
        except (Exception, SystemExit) as error:
            if _scene(again) == _scene(match):
                return again, error
    return match, None


def _scene(match: FailedMatch) -> object:
    return int(match.struct["thinking"]), match.game.notation.describe(match.table, match.latest)


def _own_frames(
    match: FailedMatch, player: int, error: BaseException
) -> list[traceback.FrameSummary]:
    """From the first frame of the user's to the last."""
    # The frames that numba makes up have no globals.
    scopes = [frame.f_globals for frame, _ in traceback.walk_tb(error.__traceback__)]
    is_own = match.python_sides[player].is_own
    own = [n for n, scope in enumerate(scopes) if scope and is_own(str(scope.get("__name__")))]
    return traceback.extract_tb(error.__traceback__)[own[0] : own[-1] + 1] if own else []


def _place(match: FailedMatch, player: Player, path: str, line: int | None) -> str:
    """With the file as the user typed it."""
    code = player.code or match.table.code
    assert code
    typed = dict(zip(paths_of(code).values(), files_of(code).values(), strict=True))
    file = typed.get(path, path if code.given is None else Path(path).name)
    return f" ({file}, line {line})" if line else f" ({code.file})"


def _quoted(file: str, line: int) -> list[str]:
    return [f"    {text}"] if (text := linecache.getline(file, line).strip()) else []


def _position(match: FailedMatch, player: int) -> list[str]:
    when, lines = match.game.notation.describe(match.table, match.latest)
    if not when and player in match.python_sides:
        when = (
            f"turn {match.python_sides[player].seat.decisions} of seat {match.latest.to_move + 1}"
        )
    branch = "in a branch that a question plays" if match.struct["branch"] else ""
    moment = ", ".join(filter(None, [_game(match), when, branch]))
    return [f"The position in {moment}:", indent("\n".join(lines), "  ")]


def _blame_game(match: FailedMatch, thinking: int, error: BaseException) -> None:
    table, game = match.table, _game(match)
    assert table.code
    cause, place = _raised(match, error), place_of(table.code, error)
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
    raise CodeError(f"{cause}.\n{position}: {in_words(fields_of(match.latest))}", *place) from None
