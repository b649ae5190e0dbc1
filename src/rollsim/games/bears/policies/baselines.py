"""`random` and `greedy`. These two never change, so that figures stay comparable."""

import numpy as np

from rollsim.compiled.bits import count_bits, lowest_bit, select, without_lowest
from rollsim.compiled.dice import next_below, next_member
from rollsim.compiled.jit import Struct, inline, kernel, routine
from rollsim.compiled.structs import layout, local
from rollsim.games.bears.rules.mechanics import dice_of_set, new_colors
from rollsim.games.bears.rules.position import ANIMAL, COLOR_COUNT, NO_COLUMN, column_choice, wide
from rollsim.games.bears.rules.sets import GROUP_COUNT, SURVEY, any_set, survey_sets
from rollsim.games.bears.rules.takes import with_highest_columns

_LEAST = -(1 << 40)
_GAINS = layout(
    of_group=(np.int64, GROUP_COUNT),  # the most that a set of the group gains
    of_colors=(np.int64, 32),  # one more die in each of these colors, new columns aside
    of_columns=(np.int64, COLOR_COUNT + 1),  # the highest n free columns
)


@inline
def some_of(position: Struct, dice: int, count: int) -> int:
    """A uniform choice of `count` of these dice, or all of them if they are no more."""
    size = count_bits(dice)
    rest = dice
    for _ in range(min(count, size - count)):
        rest ^= 1 << next_member(position, rest)
    return select(count < size - count, dice ^ rest, rest)


@kernel
def choose_randomly(setup: Struct, position: Struct, _memory: Struct) -> int:
    if not position.rolled:
        most = min(setup.max_reroll, count_bits(position.pool))
        return some_of(position, position.pool, next_below(position, most + 1))
    survey = local(SURVEY)
    survey_sets(setup, position, survey)
    take = any_set(setup, position, survey)
    colors, free = new_colors(setup, position, take), wide(position.free[position.seat])
    while colors:
        column = next_member(position, free)
        take |= column_choice(lowest_bit(colors), column)
        colors, free = without_lowest(colors), free ^ 1 << column
    return take


@inline
def _better(best: int, ties: int, gain: int, members: int) -> tuple[int, int]:
    """The highest gain so far and the members that reach it, after the lowest of `members`."""
    ties = select(gain > best, 0, ties) | select(gain >= best, members & -members, 0)
    return max(best, gain), ties


@inline
def _narrow_wuppertal(setup: Struct, position: Struct, survey: Struct, gains: Struct) -> int:
    """Leave only its best sets in each group and among the runs; give the runs' gain."""
    seat = position.seat
    for group in range(GROUP_COUNT):
        best, ties, kinds = _LEAST, 0, survey.groups[group]
        while kinds:
            face, color = divmod(lowest_bit(kinds), 5)
            growth = max(position.animals[seat, color] + group + 1 - position.herd[seat], 0)
            points = setup.values[color] * (group + 1)
            gain = select(face == ANIMAL, growth * setup.animal_points, points)
            best, ties = _better(best, ties, gain, kinds)
            kinds = without_lowest(kinds)
        gains.of_group[group], survey.groups[group] = best, ties
    best, ties, color_sets = _LEAST, 0, survey.run_colors
    while color_sets:
        best, ties = _better(best, ties, setup.sums[lowest_bit(color_sets)], color_sets)
        color_sets = without_lowest(color_sets)
    survey.run_colors = ties
    return best


@inline
def _narrow_hollandica(setup: Struct, position: Struct, survey: Struct, gains: Struct) -> None:
    """Leave only its best sets in each group."""
    seat = position.seat
    free = wide(position.free[seat])
    gains.of_colors[0] = gains.of_columns[0] = 0
    for n in range(count_bits(free)):
        gains.of_columns[n + 1] = gains.of_columns[n] + setup.values[lowest_bit(free)]
        free = without_lowest(free)
    for color in range(COLOR_COUNT):
        held, column = position.numbers[seat, color], position.columns[seat, color]
        value = gains.of_columns[1] if column == NO_COLUMN else setup.values[column]
        best, ties, runs = _LEAST, 0, survey.groups[5 + color]
        while runs:
            faces = lowest_bit(runs)
            count = count_bits(faces & 31)
            gain = count * value + setup.bonus[held + count] - setup.bonus[held]
            best, ties = _better(best, ties, gain + (faces >> ANIMAL) * setup.animal_points, runs)
            runs = without_lowest(runs)
        gains.of_group[5 + color], survey.groups[5 + color] = best, ties
        one = setup.bonus[held + 1] - setup.bonus[held] + select(column == NO_COLUMN, 0, value)
        for others in range(1 << color):
            gains.of_colors[1 << color | others] = gains.of_colors[others] + one
    for face in range(5):
        best, ties, matches = _LEAST, 0, survey.groups[face]
        while matches:
            colors = lowest_bit(matches)
            new = count_bits(colors & ~position.placed[seat])
            best, ties = _better(
                best, ties, gains.of_colors[colors] + gains.of_columns[new], matches
            )
            matches = without_lowest(matches)
        gains.of_group[face], survey.groups[face] = best, ties


@routine
def greedy_set(setup: Struct, position: Struct) -> int:
    survey, gains = local(SURVEY), local(_GAINS)
    survey_sets(setup, position, survey)
    of_runs = _LEAST
    if setup.hollandica:
        _narrow_hollandica(setup, position, survey, gains)
    else:
        of_runs = _narrow_wuppertal(setup, position, survey, gains)
    best = of_runs
    for group in range(GROUP_COUNT):
        best = max(best, gains.of_group[group])
    for group in range(GROUP_COUNT):
        survey.groups[group] = select(gains.of_group[group] == best, survey.groups[group], 0)
    survey.run_colors = select(of_runs == best, survey.run_colors, 0)
    return any_set(setup, position, survey)


@inline
def reroll_around(setup: Struct, position: Struct, take: int) -> int:
    """Keep a set, and re-roll as many of the other dice as allowed."""
    return some_of(position, position.pool ^ dice_of_set(position, take), setup.max_reroll)


@kernel
def choose_greedily(setup: Struct, position: Struct, _memory: Struct) -> int:
    best = greedy_set(setup, position)
    if position.rolled:
        return with_highest_columns(setup, position, best)
    return reroll_around(setup, position, best)
