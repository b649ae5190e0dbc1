"""The value network: a table of rows for the inputs, two hidden layers, and outputs by seat.

Training keeps two weights for each one in the table: the knot's own, and a step that all knots
farther from the usual value share. So what is learned about 7 also holds for 8, until 8 proves
different. `fold` adds them up for play.
"""

import numpy as np

from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.jit import Struct, inline, kernel, routine
from rollsim.compiled.lanes import load, store, zeros
from rollsim.compiled.structs import copy_bytes, layout, struct_at
from rollsim.players.learner.encoding import ACTIVE
from rollsim.players.learner.rows import (
    add,
    add_into,
    dot,
    item_at,
    new_floats,
    positive_bits,
    scale,
    where_positive,
)

# The first layer comes in parts, each of which fits a processor's registers.
_PART, _PARTS, _TOP = 64, 2, 32
WIDTH = _PART * _PARTS
MAX_OUTPUTS = 16  # two for each of the seats that a game file may have

# In memory, the table follows this.
DENSE = layout(
    bias=(np.float32, (_PARTS, _PART)),
    to_top=(np.float32, (WIDTH, _TOP)),
    top_bias=(np.float32, (1, _TOP)),
    to_output=(np.float32, (MAX_OUTPUTS, _TOP)),
    output_bias=(np.float32, MAX_OUTPUTS),
)
_DENSE_BYTES = DENSE.size
_TABLE = layout(rows=(np.float32, (1, _PART)))  # It has as many rows as the encoding says.
LAYERS = layout(
    first=(np.float32, (_PARTS, _PART)),
    top=(np.float32, (1, _TOP)),
    outputs=(np.float64, MAX_OUTPUTS),
)


def new_weights(rows: int) -> np.ndarray:
    return new_floats(DENSE.size // 4 + rows * WIDTH)


def dense_of(weights: np.ndarray) -> Struct:
    return weights[: DENSE.size // 4].view(DENSE.dtype)[0]


def table_of(weights: np.ndarray) -> np.ndarray:
    return weights[DENSE.size // 4 :].reshape(-1, WIDTH)


@inline
def first_score(seats: int) -> int:
    """The outputs are each seat's share of the win, at a table, and then each score to come.

    At a table no move goes by the scores. They are learned because they teach the hidden layers
    much more about a game than who won it does.
    """
    return seats if seats > 1 else 0


@routine
def forward(network: int, encoder: Struct, layers: Struct, seats: int) -> None:
    dense, table = struct_at(DENSE, network), struct_at(_TABLE, network + _DENSE_BYTES).rows
    top = load(dense.top_bias, 0)
    for part in range(_PARTS):
        sums = load(dense.bias, part)
        for index in range(encoder.active):
            active = item_at(ACTIVE, encoder.active_at, index)
            sums = add(sums, scale(active.weight, load(table, active.row * _PARTS + part)))
        store(layers.first, sums, part)
        for unit in each_bit(positive_bits(sums)):
            weights = load(dense.to_top, part * _PART + unit)
            top = add(top, scale(layers.first[part, unit], weights))
    top = where_positive(top, top)
    store(layers.top, top, 0)
    for out in range(first_score(seats) + seats):
        layers.outputs[out] = dense.output_bias[out] + dot(top, load(dense.to_output, out))
    if seats > 1:
        _softmax(layers.outputs, seats)


@inline
def _softmax(outputs: np.ndarray, seats: int) -> None:
    """Libraries differ in the last bit of exp(x), so (1 + x / 256) ** 256 stands in for it."""
    highest, total = outputs[0], 0.0
    for seat in range(1, seats):
        highest = max(highest, outputs[seat])
    for seat in range(seats):
        power = 1 + max(outputs[seat] - highest, -20.0) / 256
        for _ in range(8):
            power *= power
        outputs[seat] = power
        total += power
    for seat in range(seats):
        outputs[seat] /= total


@routine
def backward(network: int, gradients_at: int, encoder: Struct, layers: Struct, seats: int) -> None:
    """Add to the gradients. The layers are those of `forward`, with errors as the outputs."""
    dense, gradients = struct_at(DENSE, network), struct_at(DENSE, gradients_at)
    table = struct_at(_TABLE, gradients_at + _DENSE_BYTES).rows
    top, back = load(layers.top, 0), zeros(layers.top)
    for out in range(first_score(seats) + seats):
        error = np.float32(layers.outputs[out])
        gradients.output_bias[out] += error
        add_into(gradients.to_output, out, scale(error, top))
        back = add(back, scale(error, load(dense.to_output, out)))
    back = where_positive(top, back)
    add_into(gradients.top_bias, 0, back)
    for part in range(_PARTS):
        sums = load(layers.first, part)
        for unit in each_bit(positive_bits(sums)):
            add_into(gradients.to_top, part * _PART + unit, scale(layers.first[part, unit], back))
            layers.first[part, unit] = dot(back, load(dense.to_top, part * _PART + unit))
        change = where_positive(sums, load(layers.first, part))
        add_into(gradients.bias, part, change)
        for index in range(encoder.active):
            active = item_at(ACTIVE, encoder.active_at, index)
            add_into(table, active.row * _PARTS + part, scale(active.weight, change))


@inline
def _step_size(each: Struct) -> float:
    """Many steps move together, so each of them counts for less."""
    return 1 / np.sqrt(max(each.last - each.first, 1))


@kernel
def fold(weights: int, inputs: np.ndarray, network: int) -> None:
    """From the weights of training, whose table has the knots' own rows and then their steps."""
    copy_bytes(network, weights, _DENSE_BYTES)
    given = struct_at(_TABLE, weights + _DENSE_BYTES).rows
    table, steps = struct_at(_TABLE, network + _DENSE_BYTES).rows, inputs[-1].last + 1
    for each in inputs:
        size = _step_size(each)
        for part in range(_PARTS):
            for way, end in ((1, each.last), (-1, each.first)):
                shared = zeros(table)
                for row in range(each.middle + way, end + way, way):
                    shared = add(shared, scale(size, load(given, (steps + row) * _PARTS + part)))
                    at = row * _PARTS + part
                    store(table, add(shared, load(given, at)), at)


@kernel
def unfold(gradients_at: int, inputs: np.ndarray) -> None:
    """Fill in the gradients of the steps, from those of the knots."""
    table, steps = struct_at(_TABLE, gradients_at + _DENSE_BYTES).rows, inputs[-1].last + 1
    for each in inputs:
        for part in range(_PARTS):
            for way, end in ((1, each.first), (-1, each.last)):
                shared = zeros(table)
                for row in range(end, each.middle, way):
                    shared = add(shared, load(table, row * _PARTS + part))
                    store(table, shared, (steps + row) * _PARTS + part)
            store(table, zeros(table), each.middle * _PARTS + part)
