"""A deeper analysis that a game offers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from rollsim.engine.game import Game


@dataclass(frozen=True)
class Study:
    """A game's tool."""

    name: str
    run: Callable[..., Any]  # (experiment, games, runner) -> its chapter of the report
    # Runs before anything is written, and raises if the experiment cannot be studied.
    prepare: Callable[[Any], None] = lambda _experiment: None
    has_handout: bool = False


def studies_of(game: Game) -> dict[str, Study]:
    return {study.name: study for study in game.offered(Study)}
