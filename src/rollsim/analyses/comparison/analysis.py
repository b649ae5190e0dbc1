"""The comparison of policies and settings, and its three tables."""

from dataclasses import astuple
from typing import ClassVar

from rollsim.analyses.cells.pairings import compare, pairings
from rollsim.analyses.cells.playing import grouping_of
from rollsim.analyses.cells.results import CellResults
from rollsim.analyses.comparison.chapter import comparison_chapter
from rollsim.analyses.comparison.findings import split_wins_warnings
from rollsim.analyses.comparison.precision import planned_games, undecided_warnings
from rollsim.analyses.interface import Analysis, DataTable, Output, Role, Run
from rollsim.experiment.model import Experiment
from rollsim.runner.groups import require_small_tables
from rollsim.runner.stages import Runner
from rollsim.stats.intervals import UNKNOWN
from rollsim.stats.sequential import Look, is_settled

_SUMMARY_START = ["cell", "policy", "table", "case"]  # The swept keys come next.
_SUMMARY_END = ["seats", "games", "mean", "sd", "ci_low", "ci_high"]
_SUMMARY_END += ["win_rate", "win_ci_low", "win_ci_high"]
_DISTRIBUTION = ["cell", "policy", "score", "count"]
_COMPARISONS = ["cell", "policy", "baseline_cell", "baseline_policy", "metric", "games"]
_COMPARISONS += ["diff", "ci_low", "ci_high"]


class ComparisonAnalysis(Analysis):
    tables: ClassVar = {
        "summary": _SUMMARY_START + _SUMMARY_END,
        "distribution": _DISTRIBUTION,
        "comparisons": _COMPARISONS,
    }

    def prepare(self, experiment: Experiment) -> None:
        require_small_tables([cell.table for cell in experiment.cells])

    def will_write(self, experiment: Experiment) -> list[str]:
        """Every run writes these tables, so only publishing can tell if one would be lost."""
        return []

    def games_needed(self, experiment: Experiment, runner: Runner) -> int:
        return planned_games(experiment, runner)

    def has_decisions(self, experiment: Experiment) -> bool:
        decide = experiment.decide
        return bool(decide) and any(each.metric in decide for each in pairings(experiment))

    def is_settled(self, experiment: Experiment, look: Look, runner: Runner) -> bool:
        title, grouping = f"Playing to {look.games:,}", grouping_of(experiment, runner)
        outcomes = runner.play_groups(title, grouping, look.games, experiment.seed)
        return all(
            is_settled(each.difference, experiment.decide[each.metric])
            for each in compare(experiment, outcomes.widened(look.widening))
            if each.metric in experiment.decide
        )

    def play(self, run: Run) -> Output:
        results = run.results
        tables = {
            "summary": _summary(results),
            "distribution": _distribution(results),
            "comparisons": _comparisons(results),
        }
        warnings = [*undecided_warnings(results), *split_wins_warnings(results)]
        return Output([comparison_chapter(run)], Role.ROUTINE, tables, warnings=warnings)


def _summary(results: CellResults) -> DataTable:
    experiment, outcomes, rows = results.experiment, results.outcomes, []
    for row in results.rows(experiment.cells):
        cell = results.cell(row)
        mean, *interval = astuple(outcomes.estimate(row))
        wins = outcomes.estimate(row, "win_rate") if len(cell.table.seats) > 1 else UNKNOWN
        who = [cell.number, row.policy, cell.table.title, *cell.point.column_values]
        sizes = [outcomes.seats(row), outcomes.games(row.table)]
        rows.append([*who, *sizes, mean, outcomes.spread(row), *interval, *astuple(wins)])
    return DataTable([*_SUMMARY_START, *experiment.swept_keys, *_SUMMARY_END], rows)


def _distribution(results: CellResults) -> DataTable:
    rows = [
        [row.table + 1, row.policy, score, count]
        for row in results.rows(results.experiment.cells)
        for score, count in results.outcomes.counts(row).tolist()
    ]
    return DataTable(_DISTRIBUTION, rows)


def _comparisons(results: CellResults) -> DataTable:
    rows = []
    for each in results.comparisons:
        who = each.row.table + 1, each.row.policy, each.baseline.table + 1, each.baseline.policy
        games = results.outcomes.games(each.row.table)
        rows.append([*who, each.metric, games, *astuple(each.difference)])
    if not results.experiment.decide:
        return DataTable(_COMPARISONS, rows)
    verdicts = map(results.decision, results.comparisons)
    judged = [[*row, verdict] for row, verdict in zip(rows, verdicts, strict=True)]
    return DataTable([*_COMPARISONS, "verdict"], judged)
