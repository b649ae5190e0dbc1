"""Games per CPU second through `rollsim run`, beside the C yardstick if there is one."""

from pathlib import Path

from benchmarks.measuring import COMMAND, ROOT, america, bears, measure, run, show, slope


def speed(yardstick: Path | None) -> None:
    for game in ("america", "bears") if yardstick else ():
        measure("cc", "-O3", "-march=native", f"{yardstick}/{game}.c", "-o", game, "-lm")

    def compare(what: str, rate: float, target: float, *command: str | int) -> None:
        if not yardstick:
            show(what, f"{rate:,.0f} games/s")
            return
        theirs = int(command[-1]) / measure(*command).cpu_seconds
        figure = f"{rate:,.0f} games/s, {rate / theirs:.2f} of C's {theirs:,.0f}"
        show(what, figure, f"{target:.2g}", rate / theirs >= target)

    rates = {}
    for policy, games, against, target in [
        ("random", 12_000_000, ("random", 4_000_000), 0.6),
        ("greedy", 5_000_000, ("greedy", 1_000_000), 0.8),
        ("heuristic", 300_000, ("greedy", 1_000_000), 1 / 15),
    ]:
        rates[policy] = slope(america(policy), games, "--threads", 1)
        compare(f"America {policy}", rates[policy], target, "./america", *against)
    own = slope(america(str(ROOT / "benchmarks/own_greedy.py")), 5_000_000, "--threads", 1)
    show("America greedy as a user's policy", f"{own / rates['greedy']:.2f} of the built-in")
    for variant in "wuppertal", "hollandica":
        for policy, games, against, target in [
            ("random", 1_000_000, "random", 0.8),
            ("greedy", 800_000, "greedy", 0.8),
            ("heuristic", 60_000, "greedy", 0.1),
        ]:
            rate = slope(bears(variant, policy), games, "--threads", 1)
            command = "./bears", variant, against, 2, 150_000
            compare(f"{variant.title()} {policy}", rate, target, *command)


def threads() -> None:
    one, two = (slope(america("greedy"), 10**7, "--threads", n, clock="seconds") for n in (1, 2))
    show("Two threads against one", f"{two / one:.2f} times", "1.8", two / one >= 1.8)


def start_up() -> None:
    spec, cache = america("greedy", "random", "heuristic"), str(Path("cold-cache").absolute())
    cold, warm = (run(spec, 1000, ROLLSIM_CACHE_DIR=cache).seconds for _ in range(2))
    show("First run, compiling", f"{cold:.1f} s", "60 s", cold < 60)
    show("1,000 games with their report", f"{warm:.1f} s", "5 s", warm < 5)
    helped = min(measure(*COMMAND, "--help").seconds for _ in range(3))
    show("--help", f"{helped:.2f} s", "0.3 s", helped < 0.3)
