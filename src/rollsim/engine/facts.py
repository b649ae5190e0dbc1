"""A game's vocabulary: what a person can see or count in a position, or about a move."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rollsim.compiled.jit import Struct, inline, kernel
from rollsim.compiled.switch import switch
from rollsim.engine.protocol import NO_MOVE, code_key
from rollsim.engine.stepping import Stepper
from rollsim.engine.table import Rules

Words = Callable[[Rules], Sequence[str]]


@dataclass(frozen=True)
class Fact:
    """`function(setup, position)`, or `function(setup, position, move)`, gives an integer."""

    name: str
    about: str
    function: Any  # compiled
    of_move: bool
    words: Words | None = None  # with these, the value is a set: bit n stands for word n


def summary_of(function: Any) -> str:
    """The first paragraph of its docstring, on one line."""
    return " ".join((inspect.getdoc(function) or "").split("\n\n")[0].split())


class Vocabulary(dict[str, Fact]):
    """Facts by name. `module` names the module that defines them."""

    def __init__(self, module: str) -> None:
        super().__init__()
        self._module = module

    def add(self, function: Any, words: Words | None = None, compiled: Any = None) -> Any:
        """As a decorator. The function's name is the fact's, and its docstring the meaning."""
        of_move = len(inspect.signature(function).parameters) == 3
        name, compiled = function.__name__, compiled or inline(function)
        self[name] = Fact(name, summary_of(function), compiled, of_move, words)
        return compiled

    def add_set(self, words: Words) -> Callable[[Any], Any]:
        return lambda function: self.add(function, words)

    @cached_property
    def read(self) -> Any:
        """The kernel `read(setup, position, move, index of a fact)`."""
        call = switch([fact.function for fact in self.values()])

        def read(setup: Struct, position: Struct, move: int, index: int) -> int:
            return call(index, (setup, position, move))

        return kernel(read, code_key(read, [self._module]))

    def values_in(self, state: Stepper, move: int = NO_MOVE) -> dict[str, int]:
        """The facts of a position where a seat is to move, and those of a legal move if given."""
        return {
            name: self.read(state.setup, state.position, move, index)
            for index, (name, fact) in enumerate(self.items())
            if move != NO_MOVE or not fact.of_move
        }
