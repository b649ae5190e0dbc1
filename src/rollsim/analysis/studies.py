"""Deeper analyses. A game names a module for each of its own, with two functions.

`prepare(experiment)` runs before anything is written, and raises if the study cannot be run.
`run_study(experiment, games, runner)` plays its stages and gives a chapter of the report.
"""

import importlib
from collections.abc import Iterator
from typing import Protocol, cast

from rollsim.engine.game import Game
from rollsim.experiment.model import Experiment
from rollsim.report.content import Block, Chapter
from rollsim.runner.stages import Runner

Blocks = Iterator[Block]  # of one section


class Study(Protocol):
    def prepare(self, experiment: Experiment) -> None: ...

    def run_study(self, experiment: Experiment, games: int, runner: Runner) -> Chapter: ...


def find_study(game: Game, name: str) -> Study:
    return cast(Study, importlib.import_module(game.studies[name]))
