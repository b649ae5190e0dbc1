"""How `rollsim train` reaches a game's learner."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

from rollsim.engine.game import Game
from rollsim.engine.table import Rules
from rollsim.inputs.node import Node
from rollsim.players.learner.store import StoredModel
from rollsim.players.learner.trainer import Learner, Trainer


@dataclass(frozen=True)
class Course(ABC):
    """The training of one model."""

    game: Game
    rules: Rules
    seats: int

    @property
    @abstractmethod
    def title(self) -> str:
        """What the model is for, to follow the word "for"."""

    @property
    @abstractmethod
    def stem(self) -> str:
        """The name of the model's file, without its suffix."""

    @abstractmethod
    def learner(self) -> Learner: ...

    @abstractmethod
    def pack(self, trainer: Trainer, command: str) -> bytes:
        """The contents of the model's file."""

    @abstractmethod
    def strongest_first(self) -> list[StoredModel]:
        """The stored models that can play here."""

    @abstractmethod
    def compare(self, one: StoredModel, other: StoredModel) -> tuple[int, float, float]:
        """Give the number of test games that rank two models, and the result of each.

        A result is a mean score or, at a table, a share of the wins. An endless game makes it NaN.
        """

    def also_served(self) -> list[tuple["Course", str]]:
        """Other rules that the model can play, each with a sentence on when it does."""
        return []


@dataclass(frozen=True)
class Training:
    """The tool by which a game says that it can be trained."""

    # Gives the courses for the rules and seats that a file calls for.
    courses: Callable[[Game, list[tuple[Rules, int]]], list[Course]]
    # For a game whose records hold more of its rules than `rules` does.
    rules_of_record: Callable[[Node], Rules] | None = None
