"""The value network in integers: a sheet between turns to its expected final score.

Three layers follow the map. Each blank state is described by its kind and its blank neighbors.
Each region sums its states and adds its dice to come and the powers left. The top sums the
regions. All states share one set of weights, and so do all regions, which makes learning fast.
"""

import numpy as np

from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import count_bits, has_bit
from rollsim.compiled.dice import seed_for
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.lanes import (
    Lanes,
    any_bits,
    any_lane,
    load,
    store,
    total,
    view,
    where_bits,
    zeros,
)
from rollsim.compiled.structs import layout, local, new_struct
from rollsim.games.america.policies.expert import features
from rollsim.games.america.policies.expert.arithmetic import dot, transform
from rollsim.games.america.rules.sheet_map import REGION_COUNT
from rollsim.players.learner.rows import add, where_positive

_ACTIVATION_BITS = 9
_WEIGHT_BITS = 11
ONE_X = 1 << _ACTIVATION_BITS + _WEIGHT_BITS  # values are integers in this unit

WEIGHTS = features.weights_layout(np.float32)
NETWORK = features.weights_layout(np.int16, rows_per_line=2)
_MATRICES = ("to_region", "to_top")
_MULTIPLIERS = (*_MATRICES, "from_regions", "from_top")
_MOST_INTO_A_UNIT = 65_000  # weights of this size in all, times 16-bit inputs, fit in 32 bits

_SLOT_BITS = 9
_HASH_FACTORS = np.array([seed_for(lane, "hash") | 1 for lane in range(16)]).astype(np.int32)

# The region layer for one sheet. Sheets a move or two away are valued by what differs from it.
# It must be used with one network and one map only.
BASE = layout(
    regions=(np.int16, (2 * REGION_COUNT, features.REGION_WIDTH)),  # its own, and another sheet's
    # What a region's states add to its units is remembered, by the part of the sheet around it.
    known_parts=(np.int64, (1 << _SLOT_BITS, 8)),
    known_inputs=(np.int16, (1 << _SLOT_BITS, features.REGION_WIDTH)),
    fits=(np.int64, 8),  # as `_fits` gives them
    around=(np.int64, REGION_COUNT),  # each region's blank states and their neighbors
    time=np.int64,
    bag=np.int64,
)


def _scale(table: str) -> int:
    return 1 << (_WEIGHT_BITS if table in _MULTIPLIERS else _ACTIVATION_BITS)


def to_integers(weights: Struct) -> Struct:
    """The NETWORK struct nearest to a WEIGHTS struct."""
    network = new_struct(NETWORK)
    for name in WEIGHTS.dtype.names:
        table = np.rint(weights[name] * _scale(name)).clip(-32767, 32767)
        if name in _MULTIPLIERS:
            sizes = np.abs(table).sum(axis=0 if name in _MATRICES else 1)
            table = np.trunc(table / np.maximum(sizes / _MOST_INTO_A_UNIT, 1))
        if name in _MATRICES:
            table = table.reshape(len(table) // 2, 2, -1).transpose(0, 2, 1)
        network[name] = table.reshape(network[name].shape)
    return network


def to_floats(network: Struct) -> Struct:
    weights = new_struct(WEIGHTS)
    for name in WEIGHTS.dtype.names:
        table = network[name] / _scale(name)
        if name in _MATRICES:
            table = table.reshape(len(table), -1, 2).transpose(0, 2, 1)
        weights[name] = table.reshape(weights[name].shape)
    return weights


@inline
def state_layer(weights: Struct, setup: Struct, blank: int, kinds: Struct, state: int) -> Lanes:
    own, kind = features.state_rows(setup, blank, kinds, state)
    row = add(load(weights.states, own), load(weights.states, kind))
    for other in each_bit(setup.neighbors[state] & blank):
        border = features.border_row(setup, blank, kinds, state, other)
        row = add(row, load(weights.states, border))
    return where_positive(row, row)


@inline
def context_sum(weights: Struct, rows: features.Rows) -> Lanes:
    total = load(weights.context, rows[0])
    for index in range(1, len(rows)):
        total = add(total, load(weights.context, rows[index]))
    return total


@inline
def _fits(position: Struct) -> Lanes:
    """By number, the blank states where it fits. Lane 0 holds all blank states."""
    return load(position.accepts) & position.blank


@routine
def set_base(
    network: Struct, setup: Struct, base: Struct, position: Struct, turns_left: int, bag: int
) -> None:
    """Get ready to value sheets like this one, with so many turns to go and this bag."""
    base.time, base.bag = features.time_row(turns_left), bag
    store(base.fits, _fits(position))
    base.around.fill(0)
    for state in each_bit(position.blank):
        base.around[setup.region_of[state]] |= setup.neighbors[state] | 1 << state
    _fill_regions(network, setup, base, position, (1 << REGION_COUNT) - 1, 0)


@routine
def _fill_regions(
    network: Struct, setup: Struct, base: Struct, position: Struct, regions: int, first_row: int
) -> None:
    for region in each_bit(regions):
        # The last lane is no number's, so it can name the region.
        part = where_bits(1 << 7, region + 1, _fits(position) & base.around[region])
        slot = _slot_for(part)
        if any_lane(part ^ load(base.known_parts, slot)):
            store(base.known_parts, part, slot)
            store(base.known_inputs, _from_states(network, setup, position, region), slot)
        rows = features.region_rows(setup, position, region, base.time, base.bag)
        inputs = add(load(base.known_inputs, slot), context_sum(network, rows))
        store(base.regions, inputs, first_row + region)


@inline
def _slot_for(part: Lanes) -> int:
    words = view(part, np.int32)
    mixed = total((words ^ words >> 16) * load(_HASH_FACTORS))
    return mixed >> 32 - _SLOT_BITS & (1 << _SLOT_BITS) - 1


@inline
def _from_states(network: Struct, setup: Struct, position: Struct, region: int) -> Lanes:
    kinds, pool = local(features.KINDS), zeros(network.states)
    features.find_kinds(position, kinds)
    for state in each_bit(position.blank & setup.regions[region]):
        pool = add(pool, state_layer(network, setup, position.blank, kinds, state))
    return transform(pool, network.to_region, _WEIGHT_BITS)


@routine
def evaluate(network: Struct, setup: Struct, base: Struct, position: Struct) -> int:
    """The expected final score of the base's sheet, or of one that moves have made from it."""
    crossed = count_bits(position.crossed) * ONE_X
    if position.blank == 0:
        return crossed
    changed = any_bits(_fits(position) ^ load(base.fits))
    touched = 0
    for region in range(REGION_COUNT):
        touched |= (changed & base.around[region] != 0) << region
    _fill_regions(network, setup, base, position, touched, REGION_COUNT)
    shared = context_sum(network, features.sheet_rows(position, base.time, base.bag))
    regions = zeros(base.regions)
    for region in range(REGION_COUNT):
        row = add(load(base.regions, region + REGION_COUNT * has_bit(touched, region)), shared)
        regions = add(regions, where_positive(row, row))
    top = transform(regions, network.to_top, _WEIGHT_BITS)
    top = add(top, load(network.top_bias, base.time))
    direct = dot(regions, load(network.from_regions, 0))
    return crossed + direct + dot(where_positive(top, top), load(network.from_top, 0))
