"""Charts whose values run upward: curves, histograms and upright bars."""

import math
import re
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from rollsim.report.charts import Bars, Chart, Curves, Series
from rollsim.report.plotting.canvas import Box, Canvas, rectangle
from rollsim.report.plotting.keys import MOST_MARKED_POINTS, bar_look, marker_look
from rollsim.report.plotting.scales import Scale, numbers, padded
from rollsim.report.plotting.styles import GRID, INK, MUTED, RULE, Palette, Style
from rollsim.report.plotting.text import (
    LABEL_SIZE,
    TICK_SIZE,
    line_height,
    widest_word,
    width_of,
    wrap,
)

_MARGINS = 0.85  # what the value axis usually takes of a panel's width
_THINNEST_BAR = 0.035


def categories_of(chart: Curves | Bars) -> list[str] | None:
    """The names along the bottom, or None where there are numbers."""
    if isinstance(chart, Bars):
        return chart.categories
    return [str(x) for x in chart.x] if any(isinstance(x, str) for x in chart.x) else None


def stands_upright(chart: Curves | Bars, width: float) -> bool:
    """Whether the categories can be written level, side by side, in a panel this wide."""
    names = categories_of(chart)
    if isinstance(chart, Bars) and chart.stacked:
        return False
    if not names:
        return True
    slot = (width - _MARGINS) / len(names)
    if _count_up(names):
        return True
    if isinstance(chart, Bars) and slot * 0.8 < _THINNEST_BAR * len(chart.series):
        return False
    return all(
        widest_word(name, TICK_SIZE) <= slot - 0.08 and len(wrap(name, slot - 0.08, TICK_SIZE)) <= 3
        for name in names
    )


def draw_upright(
    canvas: Canvas,
    chart: Curves | Bars,
    box: Box,
    scale: Scale,
    palette: Palette,
    panels: Sequence[Chart],
) -> float:
    is_bars = isinstance(chart, Bars)
    x_label = chart.category_label if isinstance(chart, Bars) else chart.x_label
    y_label = chart.value_label if isinstance(chart, Bars) else chart.y_label
    area = _draw_value_axis(canvas, box, scale, y_label)
    names = categories_of(chart)
    if isinstance(chart, Curves) and names is None:
        xs = numbers([float(x) for x in chart.x], len(chart.x))
        x_scale = number_scale(chart, panels)
        ticks = {x: [text] for x, text in _number_ticks(xs, x_scale, area.width).items()}
    else:
        xs = np.arange(len(names or []), dtype=float)
        x_scale = Scale(-0.5, max(len(xs), 1) - 0.5)
        ticks = _category_ticks(names or [], area.width)

    axes = canvas.axes(area)
    axes.set(xlim=(x_scale.low, x_scale.high), ylim=(scale.low, scale.high))
    if chart.reference is not None and math.isfinite(chart.reference):
        axes.axhline(chart.reference, color=MUTED, linewidth=0.9, linestyle=(0, (4, 3)), zorder=1.5)
    for number, series in enumerate(chart.series if len(xs) else []):
        style = palette[series.label]
        if is_bars:
            width = min(0.8 / len(chart.series), 0.7 * len(xs) / area.width)
            _draw_bars(
                axes, xs + (number - (len(chart.series) - 1) / 2) * width, width, series, style
            )
        elif isinstance(chart, Curves) and chart.steps:
            draw_histogram(axes, xs, series, style)
        else:
            _draw_curve(axes, xs, series, style)

    bottom = area.bottom
    for x, lines in ticks.items():
        at = area.left + area.width * x_scale.share(x)
        if not is_bars:
            canvas.line([at, at], [area.bottom, area.bottom + 0.04], color=RULE, linewidth=0.8)
        end = canvas.write_below(at, area.bottom + 0.06, lines, TICK_SIZE, "center", MUTED)
        bottom = max(bottom, end)
    lines = wrap(x_label, area.width, LABEL_SIZE)
    return canvas.write_below(area.center, bottom + 0.05, lines, LABEL_SIZE, "center")


def _draw_value_axis(canvas: Canvas, box: Box, scale: Scale, label: str) -> Box:
    """Draw the label, ticks and grid; give the area that is left for the data."""
    height = min(3.0, 0.9 + 0.33 * box.width)
    ticks = scale.ticks(int(height / 0.36))
    lines = wrap(label, height, LABEL_SIZE)
    label_width = len(lines) * line_height(LABEL_SIZE)
    margin = label_width + max((width_of(t, TICK_SIZE) for t in ticks.values()), default=0) + 0.15
    area = Box(box.left + margin, box.top + 0.06, max(box.width - margin - 0.1, 0.5), height)
    middle = area.top + height / 2
    canvas.write(box.left + label_width / 2, middle, lines, LABEL_SIZE, "center", upward=True)
    for value, text in ticks.items():
        y = area.bottom - height * scale.share(value)
        canvas.line([area.left, area.right], [y, y], color=GRID, linewidth=0.7)
        canvas.write(area.left - 0.07, y, [text], TICK_SIZE, "right", MUTED)
    canvas.line([area.left, area.right], [area.bottom] * 2, color=RULE, linewidth=0.8, zorder=2)
    return area


