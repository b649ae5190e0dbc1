"""One chart's place in a figure: its axes, their ranges and their ticks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import Formatter, MaxNLocator

from rollsim.report.charts import Bars, Chart, Curves, Grid, Sketch
from rollsim.report.plotting.styles import Palette
from rollsim.report.plotting.text import LABEL_SIZE, height_of, width_of, wrap

_STEPS = 1, 2, 5, 10
_UNITS = (6, "M"), (9, "e9"), (12, "e12"), (15, "e15")


@dataclass(frozen=True)
class Panel:
    axes: Axes
    width: float  # with the labels
    palette: Palette
    charts: Sequence[Chart]  # all of the figure's

    @property
    def plot_width(self) -> float:
        """What the labels on the left leave."""
        names = [tick.get_text() for tick in self.axes.get_yticklabels()]
        beside = height_of(self.axes.get_ylabel(), size=LABEL_SIZE)
        return self.width - width_of(*names) - beside - 0.2 * bool(names)

    def label_x_axis(self, label: str) -> None:
        self.axes.set_xlabel(wrap(label, self.plot_width, LABEL_SIZE))

    def add_ticks(
        self, side: str, room: float, percent: bool = False, integers: bool = False
    ) -> None:
        """As many as can be read along `room`, with just the digits that tell them apart."""
        axis = self.axes.xaxis if side == "x" else self.axes.yaxis
        span = np.ptp(limits := axis.get_view_interval())
        for most in range(max(min(int(room / 0.3), 11), 2), 0, -1):
            locator = MaxNLocator(
                most, steps=_STEPS, integer=integers, min_n_ticks=1 if integers else 2
            )
            values = np.array(locator.tick_values(*limits))
            step = values[1] - values[0]
            units = [(10.0**-power, unit) for power, unit in _UNITS if step >= 10**power / 2]
            factor, unit = (100, "%") if percent else min(units, default=(1, ""))
            digits = max(0, -math.floor(math.log10(step * factor) + 1e-3))
            texts = [Formatter.fix_minus(f"{x * factor:z,.{digits}f}{unit}") for x in values]
            if side == "y" or width_of(*texts) + 0.15 <= room * step / span:
                break
        inside = np.abs(values - np.mean(limits)) <= span * (0.5 + 1e-9)
        axis.set_ticks(values[inside], np.array(texts)[inside])

    def limits(self, chart: Chart) -> tuple[float, float]:
        """The range of a chart's values, wide enough for every chart of the same quantity."""
        alike = [other for other in self.charts if quantity(other) == quantity(chart)]
        values = [value for other in alike for value in _values(other) if math.isfinite(value)]
        if isinstance(chart, Grid):
            reach = max(map(abs, values), default=0) or 1
            return -reach, reach
        from_zero = isinstance(chart, Bars | Sketch) or quantity(chart).steps
        low, high = padded(values + [0] * from_zero, 0 if isinstance(chart, Sketch) else 0.06)
        if from_zero and min(values, default=0) >= 0:
            low = 0
        if chart.percent and values and min(values) >= 0 and max(values) <= 1 + 1e-9:
            low, high = max(low, -0.03), min(high, 1 if from_zero else 1.03)
        return low, high


class Quantity(NamedTuple):
    """What a chart's values are, and how they are drawn."""

    kind: type
    label: str
    percent: bool
    steps: bool = False


def numbers(values: Sequence[float], count: int) -> np.ndarray:
    """Exactly `count` floats, with NaN for whatever is missing or infinite."""
    result = np.full(count, np.nan)
    result[: len(values)] = values[:count]
    return np.where(np.isfinite(result), result, np.nan)


def stack_ends(bars: Bars) -> tuple[np.ndarray, np.ndarray]:
    """Where the parts of stacked bars start and end, by series. Negative parts grow leftward."""
    parts = np.nan_to_num([numbers(each.values, len(bars.categories)) for each in bars.series])
    ends = np.where(parts < 0, parts.clip(max=0).cumsum(0), parts.clip(min=0).cumsum(0))
    return ends - parts, ends


def padded(values: Sequence[float], margin: float) -> tuple[float, float]:
    """The range of the finite values, with room on both sides."""
    finite = [value for value in values if math.isfinite(value)] or [0.0, 1.0]
    low, high = min(finite), max(finite)
    if high - low <= 1e-12 * max(abs(low), abs(high), 1):
        room = abs(low) / 10 if abs(low) > 1e-9 else 1.0
        return low - room, high + room
    return low - (high - low) * margin, high + (high - low) * margin


def quantity(chart: Chart) -> Quantity:
    if isinstance(chart, Curves):
        return Quantity(Curves, chart.y_label, chart.percent, chart.steps)
    label = chart.scale_label if isinstance(chart, Sketch) else chart.value_label
    return Quantity(type(chart), label, getattr(chart, "percent", False))


def _values(chart: Chart) -> list[float]:
    if isinstance(chart, Sketch):
        return [shape.value for shape in chart.shapes if shape.value is not None]
    if isinstance(chart, Grid):
        return [value for row in chart.values for value in row]
    values = [] if chart.reference is None else [chart.reference]
    if isinstance(chart, Bars) and chart.stacked:
        return [*values, *stack_ends(chart)[1].flat]
    return values + [x for each in chart.series for x in (*each.values, *each.low, *each.high)]
