"""What the kept tables cost, and `simulate` in a loop."""

import statistics
import time

import pandas as pd

import rollsim
from benchmarks.measuring import america, run, show, slope, summary

_ALL_GAMES = {"games": "all"}


def keeping(games: int = 2_000_000) -> None:
    plain, kept = america("greedy"), america("greedy", keep=_ALL_GAMES)
    run(america("greedy", keep={"games": 1, "rounds": 1, "turns": 1}), 2)
    for clock in "cpu_seconds", "seconds":
        pairs = [[slope(each, 2 * games, clock=clock) for each in (kept, plain)] for _ in range(3)]
        ratio = statistics.median(with_table / without for with_table, without in pairs)
        what = f"greedy with every game kept, by {clock.replace('_', ' ')}"
        show(what, f"{ratio:.2f} of its speed", "0.7", ratio >= 0.7)
    small, large = (run(kept, count).peak_mb for count in (games, 10 * games))
    what = f"Peak memory keeping {games:,} and {10 * games:,}"
    show(what, f"{small:.0f} MB and {large:.0f} MB", "the same, within 5%", large < 1.05 * small)
    mean = float(f"{pd.read_parquet('out/games.parquet', columns=['score']).score.mean():.12g}")
    show("The table's mean", str(mean), "summary.csv", mean == float(summary()[0]["mean"]))
    for table, count in ("rounds", games // 4), ("turns", games // 100):
        speed = slope(america("greedy", keep={table: "all"}), count)
        show(f"greedy with its {table} kept", f"{speed:,.0f} games a CPU second")


def simulating(calls: int = 50) -> None:
    for what, keep in ("", {}), (", all kept", _ALL_GAMES):
        seconds = []
        for seed in range(calls + 1):
            began = time.perf_counter()
            results = rollsim.simulate(america("greedy", keep=keep), games=1000, seed=seed)
            len(results.games if keep else results.summary)
            seconds.append(time.perf_counter() - began)
        usual = 1000 * statistics.median(seconds[1:])
        show(f"A warm simulate of 1,000 greedy games{what}", f"{usual:.1f} ms", "50 ms", usual < 50)
