"""The pictures that compare policies and settings: distributions and differences."""

import math
from collections.abc import Iterator

import numpy as np

from rollsim.analyses.cells.results import CellResults
from rollsim.analyses.comparison.findings import RowStandings, telling_comparisons
from rollsim.analyses.comparison.sweeps import thinned
from rollsim.experiment.model import Cell
from rollsim.report.charts import Curves, Intervals, Series, series_of
from rollsim.report.content import Figure, Section
from rollsim.runner.outcomes import Row

_MOST_SERIES = 8
_MOST_BINS = 70
_MOST_DIFFERENCES = 24


def distributions(results: CellResults, featured: list[Cell]) -> Section:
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
    figure = Figure("distribution", caption, panels, is_narrow=True)
    return Section("How scores are spread", [figure])


def _drawn(results: CellResults, rows: list[Row]) -> list[Row]:
    """Where not all cells are drawn, rival policies come once each, and the best are kept."""
    once = {results.who(row): row for row in reversed(rows)}
    if len(once) > 1 and len(results.rows(results.experiment.cells)) > min(len(rows), _MOST_SERIES):
        rows = list(once.values())
    return sorted(RowStandings(results, rows, "score").rows[:_MOST_SERIES])


def _histogram(results: CellResults, rows: list[Row], title: str) -> Curves:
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


def differences(results: CellResults, best: Cell | None) -> Iterator[Figure]:
    baseline = results.experiment.baseline
    for varies, against in ("policy", baseline), ("setting", "the first setting"):
        telling = telling_comparisons(results, varies)
        for metric, measure in ("score", results.score_label), ("win_rate", "win rate"):
            if not (chosen := [each for each in telling if each.metric == metric]):
                continue
            drawn = thinned(chosen, _MOST_DIFFERENCES, lambda each: results.cell(each.row) is best)
            names = [results.label(each.row) for each in drawn]
            series = series_of("", [each.difference for each in drawn])
            label = f"Difference from {against}: {measure}"
            chart = Intervals(names, [series], label, percent=metric == "win_rate", reference=0)
            caption = (
                f"Each difference from {against} is measured game by game, on the same dice. "
                "A bar that touches the dashed line leaves open which is better; "
                "a bar may be too short to see."
            )
            if len(drawn) < len(chosen):
                caption += f" These are {len(drawn)} of {len(chosen):,}; comparisons.csv has all."
            name = f"{varies}-{metric}-differences".replace("_", "-")
            yield Figure(name, caption, [chart], is_narrow=True)