def number_scale(chart: Curves, panels: Sequence[Chart]) -> Scale:
    alike = [
        panel
        for panel in panels
        if isinstance(panel, Curves) and panel.x_label == chart.x_label and not categories_of(panel)
    ]
    xs = [float(x) for panel in alike for x in panel.x]
    edges = [x for panel in alike if panel.steps for x in _bin_edges(np.unique(panel.x))]
    low, high = padded(xs + edges, 0.01 if edges else 0.04)
    return Scale(low, high, whole=all(x.is_integer() for x in xs))


def _number_ticks(xs: np.ndarray, scale: Scale, length: float) -> dict[float, str]:
    """A tick at each point where they are few and far enough apart, or else round numbers."""
    own = {
        float(x): f"{x:z,.6g}".replace("-", "\N{MINUS SIGN}") for x in np.unique(xs[~np.isnan(xs)])
    }
    if 0 < len(own) <= 12 and not any("e" in text for text in own.values()):
        closest = np.diff(list(own)).min(initial=np.inf) / (scale.high - scale.low) * length
        spans_the_axis = len(own) == 1 or scale.share(max(own)) - scale.share(min(own)) > 0.7
        if spans_the_axis and closest > max(width_of(t, TICK_SIZE) for t in own.values()) + 0.1:
            return own
    return scale.ticks_across(length)


def _count_up(names: Sequence[str]) -> bool:
    """Whether names are consecutive numbers, of which a reader can fill in those left out."""
    if not all(re.fullmatch(r"[0-9]{1,4}", name) for name in names):
        return False
    return all(int(name) == int(names[0]) + number for number, name in enumerate(names))


def _category_ticks(names: Sequence[str], length: float) -> dict[float, list[str]]:
    slot = length / max(len(names), 1)
    if names and _count_up(names):
        every = math.ceil((width_of(names[-1], TICK_SIZE) + 0.08) / slot)
        every = next((step for step in (1, 2, 5, 10, 20, 50) if step >= every), every)
        return {x: [name] for x, name in enumerate(names) if int(name) % every == 0}
    return {
        x: wrap(name, max(slot - 0.08, widest_word(name, TICK_SIZE)), TICK_SIZE)
        for x, name in enumerate(names)
    }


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
    x = np.repeat(_bin_edges(xs[order])[first : last + 1], 2)
    y = base + np.concatenate([[0], np.repeat(heights[first:last], 2), [0]])
    axes.fill(x, y, color=style.color, alpha=0.16, linewidth=0)
    axes.plot(x, y, color=style.color, linewidth=1.5, linestyle=style.dashes)


def _draw_curve(axes: Axes, xs: np.ndarray, series: Series, style: Style) -> None:
    order = np.argsort(xs, kind="stable")
    values, low, high = (
        numbers(each, len(xs))[order] for each in (series.values, series.low, series.high)
    )
    xs, every = xs[order], math.ceil(len(xs) / MOST_MARKED_POINTS)
    if every > 1:
        axes.fill_between(xs, low, high, color=style.color, alpha=0.18, linewidth=0)
    else:
        _draw_whiskers(axes, xs, low, high, style.color)
    # A point between two gaps has no line, so it always gets its marker.
    gaps = np.isnan(np.concatenate([[np.nan], values, [np.nan]]))
    marked = (np.arange(len(xs)) % every == 0) | (gaps[:-2] & gaps[2:])
    look = marker_look(style, 6.5 if every == 1 else 5)
    axes.plot(xs, values, linewidth=1.7, linestyle=style.dashes, markevery=list(marked), **look)


def _draw_bars(axes: Axes, xs: np.ndarray, width: float, series: Series, style: Style) -> None:
    values, low, high = (
        numbers(each, len(xs)) for each in (series.values, series.low, series.high)
    )
    bars = [
        rectangle(x - 0.46 * width, 0, x + 0.46 * width, value)
        for x, value in zip(xs, values, strict=True)
        if not np.isnan(value)
    ]
    axes.add_collection(PolyCollection(bars, **bar_look(style)), autolim=False)
    _draw_whiskers(axes, xs, low, high, INK)


def _draw_whiskers(
    axes: Axes, xs: np.ndarray, low: np.ndarray, high: np.ndarray, color: str
) -> None:
    if not np.isnan(low + high).all():
        ends = np.column_stack([low, high, np.full(len(xs), np.nan)]).ravel()
        axes.plot(np.repeat(xs, 3), ends, color=color, linewidth=1, marker="_", markersize=4)
