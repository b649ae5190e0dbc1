"""How fast `advise` and `review` answer, and whether a review's figures are unbiased."""

import time
from pathlib import Path

from benchmarks.coach_calibration import calibrate
from benchmarks.measuring import COMMAND, SEED, measure, show
from rollsim.coach.advising import advise
from rollsim.coach.judging import memory_of
from rollsim.coach.lookup import read_history
from rollsim.coach.records import MAX_OWN_MOVES
from rollsim.inputs.documents import from_python


def _advice_in_memory() -> None:
    """The first turn is the slowest to advise on, and more so with many moves and a target."""
    position = {"game": "rolling-america", "dice": "blue 4, wild 6"}
    most = {"target": 7, "moves": ["blue 4 MT, wild 6 HI"] * MAX_OWN_MOVES}
    for title, more in ("a first turn", {}), (f"the same, {MAX_OWN_MOVES} moves, a target", most):
        for _ in range(2):
            memory_of.cache_clear()
            start = time.perf_counter()
            advise(read_history(from_python(position | more)))
            seconds = time.perf_counter() - start
        show(f"advice, warm, on {title}", f"{seconds:.1f} s", "3 s", seconds < 3)


def coach() -> None:
    for template, command, limit in [
        ("position", "advise", 5),
        ("bears-position", "advise", 5),
        ("record", "review", 20),
        ("bears-record", "review", 20),
    ]:
        before = set(Path().iterdir())
        measure(*COMMAND, "init", template)
        [file] = set(Path().iterdir()) - before
        seconds = [measure(*COMMAND, command, file).seconds for _ in range(2)][1]
        show(
            f"{command}, on the starter {template}",
            f"{seconds:.1f} s",
            f"{limit} s",
            seconds < limit,
        )
        file.unlink()
    _advice_in_memory()
    for each in calibrate(100, SEED):
        show(f"{each.policy}'s luck", each.luck.text(), "zero", not each.luck.sign)
        show(f"{each.policy}'s loss", f"{each.loss.text()}; from expert {each.distance.text()}")
        charged = f"{each.charged.text()}; unexplained {each.unexplained.text()}"
        show(f"{each.policy}'s mistakes, as charged", charged)
