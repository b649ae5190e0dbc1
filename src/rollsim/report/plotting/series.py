"""Charts of series: upright, with values that run upward, or lying, with a row for each name."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from rollsim.report.charts import Bars, Chart, Curves, Intervals, Series
from rollsim.report.plotting.panel import Panel, numbers, padded, quantity, stack_ends
from rollsim.report.plotting.styles import INK, MUTED, REFERENCE_LOOK, RULE, STRIPE, Style, ink_on
from rollsim.report.plotting.text import LABEL_SIZE, height_of, widest_word, width_of, wrap

_MARGINS = 0.85  # what the value axis usually takes of a panel's width
_THINNEST_BAR = 0.035
_MOST_MARKED_POINTS = 25
_FEW_DOTS = 5  # so few are drawn large, to stand out from a crowd
_NAME_SHARE = 0.42  # of a panel's width, at most
_LANE = 0.125  # the height that one series takes within a row
_TALL = 6.0  # a taller chart has its ticks at the top too
_MOST_OVERLAID = 5


def draw_series(chart: Curves | Bars | Intervals, panel: Panel) -> float:
    if isinstance(chart, Curves) and needs_ridges(chart):
        return _draw_ridges(chart, panel)
    if not isinstance(chart, Intervals) and fits_vertically(chart, panel.width):
        return _draw_vertical(chart, panel)
    return _draw_horizontal(chart, panel)


def _categories_of(chart: Curves | Bars) -> list[str]:
    """The names along the bottom; none where there are numbers."""
    if isinstance(chart, Bars):
        return chart.categories
    return [str(x) for x in chart.x] if any(isinstance(x, str) for x in chart.x) else []


def fits_vertically(chart: Curves | Bars, width: float) -> bool:
    """Whether the categories can be written level, side by side, in a panel this wide."""
    names = _categories_of(chart)
    if isinstance(chart, Bars) and chart.stacked:
        return False
    if not names or _count_up(names):
        return True
    slot = (width - _MARGINS) / len(names)
    if isinstance(chart, Bars) and slot * 0.8 < _THINNEST_BAR * len(chart.series):
        return False
    room = slot - 0.08
    return widest_word(*names) <= room and all(wrap(name, room).count("\n") < 3 for name in names)


def _draw_vertical(chart: Curves | Bars, panel: Panel) -> float:
    axes, height = panel.axes, min(3.0, 0.9 + 0.33 * panel.width)
    axes.set(ylim=panel.limits(chart), ylabel=wrap(quantity(chart).label, height, LABEL_SIZE))
    axes.grid(axis="y")
    panel.add_ticks("y", height, chart.percent)
    if isinstance(chart, Curves) and not _categories_of(chart):
        xs = _set_number_axis(chart, panel)
    else:
        xs = _set_category_axis(panel, _categories_of(chart))
    panel.label_x_axis(chart.category_label if isinstance(chart, Bars) else chart.x_label)
    if chart.reference is not None:
        axes.axhline(chart.reference, **REFERENCE_LOOK)
    for number, series in enumerate(chart.series if len(xs) else []):
        style = panel.palette[series.label]
        if isinstance(chart, Bars):
            width = min(0.8 / len(chart.series), 0.7 * len(xs) / panel.width)
            at, values = xs + (number - (len(chart.series) - 1) / 2) * width, series.values
            sides = at - 0.46 * width, at + 0.46 * width
            _draw_boxes(axes, *sides, 0, numbers(values, len(xs)), **style.bar)
            _draw_error_bars(axes, at, series, INK)
        elif chart.steps:
            _draw_histogram(axes, xs, series, style, base=0)
        else:
            _draw_curve(axes, xs, series, style)
    return height


def _set_number_axis(chart: Curves, panel: Panel) -> np.ndarray:
    """Gives the chart's x values."""
    curves = (each for each in panel.charts if isinstance(each, Curves))
    alike = [each for each in curves if each.x_label == chart.x_label and not _categories_of(each)]
    shared = [float(x) for each in alike for x in each.x]
    edges = [x for each in alike if each.steps for x in _bin_edges(np.unique(each.x))]
    margin = 2 if len(set(shared)) == 1 else 0.01 if edges else 0.04
    panel.axes.set_xlim(padded(shared + edges, margin))
    panel.add_ticks("x", panel.plot_width, integers=not any(x % 1 for x in shared))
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
        panel.add_ticks("x", length, integers=True)
    else:
        axes.set_xticks(xs, [wrap(name, length / count - 0.08) for name in names])
    return xs


def _bin_edges(xs: np.ndarray) -> np.ndarray:
    if len(xs) < 2:
        return np.concatenate([xs - 0.5, xs + 0.5])
    middles = (xs[1:] + xs[:-1]) / 2
    return np.concatenate([[2 * xs[0] - middles[0]], middles, [2 * xs[-1] - middles[-1]]])


def _draw_histogram(axes: Axes, xs: np.ndarray, series: Series, style: Style, base: float) -> None:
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
    lines = series.values, series.low, series.high
    values, low, high = (numbers(each, len(xs))[order] for each in lines)
    if series.look:
        is_sparse = np.count_nonzero(~np.isnan(values)) <= _FEW_DOTS
        axes.plot(xs[order], values, lw=1.7, **style.curve(series.look, 10 if is_sparse else 5))
        return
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
        axes.plot(*_whiskers(series, xs), color=color, lw=1, marker="_", ms=4, mec=color, mew=1)


def row_names(chart: Intervals | Bars | Curves, width: float) -> list[str]:
    names = chart.x if isinstance(chart, Curves) else chart.categories
    return [wrap(str(name), width * _NAME_SHARE) for name in names]


