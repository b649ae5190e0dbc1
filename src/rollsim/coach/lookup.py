"""How the commands reach a game's coach and trainer, which are modules that `Game` names."""

from collections.abc import Callable, Iterator
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path
from typing import Protocol, cast

from rollsim.coach.advice import Advice
from rollsim.engine.game import Game
from rollsim.engine.registry import find_game, game_names
from rollsim.inputs.node import Node
from rollsim.text.words import fold, listed, quote


class Session(Protocol):
    @property
    def path(self) -> Path:
        """Where the game is saved."""

    def run(self, ask: Callable[[str], str | None]) -> bool:
        """Play until the game ends; False if the player leaves before, or `ask` gives None."""


class Coach(Protocol):
    """Each function serves the command of its name, and a game may lack any of them."""

    def advise(self, document: Node) -> Advice: ...

    def review(self, document: Node, out: Path | None, as_json: bool) -> None: ...

    def play(self, start: Node, path: Path | None, seed: int | None, typed: bool) -> Session: ...


class Trainer(Protocol):
    def train(
        self, document: Node, minutes: float, threads: int | None, fresh: bool
    ) -> Iterator[str]:
        """Train each model that the file needs, and yield lines that say what was done."""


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
    return (game for game in map(find_game, game_names()) if _has(game, command))


def coach_for(document: Node, command: str) -> Coach:
    game = game_of(document)
    if game and _has(game, command):
        return cast(Coach, import_module(game.coach))
    named = document.get("game") or document
    title = game.title if game else quote(named.text())
    instead = (
        "'rollsim advise' ranks the moves in a position"
        if game and _has(game, "advise")
        else "'rollsim run' plays experiments, and 'rollsim replay' shows their games"
    )
    served = listed(each.title for each in games_with(command))
    raise named.error(f"this command is for {served}. For {title}, {instead}.")


def trainer_of(game: Game) -> Trainer:
    return cast(Trainer, import_module(game.trainer))


def _has(game: Game, command: str) -> bool:
    return bool(game.coach) and hasattr(import_module(game.coach), command)
