"""Games that `expert` plays against itself, and the gradients that it learns from them."""

import numpy as np
from numba import types

from rollsim.compiled.dice import below, draw, next_fraction
from rollsim.compiled.jit import Struct, inline, kernel
from rollsim.engine import any_game
from rollsim.engine.protocol import CHANCE, OVER
from rollsim.players.learner.encoding import encode, read_banked
from rollsim.players.learner.network import backward, first_score, forward
from rollsim.players.learner.planning import expect, look
from rollsim.players.learner.trainer import BATCH, DICE_SEED

NO_SCORE = np.iinfo(np.int64).min
_CALM_LAMBDA = 0.9  # A step that has no luck in it adds no noise to the targets before it.
_PLAIN_GAMES = 4  # One game in this many has no exploration, and shows how well the player does.


@inline
def _address(positions: np.ndarray, index: int) -> int:
    return types.int64(positions.ctypes.data) + index * positions.strides[0]


@kernel
def play_for_targets(
    planner: Struct,
    opening: int,
    start: int,
    style: tuple[float, float],
    limits: tuple[int, int, int],
    scores: np.ndarray,
    positions: np.ndarray,
    targets: np.ndarray,
) -> int:
    """Play as many games as `scores` holds, and give the number of positions with targets.

    A game that goes on too long is cut off, and the network's value stands in for its end. The
    targets are those of TD(lambda), without the luck of rolls whose throws are few enough to list.
    """
    (exploration, td_lambda), (most_steps, most_work, most_throws) = style, limits
    game, seats, at, count = planner.evaluation.game, planner.evaluation.seats, planner.game_at, 0
    outputs = planner.outputs
    for index in range(len(scores)):
        key, first, last_work = draw(DICE_SEED, start + index), count, planner.work + most_work
        planner.stream, is_plain = draw(key, -2), (start + index) % _PLAIN_GAMES == 0
        any_game.copy_position(game, at, opening)
        mover = any_game.to_move(game, at)
        while mover != OVER and count < first + most_steps and planner.work < last_work:
            any_game.copy_position(game, _address(positions, count), at)
            is_listed = mover == CHANCE and expect(planner, at, most_throws)
            if mover == CHANCE:
                any_game.roll(game, at, key)
            explores = not is_plain and next_fraction(planner) < exploration
            look(planner, at, explores)
            # A row also holds the best leaf's values, whether that was played, and its lambda.
            for out in range(outputs):
                targets[count, out] = planner.expected[out] if is_listed else planner.best[out]
                targets[count, outputs + out] = planner.best[out]
            targets[count, -2] = not explores
            targets[count, -1] = _CALM_LAMBDA if is_listed or mover != CHANCE else td_lambda
            any_game.copy_position(game, at, planner.leaf_at)
            mover, count = any_game.to_move(game, at), count + 1
        for step in range(count - 2, first - 1, -1):
            for out in range(outputs):
                surprise = targets[step + 1, out] - targets[step, outputs + out]
                targets[step, out] += targets[step, -2] * targets[step + 1, -1] * surprise
        scores[index] = NO_SCORE
        if is_plain and mover == OVER:
            scores[index] = any_game.score(game, at, (start + index) // _PLAIN_GAMES % seats)
    for step in range(count):
        read_banked(planner.encoder, _address(positions, step))
        for seat in range(seats):
            targets[step, first_score(seats) + seat] -= planner.encoder.banked[seat]
    return count


@kernel
def add_gradients(
    planner: Struct, gradients_at: int, samples: np.ndarray, center: float, spread: float, key: int
) -> None:
    """Draw a batch of samples. Each is a row that holds a position and then its targets."""
    game, seats, layers = planner.evaluation.game, planner.evaluation.seats, planner.layers
    first_target = game.position_size >> 3
    for index in range(BATCH):
        row = below(draw(key, index), len(samples))
        at = _address(samples, row)
        encode(planner.encoder, game, at, any_game.to_move(game, at))
        forward(planner.network_at, planner.encoder, layers, seats)
        for out in range(planner.outputs):
            target = samples[row, first_target + out]
            if out >= first_score(seats):
                target = (target - center) / spread
            layers.outputs[out] -= target
        backward(planner.network_at, gradients_at, planner.encoder, layers, seats)
