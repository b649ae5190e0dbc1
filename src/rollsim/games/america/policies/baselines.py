"""`random` and `greedy`. These two never change, so that figures stay comparable."""

from rollsim.compiled import lanes
from rollsim.compiled.bits import count_bits, nth_bit, select
from rollsim.compiled.dice import below, next_bits
from rollsim.compiled.jit import Struct, inline, kernel
from rollsim.games.america.rules.mechanics import CLASHES, plain_choices
from rollsim.games.america.rules.position import SKIP, WRITE, number_of

_MOST_LOST = 1 << 30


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
    return action | gentlest(setup, position, states, number) & 63


@inline
def gentlest(setup: Struct, position: Struct, states: int, number: int) -> int:
    """Find the state that loses the fewest options. Give `options << 6 | state`."""
    best = lanes.spread_wide(_MOST_LOST)
    while states:
        first, chosen, states = lanes.next_run(states)
        neighbors, lost = lanes.load(setup.neighbors, first), lanes.spread_wide(0)
        filled = lanes.spread_wide(1) << lanes.counting_from(first)
        for other in range(1, 7):
            touched = (filled | neighbors & CLASHES[number, other]) & position.blank
            lost += lanes.count_lane_bits(touched & position.accepts[other])
        ranks = lost << 6 | lanes.counting_from(first)
        best = lanes.where_bits(chosen, lanes.minimum(best, ranks), best)
    return lanes.lowest(best)
