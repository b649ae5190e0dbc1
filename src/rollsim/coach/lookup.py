"""How the commands reach a game's coach."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from rollsim.engine.game import Game
from rollsim.inputs.node import Node
from rollsim.plugins.registry import find_game, game_names, own_games
from rollsim.text.words import fold, listed, quote


@dataclass(frozen=True)
class Coach:
    """A game's tool. Each function serves the command of its name."""

    advise: Callable[[Node], Any]  # gives an `Advice`
    review: Callable[[Node], Any]  # gives a `FinishedGame`
    # (document, file, seed, typed_dice) -> a session, with its `file` and `run(ask) -> finished`
    play: Callable[..., Any] | None = None
    serve: Callable[[Any], Any] | None = (
        None  # from a `ServedFolder`, the `Site` that the server shows
    )


def game_of(document: Node) -> Game | None:
    """None for a game in a .py file: it has no coach or trainer, so its code is not run."""
    named = document.get("game")
    if named is None:
        for key, _ in document.pairs():
            if get_close_matches(fold(key.text()), ["game"], cutoff=0.7):
                raise key.error(f"'game' is missing. Did you mean it by {quote(key.text())}?")
        raise document.error(f"'game' is missing. Add one of {listed(game_names(), 'or')}.")
    return None if named.text().lower().endswith(".py") else find_game(named.choice(game_names()))


def games_with(command: str) -> Iterator[Game]:
    return (game for game in own_games() if _command(game, command))


def coach_with(command: str) -> Callable[..., Any]:
    """That of the first game that has the command."""
    return _command(next(games_with(command)), command)


def coach_for(document: Node, command: str) -> Callable[..., Any]:
    game = game_of(document)
    if game and _command(game, command):
        return _command(game, command)
    named = document.get("game") or document
    title = game.title if game else quote(named.text())
    instead = (
        "'rollsim advise' ranks the moves in a position"
        if game and _command(game, "advise")
        else "'rollsim run' plays experiments, and 'rollsim replay' shows their games"
    )
    served = listed(each.title for each in games_with(command))
    raise named.error(f"this command is for {served}. For {title}, {instead}.")


def _command(game: Game, command: str) -> Any:
    return next((getattr(coach, command) for coach in game.offered(Coach)), None)
