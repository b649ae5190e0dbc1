"""Fit the weights of Rolling America's luck model again. It takes about a CPU minute.

`expert` plays on both built-in maps with various powers. At each turn it values a few rolls that
could have fallen, and the prices of their dice are fitted to the differences between those values.
"""

import numpy as np

from rollsim.compiled.dice import draw
from rollsim.compiled.jit import Struct, kernel
from rollsim.compiled.structs import copy_struct, local, new_struct
from rollsim.games.america.policies import luck
from rollsim.games.america.policies.expert.model_catalog import network_of
from rollsim.games.america.policies.expert.player import new_search_state, value_of
from rollsim.games.america.policies.expert.search_state import play_turn
from rollsim.games.america.rules import mechanics
from rollsim.games.america.rules.position import POSITION, make_setup
from rollsim.workflows.loading import load_experiment

SETTINGS = (
    ("rolling-america", {}, 7000),
    ("rolling-america", {"guards": 0, "dupes": 1}, 500),
    ("rolling-america", {"guards": 1, "color_changes": 0}, 500),
    ("rolling-japan", {}, 2000),
)
ROLLS, STEPS, BATCH, RATE = 4, 40_000, 256, 0.004


@kernel
def _sample(setup: Struct, search: Struct, inputs: np.ndarray, values: np.ndarray) -> None:
    """By turn and roll: the inputs of its two dice, and its value. The last roll is played."""
    position, rolled, dice = local(POSITION), local(POSITION), local(luck.INPUTS)
    for turn in range(len(values)):
        if turn % setup.turns == 0:
            mechanics.start_game(setup, position)
        luck.fill_inputs(setup, position, dice)
        for roll in range(ROLLS):
            copy_struct(rolled, position)
            mechanics.roll_turn(rolled, draw(turn, roll))
            values[turn, roll] = value_of(setup, rolled, search)
            for index in range(luck.WIDTH):
                inputs[turn, roll, 0, index] = dice.of[rolled.die, index]
                inputs[turn, roll, 1, index] = dice.of[rolled.other, index]
        play_turn(setup, rolled, search.turns, 0)
        copy_struct(position, rolled)


def samples(game: str, rules: dict[str, int], games: int) -> tuple[np.ndarray, np.ndarray]:
    table = load_experiment({"game": game, "rules": rules, "policies": ["expert"]}).cells[0].table
    setup, network = make_setup(table.rules), network_of(table.seats[0], table.rules)
    values = np.zeros((games * setup["turns"], ROLLS), np.float32)
    inputs = np.zeros((*values.shape, 2, luck.WIDTH), np.int16)
    _sample(setup, new_search_state(network, {}), inputs, values)
    return inputs, values - values.mean(axis=1, keepdims=True)


def gradients(weights: list[np.ndarray], inputs: np.ndarray, values: np.ndarray) -> list:
    first, second, bias, last = weights
    rows = inputs.reshape(-1, luck.WIDTH).astype(np.float32) / luck.INPUT_ONE
    lower = np.maximum(rows @ first, 0)
    upper = np.maximum(lower @ second + bias, 0)
    prices = (upper @ last).reshape(-1, ROLLS, 2).sum(axis=2)
    errors = (prices - prices.mean(axis=1, keepdims=True) - values).repeat(2)
    at_upper = np.outer(errors, last) * (upper > 0)
    at_lower = at_upper @ second.T * (lower > 0)
    return [rows.T @ at_lower, lower.T @ at_upper, at_upper.sum(axis=0), errors @ upper]


def fit(inputs: np.ndarray, values: np.ndarray) -> list[np.ndarray]:
    """By Adam, at a falling rate."""
    random, square = np.random.default_rng(0), (luck.WIDTH, luck.WIDTH)
    shapes = square, square, luck.WIDTH, luck.WIDTH
    weights = [random.normal(0, 0.15, shape).astype(np.float32) for shape in shapes]
    means, squares = ([np.zeros_like(each) for each in weights] for _ in range(2))
    for step in range(STEPS):
        batch, rate = random.integers(len(values), size=BATCH), RATE * (1 - step / STEPS)
        slopes = gradients(weights, inputs[batch], values[batch])
        for own, mean, size, slope in zip(weights, means, squares, slopes, strict=True):
            mean += 0.1 * (slope - mean)
            size += max(0.002, 1 / (step + 1)) * (slope**2 - size)
            own -= rate * mean / (np.sqrt(size) + 1e-6)
    return weights


def packed(weights: list[np.ndarray]) -> bytes:
    first, second, bias, last = weights
    struct, one = new_struct(luck.WEIGHTS), 1 << luck.WEIGHT_BITS
    for name, matrix in ("first", first), ("second", second):
        in_pairs = matrix.reshape(luck.WIDTH // 2, 2, -1).transpose(0, 2, 1)
        struct[name] = np.rint(in_pairs * one).clip(-32767, 32767).reshape(struct[name].shape)
    struct["bias"], struct["last"] = np.rint(bias * luck.INPUT_ONE), np.rint(last * one)
    return np.frombuffer(struct.data, np.int16).astype("<i2").tobytes()


if __name__ == "__main__":
    inputs, values = map(np.concatenate, zip(*(samples(*each) for each in SETTINGS), strict=True))
    luck.WEIGHTS_FILE.write_bytes(packed(fit(inputs, values)))
