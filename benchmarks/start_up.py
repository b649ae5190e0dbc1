"""How long a user waits for a small run, with and without compiled code in the cache."""

import csv
import statistics
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.measuring import COMMAND, ROOT, america, in_turns, measure, ratio, run, show


def question() -> None:
    plain = "not (guard or dupe or color_change)"
    options = {"edge": f"neighbors <= 3 and {plain}", "middle": f"neighbors >= 5 and {plain}"}
    asked = {"ask": "An early 6?", "when": "number == 6 and round <= 2", "options": options}
    spec = america("expert", questions=[asked | {"by": "round"}])
    folder = str(Path("question-cache").absolute())
    first, warm = (
        run(spec, 8000, "--threads", 2, ROLLSIM_CACHE_DIR=folder).seconds for _ in range(2)
    )
    with Path("out/questions.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if not row["group"]]
    margin = max(float(row["ci_high"]) - float(row["diff"]) for row in rows)
    figure = f"± {margin:.3f} Xs in {warm:.0f} s; {first:.0f} s with compiling"
    show("A question to expert, 8,000 games", figure, "0.06 in 60 s", margin <= 0.06 and warm < 60)


def cold_start(earlier: Path | None) -> None:
    """CPU time from an empty cache."""
    templates = ROOT / "src/rollsim/games"
    for title, file, games in [
        ("A first question in America", templates / "america/templates/questions.yaml", 200),
        ("A first question in Bears", templates / "bears/templates/questions.yaml", 200),
        ("The quickstart's policies", ROOT / "experiments/quickstart.yaml", 2000),
    ]:
        sources = [ROOT, earlier] if earlier else [ROOT]
        ours, *theirs = in_turns(3, *(partial(_cold_run, each, file, games) for each in sources))
        show(title, f"{statistics.median(ours):.1f} CPU s")
        if theirs:
            show("  to the earlier commit", ratio(ours, theirs[0]))


def _cold_run(checkout: Path, file: Path, games: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        arguments = "run", file, "--games", games, "--out", f"{folder}/out"
        places = {"ROLLSIM_CACHE_DIR": f"{folder}/cache", "PYTHONPATH": str(checkout / "src")}
        return measure(*COMMAND, *arguments, **places).cpu_seconds


def start_up(earlier: Path | None) -> None:
    spec, folder = america("greedy", "random", "heuristic"), str(Path("cold-cache").absolute())

    def seconds(checkout: Path = ROOT) -> float:
        return run(spec, 1000, ROLLSIM_CACHE_DIR=folder, PYTHONPATH=str(checkout / "src")).seconds

    cold, warm = seconds(), seconds()
    show("First run, compiling", f"{cold:.1f} s", "60 s", cold < 60)
    show("1,000 games with their report", f"{warm:.1f} s", "5 s", warm < 5)
    if earlier:
        seconds(earlier)
        show("  to the earlier commit", ratio(*in_turns(5, seconds, partial(seconds, earlier))))
    helped = min(measure(*COMMAND, "--help").seconds for _ in range(3))
    show("--help", f"{helped:.2f} s", "0.3 s", helped < 0.3)
