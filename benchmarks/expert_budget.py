"""What a higher `budget` buys America's `expert`, in played games on paired dice.

Each roll's luck is taken off the score: its value, less the mean value of a random sample of the
rolls that could have come. That averages exactly zero, and leaves a sixth of the spread.
"""

import numpy as np

from benchmarks.measuring import SEED, america, show
from rollsim.coach.rollouts import mean_over
from rollsim.compiled.bits import members
from rollsim.compiled.jit import Struct, kernel
from rollsim.compiled.structs import copy_struct, local
from rollsim.engine.table import Table
from rollsim.games.america.coach.evaluator import ExpertEvaluator
from rollsim.games.america.notation.recording import log_of
from rollsim.games.america.policies.expert.player import value_of
from rollsim.games.america.rules import stepping
from rollsim.games.america.rules.position import POSITION, color_of, make_die
from rollsim.simulation.match import Match
from rollsim.workflows.loading import load_experiment

_GAMES, _BUDGET = 1500, 12


@kernel
def _mean_value(setup: Struct, sheet: Struct, search: Struct, rolls: np.ndarray) -> float:
    rolled, total = local(POSITION), 0.0
    for index in range(len(rolls)):
        copy_struct(rolled, sheet)
        rolled.die, rolled.other = rolls[index, 0], rolls[index, 1]
        rolled.bag ^= 1 << color_of(rolled.die) | 1 << color_of(rolled.other)
        total += value_of(setup, rolled, search)
    return total / len(rolls)


def _sample_rolls(bag: int, chance: np.random.Generator) -> np.ndarray:
    """Every die comes twice, and every roll is as likely as any other."""
    colors = chance.permutation(members(bag))[:, None]
    numbers, shifts = np.arange(6), chance.integers(6, size=colors.shape)
    firsts = make_die(colors, 1 + numbers)
    seconds = make_die(np.roll(colors, 1), 1 + (numbers + shifts) % 6)
    return np.column_stack([firsts.ravel(), seconds.ravel()])


def _scores_less_luck(table: Table, games: int) -> np.ndarray:
    evaluator, match = ExpertEvaluator(table.rules), Match(table, SEED, 0)
    setup, search, chance = (
        evaluator.setup,
        evaluator.new_search_state(),
        np.random.default_rng(SEED),
    )
    scores = np.zeros(games)
    for game in range(games):
        log = log_of(match, game)
        *sheets, end = stepping.sheets_of(setup, log)
        scores[game] = stepping.score_of(end)
        for sheet, turn in zip(sheets, stepping.turns_of(log), strict=True):
            scores[game] -= _mean_value(setup, sheet, search, np.array([[die for die, _ in turn]]))
            scores[game] += _mean_value(setup, sheet, search, _sample_rolls(sheet["bag"], chance))
    return scores


def budget(games: int = _GAMES) -> None:
    slow = {"name": "slow", "policy": "expert", "params": {"budget": _BUDGET}}
    cells = load_experiment(america("expert", slow) | {"games": games}).cells
    usual, higher = (_scores_less_luck(cell.table, games) for cell in cells)
    show("expert, less luck", f"{mean_over(usual).text()} Xs")
    show(f"with budget {_BUDGET}", f"{mean_over(higher).text()} Xs")
    gain = mean_over(usual - higher)
    show("  gain", f"{gain.text()} Xs in {games:,} paired games", "0.05", gain.low >= 0.05)
