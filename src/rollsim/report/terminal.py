"""Tables on standard output. Nothing is ever cut short, and no text is read as markup."""

import sys

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from rollsim.report.content import Listing
from rollsim.report.outline import figure_columns, squared
from rollsim.text.words import printable

_GAP = 3  # between two columns
_NARROWEST_TEXT = 12


def print_listing(listing: Listing) -> None:
    """Print a table: a line for each row when piped, and within its width on a terminal."""
    listing = squared(listing)
    if not listing.columns:
        return
    columns, *rows = [list(map(_shown, row)) for row in [listing.columns, *listing.rows]]
    flush_right = figure_columns(listing)
    widths = [max(map(_width, cells)) for cells in zip(columns, *rows, strict=True)]
    gaps = _GAP * (len(columns) - 1)
    console = Console(highlight=False, force_jupyter=False)
    if not console.is_terminal:
        console.size = (sum(widths) + gaps, console.height)
    if _narrow(widths, _least_widths(columns, rows, flush_right), console.width - gaps):
        console.print(_table(columns, rows, widths, flush_right))
    else:
        _print_row_by_row(console, columns, rows)
    if listing.caption:
        console.print(Text(_shown(listing.caption), "dim"), soft_wrap=not console.is_terminal)


def _shown(text: str) -> str:
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    if not "\u00b1".encode(encoding, "ignore"):
        text = text.replace("\u00b1", "+/-")
    return printable(text).encode(encoding, "backslashreplace").decode(encoding)


def _width(text: str) -> int:
    return max(1, *map(cell_len, text.split("\n")))


def _least_widths(columns: list[str], rows: list[list[str]], figures: list[bool]) -> list[int]:
    """How narrow each column may get: figures stay on one line, and words stay whole."""
    least = []
    for (head, *cells), is_figure in zip(zip(columns, *rows, strict=True), figures, strict=True):
        whole = cells if is_figure else " ".join(cells).split()
        comfortable = min(max(map(_width, ["", *cells])), _NARROWEST_TEXT)
        least.append(max([comfortable, *map(_width, head.split() + whole)]))
    return least


def _narrow(widths: list[int], least: list[int], room: int) -> bool:
    """Narrow the columns with the most to spare until all fit; False if they cannot."""
    if sum(least) > room:
        return False
    while sum(widths) > room:
        widths[max(range(len(widths)), key=lambda column: widths[column] - least[column])] -= 1
    return True


def _table(
    columns: list[str], rows: list[list[str]], widths: list[int], flush_right: list[bool]
) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for head, width, right in zip(columns, widths, flush_right, strict=True):
        table.add_column(
            Text(head), justify="right" if right else "left", max_width=width, overflow="fold"
        )
    for row in rows:
        table.add_row(*map(Text, row))
    return table


def _print_row_by_row(console: Console, columns: list[str], rows: list[list[str]]) -> None:
    for row in rows:
        for head, cell in zip(columns, row, strict=True):
            if cell:
                console.print(Text.assemble((f"{head}: " if head else "", "bold"), cell))
        console.print()
