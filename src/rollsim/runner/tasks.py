"""The unit of work, a pure function of its inputs and a range of games, and what runs it."""

import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, is_dataclass
from functools import cached_property
from typing import Any, Protocol

from rollsim.compiled.cache import index_checks
from rollsim.engine.table import Player, Table
from rollsim.engine.totals import Totals, add_totals
from rollsim.plugins.registry import own_module
from rollsim.runner.rows import joined, parted
from rollsim.system.fingerprint import fingerprint, module_fingerprint, package_fingerprint
from rollsim.system.threads import ThreadPool
from rollsim.text.words import quote

BLOCK_GAMES = 16_384
_PLAYING_NO_PART = ("cli", "web", "workflows", "report")
# These folders of a built-in game hold no rule or policy. A kernel in one has a hash of its own.
_GAME_TOOLS = ("coach", "page", "study")

Kernel = Callable[[Any, int, int, int], Totals]
JobFuture = Future[tuple[Totals, float]]


@dataclass(frozen=True)
class Task:
    """`kernel(inputs, seed, start, stop)` gives int64 sums over the games with those indices.

    The kernel is a function at the top of a rollsim module. Its result must not depend on how
    the games are split into ranges. `inputs` is plain data, dataclasses and arrays, and holds
    the table of every game that is played. Beside its sums, a kernel may give `rows.as_rows`.
    """

    kernel: Kernel
    inputs: Any
    seed: int
    games: int
    block: int = BLOCK_GAMES  # the most games that one call plays, which keeps memory flat

    @property
    def key(self) -> str:
        """The same for two tasks only if each game would add the same. In doubt, code counts."""
        name = f"{self.kernel.__module__}.{self.kernel.__qualname__}"
        code: list[Any] = [module_fingerprint(self.kernel.__module__)]
        for home in sorted({own_module(t.game) for t in _tables_in(self.inputs) if not t.code}):
            package = home.rpartition(".")[0]
            tools = tuple(f"{package}.{folder}" for folder in _GAME_TOOLS)
            code += module_fingerprint(home, tools), package_fingerprint(package, _GAME_TOOLS)
        if self.outside_code:
            # It may import any part of rollsim. Its own text is among the inputs.
            code.append(package_fingerprint(leaving_out=_PLAYING_NO_PART))
            # Unchecked, a faulty index gives a score in place of an error.
            code.append(index_checks())
        return fingerprint([name, self.inputs, self.seed, code])[:32]

    @property
    def outside_code(self) -> set[str]:
        """What plays here that is not rollsim's own, in words."""
        tables = list(_tables_in(self.inputs))
        players = (player for table in tables for player in table.players)
        policies = {f"the policy {quote(p.name)} ({p.code.file})" for p in players if p.code}
        return policies | {f"the game {quote(table.code.file)}" for table in tables if table.code}

    @cached_property
    def plain_players(self) -> list[Player]:
        """Those that run as ordinary Python."""
        return [p for table in _tables_in(self.inputs) for p in table.players if p.is_plain]

    @cached_property
    def kind(self) -> tuple[Any, ...]:
        """Tasks of one kind play about equally fast."""
        seats = (player for table in _tables_in(self.inputs) for player in table.seats)
        return self.kernel, *((p.policy, p.is_plain, str(p.params.get("budget"))) for p in seats)

    def run(self, start: int, stop: int) -> tuple[Totals, float]:
        """A range's totals, and the seconds that they took."""
        began = time.perf_counter()
        totals: Totals = {}
        blocks = []
        for first in range(start, stop, self.block):
            last = min(first + self.block, stop)
            sums, rows = parted(self.kernel(self.inputs, self.seed, first, last))
            add_totals(totals, sums)
            blocks.append(rows)
        return totals | joined(blocks), time.perf_counter() - began


class Workers(Protocol):
    job_seconds: float  # how long a job should take
    compile_elsewhere: bool  # then compiling cannot be told from other delays

    def capacity(self) -> int:
        """How many jobs can run at once, just now."""

    def start_job(self, task: Task, start: int, stop: int) -> JobFuture: ...


class Threads(ThreadPool):
    job_seconds = 0.1
    compile_elsewhere = False

    def capacity(self) -> int:
        return self.size

    def start_job(self, task: Task, start: int, stop: int) -> JobFuture:
        if not task.plain_players:
            return self.submit(task.run, start, stop)
        # Python gains nothing from threads, and only this one has the terminal and hears Ctrl-C.
        job: JobFuture = Future()
        job.set_result(task.run(start, stop))
        return job


def _tables_in(value: Any) -> Iterator[Table]:
    if isinstance(value, Table):
        yield value
    elif is_dataclass(value):
        yield from _tables_in(vars(value))
    elif isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _tables_in(item)
