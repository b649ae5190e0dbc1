"""The unit of work: a pure function of its inputs, a seed and a range of games."""

import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, is_dataclass
from typing import Any, NamedTuple

from rollsim.engine.table import Table
from rollsim.engine.tallies import Tallies, add_tallies
from rollsim.runner.code_hashes import code_hash
from rollsim.system.fingerprint import fingerprint

BLOCK_GAMES = 16_384  # the most that one call plays, which keeps memory flat

Kernel = Callable[[Any, int, int, int], Tallies]


@dataclass(frozen=True)
class Task:
    """`kernel(inputs, seed, start, stop)` gives int64 sums over the games with those indices.

    The kernel is a function at the top of a rollsim module. Its result must not depend on how
    the games are split into ranges. `inputs` is plain data, dataclasses and arrays, and holds
    the table of every game that is played.
    """

    kernel: Kernel
    inputs: Any
    seed: int
    games: int

    @property
    def key(self) -> str:
        """The same for two tasks only if each game would add the same to both."""
        name = f"{self.kernel.__module__}.{self.kernel.__qualname__}"
        code = code_hash(self.kernel.__module__, self.tables)
        return fingerprint([name, self.inputs, self.seed, code])[:32]

    @property
    def tables(self) -> Iterator[Table]:
        return _tables_in(self.inputs)


def _tables_in(value: Any) -> Iterator[Table]:
    if isinstance(value, Table):
        yield value
    elif is_dataclass(value):
        yield from _tables_in(vars(value))
    elif isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _tables_in(item)


class Sums(NamedTuple):
    """The tallies of a task's first `games` games."""

    games: int
    tallies: Tallies


def run_job(task: Task, start: int, stop: int) -> tuple[Tallies, float]:
    """A range's tallies, and the seconds that they took."""
    began = time.perf_counter()
    tallies: Tallies = {}
    for first in range(start, stop, BLOCK_GAMES):
        last = min(first + BLOCK_GAMES, stop)
        add_tallies(tallies, task.kernel(task.inputs, task.seed, first, last))
    return tallies, time.perf_counter() - began
