"""A rough guess at what a number does to a sheet, which orders the states that the network values.

Its weights, in hundredths of an X, are a least-squares fit to the network's values, rounded.
"""

import numpy as np

from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import count_bits, has_bit, select
from rollsim.compiled.jit import Struct, inline
from rollsim.compiled.structs import layout
from rollsim.games.america.policies.expert.network import ONE_X
from rollsim.games.america.rules.sheet_map import MAX_STATES

GUESSES = layout(of=(np.int64, MAX_STATES))

_WORTH = 25, 12, 7, 6  # of a blank state's first number that fits, its second, third and fourth
_BORDER = 3  # of a border that goes; up to three times that, by the numbers that fit beyond it


@inline
def _by_choice(position: Struct, low: int, high: int) -> tuple[int, int, int, int]:
    """The blank states where at least one, two, three and four numbers of this range fit."""
    one = two = three = four = 0
    for number in range(1, 7):
        fits = select(low <= number <= high, position.accepts[number] & position.blank, 0)
        one, two, three, four = (
            one | fits,
            two | one & fits,
            three | two & fits,
            four | three & fits,
        )
    return one, two, three, four


@inline
def guess_states(
    setup: Struct, position: Struct, states: int, number: int, guarded: bool, guesses: Struct
) -> None:
    """Only the differences between the guesses mean anything."""
    reach = select(guarded, 5, 1)
    before = _by_choice(position, 1, 6)
    after = _by_choice(position, number - reach, number + reach)
    for state in each_bit(states):
        around, guess = setup.neighbors[state], 0
        for level in range(4):
            lost = count_bits(around & before[level] & ~after[level])
            guess += _WORTH[level] * (lost + has_bit(before[level], state))
        for beyond in position.blank, before[0], before[1]:
            guess -= _BORDER * count_bits(around & beyond)
        guesses.of[state] = guess * (ONE_X // 100)


@inline
def most_promising(guesses: Struct, states: int) -> int:
    best = 1 << 60
    for state in each_bit(states):
        best = min(best, guesses.of[state] << 6 | state)
    return best & 63
