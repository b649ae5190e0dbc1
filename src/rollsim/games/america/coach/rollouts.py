"""Rollouts: `expert` plays a sheet to the end many times, and the luck of the dice is taken out.

Each die that falls has a few *traits*, such as fitting nowhere. Less their mean over the dice that
could have fallen, traits average exactly zero, so any multiple of them can be taken off the score
without moving its mean. (The evaluator's luck would remove more noise, at too high a cost.)
"""

import numpy as np

from rollsim.compiled.bits import count_bits, lowest_bit, without_lowest
from rollsim.compiled.dice import draw
from rollsim.compiled.jit import Struct, inline, kernel, routine
from rollsim.compiled.structs import copy_struct, local
from rollsim.games.america.policies.expert.player import play_turn, think
from rollsim.games.america.policies.power_conditions import ANY_MOVE
from rollsim.games.america.rules.mechanics import (
    blanks,
    final_score,
    fitting,
    is_over,
    options_removed,
    roll_turn,
)
from rollsim.games.america.rules.position import (
    COLOR_CHANGES,
    GUARDS,
    POSITION,
    TURNS_PER_ROUND,
    WILD,
    color_of,
    make_die,
    number_of,
)

# Each trait has two columns, the second weighted by how much of the game is left.
_IS_WILD, _NO_PLACE, _STUCK, _NO_RESCUE, _OPTIONS_LOST, _FILLING_UP, _ROOMY, TRAITS = range(
    0, 16, 2
)
_FEWEST_TO_FIT = 100


@kernel
def roll_out(
    setup: Struct,
    start: Struct,
    mind: Struct,
    seed: int,
    first: int,
    scores: np.ndarray,
    traits: np.ndarray,
) -> None:
    """Play on from between two turns, once for each score. Rollout n has the same dice anywhere."""
    position = local(POSITION)
    for offset in range(len(scores)):
        copy_struct(position, start)
        dice_key, sums = draw(seed, first + offset), traits[offset]
        while not is_over(setup, position):
            colors, share = position.bag, 2 / (6 * count_bits(position.bag))
            while colors:
                for number in range(1, 7):
                    _add_traits(setup, position, make_die(lowest_bit(colors), number), -share, sums)
                colors = without_lowest(colors)
            roll_turn(position, dice_key)
            _add_traits(setup, position, position.die, 1.0, sums)
            _add_traits(setup, position, position.other, 1.0, sums)
            think(setup, position, mind, ANY_MOVE, ANY_MOVE)
            play_turn(setup, position, mind.turns, 0)
        scores[offset] = final_score(position)


@routine
def _add_traits(setup: Struct, position: Struct, die: int, weight: float, sums: np.ndarray) -> None:
    turns_left = setup.turns - position.turn
    early = turns_left / setup.turns
    spaces, fits = blanks(setup, position, die), fitting(setup, position, die)
    spare = count_bits(spaces) - (turns_left - 1) // TURNS_PER_ROUND
    rescues = position.left[GUARDS] + position.left[COLOR_CHANGES]
    if color_of(die) == WILD:
        _add(sums, _IS_WILD, weight, early)
    elif spare != 1:
        _add(sums, _ROOMY if spare > 1 else _FILLING_UP, weight, early)
    if fits:
        fewest = 1 << 30
        while fits:
            state = lowest_bit(fits)
            lost = options_removed(position, 1 << state, setup.neighbors[state], number_of(die))
            fewest = min(fewest, lost)
            fits = without_lowest(fits)
        _add(sums, _OPTIONS_LOST, weight * fewest, early)
    else:
        _add(sums, _STUCK if spaces else _NO_PLACE, weight, early)
        _add(sums, _NO_RESCUE, weight / (1 + rescues), early)


@inline
def _add(sums: np.ndarray, trait: int, weight: float, early: float) -> None:
    sums[trait] += weight
    sums[trait + 1] += weight * early


def without_luck(scores: np.ndarray, traits: np.ndarray) -> np.ndarray:
    """Scores, by sheet and rollout, with the same expectation and less noise.

    What each trait is worth is fitted on one half of the rollouts and applied to the other.
    """
    corrected = scores.astype(float)
    if scores.shape[1] >= _FEWEST_TO_FIT:
        for half in 0, 1:
            known = scores[:, half::2] - scores[:, half::2].mean(axis=1, keepdims=True)
            worth = np.linalg.lstsq(traits[:, half::2].reshape(-1, TRAITS), known.ravel(), 1e-4)[0]
            corrected[:, 1 - half :: 2] -= traits[:, 1 - half :: 2] @ worth
    return corrected


@kernel
def roll_dice(position: Struct, seed: int) -> None:
    """The dice of the next turn, as they fall in a run's first game."""
    roll_turn(position, draw(seed, 0))
