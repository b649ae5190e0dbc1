"""Shared by the tests that run experiments."""

import csv
import ctypes
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

SHEETS = ("summary.csv", "distribution.csv", "comparisons.csv")
COMMAND = (sys.executable, "-m", "rollsim")
# These begin a script. Collecting garbage, or drawing, would take much of a short one's time.
NO_COLLECTING = "import atexit, gc; gc.disable(); atexit.register(gc.freeze)"
NO_PICTURES = (
    f"{NO_COLLECTING}; from rollsim.report.plotting import figures; "
    "figures.draw_figure = lambda *_: bytes(24)"
)
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
CHILDREN = []  # each test ends those that it added
_PRCTL = ctypes.CDLL(None).prctl if sys.platform == "linux" else None
_SIGNAL_AT_PARENTS_DEATH = 1


def experiment_file(name="experiment.yaml", **keys):
    content = {"game": "rolling-america", "games": 300, "policies": ["greedy", "random"]} | keys
    Path(name).write_text(json.dumps(content), "utf-8")
    return name


def rows_of(folder, name="summary.csv"):
    with (Path(folder) / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def sheet_bytes(folder):
    return {name: (Path(folder) / name).read_bytes() for name in SHEETS}


class Child(subprocess.Popen):
    """A process that hears Ctrl-C however pytest was started, and cannot outlive its test."""

    def __init__(self, command, **options):
        if sys.platform != "win32":
            options |= {"preexec_fn": _prepare_child, "start_new_session": True}
        super().__init__(command, **options)
        CHILDREN.append(self)

    def __exit__(self, kind, *details):
        if kind:
            self.end()
        super().__exit__(kind, *details)

    def end(self):
        """Kill it, and all that it has started."""
        if self.poll() is None and sys.platform != "win32":
            os.killpg(self.pid, signal.SIGKILL)
        self.kill()
        self.wait()


def _prepare_child():
    # A shell starts a background job with Ctrl-C ignored, and that is inherited.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if _PRCTL:
        _PRCTL(_SIGNAL_AT_PARENTS_DEATH, int(signal.SIGKILL))


def start(*arguments, **options):
    return Child([*COMMAND, *map(str, arguments)], **PIPES | options)


def claims(folder, chapter="comparison"):
    found = json.loads((Path(folder) / "findings.json").read_text("utf-8"))
    return [finding["claim"] for finding in found[chapter]["findings"]]
