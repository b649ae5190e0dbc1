"""A figure's charts, under a legend and over their color bars: the same for the same data."""

import io
import math
import zlib
from typing import Any

import matplotlib.figure
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from PIL import Image

from rollsim.report.charts import Bars, Chart, Curves, Grid, Intervals, Sketch
from rollsim.report.content import Figure
from rollsim.report.plotting import grid, series, sketch, styles, text
from rollsim.report.plotting.panel import Panel, quantity
from rollsim.report.plotting.styles import Palette
from rollsim.report.plotting.text import LABEL_SIZE, TITLE_SIZE, height_of, wrap

_WIDE, _NARROW, _SMALL, _GAP = 8.0, 4.0, 2.0, 0.2
_DPI, _MOST_PIXELS_HIGH = 160, 30_000
_NARROWEST_PLOT = 2.3
_LEGEND_SAMPLE = 0.68  # with the gaps on both sides of its label
_COLOR_BAR_HEIGHT = 0.16


def draw_figure(figure: Figure, palette: Palette | None = None) -> bytes:
    """The figure as a PNG file. Figures that share a palette give a label the same color."""
    with styles.own_settings(text.fonts_for(repr(figure.panels))[0]):
        canvas: Any = lay_out(figure, palette or styles.palette_for([figure])).canvas
        pixels, size = canvas.print_to_buffer()
    file = io.BytesIO()
    picture = Image.frombytes("RGB", size, pixels, "raw", "RGBX")
    picture.save(file, "PNG", compress_type=zlib.Z_RLE)  # quick, and as small for flat colors
    return file.getvalue()


def lay_out(figure: Figure, palette: Palette) -> matplotlib.figure.Figure:
    """The only maker of matplotlib figures. Its layout cannot choose a height, so the charts do."""
    width = _width(figure)
    page = matplotlib.figure.Figure((width, 1), _DPI, layout="constrained")
    FigureCanvasAgg(page)
    charts, columns = figure.panels, _column_count(figure)
    shaded = {quantity(chart): chart for chart in charts if _is_shaded(chart)}.values()
    rows = [charts[start : start + columns] for start in range(0, len(charts), columns)]
    # Each row is a subfigure, so that long names in one do not narrow the plots in another.
    places, heights = page.add_gridspec(len(rows) + len(shaded) or 1), []
    for number, row in enumerate(rows):
        strip = page.add_subfigure(places[number])
        slots, needs = strip.add_gridspec(1, columns), []
        for column, chart in enumerate(row):
            axes = strip.add_subplot(slots[column], autoscale_on=False)
            panel = Panel(axes, width / columns - _GAP, palette, charts)
            height = _draw_chart(chart, panel)
            needs.append((height, _add_title(panel, chart.title) + _label_height(axes)))
        heights.append(sum(map(max, zip(*needs, strict=True))) + _GAP)
    for number, chart in enumerate(shaded, len(rows)):
        axes = page.add_subfigure(places[number]).add_subplot(
            1, 3 + figure.is_narrow, (2, 2 + figure.is_narrow)
        )
        _draw_color_bar(chart, Panel(axes, width - _GAP, palette, charts))
        heights.append(_COLOR_BAR_HEIGHT + _label_height(axes) + _GAP)
    places.set_height_ratios(heights or None)
    height = _add_legend(page, figure, palette) + sum(heights) or _GAP
    page.set_dpi(min(_DPI, _MOST_PIXELS_HIGH // height))
    page.set_figheight(round(height * page.dpi) / page.dpi)
    return page


def _width(figure: Figure) -> float:
    return _SMALL if figure.is_small else _NARROW if figure.is_narrow else _WIDE


def _column_count(figure: Figure) -> int:
    """The columns asked for, or fewer where a panel would be too narrow to read."""
    for columns in range(min(figure.columns, len(figure.panels)), 1, -1):
        if all(_fits(panel, _width(figure) / columns - _GAP) for panel in figure.panels):
            return math.ceil(len(figure.panels) / math.ceil(len(figure.panels) / columns))
    return 1


def _fits(chart: Chart, width: float) -> bool:
    if isinstance(chart, Sketch):
        return sketch.sketch_width(chart) <= width
    if isinstance(chart, Grid):
        return grid.grid_width(chart) <= width
    is_vertical = not isinstance(chart, Intervals) and series.fits_vertically(chart, width)
    names = [] if is_vertical else series.row_names(chart, width)
    return width >= _NARROWEST_PLOT and all(name.count("\n") < 2 for name in names)


def _draw_chart(chart: Chart, panel: Panel) -> float:
    """Gives the height that the plot needs, without its labels."""
    if isinstance(chart, Sketch):
        return sketch.draw_sketch(chart, panel)
    if isinstance(chart, Grid):
        return grid.draw_grid(chart, panel)
    return series.draw_series(chart, panel)


def _add_title(panel: Panel, title: str) -> float:
    title = wrap(title, panel.plot_width, TITLE_SIZE, bold=True)
    is_labeled_above = panel.axes.xaxis.get_label_position() == "top"
    panel.axes.set_title(title, pad=8 + 72 * is_labeled_above * _label_height(panel.axes))
    return height_of(title, size=TITLE_SIZE) + 0.08 * bool(title)


def _label_height(axes: Axes) -> float:
    ticks = [tick.get_text() for tick in axes.get_xticklabels()]
    return height_of(*ticks) + height_of(axes.get_xlabel(), size=LABEL_SIZE) + 0.1 * bool(ticks)


def _add_legend(page: matplotlib.figure.Figure, figure: Figure, palette: Palette) -> float:
    """One legend serves all panels, as no two labels share a style. Gives its height."""
    samples: dict[tuple[str, type], Any] = {}
    for chart in (chart for chart in figure.panels if not series.needs_ridges(chart)):
        for each in (each for each in getattr(chart, "series", []) if each.label):
            label, style = each.label, palette[each.label]
            look = style.dot(0 if quantity(chart).steps else 6.5)
            look["ls"] = style.dashes if isinstance(chart, Curves) else "solid"
            line = Line2D([], [], linewidth=1.7, **style.curve(each.look) if each.look else look)
            samples[label, type(chart)] = Patch(**style.bar) if isinstance(chart, Bars) else line
    if not samples:
        return 0
    width = _width(figure)
    names = [wrap(label, width - _LEGEND_SAMPLE, LABEL_SIZE) for label, _ in samples]
    widths = [text.width_of(name, size=LABEL_SIZE) + _LEGEND_SAMPLE for name in names]
    columns = len(names) if sum(widths) <= width else max(int(width / max(widths)), 1)
    legend = page.legend(list(samples.values()), names, loc="outside upper left", ncols=columns)
    return legend.get_window_extent().height / _DPI + _GAP


def _is_shaded(chart: Chart) -> bool:
    if isinstance(chart, Sketch):
        return any(shape.value is not None for shape in chart.shapes)
    return isinstance(chart, Grid) and bool(chart.value_label)


def _draw_color_bar(chart: Chart, panel: Panel) -> None:
    colors = styles.DIVERGING if isinstance(chart, Grid) else styles.SEQUENTIAL
    scale = ScalarMappable(Normalize(*panel.limits(chart)), colors)
    panel.axes.figure.colorbar(scale, panel.axes, orientation="horizontal")
    label = wrap(quantity(chart).label, panel.width)
    panel.axes.set_xlabel(label, color=styles.MUTED, size="medium")
    panel.add_ticks("x", (panel.width + _GAP) / 3, quantity(chart).percent)
