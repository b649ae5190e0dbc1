"""`random` and `greedy`. These two never change, so that figures stay comparable."""

from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import count_bits, select, wide
from rollsim.compiled.dice import next_below, next_member
from rollsim.compiled.jit import Struct, inline, kernel
from rollsim.compiled.structs import local
from rollsim.games.bears.rules import sets, takes
from rollsim.games.bears.rules.mechanics import dice_of_set, new_colors
from rollsim.games.bears.rules.position import column_choice
from rollsim.games.bears.rules.richest_set import any_richest_set


@inline
def some_of(position: Struct, dice: int, count: int) -> int:
    """A uniform choice of `count` of these dice, or all of them if they are no more."""
    size = count_bits(dice)
    rest = dice
    # The compiler would unroll a `for` loop into more branches that cannot be predicted.
    while count_bits(rest) > max(count, size - count):
        rest ^= 1 << next_member(position, rest)
    return select(count < size - count, dice ^ rest, rest)


@kernel
def choose_randomly(setup: Struct, position: Struct, _memory: Struct) -> int:
    if not position.rolled:
        most = min(setup.max_reroll, count_bits(position.pool))
        return some_of(position, position.pool, next_below(position, most + 1))
    survey = local(sets.SURVEY)
    sets.survey_sets(setup, position, survey)
    take = sets.any_set(setup, position, survey)
    free = wide(position.free[position.seat])
    for color in each_bit(new_colors(setup, position, take)):
        column = next_member(position, free)
        take |= column_choice(color, column)
        free ^= 1 << column
    return take


@inline
def reroll_around(setup: Struct, position: Struct, take: int) -> int:
    """Keep a set, and re-roll as many of the other dice as allowed."""
    return some_of(position, position.pool ^ dice_of_set(position, take), setup.max_reroll)


@kernel
def choose_greedily(setup: Struct, position: Struct, _memory: Struct) -> int:
    best = any_richest_set(setup, position)
    if position.rolled:
        return takes.with_highest_columns(setup, position, best)
    return reroll_around(setup, position, best)
