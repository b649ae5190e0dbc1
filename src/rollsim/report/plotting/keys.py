"""Legends and color bars. Each function gives the height at which its drawing ends."""

from collections.abc import Sequence
from typing import Any

from matplotlib.colors import Colormap

from rollsim.report.charts import Bars, Chart, Curves
from rollsim.report.plotting.canvas import Box, Canvas, rectangle
from rollsim.report.plotting.scales import Scale
from rollsim.report.plotting.styles import MUTED, RULE, Palette, Style, labels_in
from rollsim.report.plotting.text import LABEL_SIZE, TICK_SIZE, line_height, width_of, wrap

MOST_MARKED_POINTS = 25

_SAMPLE, _GAP = 0.42, 0.24
_SHADES = 64

Entry = tuple[str, str]  # a label, and its sample: "bar", "line", "marked line" or "dot"


def legend_entries(chart: Chart) -> list[Entry]:
    if isinstance(chart, Curves):
        sample = "line" if chart.steps else "marked line"
    else:
        sample = "bar" if isinstance(chart, Bars) else "dot"
    return [(label, sample) for label in labels_in(chart) if label]


def bar_look(style: Style, outline: float = 0) -> dict[str, Any]:
    return {
        "facecolor": style.color,
        "edgecolor": "white",
        "linewidth": outline,
        "hatch": style.hatch,
    }


def marker_look(style: Style, size: float = 6.5) -> dict[str, Any]:
    return {
        "color": style.color,
        "marker": style.marker,
        "markersize": size * (0.88 if style.marker in "sD" else 1.05),
        "markeredgecolor": "white",
        "markeredgewidth": 0.5,
    }


def draw_legend(canvas: Canvas, entries: Sequence[Entry], box: Box, palette: Palette) -> float:
    if not entries:
        return box.top
    texts = [wrap(label, box.width - _SAMPLE, LABEL_SIZE) for label, _ in entries]
    widths = [_SAMPLE + width_of("\n".join(lines), LABEL_SIZE) + _GAP for lines in texts]
    if sum(widths) > box.width + _GAP:
        widths = [max(widths)] * len(widths)  # several rows read better in columns
    x, top, bottom = box.left, box.top, box.top
    for (label, sample), lines, width in zip(entries, texts, widths, strict=True):
        if x > box.left and x + width > box.right + _GAP:
            x, top = box.left, bottom + 0.03
        _draw_sample(canvas, x, top + line_height(LABEL_SIZE) / 2, sample, palette[label])
        bottom = max(bottom, canvas.write_below(x + _SAMPLE, top, lines, LABEL_SIZE))
        x += width
    return bottom + 0.1


def _draw_sample(canvas: Canvas, x: float, y: float, sample: str, style: Style) -> None:
    end = x + _SAMPLE - 0.08
    if sample == "bar":
        canvas.polygons([rectangle(x + 0.1, y - 0.06, end, y + 0.06)], **bar_look(style))
        return
    dashes = "solid" if sample == "dot" else style.dashes
    canvas.line([x, end], [y, y], color=style.color, linewidth=1.7, linestyle=dashes)
    if sample != "line":
        canvas.line([(x + end) / 2], [y], **marker_look(style))


def draw_color_bar(canvas: Canvas, box: Box, scale: Scale, colors: Colormap, label: str) -> float:
    length = min(2.8, box.width - 0.6)
    bar = Box(box.center - length / 2, box.top + 0.14, length, 0.1)
    shades = [
        rectangle(bar.left + length * number / _SHADES, bar.top, bar.right, bar.bottom)
        for number in range(_SHADES)
    ]
    fills = [colors((number + 0.5) / _SHADES) for number in range(_SHADES)]
    canvas.polygons(shades, facecolors=fills, linewidths=0)
    canvas.polygons([bar.corners], facecolors="none", edgecolors=RULE, linewidths=0.5)
    for value, text in scale.ticks_across(length).items():
        x = bar.left + length * scale.share(value)
        canvas.line([x, x], [bar.bottom, bar.bottom + 0.03], color=RULE, linewidth=0.6)
        canvas.write_below(x, bar.bottom + 0.04, [text], TICK_SIZE, "center", MUTED)
    top = bar.bottom + 0.06 + line_height(TICK_SIZE)
    return canvas.write_below(
        box.center, top, wrap(label, box.width, TICK_SIZE), TICK_SIZE, "center", MUTED
    )
