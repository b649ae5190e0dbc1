"""A table of shaded boxes, such as a pocket card."""

import math

from rollsim.report.charts import Grid
from rollsim.report.plotting.canvas import Box, Canvas
from rollsim.report.plotting.scales import Scale, numbers
from rollsim.report.plotting.styles import DIVERGING, GRID, INK, MISSING, MUTED
from rollsim.report.plotting.text import (
    LABEL_SIZE,
    TICK_SIZE,
    line_height,
    widest_word,
    width_of,
    wrap,
)

_PADDING = 0.12
_WIDEST_BOX = 1.5


def grid_width(grid: Grid) -> float:
    """The width at which the boxes' text is still easy to read."""
    box = max(_widest_text(grid, 8), *(widest_word(name, 8) for name in ["", *grid.columns]))
    names = max((widest_word(name, TICK_SIZE) for name in grid.rows), default=0)
    return (box + _PADDING) * len(grid.columns) + names + 0.4


def draw_grid(canvas: Canvas, grid: Grid, box: Box, scale: Scale) -> float:
    if not grid.rows or not grid.columns:
        return box.top
    names = [wrap(name, box.width * 0.3, TICK_SIZE) for name in grid.rows]
    side_label = wrap(grid.row_label, max(0.36 * len(names), 1.3), LABEL_SIZE)
    side = len(side_label) * line_height(LABEL_SIZE)
    margin = side + max(width_of("\n".join(lines), TICK_SIZE) for lines in names) + 0.18
    width = min((box.width - margin) / len(grid.columns), _WIDEST_BOX)
    left = box.left + margin + (box.width - margin - width * len(grid.columns)) / 2
    room = max(width - _PADDING, 0.7 * width)
    size = max(min(TICK_SIZE, TICK_SIZE * room / (_widest_text(grid, TICK_SIZE) or room)), 6)
    texts = [[wrap(text, room, size) for text in row] for row in grid.texts]
    height = 0.16 + max(
        [0.2]
        + [len(lines) * line_height(size) for row in texts for lines in row]
        + [len(lines) * line_height(TICK_SIZE) for lines in names]
    )

    top = _draw_heads(canvas, grid, Box(left, box.top, width * len(grid.columns)), room)
    middle = top + height * len(names) / 2
    canvas.write(left - margin + side / 2, middle, side_label, LABEL_SIZE, "center", upward=True)
    outlines, fills = [], []
    for row, name in enumerate(names):
        y = top + (row + 0.5) * height
        canvas.write(left - 0.08, y, name, TICK_SIZE, "right")
        values = numbers(grid.values[row] if row < len(grid.values) else [], len(grid.columns))
        for column, value in enumerate(values):
            cell = Box(
                left + column * width + 0.015, y - height / 2 + 0.015, width - 0.03, height - 0.03
            )
            outlines.append(cell.corners)
            fills.append(MISSING if math.isnan(value) else DIVERGING(scale.share(value)))
            if row < len(texts) and column < len(texts[row]):
                ink = MUTED if math.isnan(value) else INK
                canvas.write(cell.center, y, texts[row][column], size, "center", ink)
    canvas.polygons(outlines, facecolors=fills, edgecolors=GRID, linewidths=0.5)
    return max(top + height * len(names), middle + width_of("\n".join(side_label), LABEL_SIZE) / 2)


def _draw_heads(canvas: Canvas, grid: Grid, box: Box, room: float) -> float:
    label = wrap(grid.column_label, box.width, LABEL_SIZE)
    top = canvas.write_below(box.center, box.top, label, LABEL_SIZE, "center") + 0.02
    widest = max(widest_word(name, TICK_SIZE) for name in grid.columns) or room
    size = max(min(TICK_SIZE, TICK_SIZE * room / widest), 6)
    heads = [wrap(name, room, size) for name in grid.columns]
    bottom = top + max(map(len, heads)) * line_height(size)
    for column, lines in enumerate(heads):
        x = box.left + (column + 0.5) * box.width / len(heads)
        canvas.write_below(x, bottom - len(lines) * line_height(size), lines, size, "center")
    return bottom + 0.04


def _widest_text(grid: Grid, size: float) -> float:
    return max((width_of(text, size) for row in grid.texts for text in row), default=0)