def _draw_horizontal(chart: Intervals | Bars | Curves, panel: Panel) -> float:
    """Heights are in inches, so that each row takes just the room that it needs."""
    axes, names = panel.axes, row_names(chart, panel.width)
    is_stacked = isinstance(chart, Bars) and chart.stacked
    values = [numbers(each.values, len(names)) for each in chart.series]
    # A series takes a lane only in the rows where it has a value.
    present = ~np.isnan(values).reshape(len(values), len(names))
    lanes = np.full(len(names), 2) if is_stacked else present.sum(axis=0)
    heights = np.maximum([max(height_of(name), 0.17) for name in names], lanes * _LANE) + 0.12
    middles, height = heights.cumsum() - heights / 2, heights.sum() or 0.3

    heading = chart.x_label if isinstance(chart, Curves) else getattr(chart, "category_label", "")
    _set_rows(panel, middles, names, wrap(heading, max(height, 0.8), LABEL_SIZE))
    axes.set(xlim=panel.limits(chart), ylim=(height, 0))
    axes.tick_params(labeltop=height > _TALL and not chart.title)
    panel.add_ticks("x", panel.plot_width, chart.percent)
    panel.label_x_axis(quantity(chart).label)
    if chart.reference is not None:
        axes.axvline(chart.reference, **REFERENCE_LOOK)
    if isinstance(chart, Bars) and is_stacked:
        _draw_stacks(chart, panel, middles)
        return height
    if len(names) > 1:
        edges = (middles - heights / 2)[::2], (middles + heights / 2)[::2]
        _draw_boxes(axes, *axes.get_xlim(), *edges, color=STRIPE, linewidth=0, zorder=0)
    places = middles + (present.cumsum(axis=0) - (lanes + 1) / 2) * _LANE
    for series, xs, ys in zip(chart.series, values, places, strict=True):
        style, ends = panel.palette[series.label], _whiskers(series, ys)[::-1]
        if isinstance(chart, Bars):
            half = 0.095 if lanes.max(initial=0) == 1 else 0.45 * _LANE
            _draw_boxes(axes, 0, xs, ys - half, ys + half, **style.bar)
            axes.plot(*ends, color=INK, linewidth=1, solid_capstyle="butt")
        else:
            axes.plot(*ends, color=style.color, linewidth=1.6, solid_capstyle="butt")
            axes.plot(xs, ys, linestyle="none", **style.dot(7))
    return height


def _set_rows(panel: Panel, places: np.ndarray, names: list[str], heading: str) -> None:
    panel.axes.tick_params("x", bottom=False, length=0, gridOn=True)
    panel.axes.set_yticks(places, names, color=INK)
    panel.axes.set_ylabel(heading, color=MUTED)


def _draw_stacks(chart: Bars, panel: Panel, ys: np.ndarray) -> None:
    (low, high), length = panel.axes.get_xlim(), panel.plot_width
    form = ".0%" if chart.percent else f",.{0 if high >= 50 else 1 if high >= 5 else 2}f"
    for series, starts, ends in zip(chart.series, *stack_ends(chart), strict=True):
        style = panel.palette[series.label]
        bar = style.bar | {"linewidth": 0.7}
        _draw_boxes(panel.axes, starts, ends, ys - 0.13, ys + 0.13, **bar)
        look: Any = {"size": 8, "c": ink_on(style.color), "ha": "center", "va": "center_baseline"}
        for y, start, end in zip(ys, starts, ends, strict=True):
            text, room = format(end - start, form), abs(end - start) / (high - low) * length
            if not style.hatch and width_of(text, size=8) + 0.08 < room:
                panel.axes.text((start + end) / 2, y, text, **look)


def needs_ridges(chart: Chart) -> bool:
    """Whether these are histograms, and so many that they would hide each other in one plot."""
    if not isinstance(chart, Curves):
        return False
    return chart.steps and not _categories_of(chart) and len(chart.series) > _MOST_OVERLAID


def _draw_ridges(chart: Curves, panel: Panel) -> float:
    axes, top = panel.axes, panel.limits(chart)[1]
    names = [wrap(series.label, panel.width * _NAME_SHARE) for series in chart.series]
    floors = top * np.arange(len(names))[::-1]
    height = max(0.42, height_of(*names) + 0.08) * len(names)
    heading = wrap(f"{chart.y_label}, on one scale", height, LABEL_SIZE)
    _set_rows(panel, floors + top / 2, names, heading)
    xs = _set_number_axis(chart, panel)
    axes.set_ylim(0, top * len(names))
    axes.hlines(floors, *axes.get_xlim(), color=RULE, linewidth=0.5, zorder=1)
    for series, floor in zip(chart.series, floors, strict=True):
        style = replace(panel.palette[series.label], dashes="solid")
        _draw_histogram(axes, xs, series, style, floor)
    panel.label_x_axis(chart.x_label)
    return height


def _draw_boxes(axes: Axes, left: Any, right: Any, low: Any, high: Any, **look: Any) -> None:
    """Many rectangles as one artist, which is far quicker than `Axes.bar`."""
    sides = np.broadcast_arrays(left, low, right, low, right, high, left, high)
    corners: Any = np.stack(sides, axis=-1).reshape(-1, 4, 2)
    known = ~np.isnan(corners).any(axis=(1, 2))
    axes.add_collection(PolyCollection(corners[known], **look), autolim=False)


def _whiskers(series: Series, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The places and values of one broken line through all of a series' intervals."""
    ends = [numbers(each, len(places)) for each in (series.low, series.high, [])]
    return np.repeat(places, 3), np.column_stack(ends).ravel()
