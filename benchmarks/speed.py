"""Games per CPU second through `rollsim run`, beside C and perhaps an earlier commit.

The output is the table of docs/performance.md.
"""

import json
import os
import platform
import re
import statistics
import subprocess
import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from llvmlite.binding import get_host_cpu_features

from benchmarks.measuring import (
    PIG,
    ROOT,
    Spec,
    america,
    bears,
    in_turns,
    measure,
    ratio,
    show,
    slope,
)

_REPEATS = 5
_SECONDS = 1.0  # of play in each timed run
_FEW_GAMES = 20
_AVX_512 = "avx512", "avx10", "evex", "gfni"

# The playbook that the study of powers once gave. It is fixed here, so that figures compare.
_GUARD = "(stuck and (round == 8 or number in [1, 6]) or least_kills >= 2)"
_PLAYBOOK = [
    {"prefer": f"guard and {_GUARD} or not guard and not {_GUARD}"},
    {
        "avoid": "color_change and not "
        "(fits == 0 and numbers_fit <= 2 or least_kills >= 3 or dice_left <= 8)"
    },
    {"avoid": "dupe and not (adjacent and surplus >= 2 or round == 8)"},
    {"least": "cross + skip + kills + blocks_other"},
    {"prefer": "not (color_change or cross or skip)"},
    {"prefer": "dead"},
    {"least": "numbers_fit - spares - dupe"},
    {
        "prefer": "number in [1, 6] and state in [WA, IN, TX, FL, OH, NJ] or "
        "number in [2, 5] and state in [ID, SD, WY, KY, PA, NJ] or "
        "number in [3, 4] and state in [UT, IA, NE, MO, WV, NY]"
    },
    {"least": "options_lost"},
]


@dataclass(frozen=True)
class Row:
    title: str
    spec: Spec
    games: int  # about a tenth of a second's
    yardstick: tuple[Any, ...] = ()  # the C program and its arguments; the last is games


def _with_habits(policy: str, *habits: dict[str, str]) -> Spec:
    return america({"policy": policy, "params": {"habits": list(habits)}})


def _main_rows() -> list[Row]:
    rows = [
        Row("America `random`", america("random"), 300_000, ("america", "random", 2_000_000)),
        Row("America `greedy`", america("greedy"), 100_000, ("america", "greedy", 500_000)),
        Row("America `heuristic`", america("heuristic"), 15_000),
        Row("America `expert`", america("expert"), 250),
        Row("America, a playbook of nine lines", _with_habits("playbook", *_PLAYBOOK), 4000),
        Row(
            "America `heuristic` with `avoid: kills > 0`",
            _with_habits("heuristic", {"avoid": "kills > 0"}),
            1500,
        ),
        Row("America `greedy`, every turn kept", america("greedy", keep={"turns": "all"}), 1000),
    ]
    for variant in "wuppertal", "hollandica":
        for policy, games in ("heuristic", 3000), ("expert", 40):
            rows.append(Row(f"{variant.title()} `{policy}`", bears(variant, policy), games))
    return rows


def _other_rows() -> list[Row]:
    rows = []
    for variant in "wuppertal", "hollandica":
        for policy in "random", "greedy":
            title, command = f"{variant.title()} `{policy}`", ("bears", variant, policy, 2, 50_000)
            rows.append(Row(title, bears(variant, policy), 30_000, command))
    for policy in "hold_at", "random":
        spec = {"game": PIG, "policies": [policy]}
        rows.append(Row(f"Pig `{policy}`", spec, 200_000, ("pig", policy, 2_000_000)))
    for file, policy in ("random", "random"), ("greedy", "greedy"), ("counting", "greedy"):
        spec = america(str(ROOT / f"benchmarks/own_{file}.py"))
        rows.append(Row(f"`own_{file}.py`", spec, 100_000, ("america", policy, 1_000_000)))
    for title, game, spec_of in [
        ("America", "america", america),
        ("Wuppertal", "bears", partial(bears, "wuppertal")),
    ]:
        starter = str(ROOT / f"src/rollsim/games/{game}/templates/my_policy.py")
        plain = spec_of({"policy": starter, "compile": False})
        rows.append(Row(f"{title}, the starter policy with `compile: false`", plain, 200))
    return rows


