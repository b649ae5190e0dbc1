"""What a take is, and what it is worth to the seat to move."""

from rollsim.compiled.bits import count_bits, lowest_bit, without_lowest
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.games.bears.rules.mechanics import new_colors
from rollsim.games.bears.rules.position import (
    ALL_KINDS,
    ANIMAL,
    COLOR_COUNT,
    GREEN_KINDS,
    NUMBER_KINDS,
    WITHOUT_COLUMNS,
    chosen_column,
    colors_showing,
    column_choice,
    copies_of,
    number_colors,
    wide,
)


@inline
def with_highest_columns(setup: Struct, position: Struct, take: int) -> int:
    colors, free = new_colors(setup, position, take), wide(position.free[position.seat])
    while colors:
        take |= column_choice(lowest_bit(colors), lowest_bit(free))
        colors, free = without_lowest(colors), without_lowest(free)
    return take


@inline
def is_running(take: int) -> bool:
    """Whether a set holds different faces."""
    faces = 0
    for face in range(6):
        faces += colors_showing(take, face) != 0
    return faces > 1


@inline
def size_of(take: int) -> int:
    return count_bits(take & ALL_KINDS) * copies_of(take)


@inline
def animals_of(take: int) -> int:
    return size_of(take & ~NUMBER_KINDS)


@inline
def numbers_of(take: int, color: int) -> int:
    return count_bits(take & NUMBER_KINDS & GREEN_KINDS << color) * copies_of(take)


@routine
def number_points(setup: Struct, position: Struct, take: int) -> int:
    """What its number dice add to the board, with the bonus and the highest free columns."""
    take, points = with_highest_columns(setup, position, take & WITHOUT_COLUMNS), 0
    if not setup.hollandica:
        return setup.sums[number_colors(take)] * copies_of(take)
    for color in range(COLOR_COUNT):
        held, count = position.numbers[position.seat, color], numbers_of(take, color)
        column = max(position.columns[position.seat, color], chosen_column(take, color), 0)
        points += count * setup.values[column] + setup.bonus[held + count] - setup.bonus[held]
    return points


@inline
def herd_growth(setup: Struct, position: Struct, take: int) -> int:
    """How much it adds to the seat's claim to the Best Animal Set."""
    animals = colors_showing(take, ANIMAL)
    if animals == 0 or setup.hollandica:
        return count_bits(animals)
    pen = position.animals[position.seat, lowest_bit(animals)] + copies_of(take)
    return max(pen - position.herd[position.seat], 0)
