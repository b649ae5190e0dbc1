"""`make bench`: run it on an idle machine."""

import contextlib
import os
import tempfile
from functools import partial
from pathlib import Path

import click

from benchmarks import (
    best_play,
    coach,
    coach_reasons,
    deciding,
    expert_budget,
    kept_tables,
    long_runs,
    openspiel,
    page,
    speed,
    strength,
)


@click.command()
@click.option("--yardstick", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.option("--against", metavar="COMMIT", help="Measure speeds beside this commit's.")
@click.option("--rows", metavar="PATTERN", default="", help="Only the speeds with such titles.")
@click.argument("chosen", nargs=-1, metavar="[PART]...")
def main(yardstick: Path | None, against: str | None, rows: str, chosen: tuple[str, ...]) -> None:
    """Measure rollsim against its targets. The yardstick's folder holds the C programs."""
    parts = {
        "speed": partial(speed.speed, yardstick, against, rows),
        "threads": speed.threads,
        "cold-start": partial(speed.cold_start, against),
        "start-up": partial(speed.start_up, against),
        "question": speed.question,
        "decide": deciding.stopping,
        "luck": deciding.luck,
        "memory": long_runs.memory,
        "interruptions": long_runs.interruptions,
        "cluster": long_runs.cluster,
        "sweeps": long_runs.sweeps,
        "keep": kept_tables.keeping,
        "simulate": kept_tables.simulating,
        "america": strength.rolling_america,
        "budget": expert_budget.budget,
        "training": strength.training,
        "bears": strength.rolling_bears,
        "solve": best_play.solving,
        "learning": best_play.learning,
        "search": strength.search,
        "openspiel": openspiel.openspiel,
        "coach": coach.coach,
        "reasons": coach_reasons.reasons,
        "serve": page.serving,
    }
    if unknown := set(chosen) - set(parts):
        raise click.UsageError(f"unknown part {unknown.pop()}. The parts: {', '.join(parts)}.")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ["ROLLSIM_MODEL_DIR"] = str(Path(folder, "models"))
        for name in chosen or parts:
            print(f"\n# {name}", flush=True)
            parts[name]()


main()
