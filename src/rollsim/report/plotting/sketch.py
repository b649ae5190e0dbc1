"""Free drawings: boards and dice. Their labels are outlines, which scale with the drawing."""

import math
from functools import lru_cache
from typing import Any

import matplotlib
import numpy as np
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

from rollsim.report.charts import Label, Shape, Sketch
from rollsim.report.plotting.panel import Panel
from rollsim.report.plotting.styles import INK, SEQUENTIAL, ink_on
from rollsim.report.plotting.text import font, width_of
from rollsim.text.words import printable

_SMALLEST_TEXT, _LARGEST_TEXT = 5.5, 22.0  # points
_LINE, _HALF_CAPITAL = 1.28, 0.365  # of the font size


def sketch_width(sketch: Sketch) -> float:
    """The width at which the smallest label can still be read."""
    smallest = min((label.size for label in sketch.labels if label.size > 0), default=math.inf)
    return sketch.width * _SMALLEST_TEXT / 72 / smallest


def draw_sketch(sketch: Sketch, panel: Panel) -> float:
    axes = panel.axes
    axes.set(xticks=[], yticks=[])
    axes.set_axis_off()
    if sketch.width <= 0 or sketch.height <= 0:
        return 0.3
    inches_per_unit = min(
        panel.width / sketch.width,
        _LARGEST_TEXT / 72 / (max((label.size for label in sketch.labels), default=0) or 1e-9),
        max(6.0 / sketch.height, 1.5 * sketch_width(sketch) / sketch.width),
    )
    shapes = [shape for shape in sketch.shapes if len(shape.points) > 1]
    paths = [Path(s.points + s.points[: s.closed], closed=s.closed) for s in shapes]
    limits = panel.limits(sketch)
    fills = [_fill(shape, *limits) for shape in shapes]
    weight = min(1.0, 0.35 + 0.65 * panel.width / 7)  # lines thin out in small panels
    drawing = PathCollection(
        paths,
        facecolors=fills,
        edgecolors=[shape.edge or "none" for shape in shapes],
        linewidths=[shape.line_width * weight for shape in shapes],
        joinstyle="round",
        capstyle="round",
    )
    spare = (panel.width / inches_per_unit - sketch.width) / 2
    axes.set(xlim=(-spare, sketch.width + spare), ylim=(sketch.height, 0), aspect=1, anchor="N")
    lettering = PathCollection(
        [_letters(label, -spare, sketch.width + spare) for label in sketch.labels],
        facecolors=_inks(sketch.labels, paths, fills),
        linewidths=0,
        snap=False,
    )
    for collection in drawing, lettering:
        axes.add_collection(collection, autolim=False).set(clip_on=False, in_layout=False)
    return inches_per_unit * sketch.height


def _fill(shape: Shape, low: float, high: float) -> Any:
    if shape.value is None:
        return to_rgba(shape.fill if shape.closed and shape.fill else "none")
    return SEQUENTIAL((shape.value - low) / (high - low) if math.isfinite(shape.value) else np.nan)


def _inks(labels: list[Label], paths: list[Path], fills: list[Any]) -> list[str]:
    inks = np.full(len(labels), INK, object)
    points = np.reshape([(label.x, label.y) for label in labels], (-1, 2))
    for path, fill in zip(paths, fills, strict=True):
        if fill[3] > 0.5:
            inks[path.contains_points(points)] = ink_on(fill)
    return [label.color or ink for label, ink in zip(labels, inks, strict=True)]


def _letters(label: Label, left: float, right: float) -> Path:
    """The label in its place, shrunk if it would pass its own limit or the panel's edge."""
    rooms = {"left": right - label.x, "right": label.x - left}
    room = min(rooms.get(label.align, 2 * min(rooms.values())), label.max_width or math.inf)
    size = min(label.size, room / (width_of(label.text, size=72, bold=label.bold) or 1))
    families = tuple(matplotlib.rcParams["font.family"])
    outline = _outline(printable(label.text), label.bold, label.align, families)
    return outline.transformed(Affine2D().scale(size, -size).translate(label.x, label.y))


@lru_cache(maxsize=1000)
def _outline(text: str, bold: bool, align: str, families: tuple[str, ...]) -> Path:
    """Text of size 1, with its middle at height 0."""
    lines, paths = text.split("\n"), []
    for number, line in enumerate(lines):
        x = -width_of(line, size=72, bold=bold) * {"left": 0, "right": 1}.get(align, 0.5)
        y = ((len(lines) - 1) / 2 - number) * _LINE - _HALF_CAPITAL
        paths += [TextPath((x, y), line, size=1, prop=font(bold, families))] if line.strip() else []
    return Path.make_compound_path(*paths)
