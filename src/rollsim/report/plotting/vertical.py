"""Charts whose values run upward: curves, histograms and bars."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from rollsim.report.charts import Bars, Curves, Series
from rollsim.report.plotting.panel import (
    Panel,
    draw_boxes,
    numbers,
    padded,
    quantity,
    set_round_ticks,
    whiskers,
)
from rollsim.report.plotting.styles import INK, REFERENCE_LOOK, Style
from rollsim.report.plotting.text import LABEL_SIZE, widest_word, width_of, wrap

_MARGINS = 0.85  # what the value axis usually takes of a panel's width
_THINNEST_BAR = 0.035
_MOST_MARKED_POINTS = 25


def categories_of(chart: Curves | Bars) -> list[str]:
    """The names along the bottom; none where there are numbers."""
    if isinstance(chart, Bars):
        return chart.categories
    return [str(x) for x in chart.x] if any(isinstance(x, str) for x in chart.x) else []


def fits_vertically(chart: Curves | Bars, width: float) -> bool:
    """Whether the categories can be written level, side by side, in a panel this wide."""
    names = categories_of(chart)
    if isinstance(chart, Bars) and chart.stacked:
        return False
    if not names or _count_up(names):
        return True
    slot = (width - _MARGINS) / len(names)
    if isinstance(chart, Bars) and slot * 0.8 < _THINNEST_BAR * len(chart.series):
        return False
    room = slot - 0.08
    return widest_word(*names) <= room and all(wrap(name, room).count("\n") < 3 for name in names)


def draw_vertical(chart: Curves | Bars, panel: Panel) -> float:
    axes, height = panel.axes, min(3.0, 0.9 + 0.33 * panel.width)
    axes.set(ylim=panel.limits(chart), ylabel=wrap(quantity(chart).label, height, LABEL_SIZE))
    axes.grid(axis="y")
    set_round_ticks(axes.yaxis, axes.get_ylim(), height, chart.percent)
    if isinstance(chart, Curves) and not categories_of(chart):
        xs = set_number_axis(chart, panel)
    else:
        xs = _set_category_axis(panel, categories_of(chart))
    panel.label_x_axis(chart.category_label if isinstance(chart, Bars) else chart.x_label)
    if chart.reference is not None:
        axes.axhline(chart.reference, **REFERENCE_LOOK)
    for number, series in enumerate(chart.series if len(xs) else []):
        style = panel.palette[series.label]
        if isinstance(chart, Bars):
            width = min(0.8 / len(chart.series), 0.7 * len(xs) / panel.width)
            at, values = xs + (number - (len(chart.series) - 1) / 2) * width, series.values
            sides = at - 0.46 * width, at + 0.46 * width
            draw_boxes(axes, *sides, 0, numbers(values, len(xs)), **style.bar)
            _draw_error_bars(axes, at, series, INK)
        elif chart.steps:
            draw_histogram(axes, xs, series, style)
        else:
            _draw_curve(axes, xs, series, style)
    return height


def set_number_axis(chart: Curves, panel: Panel) -> np.ndarray:
    """Gives the chart's x values."""
    curves = (each for each in panel.charts if isinstance(each, Curves))
    alike = [each for each in curves if each.x_label == chart.x_label and not categories_of(each)]
    shared = [float(x) for each in alike for x in each.x]
    edges = [x for each in alike if each.steps for x in _bin_edges(np.unique(each.x))]
    margin = 2 if len(set(shared)) == 1 else 0.01 if edges else 0.04
    panel.axes.set_xlim(padded(shared + edges, margin))
    panel.set_x_ticks(whole=not any(x % 1 for x in shared))
    return numbers([float(x) for x in chart.x], len(chart.x))


def _count_up(names: Sequence[str]) -> bool:
    """Whether names are consecutive numbers, of which a reader can fill in those left out."""
    first = int(names[0]) if names[0].isdecimal() and len(names[0]) <= 4 else 0
    return all(name == str(number) for number, name in enumerate(names, first))


def _set_category_axis(panel: Panel, names: Sequence[str]) -> np.ndarray:
    axes, length, count = panel.axes, panel.plot_width, max(len(names), 1)
    is_thinned = bool(names) and _count_up(names) and width_of(*names) + 0.08 > length / count
    first = int(names[0]) if is_thinned else 0
    xs = first + np.arange(len(names), dtype=float)
    axes.set_xlim(first - 0.5, first + count - 0.5)
    if is_thinned:
        panel.set_x_ticks(whole=True)
    else:
        axes.set_xticks(xs, [wrap(name, length / count - 0.08) for name in names])
    return xs


def _bin_edges(xs: np.ndarray) -> np.ndarray:
    if len(xs) < 2:
        return np.concatenate([xs - 0.5, xs + 0.5])
    middles = (xs[1:] + xs[:-1]) / 2
    return np.concatenate([[2 * xs[0] - middles[0]], middles, [2 * xs[-1] - middles[-1]]])


def draw_histogram(
    axes: Axes, xs: np.ndarray, series: Series, style: Style, base: float = 0
) -> None:
    order = np.argsort(xs)
    heights = np.nan_to_num(numbers(series.values, len(xs)))[order]
    (used,) = np.nonzero(heights)
    if not len(used):
        return
    first, last = used[0], used[-1] + 1
    steps = base + heights[first:last], _bin_edges(xs[order])[first : last + 1]
    axes.stairs(*steps, baseline=base, color=style.color, fill=True, alpha=0.16)
    axes.stairs(*steps, baseline=base, color=style.color, lw=1.5, ls=style.dashes, zorder=2)


def _draw_curve(axes: Axes, xs: np.ndarray, series: Series, style: Style) -> None:
    order = np.argsort(xs, kind="stable")
    values, low, high = (
        numbers(each, len(xs))[order] for each in (series.values, series.low, series.high)
    )
    every = math.ceil(len(xs) / _MOST_MARKED_POINTS)
    if every > 1:
        axes.fill_between(xs[order], low, high, color=style.color, alpha=0.18, linewidth=0)
    else:
        _draw_error_bars(axes, xs, series, style.color)
    # A point between two gaps has no line, so it always gets its marker.
    gaps = np.isnan(np.concatenate([[np.nan], values, [np.nan]]))
    marked = (np.arange(len(xs)) % every == 0) | (gaps[:-2] & gaps[2:])
    look = style.dot(6.5 if every == 1 else 5)
    axes.plot(xs[order], values, lw=1.7, linestyle=style.dashes, markevery=list(marked), **look)


def _draw_error_bars(axes: Axes, xs: np.ndarray, series: Series, color: str) -> None:
    if series.low:
        axes.plot(*whiskers(series, xs), color=color, lw=1, marker="_", ms=4, mec=color, mew=1)
