"""Timing real `rollsim` processes."""

import csv
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent
COMMAND = (sys.executable, "-m", "rollsim")
PIG = str(ROOT / "examples/pig/pig.py")
SEED = 314_159  # no tuning or training uses it
Spec = dict[str, Any]
_start_ups: dict[str, float] = {}


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_mb: float
    output: str


def america(*policies: Any, **keys: Any) -> Spec:
    return {"game": "rolling-america", "policies": list(policies), **keys}


def bears(variant: str, *policies: Any, **keys: Any) -> Spec:
    rules = {"variant": variant}
    return {"game": "rolling-bears", "rules": rules, "policies": list(policies), **keys}


def measure(*command: Any, **environment: str) -> Cost:
    began = time.perf_counter()
    with tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen(
            list(map(str, command)), stdout=output, stderr=output, env=os.environ | environment
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - began, status
        output.seek(0)
        if status:
            raise SystemExit(f"{command} failed:\n{output.read()}")
        megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        return Cost(seconds, usage.ru_utime + usage.ru_stime, megabytes, output.read())


def run_arguments(spec: Spec, games: int) -> list[str]:
    Path("bench.json").write_text(json.dumps(spec | {"games": games}))
    shutil.rmtree("out", ignore_errors=True)
    return ["run", "bench.json", "--out", "out", "--fresh"]


def run(spec: Spec, games: int, *options: Any, **environment: str) -> Cost:
    return measure(*COMMAND, *run_arguments(spec, games), *options, **environment)


def summary() -> list[dict[str, str]]:
    """The rows of the latest run."""
    with Path("out/summary.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def slope(spec: Spec, games: int, *options: Any, clock: str = "cpu_seconds", **how: Any) -> float:
    """Games a second between a small run and a large one, which takes the start-up off."""
    few = max(games // 1000, 2)
    key = repr((spec, few, options, clock, how))
    if key not in _start_ups:
        _start_ups[key] = min(getattr(run(spec, few, *options, **how), clock) for _ in range(2))
    taken = getattr(run(spec, games, *options, **how), clock) - _start_ups[key]
    return float((games - few) / taken)


def checked_out(commit: str) -> Path:
    """A folder with the source of a commit."""
    archive, folder = Path("earlier.tar").absolute(), Path("earlier").absolute()
    measure("git", "-C", ROOT, "archive", "-o", archive, "--prefix=earlier/", commit, "src")
    measure("tar", "-xf", archive)
    return folder


def in_turns(repeats: int, *measurers: Callable[[], float]) -> list[tuple[float, ...]]:
    """Each one's figures. They take turns, so that a slow spell of the machine hits them all."""
    return list(zip(*([each() for each in measurers] for _ in range(repeats)), strict=True))


def ratio(ours: Sequence[float], theirs: Sequence[float]) -> str:
    """The median of the ratios, and their range."""
    ratios = [one / other for one, other in zip(ours, theirs, strict=True)]
    return f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def show(what: str, figure: str, target: str = "", is_met: bool = True) -> None:
    verdict = f"{'meets' if is_met else 'MISSES'} {target}" if target else ""
    print(f"{what:<52} {figure:<44} {verdict}".rstrip(), flush=True)
