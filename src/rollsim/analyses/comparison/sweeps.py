"""The effect of each swept key, with the others held at the first setting and at the best."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from rollsim.analyses.cells.best_cell import Best
from rollsim.analyses.cells.results import CellResults
from rollsim.experiment.model import Cell, Experiment, Point
from rollsim.inputs.options import shown
from rollsim.report.charts import Chart, Curves, Intervals, Series, series_of
from rollsim.report.content import Blocks, Figure, Paragraph
from rollsim.stats.intervals import UNKNOWN, Estimate
from rollsim.text.words import listed

MOST_SWEEPS = 6
_MOST_SERIES = 8
_MOST_PANELS = 4
_MOST_CATEGORIES = 30

Item = TypeVar("Item")
Tracks = list[tuple[str, str, list[Estimate]]]  # a policy, its label, and its values along a line


def thinned(items: Sequence[Item], most: int, is_kept: Callable[[Item], bool]) -> list[Item]:
    """One from each of `most` stretches: its first, unless another is to be kept."""
    step = math.ceil(len(items) / most)
    stretches = (items[start : start + step] for start in range(0, len(items), step))
    return [next(filter(is_kept, stretch), stretch[0]) for stretch in stretches]


@dataclass(frozen=True)
class SweepLine:
    """The points of one case that differ only in `key`, each as its cells."""

    key: str
    points: list[tuple[Cell, ...]]
    is_numeric: bool

    def chart(
        self, series: list[Series], label: str, percent: bool, reference: float | None = None
    ) -> Chart:
        values = [cells[0].point.swept[self.key] for cells in self.points]
        title = self.points[0][0].point.case
        if self.is_numeric:
            return Curves(values, series, self.key, label, title, percent, reference)
        return Intervals(list(map(shown, values)), series, label, title, percent, reference)


def lines_through(experiment: Experiment, point: Point, key: str) -> dict[str, SweepLine]:
    """For each case, with the other keys held as they are at the point."""
    found: dict[str, list[tuple[Cell, ...]]] = {}
    for cells in experiment.by_point:
        if _held(cells[0].point, key) == _held(point, key):
            found.setdefault(cells[0].point.case, []).append(cells)

    def value(cells: tuple[Cell, ...]) -> Any:
        return cells[0].point.swept[key]

    def line(points: list[tuple[Cell, ...]]) -> SweepLine:
        if all(type(value(cells)) in (int, float) for cells in points):
            return SweepLine(key, sorted(points, key=value), True)
        kept = thinned(points, _MOST_CATEGORIES, lambda cells: value(cells) == point.swept[key])
        return SweepLine(key, kept, False)

    return {case: line(points) for case, points in found.items()}


def _held(point: Point, key: str) -> dict[str, Any]:
    return {other: value for other, value in point.swept.items() if other != key}


def held_fixed(point: Point, key: str) -> str:
    settings = ", ".join(f"{other} = {shown(value)}" for other, value in _held(point, key).items())
    return settings and f" Held fixed: {settings}."


def moving_keys(experiment: Experiment) -> list[str]:
    return [key for key, values in experiment.resolved["sweep"].items() if len(values) > 1]


def sweeps(results: CellResults, best: Best | None) -> Blocks:
    keys, first = moving_keys(results.experiment), results.experiment.cells[0].point
    for number, key in enumerate(keys[:MOST_SWEEPS], 1):
        if best and _held(best.cell.point, key) != _held(first, key):
            yield from _figure(results, f"sweep-{number}-best", key, best.cell.point, best)
            yield from _figure(results, f"sweep-{number}", key, first, None)
        else:
            yield from _figure(
                results, f"sweep-{number}", key, best.cell.point if best else first, best
            )
    if rest := keys[MOST_SWEEPS:]:
        yield Paragraph(f"Not drawn, but in summary.csv: {listed(rest)}.", "note")


def _figure(results: CellResults, name: str, key: str, point: Point, best: Best | None) -> Blocks:
    lines, policy = lines_through(results.experiment, point, key), best.policy if best else ""
    by_case = {case: list(_panels(results, line, policy)) for case, line in lines.items()}
    room = _MOST_PANELS // max(1, *map(len, by_case.values()))
    cases = sorted(by_case, key=point.case.__ne__)[:room]
    drawn = [panel for case in by_case if case in cases for panel in by_case[case]]
    caption = f"The effect of {key}, with 95% intervals.{held_fixed(point, key)}"
    if best:
        caption += (
            f" This passes through cell {best.cell.number} ({best.cell.point.label}), where "
            f"{best.reason} in these games."
        )
    rows = results.rows(results.experiment.by_point[0])
    tracks = {row.policy for row in rows} if results.experiment.is_round_robin else rows
    if len(cases) < len(by_case) or len(tracks) > _MOST_SERIES:
        caption += " Only some cases and policies are drawn; summary.csv has them all."
    values = results.experiment.resolved["sweep"][key]
    if Intervals in map(type, drawn) and len(values) > _MOST_CATEGORIES:
        caption += f" These are some of the {len(values):,} values; summary.csv has all."
    if drawn:
        yield Figure(name, caption, drawn, is_narrow=True)


def _panels(results: CellResults, line: SweepLine, favorite: str) -> Iterator[Chart]:
    scores, wins = (
        _league_tracks(results, line) if results.outcomes.leagues else _tracks(results, line)
    )
    for label, tracks in (f"Average {results.score_label}", scores), ("Win rate", wins):
        chosen = sorted(range(len(tracks)), key=lambda n: tracks[n][0] != favorite)[:_MOST_SERIES]
        if series := [series_of(*tracks[n][1:]) for n in sorted(chosen)]:
            yield line.chart(series, label, percent=tracks is wins)


def _tracks(results: CellResults, line: SweepLine) -> tuple[Tracks, Tracks]:
    scores: Tracks = []
    wins: Tracks = []
    if results.experiment.is_round_robin:  # that has had no games yet
        return scores, wins
    for rows in zip(*map(results.rows, line.points), strict=True):
        who = rows[0].policy, results.who(rows[0])
        if len(set(map(results.scale, rows))) == 1:
            scores.append((*who, [results.outcomes.fair_estimate(row) for row in rows]))
        if results.outcomes.has_rivals(rows[0].table):
            wins.append((*who, [results.outcomes.fair_estimate(row, "win_rate") for row in rows]))
    return scores, wins


def _league_tracks(results: CellResults, line: SweepLine) -> tuple[Tracks, Tracks]:
    """A round robin's policies each have one line: their wins over all their tables."""
    leagues = [results.outcomes.leagues.get(cells[0].point.index) for cells in line.points]
    names = [policy["name"] for policy in results.experiment.resolved["policies"]]
    return [], [(n, n, [x.win_rates[n] if x else UNKNOWN for x in leagues]) for n in names]
