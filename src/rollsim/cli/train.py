"""`rollsim train`."""

import click

from rollsim.system.threads import MAX_THREADS


@click.command()
@click.argument("experiment")
@click.option("--minutes", metavar="M", default="5", help="Time for each model. Default: 5.")
@click.option(
    "--threads",
    metavar="N",
    type=click.IntRange(1, MAX_THREADS),
    help="Threads to use. Default: one for each core.",
)
@click.option("--fresh", is_flag=True, help="Start over, even if a model or a checkpoint exists.")
def command(experiment: str, minutes: str, threads: int | None, fresh: bool) -> None:
    """Fit 'expert' to an experiment's rules and map.

    A record or a position serves as well. If training stops, the same command goes on from there.
    """
    from rollsim.games.america.training.command import train_for
    from rollsim.inputs.documents import from_python
    from rollsim.text.words import printable

    given = from_python({"minutes": minutes}, "the options").fields(["minutes"], ["minutes"])
    for line in train_for(experiment, given["minutes"].number(0.001, 100_000), threads, fresh):
        click.echo(printable(line))
