"""`rollsim run`."""

from typing import Any

import click

from rollsim.system.threads import MAX_THREADS
from rollsim.text.notices import printing_aside


@click.command()
@click.argument("experiment")
@click.option("--out", metavar="DIR", help="The output folder. Default: reports/<name>.")
@click.option("--games", metavar="N", help="Games for each cell, in place of the file's.")
@click.option("--seed", metavar="N", help="The seed, in place of the file's.")
@click.option(
    "--threads",
    metavar="N",
    type=click.IntRange(1, MAX_THREADS),
    help="Threads to use. Default: one for each usable core.",
)
@click.option("--scheduler", metavar="ADDRESS", help="A Dask scheduler's address, or 'local'.")
@click.option("--fresh", is_flag=True, help="Start over, in place of resuming.")
def command(experiment: str, games: str | None, seed: str | None, **options: Any) -> None:
    """Play an experiment's games and write its report.

    If a run stops, the same command goes on from its last checkpoint.
    """
    from rollsim.experiment.loading import load_experiment

    with printing_aside():
        checked = load_experiment(experiment, games=games, seed=seed)
        # Imported only now, so that bad input is refused sooner.
        from rollsim.report.terminal import print_outcome
        from rollsim.workflows.running import run_experiment

        report, page = run_experiment(checked, **options)
    print_outcome(report, page)
