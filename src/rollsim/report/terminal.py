"""A report on standard output. Nothing is ever cut short, and no text is read as markup."""

from pathlib import Path

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as RichTable

from rollsim.report import content, outline
from rollsim.text.words import printable

_UNLIMITED = 1_000_000


def print_outcome(report: content.Report, page: Path) -> None:
    """What `run` and `report` show."""
    print_listing(report.summary)
    leads = [block for chapter in report.chapters for block in chapter.lead]
    for listing in leads:
        if isinstance(listing, content.Listing) and listing.is_printed:
            print()
            print_listing(listing)
    answers = [b.text for b in leads if isinstance(b, content.Paragraph) and b.style == "answer"]
    asked = (chapter for chapter in report.chapters if chapter.is_printed)
    answers += [finding.claim for c in asked if not c.is_background for finding in c.findings]
    for line in [*answers, *(f"Note: {warning}" for warning in report.warnings), f"Report: {page}"]:
        print(printable(line))


def print_listing(listing: content.Listing) -> None:
    """Print a table: a line for each row when piped, and within its width on a terminal."""
    listing = outline.squared(listing)
    console = Console(markup=False, emoji=False, highlight=False, force_jupyter=False)
    if not console.is_terminal:
        console.size = _UNLIMITED, console.height
    heads, *rows = [list(map(printable, row)) for row in [listing.columns, *listing.rows]]
    table = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    columns = zip(heads, *rows, strict=True)
    for (head, *cells), is_figure in zip(columns, outline.figure_columns(listing), strict=True):
        if is_figure:  # its head may wrap, but no figure does
            words = head.split() if console.is_terminal else [head]
            table.add_column(head, justify="right", width=max(map(cell_len, words + cells)))
        else:
            table.add_column(head, overflow="fold")
    for row in rows:
        table.add_row(*row)
    if console.measure(table, options=console.options.update_width(_UNLIMITED))[0] <= console.width:
        console.print(table)
    else:
        for row in rows:
            pairs = zip(heads, row, strict=True)
            console.print(*(f"{head}: {cell}" for head, cell in pairs if cell), "", sep="\n")
    if listing.caption:
        console.print(printable(listing.caption), style="dim")
