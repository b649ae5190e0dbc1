"""What a take is, and what it is worth to the seat to move."""

from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import count_bits, lowest_bit, wide, without_lowest
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.games.bears.rules import position as packed
from rollsim.games.bears.rules.mechanics import new_colors
from rollsim.games.bears.rules.position import ANIMAL, COLOR_COUNT, copies_of


@inline
def with_highest_columns(setup: Struct, position: Struct, take: int) -> int:
    return with_columns_from(setup, position, take, wide(position.free[position.seat]))


@inline
def with_columns_from(setup: Struct, position: Struct, take: int, free: int) -> int:
    """Its new colors get the highest of these columns."""
    for color in each_bit(new_colors(setup, position, take)):
        take |= packed.column_choice(color, lowest_bit(free))
        free = without_lowest(free)
    return take


@inline
def top_column(take: int) -> int:
    """The highest column that it chooses; COLOR_COUNT if none."""
    top = COLOR_COUNT
    for color in range(COLOR_COUNT):
        column = packed.chosen_column(take, color)
        top = min(top, COLOR_COUNT if column == packed.NO_COLUMN else column)
    return top


@routine
def nearest_allowed(take: int, among: Struct) -> int:
    """The take, if a listed one has its dice and highest column; else the nearest such one."""
    nearest, distance = take, COLOR_COUNT + 1
    for index in range(among.count):
        listed = among.moves[index]
        gap = abs(top_column(listed) - top_column(take))
        if (listed ^ take) & packed.WITHOUT_COLUMNS == 0 and gap < distance:
            nearest, distance = listed, gap
    return nearest if distance else take


@inline
def size_of(take: int) -> int:
    return count_bits(take & packed.ALL_KINDS) * copies_of(take)


@inline
def numbers_of(take: int, color: int) -> int:
    return count_bits(take & packed.NUMBER_KINDS & packed.GREEN_KINDS << color) * copies_of(take)


@routine
def number_points(setup: Struct, position: Struct, take: int) -> int:
    """What its number dice add to the board, with the bonus and the highest free columns."""
    take, points = with_highest_columns(setup, position, take & packed.WITHOUT_COLUMNS), 0
    if not setup.hollandica:
        return setup.sums[packed.number_colors(take)] * copies_of(take)
    for color in range(COLOR_COUNT):
        held, count = position.numbers[position.seat, color], numbers_of(take, color)
        column = wide(position.columns[position.seat, color])
        points += count * setup.values[max(column, packed.chosen_column(take, color), 0)]
        points += setup.bonus[held + count] - setup.bonus[held]
    return points


@inline
def herd_growth(setup: Struct, position: Struct, take: int) -> int:
    """How much it adds to the seat's claim to the Best Animal Set."""
    animals = packed.colors_showing(take, ANIMAL)
    if animals == 0 or setup.hollandica:
        return count_bits(animals)
    pen = position.animals[position.seat, lowest_bit(animals)] + copies_of(take)
    return max(pen - position.herd[position.seat], 0)
