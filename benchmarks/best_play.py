"""`solve` and `train` on the example games."""

import json
import tempfile
from pathlib import Path

from benchmarks.measuring import COMMAND, PIG, ROOT, measure, show

_YAHTZEE = ROOT / "examples/yahtzee/yahtzee.py"
_CANT_STOP = ROOT / "examples/cant-stop/cant_stop.py"


def solving() -> None:
    """Each game is solved twice, so that the second time compiles nothing."""
    for game, most_seconds in (Path(PIG), 10), (_YAHTZEE, 300):
        with tempfile.TemporaryDirectory() as cache:
            for _ in range(2):
                for solution in Path(cache).glob("solutions/*"):
                    solution.unlink()
                cost = measure(*COMMAND, "solve", game, "--json", ROLLSIM_CACHE_DIR=cache)
        value = json.loads(cost.output.splitlines()[-1])["value"][0]
        figure = f"{value:.9f}: {cost.cpu_seconds:.1f} CPU s, {cost.seconds:.1f} s"
        is_met = cost.cpu_seconds <= most_seconds
        show(
            f"Solving {game.stem}", f"{figure}, {cost.peak_mb:,.0f} MB", f"{most_seconds} s", is_met
        )


def learning() -> None:
    """Five minutes for each game, after which `train` says how strong it has become."""
    for game in PIG, _YAHTZEE, _CANT_STOP:
        said = measure(*COMMAND, "train", game).output
        print(said[said.index("The new model plays") :], flush=True)
