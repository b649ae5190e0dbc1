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

    FILE is a game file, an experiment, or any file with 'game' and perhaps 'rules' and 'players'.
    The policy 'optimal' plays the solution.
    """
    from rollsim.workflows.solving import solve_file

    out = sys.stdout
    # What a user's code prints is kept out of the results.
    with redirect_stdout(sys.stderr):
        for result in solve_file(Path(file), threads):
            lines = [json.dumps(result.as_data())] if as_json else result.lines()
            click.echo(printable("\n".join(lines)), out)


@click.command()
@click.argument("file")
@click.option("--minutes", metavar="M", default="5", help="Time for each model. Default: 5.")
@threads_option
@click.option(
    "--fresh", is_flag=True, help="Start over, even if a model or an unfinished training exists."
)
def train(file: str, minutes: str, threads: int | None, fresh: bool) -> None:
    """Teach 'expert' a game, and say how strong it has become.

    FILE is a game file, an experiment, or any file with 'game' and perhaps 'rules' and 'players'.
    If training stops, the same command goes on from there.
    """
    from rollsim.inputs.documents import from_python
    from rollsim.workflows.training import train_file

    given = from_python({"minutes": minutes}, "the options").fields(["minutes"], ["minutes"])
    duration, out = given["minutes"].number(0.001, 100_000), sys.stdout
    with redirect_stdout(sys.stderr):
        for line in train_file(Path(file), duration, threads, fresh):
            click.echo(printable(line), out)
