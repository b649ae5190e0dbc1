"""The luck of a roll, which rollouts and training subtract from a score.

Any feature of the dice, summed over the bag with `surprise` as its weight, averages exactly zero.
It is thus a control variate: any multiple of it can be taken off a score without moving the mean.
"""

from rollsim.compiled.bits import count_bits
from rollsim.compiled.jit import Struct, inline
from rollsim.games.america.policies.baselines import gentlest
from rollsim.games.america.rules.position import number_of


@inline
def surprise(rolled: Struct, bag: int, die: int) -> float:
    """One if the die has just been rolled from this bag, or else zero, less its chance."""
    return (die == rolled.die or die == rolled.other) - 2 / (6 * count_bits(bag))


@inline
def fewest_options_lost(setup: Struct, position: Struct, die: int, fits: int) -> int:
    """What a die closes off in the best of the states where it fits."""
    return gentlest(setup, position, fits, number_of(die)) >> 6
