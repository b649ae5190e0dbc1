"""Memory, interruptions, checkpoints, Dask and large sweeps."""

import random
import signal
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.measuring import COMMAND, america, measure, run, run_arguments, show, slope

# The command, with the time that it spends saving checkpoints printed at the end.
_TIMING_CHECKPOINTS = """
import atexit, time
from rollsim.cli import main
from rollsim.runner.checkpoints import Checkpoints
save, spent = Checkpoints.save, []
def timed(*arguments, **keywords):
    began = time.perf_counter()
    saved = save(*arguments, **keywords)
    spent.append(time.perf_counter() - began)
    return saved
Checkpoints.save = timed
atexit.register(lambda: print(sum(spent)))
main()
"""


def memory() -> None:
    run(america("greedy", "random"), 2)
    small, large = (run(america("greedy", "random"), games).peak_mb for games in (10**6, 10**7))
    figure = f"{small:.0f} MB and {large:.0f} MB"
    show("Peak memory at 1 and 10 million games", figure, "600 MB", max(small, large) < 600)


def _stopped(arguments: list[str], after: float, ending: int) -> float:
    """Seconds from a signal to the end of the run."""
    quiet = subprocess.DEVNULL
    # A benchmark that runs in the background ignores Ctrl-C, and the run would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen([*COMMAND, *arguments], stdout=quiet, stderr=quiet) as process:
        time.sleep(after)
        if process.poll() is not None:
            raise SystemExit("The run ended before it could be stopped.")
        process.send_signal(ending)
        sent = time.perf_counter()
    return time.perf_counter() - sent


def _csv_files() -> list[bytes]:
    return [path.read_bytes() for path in sorted(Path("out").glob("*.csv"))]


def interruptions() -> None:
    arguments = run_arguments(america("heuristic", "expert"), 10**9)
    slowest = max(_stopped(arguments, after, signal.SIGINT) for after in (0.5, 1.5, 4))
    show("Ctrl-C", f"{slowest:.2f} s", "2 s", slowest < 2)
    spec, chance = america("greedy", "random"), random.Random(1)
    endless = [word for word in run_arguments(spec, 10**9) if word != "--fresh"]
    for _ in range(10):
        _stopped([*endless, "--threads", "1"], chance.uniform(1, 8), signal.SIGKILL)
    reached = max(int(path.stem.partition("-")[2]) for path in Path("out").rglob("*.sums"))
    measure(*COMMAND, *endless, "--games", reached + 10**6)
    resumed = _csv_files()
    run(spec, reached + 10**6)
    is_same = resumed == _csv_files()
    show("Killed ten times and resumed", f"{reached:,} games kept", "the same bytes", is_same)


def cluster() -> None:
    spec = america("greedy")
    games = int(65 * slope(spec, 5_000_000, "--threads", 2, clock="seconds"))
    script = sys.executable, "-c", _TIMING_CHECKPOINTS
    threads = measure(*script, *run_arguments(spec, games), "--threads", 2)
    share = float(threads.output.split()[-1]) / threads.seconds
    show(f"Checkpoints, in a run of {threads.seconds:.0f} s", f"{share:.3%}", "2%", share < 0.02)
    ratio = threads.seconds / run(spec, games, "--threads", 2, "--scheduler", "local").seconds
    show("Two Dask workers against two threads", f"{ratio:.2f}", "0.85", ratio >= 0.85)


def sweeps() -> None:
    costs = []
    for guards in 10, 100:
        sweep = {"rules.guards": list(range(guards)), "rules.dupes": list(range(5))}
        costs.append(run(america("greedy", "random", sweep=sweep), 20_000))
    small, large = costs
    figure = f"{small.seconds:.1f} s and {large.seconds:.1f} s"
    show("100 cells and 1,000", figure, "ten times", large.seconds <= 10 * small.seconds)
    show("Peak memory at 1,000 cells", f"{large.peak_mb:.0f} MB", "1 GB", large.peak_mb < 1000)
