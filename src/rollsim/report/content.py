"""A report as plain data, shared by the HTML, Markdown and terminal renderers.

All text is literal: it holds no markup, and the renderers escape it. Results are stored in this
form, so a field may be added (with a default) but never changed.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from rollsim.report.charts import Chart
from rollsim.stats.intervals import Estimate

HANDOUT = "how-to-play.html"
Tone = Literal["yes", "no"]


@dataclass(frozen=True)
class Finding:
    """One plain sentence, with the figure and the verdict behind it."""

    claim: str
    estimate: Estimate | None = None
    verdict: str = ""


@dataclass(frozen=True)
class Paragraph:
    text: str
    style: str = "plain"  # or "answer" (set large), "note" (set small), "warning"


@dataclass(frozen=True)
class Bullets:
    items: list[str]


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Link:
    """To the report's section of that title or, with none, to the handout."""

    text: str
    section: str = ""


@dataclass(frozen=True)
class Listing:
    """A table of text. Columns of figures are set flush right."""

    columns: list[str]
    rows: list[list[str]]
    caption: str = ""
    is_printed: bool = False  # If it is in a chapter's lead, the terminal shows it too.


def listing_of(lines: Sequence[dict[str, str]], caption: str, is_printed: bool = False) -> Listing:
    """From rows with named columns. A column that is empty in every row is left out."""
    columns = [column for column in lines[0] if any(line[column] for line in lines)]
    rows = [[line[column] for column in columns] for line in lines]
    return Listing(columns, rows, caption, is_printed)


@dataclass(frozen=True)
class Figure:
    """One picture of one or more panels. `name` is the file's stem, so never a user's text."""

    name: str
    caption: str
    panels: Sequence[Chart]
    columns: int = 1
    is_narrow: bool = False  # half as wide, so that its text can be read on a phone
    is_small: bool = False  # it stands beside its caption, which is set large


Block = Paragraph | Bullets | Code | Link | Listing | Figure
Blocks = Iterator[Block]  # of one section


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list[Block]
    is_handout: bool = False  # it is also a sheet of the handout, to print


@dataclass(frozen=True)
class Chapter:
    """What one analysis found. `data` goes into findings.json under `name`."""

    name: str
    title: str
    findings: list[Finding]
    sections: list[Section]
    lead: list[Block] = field(default_factory=list)  # the answer, shown before the findings
    data: dict[str, Any] = field(default_factory=dict)
    is_background: bool = False  # its findings and the summary wait until its own sections
    is_printed: bool = False  # The terminal shows its findings, unless they are background.
    # The colors of its verdicts, in findings and in a column "Verdict". Any other is neutral.
    tones: dict[str, Tone] = field(default_factory=dict)


@dataclass(frozen=True)
class Report:
    """The chapters that were asked for come first, then the routine ones, then the appendix."""

    title: str
    subtitle: str
    warnings: list[str]
    summary: Listing  # also shown in the terminal
    chapters: list[Chapter]
    appendix: list[Section]
