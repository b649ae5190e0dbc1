"""The pictures that compare policies and settings: distributions, differences and sweeps."""

import math
from collections.abc import Iterator

import numpy as np

from rollsim.experiment.model import Cell
from rollsim.inputs.options import shown
from rollsim.report.charts import Chart, Curves, Intervals, Series, series_of
from rollsim.report.content import Blocks, Figure, Paragraph, Section
from rollsim.report.findings import Ranking, telling_comparisons
from rollsim.report.results import RunResults
from rollsim.stats.outcomes import Metric, Row
from rollsim.text.words import listed

_MOST_SERIES = 8
_MOST_BINS = 70
_MOST_DIFFERENCES = 24
_MOST_PANELS = 4
_MOST_SWEEPS = 6
_MOST_CATEGORIES = 30


def distributions(results: RunResults, featured: list[Cell]) -> Section:
    by_scale: dict[str, list[Row]] = {}
    first = [c for c in results.experiment.by_point[0] if results.outcomes.games(c.number - 1)]
    for row in sorted({*results.rows([*first, *featured])}):
        by_scale.setdefault(results.scale(row), []).append(row)
    panels = [
        _histogram(results, _drawn(results, rows), scale if len(by_scale) > 1 else "")
        for scale, rows in by_scale.items()
    ]
    caption = "How often one player ends on each score."
    if len(results.rows(results.experiment.cells)) > sum(len(each.series) for each in panels):
        caption += " These are some of the cells; distribution.csv has them all."
    return Section("How scores are spread", [Figure("distribution", caption, panels)])


def _drawn(results: RunResults, rows: list[Row]) -> list[Row]:
    """Where not all cells are drawn, rival policies come once each, and the best are kept."""
    once = {results.who(row): row for row in reversed(rows)}
    if len(once) > 1 and len(results.rows(results.experiment.cells)) > min(len(rows), _MOST_SERIES):
        rows = list(once.values())
    return sorted(Ranking(results, rows, "score").rows[:_MOST_SERIES])


def _histogram(results: RunResults, rows: list[Row], title: str) -> Curves:
    seen = [results.outcomes.counts(row) for row in rows]
    # The far tails would squeeze the picture.
    ends = 1e-4, 1 - 1e-4
    tails = [np.quantile(x["value"], ends, weights=x["count"], method="inverted_cdf") for x in seen]
    low, high = int(np.min(tails)), int(np.max(tails))
    # Where scores come in fifties, each step must hold equally many of them.
    unit = math.gcd(*(score - low for each in seen for score in each["value"].tolist())) or 1
    width = unit * ((high - low) // unit // _MOST_BINS + 1)
    steps = (high - low) // width + 1
    series = []
    for row, each in zip(rows, seen, strict=True):
        drawn = each[(low <= each["value"]) & (each["value"] <= high)]
        places = [(score - low) // width for score in drawn["value"].tolist()]
        shares = np.bincount(places, drawn["count"], steps) / each["count"].sum()
        series.append(Series(results.label(row), shares.tolist()))
    # Ticks on huge scores that lie close together would differ only in their last digits.
    origin = low if abs(low) > 1e6 * steps * width else 0
    middles = [low - origin + step * width + (width - unit) / 2 for step in range(steps)]
    score = f"Final {results.score_label}" + (f", above {origin:,}" if origin else "")
    share = "Share of scores" + (f", in steps of {width:,}" if width > 1 else "")
    return Curves(middles, series, score, share, title, percent=True, steps=True)


def differences(results: RunResults) -> Iterator[Figure]:
    baseline = results.experiment.baseline
    for varies, against in ("policy", baseline), ("setting", "the first setting"):
        telling = telling_comparisons(results, varies)
        for metric, measure in ("score", results.score_label), ("win_rate", "win rate"):
            if not (chosen := [each for each in telling if each.metric == metric]):
                continue
            drawn = chosen[:: math.ceil(len(chosen) / _MOST_DIFFERENCES)]
            names = [results.label(each.row) for each in drawn]
            series = series_of("", [each.difference for each in drawn])
            label = f"Difference from {against}: {measure}"
            chart = Intervals(names, [series], label, percent=metric == "win_rate", reference=0)
            caption = (
                f"Each difference from {against} is measured game by game, on the same dice. "
                "A bar that touches the dashed line is within noise; a bar may be too short to see."
            )
            if len(drawn) < len(chosen):
                caption += f" These are {len(drawn)} of {len(chosen):,}; comparisons.csv has all."
            yield Figure(f"{varies}-{metric}-differences".replace("_", "-"), caption, [chart])


def sweeps(results: RunResults) -> Blocks:
    swept = results.experiment.resolved["sweep"]
    keys = [key for key in swept if len(swept[key]) > 1]
    policies = len(results.rows(results.experiment.by_point[0]))
    for number, key in enumerate(keys[:_MOST_SWEEPS], 1):
        held = {other: values[0] for other, values in swept.items() if other != key}
        lines: dict[str, list[tuple[Cell, ...]]] = {}
        for cells in results.experiment.by_point:
            if all(cells[0].point.swept[other] == value for other, value in held.items()):
                lines.setdefault(cells[0].point.case, []).append(cells)
        panels = [each for line in lines.values() for each in _sweep_panels(results, key, line)]
        caption = f"The effect of {key}, with 95% intervals."
        if held:
            settings = ", ".join(f"{other} = {shown(value)}" for other, value in held.items())
            caption += f" Held fixed: {settings}."
        if len(panels) > _MOST_PANELS or policies > _MOST_SERIES:
            caption += " Only the first cases and policies are drawn; summary.csv has them all."
        if Intervals in map(type, panels) and len(swept[key]) > _MOST_CATEGORIES:
            caption += f" These are some of the {len(swept[key]):,} values; summary.csv has all."
        if drawn := panels[:_MOST_PANELS]:
            yield Figure(f"sweep-{number}", caption, drawn, min(len(drawn), 2))
    if rest := keys[_MOST_SWEEPS:]:
        yield Paragraph(f"Not drawn, but in summary.csv: {listed(rest)}.", "note")


def _sweep_panels(results: RunResults, key: str, line: list[tuple[Cell, ...]]) -> Iterator[Chart]:
    is_numeric = all(type(cells[0].point.swept[key]) in (int, float) for cells in line)
    if is_numeric:
        line = sorted(line, key=lambda cells: cells[0].point.swept[key])
    else:
        line = line[:: math.ceil(len(line) / _MOST_CATEGORIES)]
    values = [cells[0].point.swept[key] for cells in line]
    tracks = list(zip(*(results.rows(cells) for cells in line), strict=True))
    by_metric: dict[Metric, list[tuple[Row, ...]]] = {
        "score": [rows for rows in tracks if len({results.scale(row) for row in rows}) == 1],
        "win_rate": [rows for rows in tracks if results.outcomes.has_rivals(rows[0].table)],
    }
    for metric, chosen in by_metric.items():
        series = [
            series_of(results.who(rows[0]), [results.outcomes.estimate(r, metric) for r in rows])
            for rows in chosen[:_MOST_SERIES]
        ]
        if not series:
            continue
        measure = f"Average {results.score_label}" if metric == "score" else "Win rate"
        title, percent = line[0][0].point.case, metric == "win_rate"
        if is_numeric:
            yield Curves(values, series, key, measure, title, percent)
        else:
            yield Intervals([shown(value) for value in values], series, measure, title, percent)
