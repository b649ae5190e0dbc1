"""A white page of any height, addressed in inches from its top left corner."""

import io
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PathCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D
from PIL import Image

from rollsim.report.plotting.styles import INK
from rollsim.report.plotting.text import font_for, line_height, width_of

WIDTH = 8.0
DPI = 160
_MAX_PIXELS_HIGH = 30_000
_HALF_CAPITAL = 0.365  # of the font size


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    width: float
    height: float = 0.0

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def center(self) -> float:
        return self.left + self.width / 2

    @property
    def corners(self) -> list[tuple[float, float]]:
        return rectangle(self.left, self.top, self.right, self.bottom)


def rectangle(x0: float, y0: float, x1: float, y1: float) -> list[tuple[float, float]]:
    return [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]


def default_settings() -> AbstractContextManager[None]:
    """matplotlib's own settings in place of the user's, for as long as a canvas is in use."""
    settings: Any = {**matplotlib.rcParamsDefault, "text.hinting": "no_hinting"}
    settings["hatch.linewidth"] = 0.6
    del settings["backend"]
    return matplotlib.rc_context(settings)


class Canvas:
    def __init__(self) -> None:
        self.figure = Figure(dpi=DPI, facecolor="white")
        self._flip = Affine2D()  # set once the height is known
        self._inches = self._flip + self.figure.dpi_scale_trans
        self._axes: list[tuple[Axes, Box]] = []

    def axes(self, box: Box) -> Axes:
        """A bare plotting area. Its ticks and labels are written on the canvas, around it."""
        axes = self.figure.add_axes((0, 0, 1, 1), zorder=1)
        axes.set_axis_off()
        self._axes.append((axes, box))
        return axes

    def line(self, xs: Sequence[float], ys: Sequence[float], **look: Any) -> None:
        self._add(Line2D(xs, ys, **{"zorder": 0, **look}))

    def polygons(self, outlines: Sequence[Any], **look: Any) -> None:
        self._add(PolyCollection(outlines, **{"zorder": 0, **look}))

    def paths(self, paths: Sequence[Path], **look: Any) -> None:
        self._add(PathCollection(paths, zorder=0, **look))

    def write(
        self,
        x: float,
        y: float,
        lines: Sequence[str],
        size: float,
        align: Any = "left",
        color: Any = INK,
        bold: bool = False,
        upward: bool = False,
    ) -> None:
        """Literal lines of text, with their middle at height y; or, `upward`, at x."""
        if align == "center" and not upward:
            reach = min(width_of("\n".join(lines), size, bold), WIDTH) / 2 + 0.01
            x = min(max(x, reach), WIDTH - reach)
        for number, line in enumerate(lines):
            offset = (number - (len(lines) - 1) / 2) * line_height(size) + _HALF_CAPITAL * size / 72
            text = Text(
                *((x + offset, y) if upward else (x, y + offset)),
                text=line,
                color=color,
                fontproperties=font_for(line, size, bold),
                horizontalalignment=align,
                rotation=90 * upward,
                rotation_mode="anchor",
                parse_math=False,
            )
            self._add(text)

    def write_below(
        self, x: float, top: float, lines: Sequence[str], size: float, *args: Any, **look: Any
    ) -> float:
        """Lines that start at `top`; gives the height at which they end."""
        height = len(lines) * line_height(size)
        self.write(x, top + height / 2, lines, size, *args, **look)
        return top + height

    def png(self, height: float) -> bytes:
        dpi = min(DPI, _MAX_PIXELS_HIGH / height)
        height = round(height * dpi) / dpi
        self.figure.set_dpi(dpi)
        self.figure.set_size_inches(WIDTH, height)
        self._flip.clear().scale(1, -1).translate(0, height)
        for axes, box in self._axes:
            bottom = 1 - box.bottom / height
            axes.set_position((box.left / WIDTH, bottom, box.width / WIDTH, box.height / height))
        agg = FigureCanvasAgg(self.figure)
        agg.draw()
        file = io.BytesIO()
        picture = Image.fromarray(np.asarray(agg.buffer_rgba())).convert("RGB")
        picture.save(file, "PNG", compress_level=4)
        return file.getvalue()

    def _add(self, artist: Artist) -> None:
        artist.set_transform(self._inches)
        self.figure.add_artist(artist)
