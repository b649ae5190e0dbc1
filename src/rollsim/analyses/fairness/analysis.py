"""Fairness, which needs no key: it is judged wherever there is something to judge."""

from dataclasses import astuple
from typing import ClassVar

from rollsim.analyses.cells.best_cell import covering
from rollsim.analyses.fairness.chapter import by_position, fairness_chapter
from rollsim.analyses.interface import Analysis, DataTable, Output, Role, Run
from rollsim.analyses.studies.analysis import StudyAnalysis
from rollsim.experiment.model import Experiment
from rollsim.stats.fairness import WAYS

_COLUMNS = ["cell", "by", "position", "win_rate", "ci_low", "ci_high"]


class FairnessAnalysis(Analysis):
    tables: ClassVar = {"fairness": _COLUMNS}

    def will_write(self, experiment: Experiment) -> list[str]:
        return super().will_write(experiment) if experiment.has_fairness else []

    def play(self, run: Run) -> Output:
        experiment, results = run.experiment, run.results
        positions = covering(experiment, run.featured, by_position(results, run.featured))
        # Whoever varies the rules, and moves the fairness, most likely asks about it.
        asks_otherwise = results.tuned_policies or experiment.asked(StudyAnalysis)
        is_wanted = not asks_otherwise and any(contest.differs for contest in results.contests)
        role = Role.ASIDE if is_wanted else Role.ROUTINE
        tables = {"fairness": _table(run)} if experiment.has_fairness else {}
        return Output(fairness_chapter(results, positions), role, tables)


def _table(run: Run) -> DataTable:
    rows = [
        [cell.number, by, position, *astuple(share)]
        for cell in run.experiment.cells
        for by in WAYS
        for position, share in enumerate(run.results.outcomes.fairness(cell.number - 1, by), 1)
    ]
    return DataTable(_COLUMNS, rows)
