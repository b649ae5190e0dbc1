"""Shared by the tests that run experiments."""

import csv
import json
import subprocess
import sys
from pathlib import Path

SHEETS = ("summary.csv", "distribution.csv", "comparisons.csv")
COMMAND = (sys.executable, "-m", "rollsim")


def experiment_file(name="experiment.yaml", **keys):
    content = {"game": "rolling-america", "games": 300, "policies": ["greedy", "random"]} | keys
    Path(name).write_text(json.dumps(content), "utf-8")
    return name


def rows_of(folder, name="summary.csv"):
    with (Path(folder) / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def sheet_bytes(folder):
    return {name: (Path(folder) / name).read_bytes() for name in SHEETS}


def start(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*COMMAND, *map(str, arguments)], **pipes, **options)


def claims(folder, chapter="comparison"):
    found = json.loads((Path(folder) / "findings.json").read_text("utf-8"))
    return [finding["claim"] for finding in found[chapter]["findings"]]
