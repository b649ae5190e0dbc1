"""Which model measures a table's luck, and results with that luck taken off."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from rollsim.engine.game import LuckModel, Played
from rollsim.engine.table import Model, Table
from rollsim.errors import RollsimError
from rollsim.inputs.options import as_data
from rollsim.luck.evaluated import evaluated_luck
from rollsim.players.learner.model import planner_of
from rollsim.players.solver.store import solution_of
from rollsim.players.strong import default_player, small_solution
from rollsim.plugins.registry import game_of
from rollsim.stats.wins import WIN_UNIT, Metric, win_shares
from rollsim.system.fingerprint import fingerprint

SCORE_UNIT = 1024  # Sums are of integers, so a point is cut into this many parts.
_MOST_SETTINGS = 8  # of a game file, each of which may have to be solved
_DITHER_STEP, _DITHER_SPAN = 40_503, 1 << 16


@dataclass(frozen=True)
class Luck:
    """How the luck at some tables is measured, as data that can be sent and hashed."""

    metric: Metric
    own_model: str = ""  # the hash of the game's own model, if it has one
    networks: Mapping[str, Model] = field(default_factory=dict)  # for each setting not solved

    @property
    def is_exact(self) -> bool:
        return not (self.own_model or self.networks)

    @property
    def unit(self) -> int:
        """The integer for one point or one win, once luck is taken off."""
        return SCORE_UNIT if self.metric == "score" else WIN_UNIT

    def model(self, table: Table) -> LuckModel:
        game, setting = game_of(table), (table.rules, len(table.seats))
        if game.luck:
            return game.luck()
        if network := self.networks.get(setting_of(table)):
            return evaluated_luck(planner_of(network, game, *setting).evaluator())
        return evaluated_luck(solution_of(game, *setting).evaluator(), is_exact=True)

    def taken_off(self, results: np.ndarray, luck: np.ndarray, games: np.ndarray) -> np.ndarray:
        """From scores or shares of wins, in the games with these indices. The result is in `unit`s.

        Each game rounds from another offset, so that rounding moves no mean either.
        """
        offsets = games % _DITHER_SPAN * _DITHER_STEP % _DITHER_SPAN / _DITHER_SPAN
        whole = np.floor(luck * self.unit + offsets).astype(np.int64)
        return np.asarray((results * SCORE_UNIT if self.metric == "score" else results) - whole)

    def fair_results(self, played: Played, start: int) -> np.ndarray:
        """By seat and game, for games from the index `start` on."""
        assert played.luck is not None
        results = played.scores if self.metric == "score" else win_shares(played.utilities.T).T
        return self.taken_off(results, played.luck, start + np.arange(results.shape[1]))


def setting_of(table: Table) -> str:
    return fingerprint([as_data(table.rules), len(table.seats)])


def luck_metric(table: Table) -> Metric:
    """What a model would value here. An evaluator values wins at a table."""
    return "score" if game_of(table).luck or len(table.seats) == 1 else "win_rate"


def luck_at(tables: Sequence[Table]) -> Luck | None:
    """One way to measure the luck at all these tables, if there is any. It may solve the game."""
    game, metrics = game_of(tables[0]), set(map(luck_metric, tables))
    if game.luck:
        return Luck("score", game.luck().sha256)
    settings = {setting_of(table): table for table in tables} if game.code else {}
    if not 0 < len(settings) <= _MOST_SETTINGS or len(metrics) > 1:
        return None
    networks = {}
    try:
        for key, table in settings.items():
            if not small_solution(game, table.rules, len(table.seats)):
                seated = (
                    p.model for t in tables for p in t.players if p.model and setting_of(t) == key
                )
                if not (network := next(seated, None) or _trained_network(table)):
                    return None
                networks[key] = network
    except RollsimError:  # There is no trained model, or the solver refuses the game.
        return None
    return Luck(metrics.pop(), networks=networks)


def _trained_network(table: Table) -> Model | None:
    game = game_of(table)
    return game.equip(default_player(game, "expert"), table.rules, len(table.seats)).model
