"""What `decide` and `subtract_luck` promise: few games, less noise, and no false statements."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from unittest.mock import patch

import numpy as np

from rollsim.engine.game import LuckModel
from rollsim.engine.table import Table
from rollsim.luck.evaluated import evaluated_luck
from rollsim.players.solver.solution import Solution
from rollsim.players.solver.store import solution_of
from rollsim.players.solver.table import ValueTable
from rollsim.plugins.registry import game_of
from rollsim.simulation.luck import Luck, luck_at
from rollsim.simulation.match import play


def _random_model(_luck: Luck, table: Table) -> LuckModel:
    """The game's own network with random weights, or its solution with random values."""
    game, random = game_of(table), np.random.default_rng(0)
    if game.luck:
        good = game.luck()
        weights = random.integers(-600, 600, good.memory.nbytes // 2, np.int16)
        return replace(good, memory=weights.view(good.kind.dtype)[0])
    solution = solution_of(game, table.rules, len(table.seats))
    entries = np.array(solution.table.entries)
    entries["value"] = random.random(len(entries))
    return evaluated_luck(Solution(solution.problem, ValueTable(entries)).evaluator())


@contextmanager
def bad_models() -> Iterator[None]:
    with patch.object(Luck, "model", _random_model):
        yield


def luck_in_errors(table: Table, games: int, seed: int) -> float:
    """The first seat's mean luck, in standard errors. It is what a mean would be moved by."""
    luck = play(table, seed, 0, games, luck_at([table])).luck
    assert luck is not None
    return float(luck[0].mean() / luck[0].std() * games**0.5)
