"""Tables on standard output. Nothing is ever cut short, and no text is read as markup."""

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table

from rollsim.report.content import Listing
from rollsim.report.outline import figure_columns, squared
from rollsim.text.words import printable

_UNLIMITED = 1_000_000


def print_listing(listing: Listing) -> None:
    """Print a table: a line for each row when piped, and within its width on a terminal."""
    listing = squared(listing)
    console = Console(markup=False, emoji=False, highlight=False, force_jupyter=False)
    if not console.is_terminal:
        console.size = _UNLIMITED, console.height
    heads, *rows = [list(map(printable, row)) for row in [listing.columns, *listing.rows]]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for (head, *cells), is_figure in zip(
        zip(heads, *rows, strict=True), figure_columns(listing), strict=True
    ):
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
