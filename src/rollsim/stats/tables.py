"""The three tables of results, and their CSV form."""

import csv
import io
import math
from dataclasses import dataclass
from typing import Any

from rollsim.experiment.model import Experiment
from rollsim.inputs.options import shown
from rollsim.stats.comparisons import Comparison
from rollsim.stats.intervals import UNKNOWN, Estimate
from rollsim.stats.outcomes import Outcomes

_DIGITS = 12


@dataclass(frozen=True)
class Sheet:
    """A table of JSON values; None is an empty cell."""

    columns: list[str]
    rows: list[list[Any]]

    def as_csv(self) -> bytes:
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerows([_csv_value(value) for value in row] for row in [self.columns, *self.rows])
        return text.getvalue().encode()


def _csv_value(value: Any) -> Any:
    if isinstance(value, bool):
        return shown(value)
    # A spreadsheet would run such text as a formula.
    if isinstance(value, str) and value.startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return value


def _number(value: float) -> float | None:
    return None if math.isnan(value) else float(f"{value:z.{_DIGITS}g}")


def _numbers(estimate: Estimate) -> list[float | None]:
    return [_number(estimate.mean), _number(estimate.low), _number(estimate.high)]


def make_sheets(
    experiment: Experiment, outcomes: Outcomes, comparisons: list[Comparison]
) -> dict[str, Sheet]:
    return {
        "summary": _summary(experiment, outcomes),
        "distribution": _distribution(outcomes),
        "comparisons": _comparisons(outcomes, comparisons),
    }


def _summary(experiment: Experiment, outcomes: Outcomes) -> Sheet:
    columns = ["cell", "policy", "table", "case", *experiment.swept_keys, "seats", "games"]
    columns += ["mean", "sd", "ci_low", "ci_high", "win_rate", "win_ci_low", "win_ci_high"]
    rows = []
    for index, cell in enumerate(experiment.cells):
        swept = [shown(v) if isinstance(v, dict | list) else v for v in cell.point.swept.values()]
        for row in outcomes.rows(index):
            mean, *interval = _numbers(outcomes.estimate(row))
            wins = outcomes.estimate(row, "win_rate") if len(cell.table.seats) > 1 else UNKNOWN
            who = [cell.number, row.policy, cell.table.title, cell.point.case, *swept]
            sizes = [outcomes.seats(row), outcomes.games(index)]
            spread = _number(outcomes.spread(row))
            rows.append([*who, *sizes, mean, spread, *interval, *_numbers(wins)])
    return Sheet(columns, rows)


def _distribution(outcomes: Outcomes) -> Sheet:
    rows = []
    for index in range(len(outcomes.tables)):
        for row in outcomes.rows(index):
            rows += [[index + 1, row.policy, *pair] for pair in outcomes.counts(row).tolist()]
    return Sheet(["cell", "policy", "score", "count"], rows)


def _comparisons(outcomes: Outcomes, comparisons: list[Comparison]) -> Sheet:
    columns = ["cell", "policy", "baseline_cell", "baseline_policy", "metric", "games"]
    rows = [
        [
            *(each.row.table + 1, each.row.policy, each.baseline.table + 1, each.baseline.policy),
            *(each.metric, outcomes.games(each.row.table), *_numbers(each.difference)),
        ]
        for each in comparisons
    ]
    return Sheet([*columns, "diff", "ci_low", "ci_high"], rows)
