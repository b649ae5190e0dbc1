"""What an analysis is. To add one, give it a folder and a line in `registry.py`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from rollsim.analyses.cells.best_cell import Best, best_cell, cells_in_depth
from rollsim.analyses.cells.results import CellResults
from rollsim.experiment.cells import Plan
from rollsim.experiment.model import Cell, Experiment
from rollsim.inputs.node import Node
from rollsim.report.content import Chapter
from rollsim.runner.checkpoints import Sums
from rollsim.runner.stages import Runner
from rollsim.stats.sequential import Look
from rollsim.system.files import Content

Fields = Mapping[str, Node]  # an experiment's keys, as they were written


@dataclass(frozen=True)
class Run:
    """A run whose cells are played."""

    experiment: Experiment
    games: int  # planned for each cell
    runner: Runner
    results: CellResults
    first_games: Sequence[Sums]  # what `Analysis.play_first_games` gave
    may_play: bool = True  # If not, no policy's code may run outside the runner.

    @cached_property
    def best(self) -> Best | None:
        return best_cell(self.results)

    @cached_property
    def featured(self) -> list[Cell]:
        return cells_in_depth(self.results, self.best)


class DataTable(NamedTuple):
    columns: list[str]
    rows: list[list[Any]]


class Role(Enum):
    """Where an analysis's chapters stand in the report."""

    ANSWER = auto()  # The user asked for it, so the routine chapters become background.
    ASIDE = auto()  # It stands among the answers, but turns nothing into background.
    ROUTINE = auto()  # It comes after the others.


@dataclass(frozen=True)
class Output:
    chapters: Sequence[Chapter] = ()
    role: Role = Role.ANSWER
    # Each becomes <name>.csv, and an attribute of `Results`.
    tables: Mapping[str, DataTable] = field(default_factory=dict)
    # What makes each other file, given its folder. It may play, and runs only if it is needed.
    files: Mapping[str, Callable[[Path], Content]] = field(default_factory=dict)
    warnings: Sequence[str] = ()  # for the top of the report
    size: str = ""  # the run's size in words, if it is not just the cells' games


class Analysis:
    """The class says what may be asked for and written. An instance is one checked request."""

    keys: ClassVar[tuple[str, ...]] = ()  # its own keys in an experiment
    tables: ClassVar[Mapping[str, list[str]]] = {}  # each with the columns that it has when empty
    files: ClassVar[tuple[str, ...]] = ()  # every other file that it may write
    files_with_paths: ClassVar[tuple[str, ...]] = ()  # those YAML files that name the user's files

    @classmethod
    def read(cls, fields: Fields, plan: Plan, experiment: Experiment) -> Experiment:
        """Check its keys and, if it is asked for, add it with `Experiment.adding`."""
        return experiment.adding(cls())

    def prepare(self, experiment: Experiment) -> None:
        """Refuse what cannot be played, before anything is written."""

    def play(self, run: Run) -> Output:
        """It plays through `run.runner`, so that it can stop and resume."""
        raise NotImplementedError

    # Most analyses need none of the rest.

    @property
    def activity(self) -> str:
        """The subject of a sentence that says that it is not done."""
        return "an analysis"

    def will_write(self, experiment: Experiment) -> list[str]:
        """A user's own file of such a name must stop the run early."""
        return [*(f"{name}.csv" for name in self.tables), *self.files]

    def games_needed(self, experiment: Experiment, runner: Runner) -> int:
        """For each cell. The run plays the fewest that any analysis gives."""
        return experiment.games

    def has_decisions(self, experiment: Experiment) -> bool:
        """Whether it measures something for which `decide` gives a threshold."""
        return False

    def is_settled(self, experiment: Experiment, look: Look, runner: Runner) -> bool:
        """If it `has_decisions`: play as far as the look, and say whether that settles them all."""
        raise NotImplementedError

    def play_first_games(self, experiment: Experiment, games: int, runner: Runner) -> list[Sums]:
        """Play the cells' first games in its own way. The cells go on from each group's sums."""
        return []

    @classmethod
    def take_counts(cls, settings: dict[str, Any], games: int) -> dict[str, int]:
        """Remove from a manifest's experiment the counts that can grow with no result lost."""
        return {}
