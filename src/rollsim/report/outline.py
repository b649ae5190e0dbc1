"""What the renderers share: a report's reading order, and how its tables and figures read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from rollsim.report.charts import Bars, Chart, Curves, Grid, Intervals
from rollsim.report.content import HANDOUT, Block, Figure, Finding, Link, Listing, Report, Tone
from rollsim.text.words import cut_short, listed

_AMOUNT = r"[-+\u2212<>\u2248~]? ?\.?\d[\d.,]*(?:e[-+]?\d+)?[%\u00d7]?"
_FIGURE = re.compile(rf"(?:\u00b1 ?)?{_AMOUNT}(?:(?:[ ,/\u00b1\u2013(\[]|to)+{_AMOUNT}[)\]]?)*")
_NO_FIGURE = ("", "-", "\u2013", "\u2014", "n/a", "baseline")
_MOST_NAMED = 8


@dataclass(frozen=True)
class Heading:
    """A heading and what stands under it. Level 2 is the highest below the report's title."""

    title: str
    level: int
    blocks: list[Block] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)  # shown after the blocks
    is_handout: bool = False
    tones: dict[str, Tone] = field(default_factory=dict)


class Outline:
    """A report's headings in reading order: the answers, and then the details that earn them."""

    def __init__(self, report: Report) -> None:
        self.figures: list[Figure] = []  # each under a file name of its own
        names: set[str] = set()

        def named(block: Block) -> Block:
            if isinstance(block, Figure):
                block = replace(block, name=unique(slug(block.name) or "figure", names))
                self.figures.append(block)
            return block

        self.answers, self.details = (
            [replace(heading, blocks=list(map(named, heading.blocks))) for heading in headings]
            for headings in (_answers(report), _details(report))
        )


def _answers(report: Report) -> Iterator[Heading]:
    for chapter in report.chapters:
        if (chapter.lead or chapter.findings) and not chapter.is_background:
            yield Heading(chapter.title, 2, chapter.lead, chapter.findings, tones=chapter.tones)
    if report.summary.rows and not any(chapter.is_background for chapter in report.chapters):
        yield Heading("Summary", 2, [report.summary])


def _details(report: Report) -> Iterator[Heading]:
    chapters = [each for each in report.chapters if each.sections or each.is_background]
    first_background = next((each for each in chapters if each.is_background), None)
    for chapter in chapters:
        if chapter.is_background:
            yield Heading(chapter.title, 2, chapter.lead, chapter.findings, tones=chapter.tones)
            if chapter is first_background:
                yield Heading("Summary", 3, [report.summary])
        elif len(chapters) > 1:
            answered = chapter.lead or chapter.findings
            yield Heading(f"{chapter.title}: the details" if answered else chapter.title, 2)
        for section in chapter.sections:
            level = 3 if len(chapters) > 1 else 2
            yield Heading(
                section.title, level, section.blocks, [], section.is_handout, chapter.tones
            )
    if report.appendix:
        yield Heading("Appendix", 2)
        yield from (Heading(section.title, 3, section.blocks) for section in report.appendix)


def slug(text: str) -> str:
    """A form of the text that is safe as a file name or an anchor."""
    return re.sub(r"[^a-z0-9_]+", "-", text.lower())[:80].strip("-")


def unique(name: str, taken: set[str]) -> str:
    """The name, with a suffix if it is taken. It is then added to `taken`."""
    chosen, number = name, 1
    while chosen in taken:
        number += 1
        chosen = f"{name}-{number}"
    taken.add(chosen)
    return chosen


def picture_path(figure: Figure) -> str:
    return f"plots/{figure.name}.png"


def link_target(link: Link) -> str:
    return f"#{slug(link.section)}" if link.section else HANDOUT


def squared(listing: Listing) -> Listing:
    """The listing with blanks added, so that its head and all rows have one length."""
    lines = zip(*zip_longest(listing.columns, *listing.rows, fillvalue=""), strict=True)
    columns, *rows = list(map(list, lines)) or [[]]
    return Listing(columns, rows, listing.caption)


def figure_columns(listing: Listing) -> list[bool]:
    """For each column of a squared listing, whether it holds only figures."""
    columns = zip(listing.columns, *listing.rows, strict=True)
    filled = [[cell for cell in cells if cell not in _NO_FIGURE] for _, *cells in columns]
    return [bool(cells) and all(map(_FIGURE.fullmatch, cells)) for cells in filled]


def describe(figure: Figure) -> str:
    """What a picture shows, for a reader who cannot see it."""
    kinds = list(dict.fromkeys(_describe_chart(panel) for panel in figure.panels))
    titles = list(dict.fromkeys(panel.title for panel in figure.panels if panel.title))
    return " ".join(kinds[:3]) + (f" Shown: {_some(titles)}." if titles else "")


def _describe_chart(chart: Chart) -> str:
    if isinstance(chart, Curves):
        kind, value, by = "Histogram" if chart.steps else "Line chart", chart.y_label, chart.x_label
    elif isinstance(chart, Bars):
        kind, value, by = "Bar chart", chart.value_label, chart.category_label
    elif isinstance(chart, Intervals):
        kind, value, by = "Dots with intervals", chart.value_label, _some(chart.categories)
    elif isinstance(chart, Grid):
        return f"Shaded table: {chart.value_label}, by {chart.row_label} and {chart.column_label}."
    else:
        return f"Drawing shaded by: {chart.scale_label}." if chart.scale_label else "Drawing."
    labels = _some([series.label for series in chart.series if series.label])
    return f"{kind}: {value}{f', by {by}' if by else ''}{f', for {labels}' if labels else ''}."


def _some(names: list[str]) -> str:
    return listed(cut_short(names, _MOST_NAMED))
