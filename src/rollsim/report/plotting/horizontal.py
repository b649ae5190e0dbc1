"""Charts with a row for each name: dots with intervals, bars, stacked bars and histograms."""

from dataclasses import replace
from typing import Any

import numpy as np

from rollsim.report.charts import Bars, Chart, Curves, Intervals
from rollsim.report.plotting.panel import Panel, draw_boxes, numbers, quantity, stack_ends, whiskers
from rollsim.report.plotting.styles import INK, MUTED, REFERENCE_LOOK, RULE, STRIPE, ink_on
from rollsim.report.plotting.text import LABEL_SIZE, height_of, width_of, wrap
from rollsim.report.plotting.vertical import categories_of, draw_histogram, set_number_axis

_NAME_SHARE = 0.42  # of a panel's width, at most
_LANE = 0.125  # the height that one series takes within a row
_TALL = 6.0  # a taller chart has its ticks at the top too
_MOST_OVERLAID = 5


def row_names(chart: Intervals | Bars | Curves, width: float) -> list[str]:
    names = chart.x if isinstance(chart, Curves) else chart.categories
    return [wrap(str(name), width * _NAME_SHARE) for name in names]


def draw_horizontal(chart: Intervals | Bars | Curves, panel: Panel) -> float:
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
    panel.set_x_ticks(chart.percent)
    panel.label_x_axis(quantity(chart).label)
    if chart.reference is not None:
        axes.axvline(chart.reference, **REFERENCE_LOOK)
    if isinstance(chart, Bars) and is_stacked:
        _draw_stacks(chart, panel, middles)
        return height
    if len(names) > 1:
        edges = (middles - heights / 2)[::2], (middles + heights / 2)[::2]
        draw_boxes(axes, *axes.get_xlim(), *edges, color=STRIPE, linewidth=0, zorder=0)
    places = middles + (present.cumsum(axis=0) - (lanes + 1) / 2) * _LANE
    for series, xs, ys in zip(chart.series, values, places, strict=True):
        style, ends = panel.palette[series.label], whiskers(series, ys)[::-1]
        if isinstance(chart, Bars):
            half = 0.095 if lanes.max(initial=0) == 1 else 0.45 * _LANE
            draw_boxes(axes, 0, xs, ys - half, ys + half, **style.bar)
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
        draw_boxes(panel.axes, starts, ends, ys - 0.13, ys + 0.13, **style.bar | {"linewidth": 0.7})
        look: Any = {"size": 8, "c": ink_on(style.color), "ha": "center", "va": "center_baseline"}
        for y, start, end in zip(ys, starts, ends, strict=True):
            text, room = format(end - start, form), abs(end - start) / (high - low) * length
            if not style.hatch and width_of(text, size=8) + 0.08 < room:
                panel.axes.text((start + end) / 2, y, text, **look)


def needs_ridges(chart: Chart) -> bool:
    """Whether these are histograms, and so many that they would hide each other in one plot."""
    if not isinstance(chart, Curves):
        return False
    return chart.steps and not categories_of(chart) and len(chart.series) > _MOST_OVERLAID


def draw_ridges(chart: Curves, panel: Panel) -> float:
    axes, top = panel.axes, panel.limits(chart)[1]
    names = [wrap(series.label, panel.width * _NAME_SHARE) for series in chart.series]
    floors = top * np.arange(len(names))[::-1]
    height = max(0.42, height_of(*names) + 0.08) * len(names)
    heading = wrap(f"{chart.y_label}, on one scale", height, LABEL_SIZE)
    _set_rows(panel, floors + top / 2, names, heading)
    xs = set_number_axis(chart, panel)
    axes.set_ylim(0, top * len(names))
    axes.hlines(floors, *axes.get_xlim(), color=RULE, linewidth=0.5, zorder=1)
    for series, floor in zip(chart.series, floors, strict=True):
        style = replace(panel.palette[series.label], dashes="solid")
        draw_histogram(axes, xs, series, style, floor)
    panel.label_x_axis(chart.x_label)
    return height
