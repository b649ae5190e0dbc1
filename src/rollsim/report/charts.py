"""Pictures as plain data. Games and studies describe them; the report draws them.

Results are stored with these in them, so a field may be added (with a default) but never changed.
"""

from collections.abc import Collection
from dataclasses import dataclass, field

from rollsim.stats.intervals import Estimate


@dataclass(frozen=True)
class Series:
    """Values along a chart's axis; NaN leaves a gap. A label keeps its color across a report."""

    label: str
    values: list[float]
    low: list[float] = field(default_factory=list)
    high: list[float] = field(default_factory=list)
    look: str = ""  # in `Curves`, "dots" or "line" draws only that


def series_of(label: str, estimates: Collection[Estimate]) -> Series:
    """The intervals become error bars."""
    lows, highs = [each.low for each in estimates], [each.high for each in estimates]
    return Series(label, [each.mean for each in estimates], lows, highs)


@dataclass(frozen=True)
class Curves:
    """Lines over numbers, or over categories; `steps` draws them as histograms."""

    x: list[float] | list[str]
    series: list[Series]
    x_label: str
    y_label: str
    title: str = ""
    percent: bool = False  # values are fractions, to be shown as percentages
    reference: float | None = None  # a dashed line, such as zero or an equal share
    steps: bool = False


@dataclass(frozen=True)
class Bars:
    """Upright bars, side by side within a category; or, `stacked`, one lying bar for each."""

    categories: list[str]
    series: list[Series]
    category_label: str
    value_label: str
    title: str = ""
    percent: bool = False
    reference: float | None = None
    stacked: bool = False


@dataclass(frozen=True)
class Intervals:
    """A row for each category, with a dot and an error bar for each series."""

    categories: list[str]
    series: list[Series]
    value_label: str
    title: str = ""
    percent: bool = False
    reference: float | None = None


@dataclass(frozen=True)
class Grid:
    """Boxes of text, shaded by values on either side of zero. NaN greys a box out."""

    rows: list[str]
    columns: list[str]
    values: list[list[float]]
    texts: list[list[str]]
    row_label: str
    column_label: str
    value_label: str
    title: str = ""


@dataclass(frozen=True)
class Shape:
    """A polygon. Its color is `fill`, or else comes from `value` on the sketch's scale."""

    points: list[list[float]]
    fill: str = "none"
    edge: str = "#333333"
    line_width: float = 1.0
    value: float | None = None
    closed: bool = True


@dataclass(frozen=True)
class Label:
    """Text `size` sketch units high. With no color, it contrasts with what is under it."""

    x: float
    y: float
    text: str
    size: float = 0.6
    color: str = ""
    bold: bool = False
    align: str = "center"  # or "left", "right"
    max_width: float = 0.0  # if set, wider text shrinks to fit


@dataclass(frozen=True)
class Sketch:
    """A free drawing, such as a board or dice, with y growing downward."""

    width: float
    height: float
    shapes: list[Shape]
    labels: list[Label]
    title: str = ""
    scale_label: str = ""  # names the color bar, where shapes have values
    percent: bool = False


Chart = Curves | Bars | Intervals | Grid | Sketch
