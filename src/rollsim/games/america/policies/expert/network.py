"""The value network in integers: a sheet between turns to its expected final score.

Three layers follow the map. Each blank state is described by its kind and its blank neighbors.
Each region sums its states and adds its dice to come and the powers left. The top sums the
regions. All states share one set of weights, and so do all regions, which makes learning fast.
"""

import numpy as np

from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import count_bits, has_bit
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.lanes import Lanes, load, store, zeros
from rollsim.compiled.structs import clear_struct, copy_struct, layout, local, new_struct
from rollsim.games.america.policies.expert import features
from rollsim.games.america.policies.expert.arithmetic import dot, transform
from rollsim.games.america.rules.sheet_map import MAX_STATES, REGION_COUNT
from rollsim.players.learner.rows import add, add_into, where_positive

_ACTIVATION_BITS = 9
_WEIGHT_BITS = 11
ONE_X = 1 << _ACTIVATION_BITS + _WEIGHT_BITS  # values are integers in this unit

WEIGHTS = features.weights_layout(np.float32)
NETWORK = features.weights_layout(np.int16, rows_per_line=2)
_MATRICES = ("to_region", "to_top")
_MULTIPLIERS = (*_MATRICES, "from_regions", "from_top")
_MOST_INTO_A_UNIT = 65_000  # weights of this size in all, times 16-bit inputs, fit in 32 bits

_POOLS = layout(sums=(np.int16, (REGION_COUNT, features.STATE_WIDTH)))

# The lower layers for one sheet. Sheets a move or two away are valued by what differs from it.
BASE = layout(
    states=(np.int16, (MAX_STATES, features.STATE_WIDTH)),
    regions=(np.int16, (2 * REGION_COUNT, features.REGION_WIDTH)),  # its own, and another sheet's
    pools=_POOLS,
    kinds=features.KINDS,
    accepts=(np.int64, 8),
    blank=np.int64,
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
def _state_layer(weights: Struct, setup: Struct, blank: int, kinds: Struct, state: int) -> Lanes:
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
def pool_states(network: Struct, setup: Struct, position: Struct, layers: Struct) -> None:
    """Fill in each blank state's units and their sums by region, in integers or in floats."""
    for state in range(setup.size):
        layers.kinds.of[state] = features.kind_of(position, state)
    clear_struct(layers.pools)
    for state in each_bit(position.blank):
        row = _state_layer(network, setup, position.blank, layers.kinds, state)
        store(layers.states, row, state)
        add_into(layers.pools.sums, setup.region_of[state], row)


@routine
def set_base(
    network: Struct, setup: Struct, base: Struct, position: Struct, turns_left: int, bag: int
) -> None:
    """Get ready to value sheets like this one, with so many turns to go and this bag."""
    base.time, base.bag, base.blank = features.time_row(turns_left), bag, position.blank
    for number in range(8):
        base.accepts[number] = position.accepts[number]
    pool_states(network, setup, position, base)
    for region in range(REGION_COUNT):
        row = _region_input(network, setup, base, base.pools, position, region)
        store(base.regions, row, region)


@inline
def _region_input(
    network: Struct, setup: Struct, base: Struct, pools: Struct, position: Struct, region: int
) -> Lanes:
    own = transform(load(pools.sums, region), network.to_region, _WEIGHT_BITS)
    rows = features.region_rows(setup, position, region, base.time, base.bag)
    return add(own, context_sum(network, rows))


@routine
def evaluate(network: Struct, setup: Struct, base: Struct, position: Struct) -> int:
    """The expected final score of the base's sheet, or of one that moves have made from it."""
    crossed = count_bits(position.crossed) * ONE_X
    if position.blank == 0:
        return crossed
    pools = local(_POOLS)
    touched = _update_pools(network, setup, base, position, pools)
    for region in each_bit(touched):
        row = _region_input(network, setup, base, pools, position, region)
        store(base.regions, row, REGION_COUNT + region)
    shared = context_sum(network, features.sheet_rows(position, base.time, base.bag))
    regions = zeros(base.regions)
    for region in range(REGION_COUNT):
        row = add(load(base.regions, region + REGION_COUNT * has_bit(touched, region)), shared)
        regions = add(regions, where_positive(row, row))
    top = transform(regions, network.to_top, _WEIGHT_BITS)
    top = add(top, load(network.top_bias, base.time))
    direct = dot(regions, load(network.from_regions, 0))
    return crossed + direct + dot(where_positive(top, top), load(network.from_top, 0))


@inline
def _update_pools(
    network: Struct, setup: Struct, base: Struct, position: Struct, pools: Struct
) -> int:
    """Update the regions' sums for the position, and give the regions where they changed."""
    blank = position.blank
    changed = base.blank & ~blank
    for number in range(1, 7):
        changed |= (base.accepts[number] ^ position.accepts[number]) & blank
    kinds = local(features.KINDS)
    copy_struct(kinds, base.kinds)
    stale = changed
    for state in each_bit(changed):
        kinds.of[state] = features.kind_of(position, state)
        stale |= setup.neighbors[state] & blank
    copy_struct(pools, base.pools)
    touched = 0
    for state in each_bit(stale):
        row = zeros(base.states)
        if has_bit(blank, state):
            row = _state_layer(network, setup, blank, kinds, state)
        change = row - load(base.states, state)
        add_into(pools.sums, setup.region_of[state], change)
        touched |= 1 << setup.region_of[state]
    return touched
