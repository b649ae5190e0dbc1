"""The set that adds the most points now, if every animal that joins a herd were to score."""

import numpy as np

from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import count_bits, select
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.structs import copy_struct, layout, local
from rollsim.games.bears.rules import sets
from rollsim.games.bears.rules.position import ANIMAL, COLOR_COUNT, NO_COLUMN, POSITION

_LEAST = -(1 << 40)
_GAINS = layout(
    of_group=(np.int64, sets.GROUP_COUNT),  # the most that a set of the group gains
    of_colors=(np.int64, 32),  # one more die in each of these colors, new columns aside
    of_columns=(np.int64, COLOR_COUNT + 1),  # the highest n free columns
)


@inline
def _better(best: int, ties: int, gain: int, member: int) -> tuple[int, int]:
    """The highest gain so far and the members that reach it, after one more member."""
    return max(best, gain), select(gain > best, 0, ties) | select(gain >= best, 1 << member, 0)


@inline
def _narrow_wuppertal(setup: Struct, position: Struct, survey: Struct, gains: Struct) -> int:
    """Leave only its best sets in each group and among the runs; give the runs' gain."""
    seat = position.seat
    for group in range(sets.GROUP_COUNT):
        best, ties = _LEAST, 0
        for kind in each_bit(survey.groups[group]):
            face, color = divmod(kind, 5)
            growth = max(position.animals[seat, color] + group + 1 - position.herd[seat], 0)
            points = setup.values[color] * (group + 1)
            gain = select(face == ANIMAL, growth * setup.animal_points, points)
            best, ties = _better(best, ties, gain, kind)
        gains.of_group[group], survey.groups[group] = best, ties
    best, ties = _LEAST, 0
    for colors in each_bit(survey.run_colors):
        best, ties = _better(best, ties, setup.sums[colors], colors)
    survey.run_colors = ties
    return best


@inline
def _narrow_hollandica(setup: Struct, position: Struct, survey: Struct, gains: Struct) -> None:
    """Leave only the best runs of each color, and the best matching sets."""
    seat = position.seat
    gains.of_colors[0] = gains.of_columns[0] = 0
    for n, column in enumerate(each_bit(position.free[seat])):
        gains.of_columns[n + 1] = gains.of_columns[n] + setup.values[column]
    for color in range(COLOR_COUNT):
        held, column = position.numbers[seat, color], position.columns[seat, color]
        value = gains.of_columns[1] if column == NO_COLUMN else setup.values[column]
        best, ties = _LEAST, 0
        for faces in each_bit(survey.groups[5 + color]):
            count = count_bits(faces & 31)
            gain = count * value + setup.bonus[held + count] - setup.bonus[held]
            best, ties = _better(best, ties, gain + (faces >> ANIMAL) * setup.animal_points, faces)
        gains.of_group[5 + color], survey.groups[5 + color] = best, ties
        one = setup.bonus[held + 1] - setup.bonus[held] + select(column == NO_COLUMN, 0, value)
        for others in range(1 << color):
            gains.of_colors[1 << color | others] = gains.of_colors[others] + one
    # What a matching set gains depends on its colors, not on its number.
    best, ties, groups = _LEAST, 0, survey.groups
    for colors in each_bit(groups[0] | groups[1] | groups[2] | groups[3] | groups[4]):
        new = count_bits(colors & ~position.placed[seat])
        best, ties = _better(best, ties, gains.of_colors[colors] + gains.of_columns[new], colors)
    for face in range(5):
        gains.of_group[face], groups[face] = best, groups[face] & ties


@routine
def any_richest_set(setup: Struct, position: Struct) -> int:
    """The policies' own chance breaks a tie."""
    survey, gains = local(sets.SURVEY), local(_GAINS)
    sets.survey_groups(setup, position, survey)
    of_runs = _LEAST
    if setup.hollandica:
        _narrow_hollandica(setup, position, survey, gains)
    else:
        of_runs = _narrow_wuppertal(setup, position, survey, gains)
    best = of_runs
    for group in range(sets.GROUP_COUNT):
        best = max(best, gains.of_group[group])
    for group in range(sets.GROUP_COUNT):
        survey.groups[group] = select(gains.of_group[group] == best, survey.groups[group], 0)
    survey.run_colors = select(of_runs == best, survey.run_colors, 0)
    if survey.run_colors:
        sets.count_runs(setup, position, survey)
    return sets.any_set(setup, position, survey)


@routine
def richest_set(setup: Struct, position: Struct) -> int:
    """Ties are always broken alike, and the position is left as it is."""
    copy = local(POSITION)
    copy_struct(copy, position)
    copy.stream = 0
    return any_richest_set(setup, copy)
