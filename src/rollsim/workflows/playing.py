"""Playing all that an experiment asks for, whether into a folder or in memory."""

from collections.abc import Container
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import pandas as pd

from rollsim.analyses.cells.pairings import compare
from rollsim.analyses.cells.playing import play_cells
from rollsim.analyses.cells.results import CellResults
from rollsim.analyses.interface import Analysis, Output, Run
from rollsim.experiment.equipment import prepare_policies
from rollsim.experiment.failures import cell_place, naming_values
from rollsim.experiment.loading import naming_train_command
from rollsim.experiment.model import Experiment
from rollsim.report.content import Report
from rollsim.report.stored import findings_data
from rollsim.report.tables import as_stored, frame_of
from rollsim.runner.luck_pilot import NO_MODEL
from rollsim.runner.stages import Runner
from rollsim.simulation.luck import Luck, luck_metric
from rollsim.system.files import Content
from rollsim.workflows.composing import compose_report
from rollsim.workflows.deciding import last_look


@dataclass(frozen=True)
class FinishedRun:
    """All that a run found. Nothing is drawn yet."""

    results: CellResults
    outputs: list[Output]
    report: Report

    @cached_property
    def frames(self) -> dict[str, pd.DataFrame]:
        tables = {name: table for each in self.outputs for name, table in each.tables.items()}
        return {name: frame_of(table.rows, table.columns) for name, table in tables.items()}

    def stored(self) -> dict[str, Any]:
        """The tables and the findings, as JSON data."""
        tables = {name: as_stored(frame) for name, frame in self.frames.items()}
        return tables | {"findings": findings_data(self.report)}

    def make_files(self, folder: Path, only: Container[str] | None = None) -> dict[str, Content]:
        """The analyses' files other than their tables. Making them may play more games."""
        makers = {name: make for each in self.outputs for name, make in each.files.items()}
        with _naming_the_cell(self.results.experiment):
            return {name: makers[name](folder) for name in makers if only is None or name in only}


def prepare(experiment: Experiment) -> None:
    """Refuse what cannot be played, before anything is written."""
    with naming_train_command(experiment.file), _naming_the_cell(experiment):
        for analysis in experiment.asked(Analysis):
            analysis.prepare(experiment)
        prepare_policies(experiment)


def play_everything(experiment: Experiment, runner: Runner) -> FinishedRun:
    with _naming_the_cell(experiment):
        run = play_experiment(experiment, runner)
        outputs = [analysis.play(run) for analysis in experiment.asked(Analysis)]
        report = compose_report(run.results, outputs, _luck_notes(experiment, runner))
        return FinishedRun(run.results, outputs, report)


def _luck_notes(experiment: Experiment, runner: Runner) -> list[str]:
    """Says why, if the user asked to subtract luck and none was."""
    choices, game = list(runner.lucks.values()), experiment.game
    if not experiment.asks_to_subtract_luck or any(isinstance(each, Luck) for each in choices):
        return []
    measure = "score" if luck_metric(experiment.cells[0].table) == "score" else "wins"
    unused = f"here it helps only a run that compares by {measure}"
    cause = choices[0] if choices else unused if game.luck or game.code else NO_MODEL
    return [f"'subtract_luck' had no effect, because {cause}."]


def play_experiment(experiment: Experiment, runner: Runner, may_play: bool = True) -> Run:
    """The experiment's own cells."""
    analyses = experiment.asked(Analysis)
    look, is_decided = last_look(experiment, runner)
    games = min(look.games, *(each.games_needed(experiment, runner) for each in analyses))
    beginnings = (each.play_first_games(experiment, games, runner) for each in analyses)
    first = next(filter(None, beginnings), [])
    outcomes = play_cells(experiment, runner, games, [sums.without_rows() for sums in first])
    outcomes = outcomes.widened(look.widening)
    results = CellResults(experiment, games, outcomes, compare(experiment, outcomes), is_decided)
    return Run(experiment, games, runner, results, first, may_play)


def _naming_the_cell(experiment: Experiment) -> AbstractContextManager[None]:
    return naming_values(partial(cell_place, experiment.cells))
