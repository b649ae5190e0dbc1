"""A table of shaded boxes."""

import numpy as np

from rollsim.report.charts import Grid
from rollsim.report.plotting import text
from rollsim.report.plotting.panel import Panel, numbers
from rollsim.report.plotting.styles import DIVERGING, INK, MUTED
from rollsim.report.plotting.text import TICK_SIZE, height_of, widest_word, wrap

_PADDING = 0.12
_WIDEST_BOX = 1.5


def grid_width(grid: Grid) -> float:
    """The width at which the boxes' text is still easy to read."""
    return (_widest_text(grid, 8) + _PADDING) * len(grid.columns) + widest_word(*grid.rows) + 0.4


def draw_grid(grid: Grid, panel: Panel) -> float:
    axes, count = panel.axes, len(grid.columns)
    if not grid.rows or not count:
        axes.set_axis_off()
        return 0.3
    names = [wrap(name, panel.width * 0.3) for name in grid.rows]
    axes.set_yticks(np.arange(len(names)) + 0.5, names)
    axes.set_ylabel(wrap(grid.row_label, max(0.36 * len(names), 0.8), text.LABEL_SIZE))
    width = min(panel.plot_width / count, _WIDEST_BOX)
    room = max(width - _PADDING, 0.7 * width)
    size = max(TICK_SIZE * room / max(_widest_text(grid, TICK_SIZE), room), 6)
    values = np.full((len(names), count), np.nan)
    for row, given in zip(values, grid.values, strict=False):
        row[:] = numbers(given, count)
    texts = {
        (y, x): wrap(words, room, size)
        for y, row in enumerate(grid.texts[: len(names)])
        for x, words in enumerate(row[:count])
    }
    row_height = 0.16 + max(0.2, height_of(*texts.values(), size=size), height_of(*names))

    low, high = panel.limits(grid)
    axes.pcolormesh(values, cmap=DIVERGING, vmin=low, vmax=high, edgecolor="white", linewidth=1.5)
    for (y, x), words in texts.items():
        ink = MUTED if np.isnan(values[y, x]) else INK
        axes.text(x + 0.5, y + 0.5, words, size=size, c=ink, ha="center", va="center")
    axes.set(xlim=(0, count), ylim=(len(names), 0))
    if panel.plot_width > 1.25 * width * count:  # the layout copes only if there is room to spare
        axes.set_aspect(row_height / width, anchor="N")
    axes.spines[:].set_visible(False)
    axes.tick_params(bottom=False, labelbottom=False, labeltop=True, length=1, labelcolor=INK)
    heads = [wrap(name, room, size) for name in grid.columns]
    axes.set_xticks(np.arange(count) + 0.5, heads, size=size)
    axes.xaxis.set_label_position("top")
    panel.label_x_axis(grid.column_label)
    return row_height * len(names)


def _widest_text(grid: Grid, size: float) -> float:
    texts = (words for row in grid.texts for words in row)
    return max(text.width_of(*texts, size=size), widest_word(*grid.columns, size=size))
