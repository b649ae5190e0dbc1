"""Ranges and ticks of value axes, shared between panels that show the same quantity."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.ticker import MaxNLocator

from rollsim.report.charts import Bars, Chart, Curves, Grid, Series, Sketch
from rollsim.report.plotting.text import TICK_SIZE, width_of


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    percent: bool = False
    whole: bool = False  # ticks fall on whole numbers

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)

    def ticks(self, most: int) -> dict[float, str]:
        """Round values within the range, and how each is written."""
        locator = MaxNLocator(max(most, 2), steps=[1, 2, 5, 10], integer=self.whole)
        values = np.asarray(locator.tick_values(self.low, self.high))
        step = values[1] - values[0]
        factor, unit = (100, "%") if self.percent else (1e-6, "M") if step >= 5e5 else (1, "")
        digits = max(0, -math.floor(math.log10(step * factor) + 1e-6))
        return {
            float(value): f"{value * factor:z,.{digits}f}{unit}".replace("-", "\N{MINUS SIGN}")
            for value in values
            if -1e-9 <= self.share(value) <= 1 + 1e-9
        }

    def ticks_across(self, length: float) -> dict[float, str]:
        """As many ticks as can be written side by side along `length` inches."""
        for most in range(min(int(length / 0.42), 12), 2, -1):
            ticks = self.ticks(most)
            widest = max((width_of(text, TICK_SIZE) for text in ticks.values()), default=0)
            if (widest + 0.2) * len(ticks) <= length:
                return ticks
        return self.ticks(2)


def numbers(values: Sequence[float], count: int) -> np.ndarray:
    """Exactly `count` floats, with NaN for whatever is missing or infinite."""
    result = np.full(count, np.nan)
    result[: len(values)] = values[:count]
    return np.where(np.isfinite(result), result, np.nan)


def stack_ends(series: Sequence[Series], count: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """Where each series' parts of stacked bars start and end. Negative parts grow leftward."""
    ahead, behind = np.zeros(count), np.zeros(count)
    ends = []
    for each in series:
        values = np.nan_to_num(numbers(each.values, count))
        start = np.where(values < 0, behind, ahead)
        ends.append((start, start + values))
        ahead, behind = ahead + values.clip(min=0), behind + values.clip(max=0)
    return ends


def padded(values: Iterable[float], margin: float) -> tuple[float, float]:
    """The range of the finite values, with room on both sides."""
    finite = [value for value in values if math.isfinite(value)] or [0.0, 1.0]
    low, high = min(finite), max(finite)
    if high - low <= 1e-9 * max(abs(low), abs(high), 1e-3):
        room = abs(low) / 10 if abs(low) > 1e-9 else 1.0
        return low - room, high + room
    return low - (high - low) * margin, high + (high - low) * margin


def value_scale(chart: Chart, panels: Sequence[Chart]) -> Scale:
    """The scale of a chart's values, wide enough for every panel that shows the same quantity."""
    alike = [panel for panel in panels if _quantity(panel) == _quantity(chart)]
    values = [value for panel in alike for value in _values(panel) if math.isfinite(value)]
    if isinstance(chart, Grid):
        reach = max(map(abs, values), default=0) or 1
        return Scale(-reach, reach)
    from_zero = isinstance(chart, Bars | Sketch) or (isinstance(chart, Curves) and chart.steps)
    low, high = padded([*values, 0] if from_zero else values, 0.06 * (type(chart) is not Sketch))
    if from_zero and min(values, default=0) >= 0:
        low = 0
    if chart.percent and values and min(values) >= 0 and max(values) <= 1 + 1e-9:
        low, high = max(low, -0.03), min(high, 1 if from_zero else 1.03)
    return Scale(low, high, chart.percent)


def _quantity(chart: Chart) -> tuple[object, ...]:
    if isinstance(chart, Curves):
        return Curves, chart.y_label, chart.percent, chart.steps
    if isinstance(chart, Sketch):
        return Sketch, chart.scale_label, chart.percent
    return type(chart), chart.value_label, getattr(chart, "percent", False)


def _values(chart: Chart) -> list[float]:
    if isinstance(chart, Sketch):
        return [shape.value for shape in chart.shapes if shape.value is not None]
    if isinstance(chart, Grid):
        return [value for row in chart.values for value in row]
    values = [] if chart.reference is None else [chart.reference]
    if isinstance(chart, Bars) and chart.stacked:
        return values + [
            x for _, end in stack_ends(chart.series, len(chart.categories)) for x in end
        ]
    return values + [x for each in chart.series for x in (*each.values, *each.low, *each.high)]
