"""`random` and `greedy`. These two never change, so that figures stay comparable."""

import numpy as np

from rollsim.compiled import lanes
from rollsim.compiled.bits import count_bits, nth_bit, select
from rollsim.compiled.dice import below, next_bits
from rollsim.compiled.jit import Struct, inline, kernel
from rollsim.compiled.lanes import Lanes
from rollsim.games.america.rules.mechanics import add_sets, options_removed, plain_choices
from rollsim.games.america.rules.position import SKIP, WRITE, number_of

_MOST_LOST = 1 << 30
_BITS = 1 << np.arange(64)


@kernel
def choose_randomly(setup: Struct, position: Struct, _memory: Struct) -> int:
    # Drawing writes to the position, so it comes first: the legality check can then reuse the
    # choices below.
    chance = next_bits(position)
    action, states = plain_choices(setup, position, position.die)
    state = nth_bit(states, below(chance, count_bits(states)))
    return select(states != 0, action | state, SKIP)


@kernel
def choose_greedily(setup: Struct, position: Struct, _memory: Struct) -> int:
    action, states = plain_choices(setup, position, position.die)
    if states == 0:
        return SKIP
    number = select(action == WRITE, number_of(position.die), 0)
    return action | gentlest(setup, position, states, number)


@inline
def gentlest(setup: Struct, position: Struct, states: int, number: int) -> int:
    """The first of the states that lose the fewest options."""
    best = lanes.narrowed(lanes.spread_wide(_MOST_LOST))
    while states:
        first, chosen, states = lanes.next_run(states)
        neighbors, filled = lanes.load(setup.neighbors, first), lanes.load(_BITS, first)
        if lanes.counts_bits_slowly():
            lost = _removed_by_digit(setup, position, filled, neighbors, number)
        else:
            lost = options_removed(setup, position, filled, neighbors, number)
        ranks = lanes.narrowed(lost) << 6 | lanes.counting_from(first)
        best = lanes.where_bits(chosen, lanes.minimum(best, ranks), best)
    return lanes.lowest(best) & 63


@inline
def _removed_by_digit(
    setup: Struct, position: Struct, filled: Lanes, neighbors: Lanes, number: int
) -> Lanes:
    """`options_removed` in three counts, not six, as each state's options are added up first."""
    # Either all numbers fit or at most three in a row, so those three apart can count as one.
    fits, clashes, blank = position.accepts, setup.clashes[number], position.blank
    own_ones, own_twos = add_sets(fits[1] | fits[4], fits[2] | fits[5], fits[3] | fits[6])
    ones, twos = add_sets(
        fits[1] & clashes[1] | fits[4] & clashes[4],
        fits[2] & clashes[2] | fits[5] & clashes[5],
        fits[3] & clashes[3] | fits[6] & clashes[6],
    )
    six = fits[1] & fits[4]
    four = six & clashes[3] & clashes[4]  # A 1 or a 6 takes four options from a state with all.
    return (
        lanes.count_lane_bits(filled & (own_ones ^ six) | neighbors & ((ones ^ four) & blank))
        + 2 * lanes.count_lane_bits(filled & own_twos | neighbors & ((twos ^ four) & blank))
        + 4 * lanes.count_lane_bits(filled & six | neighbors & (four & blank))
    )
