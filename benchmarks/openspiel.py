"""`search` and `solve` beside OpenSpiel's, in Pig. It needs `pip install open_spiel cvxpy`."""

import importlib
import importlib.util
import math
import statistics
import sys
import time
from dataclasses import dataclass, field
from typing import Any

from benchmarks.measuring import PIG, SEED, show
from rollsim.engine.protocol import CHANCE, OVER
from rollsim.engine.table import Table
from rollsim.experiment.players import built_in_player
from rollsim.inputs.documents import from_python
from rollsim.players.optimal import solved
from rollsim.players.solver.problem import Problem
from rollsim.players.solver.solving import solve_into
from rollsim.players.solver.table import ValueTable
from rollsim.plugins.registry import read_game

_GAMES_BY_BUDGET = {10_000: 600, 100_000: 150}
_UCT_C = 2.0  # as in OpenSpiel's own example
_ROLL, _HOLD = 0, 1  # in both programs


@dataclass
class _Side:
    """One bot's part in a match. A loss is the chance of winning that a move threw away."""

    seconds: float = 0.0
    losses: list[float] = field(default_factory=list)
    wins: list[bool] = field(default_factory=list)

    @property
    def pace(self) -> float:
        return self.seconds / len(self.losses)


class _Duel:
    """Both programs follow the same games of Pig to 100."""

    def __init__(self, pyspiel: Any, budget: int) -> None:
        game, rules = read_game(from_python(PIG)), {"target": 100}
        player = built_in_player(game, rules, "search", budget=budget)
        self.bot = game.own_bot(player, Table(game.name, rules, (player, player), code=game.code))
        self.opening, self.exact = game.opening(rules, 2), solved(game, rules, 2).evaluator()
        self.pyspiel, self.their_game = pyspiel, pyspiel.load_game("pig")

    def play(self, simulations: int, games: int) -> tuple[_Side, _Side]:
        evaluator = self.pyspiel.RandomRolloutEvaluator(1, SEED)
        rival = self.pyspiel.MCTSBot(
            self.their_game, evaluator, _UCT_C, simulations, 1000, True, SEED, False
        )
        ours, theirs = _Side(), _Side()
        for index in range(games):
            sides = (theirs, ours) if index % 2 else (ours, theirs)
            state, mirror = self.opening.copy(), self.their_game.new_initial_state()
            state.seed_policies(SEED + 1, index)
            while (seat := state.to_move) != OVER:
                if seat == CHANCE:
                    mirror.apply_action(state.roll_noting(SEED, index)[0] - 1)
                    continue
                began = time.process_time()
                move = state.ask(self.bot) if sides[seat] is ours else rival.step(mirror)
                sides[seat].seconds += time.process_time() - began
                values = [self._value(state, each, seat) for each in (_ROLL, _HOLD)]
                sides[seat].losses.append(max(values) - values[move])
                state.apply(move)
                mirror.apply_action(move)
            for seat, side in enumerate(sides):
                side.wins.append(state.score(seat) > state.score(1 - seat))
        return ours, theirs

    def _value(self, state: Any, move: int, seat: int) -> float:
        after = state.copy()
        after.apply(move)
        return float(self.exact.values(after.position)[seat])


def _percent(samples: list[Any]) -> str:
    margin = 1.96 * statistics.pstdev(map(float, samples)) / math.sqrt(len(samples))
    return f"{statistics.fmean(samples):.2%} ± {margin:.2%}"


def _search(pyspiel: Any) -> None:
    for budget, games in _GAMES_BY_BUDGET.items():
        duel, simulations = _Duel(pyspiel, budget), budget // 400
        for _ in range(2):
            ours, theirs = duel.play(simulations, 8)
            simulations = math.ceil(simulations * 2.2 * ours.pace / theirs.pace)
        ours, theirs = duel.play(simulations, games)
        share, what = ours.pace / theirs.pace, f"search at {budget:,}, MCTSBot at {simulations:,}"
        figure = f"{1e6 * ours.pace:,.0f} and {1e6 * theirs.pace:,.0f} µs"
        show(f"{what}: a move", figure, "half the time", share <= 0.5)
        show(f"{what}: wins", _percent(ours.wins), "50%", statistics.fmean(ours.wins) >= 0.5)
        loses_less = statistics.fmean(ours.losses) <= statistics.fmean(theirs.losses)
        figure = f"{_percent(ours.losses)} and {_percent(theirs.losses)}"
        show(f"{what}: loss", figure, "no more", loses_less)


def _solve(pyspiel: Any) -> None:
    iteration = importlib.import_module("open_spiel.python.algorithms.value_iteration")
    their_game = pyspiel.load_game("pig", {"winscore": 40})
    sys.setrecursionlimit(100_000)  # It lists the positions by recursion.
    began = time.process_time()
    # Its threshold is far looser than ours, which only favors it.
    values = iteration.value_iteration(their_game, depth_limit=-1, threshold=1e-3, cyclic_game=True)
    their_seconds = time.process_time() - began
    their_value = (1 + values[str(their_game.new_initial_state())]) / 2

    game, rules = read_game(from_python(PIG)), {"target": 40}
    value = solved(game, rules, 2).value[0]
    for _ in range(2):  # The first time may compile.
        began, problem = time.process_time(), Problem(game, rules, 2)
        solve_into(ValueTable(), problem, problem.opening.position)
        seconds = time.process_time() - began
    figure = f"{value:.6f} and {their_value:.6f}"
    show("Pig to 40: solve, value iteration", figure, "equal", abs(value - their_value) < 0.005)
    figure = f"{seconds:.3f} s and {their_seconds:.1f} s: {their_seconds / seconds:,.0f} times"
    show("Pig to 40: their CPU times", figure, "50 times", their_seconds >= 50 * seconds)


def openspiel() -> None:
    if not importlib.util.find_spec("pyspiel"):
        print("Skipped, as OpenSpiel is not installed.")
        return
    pyspiel = importlib.import_module("pyspiel")
    _search(pyspiel)
    _solve(pyspiel)
