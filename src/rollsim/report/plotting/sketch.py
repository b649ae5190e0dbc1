"""Free drawings: maps and dice."""

import math
from typing import Any

import numpy as np
from matplotlib.colors import to_rgba
from matplotlib.path import Path

from rollsim.report.charts import Label, Shape, Sketch
from rollsim.report.plotting.canvas import Box, Canvas
from rollsim.report.plotting.scales import Scale
from rollsim.report.plotting.styles import INK, MISSING, SEQUENTIAL, ink_on
from rollsim.report.plotting.text import width_of
from rollsim.text.words import printable

_SMALLEST_TEXT, _LARGEST_TEXT = 5.5, 22.0  # points


def has_values(sketch: Sketch) -> bool:
    return any(shape.value is not None for shape in sketch.shapes)


def sketch_width(sketch: Sketch) -> float:
    """The width at which the smallest label can still be read."""
    smallest = min((label.size for label in sketch.labels if label.size > 0), default=math.inf)
    return sketch.width * _SMALLEST_TEXT / 72 / smallest


def draw_sketch(canvas: Canvas, sketch: Sketch, box: Box, scale: Scale) -> float:
    if sketch.width <= 0 or sketch.height <= 0:
        return box.top
    largest = max((label.size for label in sketch.labels), default=0) or 1e-9
    unit = min(
        box.width / sketch.width,
        _LARGEST_TEXT / 72 / largest,
        max(6.0 / sketch.height, 1.5 * sketch_width(sketch) / sketch.width),
    )
    origin = np.array([box.center - unit * sketch.width / 2, box.top + 0.03])
    shapes = [shape for shape in sketch.shapes if len(shape.points) > 1]
    fills = [_fill(shape, scale) for shape in shapes]
    paths = [_path(shape, origin, unit) for shape in shapes]
    weight = min(1.0, 0.35 + 0.65 * box.width / 7)  # lines thin out in small panels
    canvas.paths(
        paths,
        facecolors=fills,
        edgecolors=[shape.edge or "none" for shape in shapes],
        linewidths=[shape.line_width * weight for shape in shapes],
        joinstyle="round",
        capstyle="round",
    )
    opaque = [(path, fill) for path, fill in zip(paths, fills, strict=True) if fill[3] > 0.5]
    for label in sketch.labels:
        x, y = origin + unit * np.array([label.x, label.y])
        under = (fill for path, fill in reversed(opaque) if path.contains_point((x, y)))
        color = label.color or next(map(ink_on, under), INK)
        size = _fitted_size(label, unit, x - box.left, box.right - x)
        canvas.write(x, y, printable(label.text).split("\n"), size, label.align, color, label.bold)
    return float(origin[1] + unit * sketch.height + 0.03)


def _fill(shape: Shape, scale: Scale) -> Any:
    if shape.value is None:
        return to_rgba(shape.fill if shape.closed and shape.fill else "none")
    return SEQUENTIAL(scale.share(shape.value)) if math.isfinite(shape.value) else to_rgba(MISSING)


def _path(shape: Shape, origin: np.ndarray, unit: float) -> Path:
    points = shape.points + shape.points[:1] if shape.closed else shape.points
    return Path(origin + unit * np.array(points, float), closed=shape.closed)


def _fitted_size(label: Label, unit: float, to_left: float, to_right: float) -> float:
    """The label's size in points, less if it would pass its own limit or the panel's edge."""
    size = label.size * unit * 72
    room = {"left": to_right, "right": to_left}.get(label.align, 2 * min(to_left, to_right)) + 0.1
    if label.max_width:
        room = min(room, label.max_width * unit)
    return max(min(size, size * room / (width_of(label.text, size, label.bold) or room or 1)), 1)
