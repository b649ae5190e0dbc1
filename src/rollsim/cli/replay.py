"""`rollsim replay`."""

import json
from pathlib import Path

import click

from rollsim.text.notices import printing_aside
from rollsim.text.words import printable


@click.command()
@click.argument("folder", metavar="DIR")
@click.argument("number", metavar="N", type=int)
@click.option("--cell", "cell_number", metavar="C", default=1, help="The cell. Default: 1.")
@click.option("--json", "as_json", is_flag=True, help="Print the game's records, one a line.")
def command(folder: str, number: int, cell_number: int, as_json: bool) -> None:
    """Show game N (from 1) of a run, move by move."""
    from rollsim.engine.registry import find_game
    from rollsim.workflows.replaying import replay

    with printing_aside():
        cell, records = replay(Path(folder), number, cell_number)
    if as_json:
        lines = [json.dumps(record) for record in records]
    else:
        lines = [f"Game {number:,} of cell {cell.number}: {cell.label}"]
        for record in records:
            lines += ["", *find_game(cell.table.game).narrate(cell.table, record)]
    click.echo(printable("\n".join(lines)))
