"""How `rollsim train` reaches a game's learner."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

from rollsim.engine.game import Game
from rollsim.engine.table import Rules
from rollsim.inputs.node import Node
from rollsim.players.learner.store import StoredModel
from rollsim.players.learner.trainer import Subject, Trainer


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
        """Of the names of its files."""

    @abstractmethod
    def subject(self) -> Subject: ...

    @abstractmethod
    def pack(self, trainer: Trainer, command: str) -> bytes:
        """The model's file."""

    @abstractmethod
    def strongest_first(self) -> list[StoredModel]:
        """The stored models that can play here."""

    @abstractmethod
    def compare(self, new: StoredModel, rival: StoredModel, name: str) -> str:
        """A sentence on the test games that rank the new model and a rival of this name."""

    def also_served(self) -> list[tuple["Course", str]]:
        """Other rules that the model can play, each with a sentence on when it does."""
        return []


@dataclass(frozen=True)
class Training:
    """A game's tool."""

    # From the rules and seats that a file calls for.
    courses: Callable[[Game, list[tuple[Rules, int]]], list[Course]]
    # For a game whose records hold more of its rules than `rules` does.
    rules_of_record: Callable[[Node], Rules] | None = None
