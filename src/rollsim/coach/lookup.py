"""How the commands reach a game's coach."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, Protocol

from rollsim.coach.advice import Advice
from rollsim.coach.finished_games import FinishedGame
from rollsim.coach.saving import RecordFile
from rollsim.engine.game import Game
from rollsim.inputs.node import Node
from rollsim.plugins.registry import find_game, game_names, own_games
from rollsim.text.words import fold, listed, quote


class PlaySession(Protocol):
    """A game that is played at the prompt."""

    @property
    def file(self) -> RecordFile: ...

    def run(self, ask: Callable[[str], str | None]) -> bool:
        """Play on the answers to `ask`. Gives whether the game was finished."""


@dataclass(frozen=True)
class Coach:
    """A game's tool. Each function serves the command of its name."""

    advise: Callable[[Node], Advice]
    review: Callable[[Node], FinishedGame]
    # It is given the record so far, its file, a seed, and whether the dice are typed in.
    play: Callable[[Node, RecordFile, int | None, bool], PlaySession] | None = None
    # It makes a `Site` for a `ServedFolder`. Those belong to `web`, which lies above this package.
    serve: Callable[[Any], Any] | None = None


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
    return (game for game in own_games() if _coach_of(game, command))


def coach_with(command: str) -> Any:
    """The function that serves the command in the first game that has it."""
    return getattr(_coach_of(next(games_with(command)), command), command)


def coach_for(document: Node, command: str) -> Coach:
    """The coach of the document's game, which is refused unless it has the command."""
    game = game_of(document)
    if game and (coach := _coach_of(game, command)):
        return coach
    named = document.get("game") or document
    title = game.title if game else quote(named.text())
    instead = (
        "'rollsim advise' ranks the moves in a position"
        if game and _coach_of(game, "advise")
        else "'rollsim run' plays experiments, and 'rollsim replay' shows their games"
    )
    served = listed(each.title for each in games_with(command))
    raise named.error(f"this command is for {served}. For {title}, {instead}.")


def _coach_of(game: Game, command: str) -> Coach | None:
    return next((coach for coach in game.offered(Coach) if getattr(coach, command)), None)
