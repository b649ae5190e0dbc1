"""The tables of results: as pandas frames, as CSV files, and as stored."""

import math
from collections.abc import Sequence
from dataclasses import astuple
from typing import Any

import numpy as np
import pandas as pd

from rollsim.experiment.model import Experiment, Point
from rollsim.inputs.options import shown
from rollsim.stats.comparisons import Comparison
from rollsim.stats.fairness import WAYS
from rollsim.stats.intervals import UNKNOWN
from rollsim.stats.outcomes import Outcomes

_SUMMARY_FIGURES = ["mean", "sd", "ci_low", "ci_high", "win_rate", "win_ci_low", "win_ci_high"]
_FIGURES = [*_SUMMARY_FIGURES, "diff"]
_DIGITS = 12


def make_frames(
    experiment: Experiment, outcomes: Outcomes, comparisons: list[Comparison]
) -> dict[str, pd.DataFrame]:
    frames = {
        "summary": _summary(experiment, outcomes),
        "distribution": _distribution(outcomes),
        "comparisons": _comparisons(outcomes, comparisons),
    }
    if experiment.has_fairness:
        frames["fairness"] = fairness_frame(_fairness_rows(outcomes))
    if experiment.is_round_robin:
        frames["ranking"] = ranking_frame(
            _ranking_rows(experiment, outcomes), experiment.swept_keys
        )
    return frames


def fairness_frame(rows: list[list[Any]]) -> pd.DataFrame:
    return frame_of(rows, ["cell", "by", "position", "win_rate", "ci_low", "ci_high"])


def ranking_frame(rows: list[list[Any]], swept_keys: Sequence[str] = ()) -> pd.DataFrame:
    figures = "games", "win_rate", "win_ci_low", "win_ci_high"
    return frame_of(rows, ["case", *swept_keys, "rank", "policy", *figures])


def questions_frame(rows: list[list[Any]]) -> pd.DataFrame:
    asked = ["question", "cell", "policy", "kind", "group", "option", "metric", "samples"]
    return frame_of(rows, [*asked, "diff", "ci_low", "ci_high"])


def as_csv(frame: pd.DataFrame) -> bytes:
    frame = frame.apply(lambda column: pd.Series(map(_csv_value, column), dtype=object))
    return frame.rename(columns=_csv_value).to_csv(index=False, lineterminator="\n").encode()


def _csv_value(value: Any) -> Any:
    # A spreadsheet would run such text as a formula.
    if isinstance(value, str) and value.startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return shown(value) if isinstance(value, bool) else value


def as_stored(frame: pd.DataFrame) -> dict[str, Any]:
    values = frame.to_numpy(object, copy=True)
    values[pd.isna(values)] = None
    return {"columns": list(frame), "rows": values.tolist()}


def from_stored(stored: dict[str, Any]) -> pd.DataFrame:
    rows, columns = stored["rows"], stored["columns"]
    if not rows:
        return pd.DataFrame({c: np.empty(0, float if c in _FIGURES else object) for c in columns})
    return pd.DataFrame(_with_figures(rows, columns), columns=columns)


def frame_of(rows: list[list[Any]], columns: list[str]) -> pd.DataFrame:
    """Settings keep their own types, so that a swept 1 does not become 1.0 beside a 2.5."""
    return pd.DataFrame(_with_figures(rows, columns), columns=columns, dtype=object)


def _with_figures(rows: list[list[Any]], columns: list[str]) -> list[list[Any]]:
    """Figures as floats of twelve digits. pandas takes milliseconds for this, however few."""

    def figure(value: float | None) -> float:
        return math.nan if value is None else float(f"{value:z.{_DIGITS}g}")

    is_figure = [column in _FIGURES for column in columns]
    return [[figure(v) if f else v for v, f in zip(row, is_figure, strict=True)] for row in rows]


def setting_cell(value: Any) -> Any:
    return shown(value, exact=True) if isinstance(value, dict | list) else value


def _setting(point: Point) -> list[Any]:
    return [point.case, *map(setting_cell, point.swept.values())]


def _fairness_rows(outcomes: Outcomes) -> list[list[Any]]:
    return [
        [index + 1, by, position, *astuple(share)]
        for index in range(len(outcomes.tables))
        for by in WAYS
        for position, share in enumerate(outcomes.fairness(index, by), 1)
    ]


def _ranking_rows(experiment: Experiment, outcomes: Outcomes) -> list[list[Any]]:
    rows = []
    for index, league in outcomes.leagues.items():
        setting, games = _setting(experiment.by_point[index][0].point), league.games
        for name, rate in league.win_rates.items():
            rows.append(
                [*setting, league.rank(name), name, games * league.tables_each, *astuple(rate)]
            )
    return rows


def _summary(experiment: Experiment, outcomes: Outcomes) -> pd.DataFrame:
    rows = []
    for index, cell in enumerate(experiment.cells):
        for row in outcomes.rows(index):
            mean, *interval = astuple(outcomes.estimate(row))
            wins = outcomes.estimate(row, "win_rate") if len(cell.table.seats) > 1 else UNKNOWN
            who = [cell.number, row.policy, cell.table.title, *_setting(cell.point)]
            sizes = [outcomes.seats(row), outcomes.games(index)]
            rows.append([*who, *sizes, mean, outcomes.spread(row), *interval, *astuple(wins)])
    columns = ["cell", "policy", "table", "case", *experiment.swept_keys, "seats", "games"]
    return frame_of(rows, [*columns, *_SUMMARY_FIGURES])


def _distribution(outcomes: Outcomes) -> pd.DataFrame:
    rows = [
        [index + 1, row.policy, score, count]
        for index in range(len(outcomes.tables))
        for row in outcomes.rows(index)
        for score, count in outcomes.counts(row).tolist()
    ]
    return frame_of(rows, ["cell", "policy", "score", "count"])


def _comparisons(outcomes: Outcomes, comparisons: list[Comparison]) -> pd.DataFrame:
    rows = []
    for each in comparisons:
        who = each.row.table + 1, each.row.policy, each.baseline.table + 1, each.baseline.policy
        rows.append([*who, each.metric, outcomes.games(each.row.table), *astuple(each.difference)])
    columns = ["cell", "policy", "baseline_cell", "baseline_policy", "metric", "games"]
    return frame_of(rows, [*columns, "diff", "ci_low", "ci_high"])