class _Rollsim:
    """One checkout's rollsim in a process that stays, as starting takes longer than a timed run."""

    def __init__(self, stack: ExitStack, checkout: Path, avx_512: bool) -> None:
        settings = {"PYTHONPATH": str(checkout / "src")} | ({} if avx_512 else _without_avx_512())
        process = subprocess.Popen(
            [sys.executable, "-P", ROOT / "benchmarks/timed_runs.py"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | settings,
        )
        self._process: Any = stack.enter_context(process)

    def _seconds(self, spec: Spec, games: int) -> float:
        print(json.dumps(spec | {"games": games}), file=self._process.stdin, flush=True)
        return float(self._process.stdout.readline())

    def timer(self, row: Row) -> Callable[[], float]:
        """Gives games a second. The cost of a run of very few games is taken off."""
        few = min(_FEW_GAMES, row.games // 10)
        report = min(self._seconds(row.spec, few) for _ in range(2))

        def rate(games: int) -> float:
            return (games - few) / max(self._seconds(row.spec, games) - report, _SECONDS / 20)

        return partial(rate, round(rate(3 * row.games) * _SECONDS))


def _without_avx_512() -> dict[str, str]:
    """Have numba compile as for a Zen 3, which has AVX2."""
    features = get_host_cpu_features()
    if not features.get("avx512f"):
        return {}
    signed = (
        f"+{name}" if is_there and not name.startswith(_AVX_512) else f"-{name}"
        for name, is_there in sorted(features.items())
    )
    return {"NUMBA_CPU_NAME": "znver3", "NUMBA_CPU_FEATURES": ",".join(signed)}


@cache
def _built(program: str, avx_512: bool) -> str:
    built, source = f"./{program}-{avx_512}", ROOT / f"benchmarks/yardstick/{program}.c"
    limits = ["-mno-avx512f"] if platform.machine() == "x86_64" and not avx_512 else []
    measure("cc", "-O3", "-march=native", *limits, source, "-o", built, "-lm")
    return built


def _rate_in_c(avx_512: bool, program: str, *arguments: Any) -> float:
    return int(arguments[-1]) / measure(_built(program, avx_512), *arguments).cpu_seconds


def _show_table(rows: list[Row], earlier: Path | None, pattern: str, avx_512: bool) -> None:
    headings = ["games a second", "to C", *(["to the earlier commit"] if earlier else [])]
    print(f"| what plays | {' | '.join(headings)} |\n|---|{'--:|' * len(headings)}")
    with ExitStack() as stack:
        ours, *theirs = (_Rollsim(stack, each, avx_512) for each in (ROOT, earlier) if each)
        for row in (each for each in rows if re.search(pattern, each.title)):
            in_c = [partial(_rate_in_c, avx_512, *row.yardstick)] if row.yardstick else []
            timers = ours.timer(row), *in_c, *(each.timer(row) for each in theirs)
            rates, *others = in_turns(_REPEATS, *timers)
            ratios = [*([] if in_c else [""]), *(ratio(rates, each) for each in others)]
            rounded = float(f"{statistics.median(rates):.3g}")
            print(f"| {row.title} | {rounded:,.0f} | {' | '.join(ratios)} |", flush=True)


def speed(earlier: Path | None, pattern: str, avx_512: bool = False) -> None:
    _show_table(_main_rows(), earlier, pattern, avx_512)


def more_speeds(earlier: Path | None, pattern: str) -> None:
    _show_table(_other_rows(), earlier, pattern, avx_512=False)


def threads() -> None:
    one, two = (slope(america("greedy"), 10**7, "--threads", n, clock="seconds") for n in (1, 2))
    show("Two threads against one", f"{two / one:.2f} times", "1.8", two / one >= 1.8)
