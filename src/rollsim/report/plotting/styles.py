"""The look of every figure, and which label gets which color, marker and dashes.

The first colors are Okabe and Ito's, and the rest Paul Tol's: both sets suit color-blind readers.
"""

import threading
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.colors import LinearSegmentedColormap, to_rgb

from rollsim.report.charts import Chart
from rollsim.report.content import Figure
from rollsim.report.plotting.text import LABEL_SIZE, TICK_SIZE, TITLE_SIZE

_SETTINGS = matplotlib.rc_params_from_file(Path(__file__).with_name("report.mplstyle"))
INK, MUTED, RULE = (_SETTINGS[key] for key in ("text.color", "xtick.labelcolor", "xtick.color"))
STRIPE, _MISSING = "#f5f6f8", "#e4e4e4"

SEQUENTIAL = LinearSegmentedColormap.from_list(
    "sequential", ["#fffaf0", "#fbd99a", "#ee9a4d", "#c4492f", "#6b1637"]
).with_extremes(bad=_MISSING)
DIVERGING = LinearSegmentedColormap.from_list(
    "diverging", ["#e08a3c", "#f7cfa0", "#ffffff", "#aed0ea", "#4f9bd0"]
).with_extremes(bad=_MISSING)

_COLORS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"),
    *("#3b3b3b", "#882255", "#999933", "#332288", "#44aa99", "#999999"),
)
_UNNAMED = "#34495e"
_BEST_COLORS = 6
_MARKERS = "os^Dv<>PXph"
_DASHES = "solid", (0, (5, 1.6)), (0, (1.2, 1.3)), (0, (5, 1.4, 1.2, 1.4)), (0, (2.6, 1.4))
_HATCHES = ("////", "....", "\\\\\\\\", "xxxx", "----")
_LOOKS: Any = _COLORS, _MARKERS, _DASHES, _HATCHES
REFERENCE_LOOK: Any = {"color": MUTED, "linewidth": 0.9, "linestyle": (0, (4, 3)), "zorder": 1.5}

_TEXT_SIZES = {"font.size": TICK_SIZE, "axes.titlesize": TITLE_SIZE}
_TEXT_SIZES |= {"axes.labelsize": LABEL_SIZE, "legend.fontsize": LABEL_SIZE}
_lock = threading.Lock()  # matplotlib's settings belong to the whole process


@contextmanager
def own_settings(families: list[str]) -> Iterator[None]:
    """Puts the user's settings aside, but for their backend, which is never used."""
    wanted: Any = {**_SETTINGS, **_TEXT_SIZES, "font.family": families}
    present = matplotlib.rcParams
    with _lock, matplotlib.rc_context(), warnings.catch_warnings():
        present.update({k: v for k, v in wanted.items() if k != "backend" and present[k] != v})
        warnings.filterwarnings("ignore", r"Glyph \d+|Matplotlib currently does not support")
        yield


@dataclass(frozen=True)
class Style:
    color: str
    marker: str
    dashes: Any
    hatch: str | None

    @property
    def bar(self) -> dict[str, Any]:
        return {"facecolor": self.color, "edgecolor": "white", "linewidth": 0, "hatch": self.hatch}

    def dot(self, size: float) -> dict[str, Any]:
        size *= 0.88 if self.marker in "sD" else 1.05
        return {"color": self.color, "marker": self.marker, "markersize": size}

    def curve(self, look: str, size: float = 6.5) -> dict[str, Any]:
        """For a series that is only dots, or only a line."""
        return (
            self.dot(size) | {"ls": "none"} if look == "dots" else {"color": self.color, "ls": "-"}
        )


Palette = dict[str, Style]


def labels_in(chart: Chart) -> list[str]:
    return [series.label for series in getattr(chart, "series", [])]


def palette_for(figures: Iterable[Figure]) -> Palette:
    """One style for each label, never shared by two labels that meet in a figure."""
    companions: dict[str, set[str]] = defaultdict(set)
    for figure in figures:
        labels = [label for panel in figure.panels for label in labels_in(panel)]
        for label in labels:
            companions[label].update(labels)
    numbers: dict[str, int] = {}
    palette = {}
    for label, others in companions.items():
        taken = {numbers[other] for other in others if other in numbers}
        free = [number for number in range(len(taken) + _BEST_COLORS) if number not in taken]
        best = [number for number in free if number < _BEST_COLORS]
        number = numbers[label] = min(best, key=list(numbers.values()).count) if best else free[0]
        color, marker, dashes, hatch = (each[number % len(each)] for each in _LOOKS)
        palette[label] = Style(color, marker, dashes, hatch if number >= _BEST_COLORS else None)
        if len(others) == 1:  # always alone, so there is nothing to tell it from
            palette[label] = Style(color if label else _UNNAMED, "o", "solid", None)
    return palette


def ink_on(color: Any) -> str:
    """Dark or white, whichever reads better on this color."""
    red, green, blue = (channel**2.2 for channel in to_rgb(color))
    return INK if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.27 else "white"
