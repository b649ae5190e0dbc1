"""The luck of a turn's dice, by a small network that prices each die that could have fallen.

It reads only counts that every map has. Its arithmetic is in integers, and so the same on every
processor. `python -m benchmarks.fit_luck` fits its weights to `expert`'s values.
"""

from functools import cache
from pathlib import Path

import numpy as np

from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import count_bits, has_bit
from rollsim.compiled.jit import Struct, inline, kernel, routine
from rollsim.compiled.lanes import load
from rollsim.compiled.structs import layout, local, struct_at
from rollsim.engine.game import LuckModel
from rollsim.games.america.policies.expert.arithmetic import dot, transform
from rollsim.games.america.policies.expert.guesses import GUESSES, guess_states
from rollsim.games.america.policies.expert.network import ONE_X
from rollsim.games.america.rules import position as packed
from rollsim.games.america.rules.position import POSITION, SETUP, TURNS_PER_ROUND, WILD
from rollsim.players.learner.rows import add, where_positive
from rollsim.system.fingerprint import sha256

WEIGHTS_FILE = Path(__file__).with_name("luck.weights")
WIDTH = 32  # of the inputs, and of both hidden layers
INPUT_ONE, WEIGHT_BITS = 256, 11
WEIGHTS = layout(
    first=(np.int16, (WIDTH // 2, 2 * WIDTH)),
    second=(np.int16, (WIDTH // 2, 2 * WIDTH)),
    bias=(np.int16, (1, WIDTH)),
    last=(np.int16, (1, WIDTH)),
)
INPUTS = layout(of=(np.int16, ((WILD + 1) * 8, WIDTH)))  # by die

# By color and number, the two lowest guesses, each with its state. Number 0 is a guard or an X.
_CHEAPEST = layout(first=(np.int64, (WILD + 1, 8)), second=(np.int64, (WILD + 1, 8)))
_NOWHERE = 250 << 6
_WORK = 3500  # as the meter counts it


@inline
def _keep(cheapest: Struct, color: int, number: int, entry: int) -> None:
    first = cheapest.first[color, number]
    cheapest.first[color, number] = min(first, entry)
    cheapest.second[color, number] = min(cheapest.second[color, number], max(first, entry))


@inline
def _find_cheapest(setup: Struct, position: Struct, cheapest: Struct) -> None:
    guesses = local(GUESSES)
    for number in range(7):
        for color in range(WILD + 1):
            cheapest.first[color, number] = cheapest.second[color, number] = _NOWHERE
        states = position.blank & position.accepts[number] if number else position.blank
        guess_states(setup, position, states, max(number, 1), number == 0, guesses)
        for state in each_bit(states):
            hundredths = max(guesses.of[state] // (ONE_X // 100), -100)
            _keep(cheapest, setup.region_of[state] & 7, number, hundredths << 6 | state)
            _keep(cheapest, WILD, number, hundredths << 6 | state)


@inline
def _scaled(count: int, low: int, high: int) -> int:
    """A count as an input. One past the range that the weights were fitted to is cut."""
    return min(max(count, low), high) * 2 * INPUT_ONE // (high - low)


@routine
def fill_inputs(setup: Struct, position: Struct, inputs: Struct) -> None:
    """For each die in the bag, in a position between turns."""
    cheapest, alive = local(_CHEAPEST), 0
    _find_cheapest(setup, position, cheapest)
    for number in range(1, 7):
        alive |= position.accepts[number]
    turns, blank = setup.turns - position.turn, position.blank
    rounds = (turns - 1) // TURNS_PER_ROUND
    for color in each_bit(position.bag):
        spaces, places = blank & setup.regions[color], 0
        for number in range(1, 7):
            places += min(cheapest.first[color, number] >> 6, 120)
        for number in range(1, 7):
            row, fits = inputs.of[packed.make_die(color, number)], spaces & position.accepts[number]
            best = cheapest.first[color, number]
            around = blank & setup.neighbors[best & 63] if fits else 0
            row[0], row[1] = INPUT_ONE, _scaled(turns, 0, 24)
            row[2], row[3] = _scaled(turns, 0, 4), _scaled(count_bits(position.bag), 3, 7)
            for power in range(3):
                row[4 + power] = _scaled(position.left[power], 0, 4)
                row[7 + power] = _scaled(position.left[power], 0, 1)
            row[10] = _scaled(count_bits(blank) - 2 * turns, -4, 12)
            row[11] = _scaled(count_bits(blank & ~alive), 0, 8)
            row[12] = INPUT_ONE * has_bit(position.bag, WILD)
            row[13] = INPUT_ONE * (color == WILD)
            row[14], row[15] = _scaled(count_bits(spaces), 0, 8), INPUT_ONE * (spaces == 0)
            row[16] = _scaled(count_bits(spaces) - rounds, -3, 5)
            row[17] = _scaled(count_bits(spaces & ~alive), 0, 4)
            row[18], row[19] = places // 2, 4 * (cheapest.first[color, 0] >> 6) * (spaces != 0)
            row[20], row[21] = _scaled(count_bits(fits), 0, 6), INPUT_ONE * (fits == 0)
            row[22] = 4 * (best >> 6) * (fits != 0)
            row[23] = 3 * min(cheapest.second[color, number] >> 6, 150)
            row[24] = 4 * min(cheapest.first[WILD, number] >> 6, 120)
            row[25] = 4 * min(cheapest.second[WILD, number] >> 6, 120)
            row[26] = _scaled(abs(2 * number - 7), 1, 5)
            row[27] = _scaled(count_bits(around), 0, 8)
            row[28] = _scaled(count_bits(blank & position.accepts[number]), 0, 16)
            choices = 0
            for other in range(1, 7):
                choices += has_bit(position.accepts[other] & fits, best & 63)
            row[29] = _scaled(choices, 0, 6)
            there = blank & setup.regions[setup.region_of[cheapest.first[WILD, number] & 63]]
            row[30] = _scaled(count_bits(there) - rounds, -3, 5)
            row[31] = _scaled(count_bits(spaces & alive) - rounds, -4, 4)


@routine
def turn_luck(weights: Struct, setup: Struct, before: Struct, rolled: Struct) -> float:
    """In Xs: the price of the two dice, less twice the mean price of the dice in the bag."""
    inputs, drawn, total = local(INPUTS), 0, 0
    fill_inputs(setup, before, inputs)
    for color in each_bit(before.bag):
        for number in range(1, 7):
            die = packed.make_die(color, number)
            hidden = transform(load(inputs.of, die), weights.first, WEIGHT_BITS)
            hidden = transform(where_positive(hidden, hidden), weights.second, WEIGHT_BITS)
            hidden = add(hidden, load(weights.bias, 0))
            price = dot(where_positive(hidden, hidden), load(weights.last, 0))
            total += price
            drawn += price * (die == rolled.die or die == rolled.other)
    return (drawn - total / (3 * count_bits(before.bag))) / (INPUT_ONE << WEIGHT_BITS)


@kernel
def _measure(meter: Struct, position: int, weights: Struct) -> int:
    setup, before = struct_at(SETUP, meter.setup_at), struct_at(POSITION, meter.before_at)
    meter.luck[0] += turn_luck(weights, setup, before, struct_at(POSITION, position))
    meter.work += _WORK
    return 0


@cache
def luck_model() -> LuckModel:
    """It only reads its memory, so all threads may share it."""
    data = WEIGHTS_FILE.read_bytes()
    weights = np.frombuffer(data, "<i2").astype(np.int16).view(WEIGHTS.dtype)[0]
    return LuckModel(_measure, WEIGHTS, weights, sha256(data))
