"""`rollsim report`."""

from pathlib import Path

import click


@click.command()
@click.argument("folder", metavar="DIR")
def command(folder: str) -> None:
    """Redraw a report from stored results, without simulating."""
    from rollsim.report.terminal import print_outcome
    from rollsim.workflows.redrawing import redraw

    print_outcome(*redraw(Path(folder)))
