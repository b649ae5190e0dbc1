"""`rollsim train`."""

from importlib import import_module
from pathlib import Path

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
    from rollsim.coach.lookup import game_of
    from rollsim.coach.records import is_experiment, read_game_file
    from rollsim.experiment.loading import read_experiment
    from rollsim.inputs.documents import from_python
    from rollsim.text.words import printable

    given = from_python({"minutes": minutes}, "the options").fields(["minutes"], ["minutes"])
    duration = given["minutes"].number(0.001, 100_000)
    document = read_game_file(Path(experiment))
    game = game_of(document)
    if game and game.trainer:
        for line in import_module(game.trainer).train(document, duration, threads, fresh):
            click.echo(printable(line))
        return
    if game and is_experiment(document):
        read_experiment(document, experiment)  # for its errors
    player = "'expert'" if game and "expert" in game.policies else "every policy"
    click.echo(f"Nothing to train: in this game {player} plays under any rules without a model.")
