"""Rollouts: `expert` plays a sheet to the end many times, and the luck of the dice is taken out.

The control variates are a few features of each die, such as fitting nowhere. The evaluator's own
measure of luck would remove more noise, but it costs too much.
"""

from collections.abc import Sequence

import numpy as np

from rollsim.coach.rollouts import Rollouts, in_jobs
from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import count_bits
from rollsim.compiled.dice import draw, seed_for
from rollsim.compiled.jit import Struct, inline, kernel, routine
from rollsim.compiled.structs import copy_struct, local
from rollsim.engine.stepping import Stepper
from rollsim.games.america.coach.evaluator import ExpertEvaluator
from rollsim.games.america.policies.action_masks import ANY_MOVE
from rollsim.games.america.policies.expert.player import think
from rollsim.games.america.policies.expert.search_state import play_turn
from rollsim.games.america.policies.luck import fewest_options_lost, surprise
from rollsim.games.america.rules import mechanics
from rollsim.games.america.rules import position as packed

# Each variate has two columns, the second weighted by how much of the game is left.
VARIATES = 14
_IS_WILD, _NO_PLACE, _STUCK, _NO_RESCUE, _OPTIONS_LOST, _FILLING_UP, _ROOMY = range(0, VARIATES, 2)
_FEWEST_TO_FIT = 100


def play_out(
    evaluator: ExpertEvaluator, starts: Sequence[Stepper], count: int, purpose: str
) -> Rollouts:
    def play(start: Stepper, indices: range) -> np.ndarray:
        rows = np.zeros((len(indices), VARIATES + 1))
        search, seed = evaluator.new_search_state(mirrors=True), seed_for(0, f"coach/{purpose}")
        _roll_out(evaluator.setup, start.position, search, seed, indices.start, rows)
        return rows

    rows = in_jobs(play, starts, count)
    scores = rows[..., VARIATES].astype(np.int64)
    return Rollouts(scores[..., None], _without_luck(scores, rows[..., :VARIATES])[..., None])


@kernel
def _roll_out(
    setup: Struct, start: Struct, search: Struct, seed: int, first: int, rows: np.ndarray
) -> None:
    """Fill each row with a rollout's variates and its score. Rollout n always has the same dice."""
    position = local(packed.POSITION)
    for offset in range(len(rows)):
        copy_struct(position, start)
        dice_key, sums = draw(seed, first + offset), rows[offset]
        while not mechanics.is_over(setup, position):
            bag = position.bag
            mechanics.roll_turn(position, dice_key)
            for color in each_bit(bag):
                for number in range(1, 7):
                    die = packed.make_die(color, number)
                    _add_variates(setup, position, die, surprise(position, bag, die), sums)
            think(setup, position, search, ANY_MOVE, ANY_MOVE)
            play_turn(setup, position, search.turns, 0)
        sums[VARIATES] = mechanics.final_score(position)


@routine
def _add_variates(
    setup: Struct, position: Struct, die: int, weight: float, sums: np.ndarray
) -> None:
    turns_left = setup.turns - position.turn
    early = turns_left / setup.turns
    spaces, fits = mechanics.blanks(setup, position, die), mechanics.fitting(setup, position, die)
    spare = count_bits(spaces) - (turns_left - 1) // packed.TURNS_PER_ROUND
    rescues = position.left[packed.GUARDS] + position.left[packed.COLOR_CHANGES]
    if packed.color_of(die) == packed.WILD:
        _add(sums, _IS_WILD, weight, early)
    elif spare != 1:
        _add(sums, _ROOMY if spare > 1 else _FILLING_UP, weight, early)
    if fits:
        fewest = fewest_options_lost(setup, position, die, fits)
        _add(sums, _OPTIONS_LOST, weight * fewest, early)
    else:
        _add(sums, _STUCK if spaces else _NO_PLACE, weight, early)
        _add(sums, _NO_RESCUE, weight / (1 + rescues), early)


@inline
def _add(sums: np.ndarray, variate: int, weight: float, early: float) -> None:
    sums[variate] += weight
    sums[variate + 1] += weight * early


def _without_luck(scores: np.ndarray, variates: np.ndarray) -> np.ndarray:
    """Scores, by sheet and rollout, with the same expectation and less noise.

    What each variate is worth is fitted on one half of the rollouts and applied to the other.
    """
    corrected = scores.astype(float)
    if scores.shape[1] >= _FEWEST_TO_FIT:
        for half in 0, 1:
            known = scores[:, half::2] - scores[:, half::2].mean(axis=1, keepdims=True)
            worth = np.linalg.lstsq(
                variates[:, half::2].reshape(-1, VARIATES), known.ravel(), 1e-4
            )[0]
            corrected[:, 1 - half :: 2] -= variates[:, 1 - half :: 2] @ worth
    return corrected
