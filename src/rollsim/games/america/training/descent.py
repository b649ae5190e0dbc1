"""The gradients of the value network, in floats."""

from typing import Any

import numpy as np

from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.dice import below, draw
from rollsim.compiled.jit import Struct, kernel, routine
from rollsim.compiled.lanes import load, store, zeros
from rollsim.compiled.structs import clear_struct, copy_struct, layout, local, new_struct
from rollsim.games.america.policies.expert import features, network
from rollsim.games.america.rules.position import POSITION
from rollsim.games.america.rules.sheet_map import MAX_STATES, REGION_COUNT
from rollsim.players.learner.rows import add, add_into, dot, scale, where_positive

_IDLE = 1e-3

_POOLS = layout(sums=(np.float32, (REGION_COUNT, features.STATE_WIDTH)))
# One sample, its layers on the way up, and their gradients on the way down.
_PASS = layout(
    position=POSITION,
    states=(np.float32, (MAX_STATES, features.STATE_WIDTH)),
    pools=_POOLS,
    regions=(np.float32, (REGION_COUNT, features.REGION_WIDTH)),
    total=(np.float32, (1, features.REGION_WIDTH)),
    top=(np.float32, (1, features.TOP_WIDTH)),
    kinds=features.KINDS,
)


def flat(weights: Struct) -> np.ndarray:
    """A WEIGHTS struct's memory as one vector."""
    return weights.base.view(np.float32)


def random_weights(seed: int) -> Struct:
    weights = new_struct(network.WEIGHTS)
    generator = np.random.default_rng(seed % 2**63)
    spreads = {"states": 0.05, "context": 0.01, "to_region": 0.1, "to_top": 0.05}
    for name, spread in (spreads | {"from_regions": 0.02, "from_top": 0.05}).items():
        weights[name] = generator.normal(0, spread, weights[name].shape)
    return weights


def idle_units(squares: np.ndarray) -> Struct:
    """A WEIGHTS struct that is 1 for the weights into units that no longer fire, and -1 for the
    weights out of them. `squares` are Adam's mean squared gradients."""
    recent, marks = squares.view(network.WEIGHTS.dtype)[0], new_struct(network.WEIGHTS)
    regions, tops = recent["from_regions"][0] < _IDLE, recent["from_top"][0] < _IDLE
    marks["context"][:, regions] = marks["to_region"][:, regions] = 1
    marks["top_bias"][:, tops] = marks["to_top"][:, tops] = 1
    marks["to_top"][regions] = marks["from_regions"][0, regions] = marks["from_top"][0, tops] = -1
    return marks


@kernel
def add_gradients(
    weights: Struct, gradients: Struct, setup: Struct, samples: np.ndarray, key: int, count: int
) -> float:
    """Draw samples, half of them mirrored (6 for 1, and so on); give their squared error."""
    layers, squares = local(_PASS), 0.0
    for index in range(count):
        bits = draw(key, index)
        sample = samples[below(bits, len(samples))]
        copy_struct(layers.position, sample.position)
        if bits & 1:
            features.mirror(layers.position)
        error = _forward(weights, setup, layers) - sample.target
        squares += error * error
        _backward(weights, gradients, setup, layers, np.float32(error))
    return squares


@routine
def _forward(weights: Struct, setup: Struct, layers: Struct) -> float:
    position = layers.position
    time = features.time_row(setup.turns - position.turn)
    features.find_kinds(position, layers.kinds)
    clear_struct(layers.pools)
    for state in each_bit(position.blank):
        row = network.state_layer(weights, setup, position.blank, layers.kinds, state)
        store(layers.states, row, state)
        add_into(layers.pools.sums, setup.region_of[state], row)
    shared = network.context_sum(weights, features.sheet_rows(position, time, position.bag))
    store(layers.total, zeros(layers.total))
    for region in range(REGION_COUNT):
        rows = features.region_rows(setup, position, region, time, position.bag)
        inputs = add(shared, network.context_sum(weights, rows))
        for unit in range(features.STATE_WIDTH):
            strength = layers.pools.sums[region, unit]
            inputs = add(inputs, scale(strength, load(weights.to_region, unit)))
        store(layers.regions, inputs, region)
        add_into(layers.total, 0, where_positive(inputs, inputs))
    top = load(weights.top_bias, time)
    for unit in range(features.REGION_WIDTH):
        top = add(top, scale(layers.total[0, unit], load(weights.to_top, unit)))
    top = where_positive(top, top)
    store(layers.top, top)
    direct = dot(load(layers.total, 0), load(weights.from_regions, 0))
    return direct + dot(top, load(weights.from_top, 0))


@routine
def _backward(
    weights: Struct, gradients: Struct, setup: Struct, layers: Struct, error: Any
) -> None:
    """Each layer's values are replaced by their gradients once they have served."""
    position, blank = layers.position, layers.position.blank
    time = features.time_row(setup.turns - position.turn)
    add_into(gradients.from_top, 0, scale(error, load(layers.top, 0)))
    add_into(gradients.from_regions, 0, scale(error, load(layers.total, 0)))
    top = where_positive(load(layers.top, 0), scale(error, load(weights.from_top, 0)))
    add_into(gradients.top_bias, time, top)
    for unit in range(features.REGION_WIDTH):
        add_into(gradients.to_top, unit, scale(layers.total[0, unit], top))
        direct = error * weights.from_regions[0, unit]
        layers.total[0, unit] = direct + dot(top, load(weights.to_top, unit))
    shared = zeros(layers.total)
    for region in range(REGION_COUNT):
        row = where_positive(load(layers.regions, region), load(layers.total, 0))
        store(layers.regions, row, region)
        shared = add(shared, row)
        for context in features.region_rows(setup, position, region, time, position.bag):
            add_into(gradients.context, context, row)
    for context in features.sheet_rows(position, time, position.bag):
        add_into(gradients.context, context, shared)
    for unit in range(features.STATE_WIDTH):
        change = load(gradients.to_region, unit)
        for region in range(REGION_COUNT):
            row = load(layers.regions, region)
            change = add(change, scale(layers.pools.sums[region, unit], row))
            layers.pools.sums[region, unit] = dot(row, load(weights.to_region, unit))
        store(gradients.to_region, change, unit)
    for state in each_bit(blank):
        pooled = load(layers.pools.sums, setup.region_of[state])
        row = where_positive(load(layers.states, state), pooled)
        for own in features.state_rows(setup, blank, layers.kinds, state):
            add_into(gradients.states, own, row)
        for other in each_bit(setup.neighbors[state] & blank):
            border = features.border_row(setup, blank, layers.kinds, state, other)
            add_into(gradients.states, border, row)
