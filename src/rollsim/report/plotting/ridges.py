"""Histograms in rows, one under another, where too many would hide each other in one plot."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rollsim.report.charts import Chart, Curves
from rollsim.report.plotting.canvas import Box, Canvas
from rollsim.report.plotting.lying import NAME_SHARE, draw_value_axis
from rollsim.report.plotting.scales import Scale
from rollsim.report.plotting.styles import MUTED, RULE, Palette
from rollsim.report.plotting.text import TICK_SIZE, line_height, width_of, wrap
from rollsim.report.plotting.upright import categories_of, draw_histogram, number_scale

_MOST_OVERLAID = 5
_ROW_HEIGHT = 0.42


def needs_ridges(chart: Chart) -> bool:
    if not isinstance(chart, Curves) or not chart.steps or categories_of(chart):
        return False
    return len(chart.series) > _MOST_OVERLAID


def draw_ridges(
    canvas: Canvas, chart: Curves, box: Box, scale: Scale, palette: Palette, panels: Sequence[Chart]
) -> float:
    names = [wrap(series.label, box.width * NAME_SHARE, TICK_SIZE) for series in chart.series]
    margin = max(width_of("\n".join(lines), TICK_SIZE) for lines in names) + 0.14
    height = max(_ROW_HEIGHT, max(map(len, names)) * line_height(TICK_SIZE) + 0.08)
    width = box.width - margin - 0.2
    heading = wrap(f"{chart.y_label}, on one scale in every row", width, TICK_SIZE)
    top = canvas.write_below(box.left + margin, box.top, heading, TICK_SIZE, color=MUTED) + 0.04
    area = Box(box.left + margin, top, width, height * len(names))

    x_scale = number_scale(chart, panels)
    axes = canvas.axes(area)
    axes.set(xlim=(x_scale.low, x_scale.high), ylim=(0, scale.high * len(names)))
    for row, (series, lines) in enumerate(zip(chart.series, names, strict=True)):
        floor = area.top + (row + 1) * height
        canvas.write(area.left - 0.1, floor - height / 2, lines, TICK_SIZE, "right")
        canvas.line([box.left, area.right], [floor, floor], color=RULE, linewidth=0.5)
        style = replace(palette[series.label], dashes="solid")
        base = scale.high * (len(names) - 1 - row)
        draw_histogram(axes, np.array(chart.x, float), series, style, base)
    return draw_value_axis(canvas, area, x_scale, chart.x_label)
