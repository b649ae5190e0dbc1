"""`random` and `greedy`. These two never change, so that figures stay comparable."""

from rollsim.compiled.bits import lowest_bit, select, without_lowest
from rollsim.compiled.dice import next_member
from rollsim.compiled.jit import Struct, kernel
from rollsim.games.america.rules.mechanics import options_removed, plain_choices
from rollsim.games.america.rules.position import SKIP, WRITE, number_of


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
        best = min(
            best, options_removed(position, 1 << state, setup.neighbors[state], number) << 6 | state
        )
        states = without_lowest(states)
    return action | best & 63
