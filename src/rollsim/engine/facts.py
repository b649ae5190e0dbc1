"""A game's vocabulary: what a person can see or count in a position, or about a move."""

import inspect
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rollsim.compiled.bits import members
from rollsim.compiled.jit import inline
from rollsim.compiled.structs import address, new_struct
from rollsim.engine.fact_reader import BATCH, reader_of, row_reader_of
from rollsim.engine.protocol import NO_MOVE
from rollsim.engine.stepping import Stepper
from rollsim.engine.table import Rules
from rollsim.inputs.condition_parser import Names
from rollsim.system.signatures import return_type, signature_of

_IS_FLAG = {bool: True, int: False}


@dataclass(frozen=True)
class Words:
    """The names in a fact whose value is a set: bit n stands for name n."""

    name: Callable[[Rules, int], str]
    bit: Callable[[Rules, str], int]  # raises InputError, with a remedy


@dataclass(frozen=True)
class Fact:
    """`function(setup, position)`, or `function(setup, position, move)`, gives an integer."""

    name: str
    about: str
    function: Any  # compiled
    of_move: bool
    is_flag: bool | None = None  # whether it is true or false, if its function says
    words: Words | None = None
    by_family: Sequence[int] = ()  # its value, if a move's family settles that

    @property
    def phrase(self) -> str:
        """For use in a sentence: `about`, up to its first stop."""
        return re.split(r"[,;:.(]", self.about)[0].strip() or self.name.replace("_", " ")

    def shown(self, rules: Rules, value: int) -> str:
        if not self.words:
            return str(value)
        return "+".join(self.words.name(rules, bit) for bit in members(value)) or "none"


def summary_of(function: Any) -> str:
    """The first paragraph of its docstring, on one line."""
    return " ".join((inspect.getdoc(function) or "").split("\n\n")[0].split())


class Vocabulary(dict[str, Fact]):
    """Facts by name, those of a position first.

    A game may give two `shortcuts`, which the reader has after the last fact.
    `affordable(setup, position)` gives the families of moves, less some that surely have none.
    `zero_facts(setup, position, families)` gives, as bits, facts that are 0 for all those moves.

    If a turn has two dice that can be resolved in either order, `other_first` has the bits of a
    move that takes the later one first.
    """

    __hash__ = object.__hash__  # type: ignore[assignment]

    def __init__(
        self, facts: Iterable[Fact], shortcuts: Sequence[Any] = (), other_first: int = 0
    ) -> None:
        super().__init__((fact.name, fact) for fact in sorted(facts, key=lambda f: f.of_move))
        self.shortcuts, self.other_first = shortcuts, other_first
        self.names = self._names(list(self))
        self.position_names = self._names([name for name in self if not self[name].of_move])

    def _names(self, valid: list[str]) -> Names:
        reason = "is a fact of a move, and only facts of the position can stand here."
        worded = [name for name in valid if self[name].words]
        return Names(valid, worded, {name: reason for name in self if name not in valid})

    @cached_property
    def reader(self) -> Any:
        return reader_of([*(fact.function for fact in self.values()), *self.shortcuts])

    @cached_property
    def row_reader(self) -> Any:
        return row_reader_of([fact.function for fact in self.values()])

    def values_in(self, state: Stepper, move: int = NO_MOVE) -> dict[str, int]:
        """The facts of a position where a seat is to move, and those of a legal move if given."""
        batch = new_struct(BATCH)
        batch["move"], batch["moves_at"], batch["chosen"] = move, address(batch), 1
        batch["weight"] = 1
        return {
            name: self.reader(state.setup, state.position, index, batch)
            for index, (name, fact) in enumerate(self.items())
            if move != NO_MOVE or not fact.of_move
        }


class FactList(list[Fact]):
    def add(self, function: Any, compiled: Any = None, **more: Any) -> Any:
        """As a decorator. The function's name is the fact's, and its docstring the meaning."""
        compiled = compiled or inline(function)
        kinds = len(signature_of(function).parameters) == 3, _IS_FLAG.get(return_type(function))
        self.append(Fact(function.__name__, summary_of(function), compiled, *kinds, **more))
        return compiled

    def add_with(self, **more: Any) -> Callable[[Any], Any]:
        return lambda function: self.add(function, **more)
