"""Charts with a row for each category: dots with intervals, and lying or stacked bars."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from rollsim.report.charts import Bars, Curves, Intervals, Series
from rollsim.report.plotting.canvas import Box, Canvas, rectangle
from rollsim.report.plotting.keys import bar_look, marker_look
from rollsim.report.plotting.scales import Scale, numbers, stack_ends
from rollsim.report.plotting.styles import GRID, INK, MUTED, RULE, Palette, Style, ink_on
from rollsim.report.plotting.text import LABEL_SIZE, TICK_SIZE, line_height, width_of, wrap

NAME_SHARE = 0.42  # of a panel's width, at most

_LANE = 0.125  # the height that one series takes within a row
_STRIPE = "#f5f6f8"
_TALL = 6.0  # a taller chart has its ticks at the top too


def draw_lying(
    canvas: Canvas, chart: Intervals | Bars | Curves, box: Box, scale: Scale, palette: Palette
) -> float:
    names, heading, value_label = _texts(chart)
    stacked = isinstance(chart, Bars) and chart.stacked
    texts = [wrap(name, box.width * NAME_SHARE, TICK_SIZE) for name in names]
    headings = wrap(heading, box.width * NAME_SHARE, TICK_SIZE)
    margin = max(width_of("\n".join(lines), TICK_SIZE) for lines in [*texts, headings]) + 0.14

    # A series takes a lane only in the rows where it has a value.
    shape = len(chart.series), len(names)
    present = ~np.isnan([numbers(each.values, len(names)) for each in chart.series]).reshape(shape)
    lanes = np.ones(len(names)) if stacked else present.sum(axis=0)
    text_heights = np.array([len(lines) * line_height(TICK_SIZE) for lines in texts])
    heights = np.maximum(np.maximum(text_heights, lanes * _LANE), 0.24 if stacked else 0.17) + 0.12
    middles = np.cumsum(heights) - heights / 2
    is_tall = heights.sum() > _TALL
    header = max(len(headings), int(is_tall)) * line_height(TICK_SIZE) + 0.03
    area = Box(box.left + margin, box.top + header, box.width - margin - 0.2, heights.sum() or 0.3)

    canvas.write_below(area.left - 0.1, box.top, headings, TICK_SIZE, "right", MUTED)
    stripes = [
        rectangle(box.left, area.top + y - height / 2, area.right, area.top + y + height / 2)
        for y, height in zip(middles[::2], heights[::2], strict=True)
    ]
    if not stacked and len(names) > 1:
        canvas.polygons(stripes, facecolors=_STRIPE, linewidths=0)
    for y, lines in zip(middles, texts, strict=True):
        canvas.write(area.left - 0.1, area.top + y, lines, TICK_SIZE, "right")

    axes = canvas.axes(area)
    axes.set(xlim=(scale.low, scale.high), ylim=(area.height, 0))
    if chart.reference is not None and math.isfinite(chart.reference):
        axes.axvline(chart.reference, color=MUTED, linewidth=0.9, linestyle=(0, (4, 3)), zorder=1.5)
    if stacked:
        _draw_stacks(canvas, axes, area, scale, middles, chart.series, palette)
    else:
        offsets = (np.cumsum(present, axis=0) - (lanes + 1) / 2) * _LANE
        for series, offset in zip(chart.series, offsets, strict=True):
            style = palette[series.label]
            if isinstance(chart, Bars):
                thickness = 0.19 if lanes.max(initial=0) == 1 else 0.9 * _LANE
                _draw_bars(axes, middles + offset, thickness, series, style)
            else:
                _draw_dots(axes, middles + offset, series, style)
    return draw_value_axis(canvas, area, scale, value_label, is_tall)


def _texts(chart: Intervals | Bars | Curves) -> tuple[list[str], str, str]:
    if isinstance(chart, Curves):
        return [str(x) for x in chart.x], chart.x_label, chart.y_label
    heading = chart.category_label if isinstance(chart, Bars) else ""
    return chart.categories, heading, chart.value_label


def draw_value_axis(
    canvas: Canvas, area: Box, scale: Scale, label: str, also_on_top: bool = False
) -> float:
    for value, text in scale.ticks_across(area.width).items():
        x = area.left + area.width * scale.share(value)
        canvas.line([x, x], [area.top, area.bottom], color=GRID, linewidth=0.7)
        canvas.write_below(x, area.bottom + 0.05, [text], TICK_SIZE, "center", MUTED)
        if also_on_top and x - width_of(text, TICK_SIZE) / 2 > area.left - 0.06:
            canvas.write(x, area.top - 0.1, [text], TICK_SIZE, "center", MUTED)
    canvas.line([area.left, area.right], [area.bottom] * 2, color=RULE, linewidth=0.8)
    lines = wrap(label, area.width + 0.3, LABEL_SIZE)
    top = area.bottom + 0.1 + line_height(TICK_SIZE)
    return canvas.write_below(area.center, top, lines, LABEL_SIZE, "center")


def _draw_dots(axes: Axes, ys: np.ndarray, series: Series, style: Style) -> None:
    _draw_whiskers(axes, ys, series, style.color, 1.6)
    axes.plot(numbers(series.values, len(ys)), ys, linestyle="none", **marker_look(style, 7))


def _draw_bars(axes: Axes, ys: np.ndarray, thickness: float, series: Series, style: Style) -> None:
    bars = [
        rectangle(0, y - thickness / 2, value, y + thickness / 2)
        for y, value in zip(ys, numbers(series.values, len(ys)), strict=True)
        if not np.isnan(value)
    ]
    axes.add_collection(PolyCollection(bars, **bar_look(style)), autolim=False)
    _draw_whiskers(axes, ys, series, INK, 1)


def _draw_whiskers(axes: Axes, ys: np.ndarray, series: Series, color: str, width: float) -> None:
    ends = np.column_stack([numbers(each, len(ys)) for each in (series.low, series.high, [])])
    axes.plot(ends.ravel(), np.repeat(ys, 3), color=color, linewidth=width, solid_capstyle="butt")


def _draw_stacks(
    canvas: Canvas,
    axes: Axes,
    area: Box,
    scale: Scale,
    ys: np.ndarray,
    all_series: Sequence[Series],
    palette: Palette,
) -> None:
    for series, (starts, ends) in zip(all_series, stack_ends(all_series, len(ys)), strict=True):
        style = palette[series.label]
        parts = [part for part in zip(ys, starts, ends, strict=True) if part[1] != part[2]]
        bars = [rectangle(start, y - 0.13, end, y + 0.13) for y, start, end in parts]
        look = bar_look(style, outline=0.7)
        axes.add_collection(PolyCollection(bars, **look), autolim=False)
        for y, start, end in parts if style.hatch is None else []:
            digits = 0 if scale.high >= 50 else 1 if scale.high >= 5 else 2
            text = f"{end - start:.0%}" if scale.percent else f"{end - start:,.{digits}f}"
            left, right = (area.left + area.width * scale.share(x) for x in (start, end))
            if width_of(text, 8) + 0.08 < abs(right - left):
                ink = ink_on(style.color)
                canvas.write((left + right) / 2, area.top + y, [text], 8, "center", ink)
