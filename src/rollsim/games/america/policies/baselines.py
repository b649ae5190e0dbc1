"""`random` and `greedy`. These two never change, so that figures stay comparable."""

import numpy as np

from rollsim.compiled.bits import count_bits, lowest_bit, select, without_lowest
from rollsim.compiled.dice import next_member
from rollsim.compiled.jit import Struct, inline, kernel
from rollsim.compiled.structs import layout
from rollsim.games.america.rules.mechanics import CLASHES, plain_choices
from rollsim.games.america.rules.position import SKIP, WRITE, number_of

NO_MEMORY = layout(unused=np.int64)


@inline
def options_removed(setup: Struct, position: Struct, state: int, number: int) -> int:
    """How many (blank state, number that fits there) pairs a number, or 0 for an X, takes away."""
    removed = 0
    for other in range(1, 7):
        touched = 1 << state | setup.neighbors[state] & CLASHES[number, other]
        removed += count_bits(position.blank & position.accepts[other] & touched)
    return removed


@kernel
def choose_randomly(setup: Struct, position: Struct, _memory: Struct) -> int:
    action, states = plain_choices(setup, position, position.die)
    return select(states != 0, action | next_member(position, states), SKIP)


@kernel
def choose_greedily(setup: Struct, position: Struct, _memory: Struct) -> int:
    action, states = plain_choices(setup, position, position.die)
    if states == 0:
        return SKIP
    number = select(action == WRITE, number_of(position.die), 0)
    best = 1 << 30
    while states:
        state = lowest_bit(states)
        best = min(best, options_removed(setup, position, state, number) << 6 | state)
        states = without_lowest(states)
    return action | best & 63
