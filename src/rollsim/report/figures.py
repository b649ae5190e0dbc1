"""Figures as PNG pictures: the same bytes for the same data, whatever the user's settings."""

import math
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from rollsim.report.charts import Bars, Chart, Curves, Grid, Intervals, Sketch
from rollsim.report.content import Figure
from rollsim.report.plotting.canvas import WIDTH, Box, Canvas, default_settings
from rollsim.report.plotting.grid import draw_grid, grid_width
from rollsim.report.plotting.keys import Entry, draw_color_bar, draw_legend, legend_entries
from rollsim.report.plotting.lying import NAME_SHARE, draw_lying
from rollsim.report.plotting.ridges import draw_ridges, needs_ridges
from rollsim.report.plotting.scales import Scale, value_scale
from rollsim.report.plotting.sketch import draw_sketch, has_values, sketch_width
from rollsim.report.plotting.styles import DIVERGING, SEQUENTIAL, Palette, palette_for
from rollsim.report.plotting.text import TICK_SIZE, TITLE_SIZE, line_height, wrap
from rollsim.report.plotting.upright import draw_upright, stands_upright

_MARGIN, _GUTTER = 0.12, 0.26
_NARROWEST_PLOT = 2.3
_drawing = threading.Lock()  # matplotlib's settings belong to the whole process


def draw_figure(figure: Figure, palette: Palette | None = None) -> bytes:
    """The figure's picture. Figures that share a palette give a label the same color."""
    with _isolated():
        canvas = Canvas()
        bottom = _draw_panels(canvas, figure, palette or palette_for([figure]))
        return canvas.png(bottom + _MARGIN)


@contextmanager
def _isolated() -> Iterator[None]:
    with _drawing, default_settings(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"Glyph \d+|Matplotlib currently does not support")
        yield


def _draw_panels(canvas: Canvas, figure: Figure, palette: Palette) -> float:
    panels = figure.panels
    page = Box(_MARGIN, _MARGIN, WIDTH - 2 * _MARGIN)
    columns = _column_count(figure)
    width = _panel_width(columns)

    # What all panels have in common is said once.
    legends = [entries for panel in panels if (entries := _legend(panel))]
    shares_legend = len(legends) > 1 and all(entries == legends[0] for entries in legends)
    color_keys = [key for panel in panels if (key := _color_key(panel, panels))]
    shares_color_bar = len(color_keys) > 1 and len(set(color_keys)) == 1

    bottom = draw_legend(canvas, legends[0], page, palette) if shares_legend else page.top
    for start in range(0, len(panels), columns):
        row = panels[start : start + columns]
        top = bottom + (_GUTTER if start else 0)
        boxes = [Box(page.left + n * (width + _GUTTER), top, width) for n in range(len(row))]
        top = _draw_titles(canvas, row, boxes)
        if not shares_legend:
            top = max(
                draw_legend(canvas, _legend(panel), replace(box, top=top), palette)
                for panel, box in zip(row, boxes, strict=True)
            )
        for panel, box in zip(row, boxes, strict=True):
            end = _draw_chart(canvas, panel, replace(box, top=top), palette, panels)
            if not shares_color_bar:
                end = _draw_color_key(canvas, panel, replace(box, top=end), panels)
            bottom = max(bottom, end)
    if shares_color_bar:
        shaded = next(panel for panel in panels if _color_key(panel, panels))
        bottom = _draw_color_key(canvas, shaded, replace(page, top=bottom), panels)
    return bottom


def _panel_width(columns: int) -> float:
    return (WIDTH - 2 * _MARGIN - (columns - 1) * _GUTTER) / columns


def _column_count(figure: Figure) -> int:
    """The columns asked for, or fewer where a panel would be too narrow to read."""
    for columns in range(min(figure.columns, len(figure.panels)), 1, -1):
        if all(_fits(panel, _panel_width(columns)) for panel in figure.panels):
            return math.ceil(len(figure.panels) / math.ceil(len(figure.panels) / columns))
    return 1


def _fits(chart: Chart, width: float) -> bool:
    if isinstance(chart, Sketch):
        return sketch_width(chart) <= width
    if isinstance(chart, Grid):
        return grid_width(chart) <= width
    if not isinstance(chart, Intervals) and stands_upright(chart, width):
        return width >= _NARROWEST_PLOT
    names = chart.x if isinstance(chart, Curves) else chart.categories
    lines = [len(wrap(str(name), width * NAME_SHARE, TICK_SIZE)) for name in names]
    return width >= _NARROWEST_PLOT and max(lines, default=0) <= 2


def _draw_titles(canvas: Canvas, row: Sequence[Chart], boxes: Sequence[Box]) -> float:
    titles = [wrap(panel.title, boxes[0].width, TITLE_SIZE, bold=True) for panel in row]
    height = max(map(len, titles)) * line_height(TITLE_SIZE)
    for lines, box in zip(titles, boxes, strict=True):
        canvas.write_below(box.left, box.top, lines, TITLE_SIZE, bold=True)
    return boxes[0].top + (height + 0.07 if height else 0)


def _draw_chart(
    canvas: Canvas, chart: Chart, box: Box, palette: Palette, panels: Sequence[Chart]
) -> float:
    scale = value_scale(chart, panels)
    if isinstance(chart, Sketch):
        return draw_sketch(canvas, chart, box, scale)
    if isinstance(chart, Grid):
        return draw_grid(canvas, chart, box, scale)
    if isinstance(chart, Curves) and needs_ridges(chart):
        return draw_ridges(canvas, chart, box, scale, palette, panels)
    if isinstance(chart, Curves | Bars) and stands_upright(chart, box.width):
        return draw_upright(canvas, chart, box, scale, palette, panels)
    return draw_lying(canvas, chart, box, scale, palette)


def _legend(chart: Chart) -> list[Entry]:
    return [] if needs_ridges(chart) else legend_entries(chart)


def _color_key(chart: Chart, panels: Sequence[Chart]) -> tuple[Scale, str] | None:
    if isinstance(chart, Grid) and chart.value_label:
        return value_scale(chart, panels), chart.value_label
    if isinstance(chart, Sketch) and has_values(chart):
        return value_scale(chart, panels), chart.scale_label
    return None


def _draw_color_key(canvas: Canvas, chart: Chart, box: Box, panels: Sequence[Chart]) -> float:
    if (key := _color_key(chart, panels)) is None:
        return box.top
    colors = DIVERGING if isinstance(chart, Grid) else SEQUENTIAL
    return draw_color_bar(canvas, box, key[0], colors, key[1])
