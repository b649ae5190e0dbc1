"""Deeper analyses. Each is a package whose `study` module has two functions.

`prepare(experiment)` runs before anything is written, and raises if the study cannot be run.
`run_study(experiment, games, runner)` plays its stages and gives a chapter of the report.
"""

import importlib
from typing import Protocol, cast

from rollsim.core.content import Chapter
from rollsim.experiment.model import Experiment
from rollsim.runner.stages import Runner


class Study(Protocol):
    def prepare(self, experiment: Experiment) -> None: ...

    def run_study(self, experiment: Experiment, games: int, runner: Runner) -> Chapter: ...


def find_study(name: str) -> Study:
    return cast(Study, importlib.import_module(f"{__name__}.{name}.study"))
