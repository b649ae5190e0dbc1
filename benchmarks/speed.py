"""Games per CPU second through `rollsim run`, beside C and an earlier commit if they are given."""

import csv
import re
import statistics
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from benchmarks.measuring import COMMAND, PIG, ROOT, Spec, america, bears, measure, run, show, slope

_REPEATS = 5
_NOISE = 0.95
_OWN_TO_BUILT_IN = 0.9
_TWIN = {
    "policy": "playbook",
    "params": {"habits": [{"avoid": "guard or dupe or color_change"}, {"least": "options_lost"}]},
}


@dataclass(frozen=True)
class Row:
    title: str
    spec: Spec
    games: int
    yardstick: tuple[str | int, ...] = ()  # the C program and its arguments; the last is games
    target: float = 0  # as a ratio to it
    least: int = 0  # games a second
    built_in: str = ""  # the policy that a user's is a copy of


def _rows() -> list[Row]:
    greedy = "america", "greedy", 500_000

    def own(title: str, name: str, games: int, **more: Any) -> Row:
        return Row(title, america(str(ROOT / f"benchmarks/own_{name}.py")), games, **more)

    rows = [
        Row("America random", america("random"), 8_000_000, ("america", "random", 2_000_000), 0.9),
        own("America random as a user's policy", "random", 8_000_000, built_in="random"),
        Row("America greedy", america("greedy"), 5_000_000, greedy, 1.2),
        own("America greedy as a user's policy", "greedy", 5_000_000, built_in="greedy"),
        own("America greedy, counted in a user's loop", "counting", 2_500_000, yardstick=greedy),
        Row("America greedy as a playbook", america(_TWIN), 500_000, greedy, 0.1),
        Row("America heuristic", america("heuristic"), 400_000, greedy, 1 / 15),
        Row("America expert", america("expert"), 6000),
    ]
    for variant in "wuppertal", "hollandica":
        for policy, games, against, target in [
            ("random", 1_000_000, "random", 0.8),
            ("greedy", 800_000, "greedy", 0.8),
            ("heuristic", 100_000, "greedy", 0.1),
        ]:
            title, command = f"{variant.title()} {policy}", ("bears", variant, against, 2, 50_000)
            rows.append(Row(title, bears(variant, policy), games, command, target))
    for policy, games, target in ("hold_at", 10_000_000, 0.5), ("random", 2_000_000, 0):
        spec = {"game": PIG, "policies": [policy]}
        rows.append(Row(f"Pig {policy}", spec, games, ("pig", policy, games // 3), target))
    for title, game, spec in [
        ("America", "america", america),
        ("Wuppertal", "bears", partial(bears, "wuppertal")),
        ("Hollandica", "bears", partial(bears, "hollandica")),
    ]:
        starter = str(ROOT / f"src/rollsim/games/{game}/templates/my_policy.py")
        plain = spec({"policy": starter, "compile": False})
        rows.append(Row(f"{title} starter, uncompiled", plain, 3000, least=300))
    return rows


@cache
def _installed(commit: str) -> tuple[str, ...]:
    """The command of a commit, in an environment of its own."""
    python = str(Path("earlier/bin/python").absolute())
    measure(
        "git", "-C", ROOT, "archive", "-o", Path("earlier.tar.gz").absolute(), "--prefix=r/", commit
    )
    measure(sys.executable, "-m", "venv", "earlier")
    measure(python, "-m", "pip", "install", "./earlier.tar.gz")
    return python, "-m", "rollsim"


def _in_turns(*measurers: Callable[[], float]) -> list[tuple[float, ...]]:
    """Each one's figures. They take turns, so that a slow spell of the machine hits them all."""
    return list(zip(*([each() for each in measurers] for _ in range(_REPEATS)), strict=True))


def _ratio(ours: tuple[float, ...], theirs: tuple[float, ...]) -> tuple[float, str]:
    ratios = [one / other for one, other in zip(ours, theirs, strict=True)]
    middle = statistics.median(ratios)
    return middle, f"{middle:.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def _rate_in_c(program: str, *arguments: str | int) -> float:
    return int(arguments[-1]) / measure(f"./{program}", *arguments).cpu_seconds


def speed(yardstick: Path | None, against: str | None, rows: str) -> None:
    for game in ("america", "bears", "pig") if yardstick else ():
        measure("cc", "-O3", "-march=native", f"{yardstick}/{game}.c", "-o", game, "-lm")
    for row in (each for each in _rows() if re.search(rows, each.title)):
        rate = partial(slope, row.spec, row.games, "--threads", 1)
        rivals: dict[str, tuple[Callable[[], float], float]] = {}
        if yardstick and row.yardstick:
            rivals["the yardstick"] = partial(_rate_in_c, *row.yardstick), row.target
        if against:
            rivals[against] = partial(rate, command=_installed(against)), _NOISE
        if row.built_in:
            same = partial(slope, america(row.built_in), row.games, "--threads", 1)
            rivals["the built-in"] = same, _OWN_TO_BUILT_IN
        ours, *others = _in_turns(rate, *(measurer for measurer, _ in rivals.values()))
        middle = statistics.median(ours)
        show(row.title, f"{middle:,.0f} games/s", str(row.least or ""), middle >= row.least)
        for (name, (_, target)), theirs in zip(rivals.items(), others, strict=True):
            ratio, text = _ratio(ours, theirs)
            show(f"  to {name}", text, f"{target:.2g}" if target else "", ratio >= target)


def threads() -> None:
    one, two = (slope(america("greedy"), 10**7, "--threads", n, clock="seconds") for n in (1, 2))
    show("Two threads against one", f"{two / one:.2f} times", "1.8", two / one >= 1.8)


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


def cold_start(against: str | None) -> None:
    """CPU time from an empty cache."""
    templates = ROOT / "src/rollsim/games"
    for title, file, games, target in [
        ("A first question in America", templates / "america/templates/questions.yaml", 200, 0.4),
        ("A first question in Bears", templates / "bears/templates/questions.yaml", 200, 0.4),
        ("The quickstart's policies", ROOT / "experiments/quickstart.yaml", 2000, 0.75),
    ]:
        commands = [COMMAND, _installed(against)] if against else [COMMAND]
        ours, *theirs = _in_turns(*(partial(_cold_run, each, file, games) for each in commands))
        show(title, f"{statistics.median(ours):.1f} CPU s")
        if theirs:
            ratio, text = _ratio(ours, theirs[0])
            show(f"  to {against}", text, f"{target} of 1.3.0", ratio <= target)


def _cold_run(command: tuple[str, ...], file: Path, games: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        arguments = "run", file, "--games", games, "--out", f"{folder}/out"
        return measure(*command, *arguments, ROLLSIM_CACHE_DIR=f"{folder}/cache").cpu_seconds


def start_up(against: str | None) -> None:
    spec, folder = america("greedy", "random", "heuristic"), str(Path("cold-cache").absolute())

    def seconds(command: tuple[str, ...] = COMMAND) -> float:
        return run(spec, 1000, command=command, ROLLSIM_CACHE_DIR=folder).seconds

    cold, warm = seconds(), seconds()
    show("First run, compiling", f"{cold:.1f} s", "60 s", cold < 60)
    show("1,000 games with their report", f"{warm:.1f} s", "5 s", warm < 5)
    if against:
        seconds(_installed(against))
        ratio, text = _ratio(*_in_turns(seconds, partial(seconds, _installed(against))))
        show(f"Time of a warm start, to {against}", text, "1", ratio <= 1)
    helped = min(measure(*COMMAND, "--help").seconds for _ in range(3))
    show("--help", f"{helped:.2f} s", "0.3 s", helped < 0.3)
