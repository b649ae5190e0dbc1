"""How `rollsim train` reaches a game's learner."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from rollsim.inputs.node import Node


@dataclass(frozen=True)
class Training:
    """A game's tool."""

    # (document, minutes, threads, whether to start afresh) -> lines to print
    train: Callable[[Node, float, int | None, bool], Iterator[str]]
