"""`random` and `greedy`. These two never change, so that figures stay comparable."""

import numpy as np

from rollsim.core.bits import count_bits, lowest_bit, select, without_lowest
from rollsim.core.dice import next_member
from rollsim.core.jit import Record, inline, kernel
from rollsim.core.native import layout
from rollsim.games.america.rules import CLASHES, plain_choices
from rollsim.games.america.state import SKIP, WRITE, number_of

NO_MEMORY = layout(unused=np.int64)


@inline
def options_removed(board: Record, position: Record, state: int, number: int) -> int:
    """How many (blank state, number that fits there) pairs a number, or 0 for an X, takes away."""
    removed = 0
    for other in range(1, 7):
        touched = 1 << state | board.neighbors[state] & CLASHES[number, other]
        removed += count_bits(position.blank & position.accepts[other] & touched)
    return removed


@kernel
def choose_randomly(board: Record, position: Record, _memory: Record) -> int:
    action, states = plain_choices(board, position, position.die)
    return select(states != 0, action | next_member(position, states), SKIP)


@kernel
def choose_greedily(board: Record, position: Record, _memory: Record) -> int:
    action, states = plain_choices(board, position, position.die)
    if states == 0:
        return SKIP
    number = select(action == WRITE, number_of(position.die), 0)
    best = 1 << 30
    while states:
        state = lowest_bit(states)
        best = min(best, options_removed(board, position, state, number) << 6 | state)
        states = without_lowest(states)
    return action | best & 63
