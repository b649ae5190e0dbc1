"""A question's charts. Each shows gains over the first option, so higher is better."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from rollsim.analyses.questions.answers import Gains
from rollsim.analyses.questions.verdicts import Verdict
from rollsim.report.charts import Chart, Curves, Grid, Intervals, series_of
from rollsim.report.content import Figure
from rollsim.stats.intervals import FEWEST_GAMES, UNKNOWN, Estimate

_MOST_CELLS = 24
_MOST_GRID_ROWS, _MOST_GRID_COLUMNS = 24, 10


def _gain(verdict: Verdict, gains: Gains | None, option: int, family: int = 1) -> Estimate:
    estimate = gains.difference(option, 0, family).scaled(verdict.sign) if gains else UNKNOWN
    return estimate.scaled(100) if verdict.answer.metric == "win_rate" else estimate


def _label(verdict: Verdict) -> str:
    if verdict.answer.metric == "win_rate":
        return f"Percentage points of wins gained against {verdict.name(0)}"
    verb = "saved" if verdict.sign < 0 else "gained"
    unit = verdict.game.score_unit
    return f"{unit[0].upper()}{unit[1:]} {verb} against {verdict.name(0)}"


def _options(verdict: Verdict) -> list[tuple[int, str]]:
    """The first is shown too, at zero, as it may well be the best."""
    return list(enumerate([*verdict.names[:-1], "own choice"]))


def overview(name: str, verdicts: Mapping[str, Verdict]) -> Iterator[Figure]:
    """By cell. Solo cells and those with rivals have different measures, so each has a figure."""
    for metric in dict.fromkeys(each.answer.metric for each in verdicts.values()):
        alike = [(cell, v) for cell, v in verdicts.items() if v.answer.metric == metric]
        shown, first = dict(alike[:_MOST_CELLS]), alike[0][1]
        options = _options(first)
        panels: list[Chart] = []
        for title, kind in ("Once: each time", "once"), ("As a habit: a whole game", "habit"):
            gains = [
                [_gain(v, getattr(v.answer, kind), n) for v in shown.values()] for n, _ in options
            ]
            names = [label for _, label in options]
            if len(verdicts) == 1:
                rows, series = names, [series_of("", [each[0] for each in gains])]
            else:
                rows, series = list(shown), list(map(series_of, names, gains))
            panels.append(Intervals(rows, series, _label(first), title, reference=0))
        caption = (
            f"Right of the dashed line is better than {first.name(0)}. Bars are 95% intervals."
        )
        if len(alike) > len(shown):
            caption += f" These are the first {len(shown)} cells; questions.csv has all."
        yield Figure(name, caption, panels)


def by_group(name: str, verdict: Verdict) -> Figure:
    answer, options = verdict.answer, _options(verdict)
    by, groups = answer.asked.question.by, answer.groups
    caption = f"Taken once. Above zero is better than {verdict.name(0)}."
    if len(by) == 1:
        is_worded = verdict.game.facts[by[0]].words or verdict.game.facts[by[0]].is_flag
        sure = {g: gains for g, gains in groups.items() if gains.moments.games >= FEWEST_GAMES}
        if sure and len(sure) < len(groups):
            groups, caption = sure, f"{caption} Groups of under {FEWEST_GAMES} games are left out."
        if is_worded and len(groups) > _MOST_GRID_ROWS:
            groups = dict(list(groups.items())[:_MOST_GRID_ROWS])
            caption += " questions.csv has more groups."
        x: Any = [answer.values_of(g)[0] if is_worded else float(g[0]) for g in groups]
        series = [
            series_of(label, [_gain(verdict, gains, n) for gains in groups.values()])
            for n, label in options
        ]
        chart = Curves(x, series, by[0], _label(verdict), reference=0)
        return Figure(
            name, f"{caption} Bars are 95% intervals; a point from few games has none.", [chart]
        )
    # The fact with more values runs down the page.
    down, across = sorted((0, 1), key=lambda axis: -len({group[axis] for group in groups}))
    rows, columns = (
        dict(sorted({g[axis]: answer.values_of(g)[axis] for g in groups}.items())[:most])
        for axis, most in ((down, _MOST_GRID_ROWS), (across, _MOST_GRID_COLUMNS))
    )
    if any(group[down] not in rows or group[across] not in columns for group in groups):
        caption += " Some groups are left out; questions.csv has all."
    panels: list[Chart] = []
    for n, label in options[1:-1] or options[1:]:
        boxes = [
            [
                _gain(verdict, groups.get((r, c) if down == 0 else (c, r)), n, len(groups))
                for c in columns
            ]
            for r in rows
        ]
        values = [[box.mean if box.sign else math.nan for box in row] for row in boxes]
        texts = [
            ["" if math.isnan(box.mean) else f"{box.mean:+z.2f}" for box in row] for row in boxes
        ]
        axes = by[down], by[across], _label(verdict)
        panels.append(Grid([*rows.values()], [*columns.values()], values, texts, *axes, label))
    return Figure(
        name, f"{caption} A grey box is within noise, allowing for the number of boxes.", panels
    )
