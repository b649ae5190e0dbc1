"""`rollsim replay`."""

import json
import sys
from pathlib import Path

import click

from rollsim.errors import StoredCodeError
from rollsim.text.notices import notice, printing_aside
from rollsim.text.words import listed, printable, quote


@click.command()
@click.argument("folder", metavar="DIR")
@click.argument("number", metavar="N", type=int)
@click.option("--cell", "cell_number", metavar="C", default=1, help="The cell. Default: 1.")
@click.option("--json", "as_json", is_flag=True, help="Print the game's records, one a line.")
def command(folder: str, number: int, cell_number: int, as_json: bool) -> None:
    """Show game N (from 1) of a run, move by move.

    Without a kept record, this runs any policy or game files that are stored in the folder.
    """
    from rollsim.workflows.replaying import replay

    with printing_aside():
        records, lines = replay(Path(folder), number, cell_number, _ask)
    click.echo(printable("\n".join(map(json.dumps, records) if as_json else lines)))


def _ask(files: list[str]) -> None:
    notice(f"This game has no kept record, so this runs the stored {listed(map(quote, files))}.")
    if (
        sys.stdin
        and sys.stdin.isatty()
        and not click.confirm("Do you trust this folder's code?", err=True)
    ):
        raise StoredCodeError("nothing was run.")
