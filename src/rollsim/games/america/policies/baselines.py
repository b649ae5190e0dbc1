"""`random` and `greedy`. These two never change, so that figures stay comparable."""

from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import select
from rollsim.compiled.dice import next_member
from rollsim.compiled.jit import Struct, inline, kernel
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
    return action | gentlest(setup, position, states, number) & 63


@inline
def gentlest(setup: Struct, position: Struct, states: int, number: int) -> int:
    """The fewest options that the number removes in any of the states, above that state's bits."""
    best = 1 << 30
    for state in each_bit(states):
        lost = options_removed(position, 1 << state, setup.neighbors[state], number)
        best = min(best, lost << 6 | state)
    return best
