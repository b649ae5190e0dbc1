"""The commands that take an experiment or its output folder."""

import json
import sys
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

import click

from rollsim.cli.options import threads_option
from rollsim.errors import InputError, StoredCodeError
from rollsim.text.words import listed, printable, quote


@click.command()
@click.argument("experiment")
@click.option("--out", metavar="DIR", help="The output folder. Default: reports/<name>.")
@click.option(
    "--games",
    metavar="N",
    help="Games for each cell (one table under one set of rules), in place of the file's number.",
)
@click.option("--seed", metavar="N", help="The seed, in place of the file's.")
@threads_option
@click.option("--scheduler", metavar="ADDRESS", help="A Dask scheduler's address, or 'local'.")
@click.option("--fresh", is_flag=True, help="Start over, in place of resuming.")
@click.option("--debug", is_flag=True, help="Run your own policies as ordinary Python.")
def run(experiment: str, games: str | None, seed: str | None, debug: bool, **options: Any) -> None:
    """Play an experiment's games and write its report.

    If a run stops, the same command goes on from its last checkpoint.
    """
    from rollsim.workflows.loading import load_experiment

    # What a user's code prints is kept out of the results.
    with redirect_stdout(sys.stderr):
        checked = load_experiment(experiment, games=games, seed=seed, debug=debug)
        # Imported only now, so that bad input is refused sooner.
        from rollsim.report.terminal import print_outcome
        from rollsim.workflows.running import run_experiment

        report, page = run_experiment(checked, **options)
    print_outcome(report, page)


@click.command()
@click.argument("folder", metavar="DIR")
def report(folder: str) -> None:
    """Redraw a report from stored results, without simulating."""
    from rollsim.report.terminal import print_outcome
    from rollsim.workflows.redrawing import redraw

    print_outcome(*redraw(Path(folder)))


@click.command()
@click.argument("folder", metavar="DIR")
@click.argument("number", metavar="N", type=int)
@click.option("--cell", "cell_number", metavar="C", default=1, help="The cell. Default: 1.")
@click.option("--json", "as_json", is_flag=True, help="Print the game's records, one a line.")
@click.option(
    "--trust",
    is_flag=True,
    help="Run the folder's stored code, even if you have never run it before.",
)
def replay(folder: str, number: int, cell_number: int, as_json: bool, trust: bool) -> None:
    """Show game N (from 1) of a run, move by move.

    Without a kept record, this runs the policy or game files that are stored in the folder. It
    asks first about any that you have never run.
    """
    from rollsim.workflows import replaying

    with redirect_stdout(sys.stderr):
        records, lines = replaying.replay(Path(folder), number, cell_number, partial(_ask, trust))
    click.echo(printable("\n".join(map(json.dumps, records) if as_json else lines)))


def _ask(is_trusted: bool, files: list[str]) -> None:
    if is_trusted:
        return
    risk = (
        f"rollsim has no note that you ever ran the stored {listed(map(quote, files))}, "
        "and code can do anything that you can"
    )
    if not (sys.stdin and sys.stdin.isatty()):
        raise InputError(f"{risk}. Nothing was run. If you trust it, add --trust.")
    if not click.confirm(f"{risk}. Do you trust it?", err=True):
        raise StoredCodeError("nothing was run.")
