"""`make bench`: run it on an idle machine."""

import contextlib
import os
import tempfile
from collections.abc import Callable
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
    start_up,
    strength,
)
from benchmarks.measuring import checked_out


@click.command()
@click.option("--against", metavar="COMMIT", help="Measure speeds beside this commit's.")
@click.option("--rows", metavar="PATTERN", default="", help="Only the speeds with such titles.")
@click.argument("chosen", nargs=-1, metavar="[PART]...")
def main(against: str | None, rows: str, chosen: tuple[str, ...]) -> None:
    """Measure rollsim's speed, memory and strength."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ["ROLLSIM_MODEL_DIR"] = str(Path(folder, "models"))
        parts = _parts(checked_out(against) if against else None, rows)
        if unknown := set(chosen) - set(parts):
            raise click.UsageError(f"unknown part {unknown.pop()}. The parts: {', '.join(parts)}.")
        for name in chosen or parts:
            print(f"\n# {name}", flush=True)
            parts[name]()


def _parts(earlier: Path | None, rows: str) -> dict[str, Callable[[], None]]:
    return {
        "speed": partial(speed.speed, earlier, rows),
        "more-speeds": partial(speed.more_speeds, earlier, rows),
        "avx-512": partial(speed.speed, earlier, rows, avx_512=True),
        "threads": speed.threads,
        "cold-start": partial(start_up.cold_start, earlier),
        "start-up": partial(start_up.start_up, earlier),
        "question": start_up.question,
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


main()
