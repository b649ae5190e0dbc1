"""The commands that make a strong player."""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path

import click

from rollsim.cli.options import threads_option
from rollsim.text.words import printable


@click.command()
@click.argument("file")
@click.option("--json", "as_json", is_flag=True, help="Print each result as a line of JSON.")
@threads_option
def solve(file: str, as_json: bool, threads: int | None) -> None:
    """Work out exact best play, for one or two players.

    FILE is an experiment, or any file with 'game' and perhaps 'rules' and 'players'. The policy
    'optimal' plays the solution.
    """
    from rollsim.workflows.solving import solve_file

    out = sys.stdout
    # What a user's code prints is kept out of the results.
    with redirect_stdout(sys.stderr):
        for result in solve_file(Path(file), threads):
            lines = [json.dumps(result.as_data())] if as_json else result.lines()
            click.echo(printable("\n".join(lines)), out)
