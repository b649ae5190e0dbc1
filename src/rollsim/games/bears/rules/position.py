"""A game of Rolling Bears as structs, and dice and sets as bits.

A *die* is one of the thirty, numbered `color * 6 + n`. Its *kind* is what it shows, numbered
`face * 5 + color`; faces 0 to 4 are the numbers from the lowest up, and face 5 is the animal.
"""

import numpy as np

from rollsim.compiled.bits import members
from rollsim.compiled.jit import Struct, inline
from rollsim.compiled.structs import layout, new_struct
from rollsim.engine.table import Rules
from rollsim.games.bears.rules import options
from rollsim.games.bears.rules.options import COLORS, HOLLANDICA, MAX_PLAYERS

COLOR_COUNT = len(COLORS)
DICE_PER_COLOR = 6
DICE_COUNT = COLOR_COUNT * DICE_PER_COLOR
ANIMAL = 5  # the sixth face
ALL_DICE = ALL_KINDS = (1 << DICE_COUNT) - 1
ALL_COLORS = ALL_COLUMNS = 31
NUMBER_KINDS = (1 << 25) - 1
GREEN_KINDS = sum(1 << 5 * face for face in range(6))  # shift by a color for that color's
FIRST_CLUTCH = sum(1 << DICE_PER_COLOR * color for color in range(COLOR_COUNT))
NO_COLUMN = -1
_IN_SUBSET = np.arange(32)[:, None] >> np.arange(COLOR_COUNT) & 1  # by set of colors, and color
# Each set takes a die away. Even in a snake, everyone has moved within 2 * players - 1 turns, by
# when a set is taken or the round is over.
MAX_TURNS = 6 + (DICE_COUNT + 1) * (2 * MAX_PLAYERS - 1)
ROTATE, SAME, LOSER, WINNER = range(len(options.NEXT_STARTS))
NO_TARGET = 1 << 40

# The rule options: constant during a game.
SETUP = layout(
    hollandica=np.bool_,
    must_take=np.bool_,
    ties_score=np.bool_,
    ties_by_rank=np.bool_,  # of tied herds, the one with the highest animal scores
    largest_set=np.bool_,
    snake=np.bool_,
    run_rule=np.uint8,  # the row of `shapes.RUNS`
    players=np.int64,
    rounds=np.int64,
    opening=np.int64,  # turns
    min_set=np.int64,  # the smaller of the next two
    min_match=np.int64,
    min_run=np.int64,
    pool_floor=np.int64,
    ending_misses=np.int64,  # the players who must miss for a round to end
    max_reroll=np.int64,
    animal_points=np.int64,
    values=(np.int64, COLOR_COUNT),  # by color; in Hollandica by column, highest first
    sums=(np.int64, 32),  # of `values`, by set of colors or columns
    bonus=(np.int64, 12),  # by count of dice
    position_bonus=(np.int64, MAX_PLAYERS),  # by place
    enough_colors=np.int64,  # bit n: the colors in n are enough for a set of several colors
    alike=(np.int64, 12),  # Wuppertal, by count: the kinds of which so many dice are a set
    opening_rolls=(np.int64, DICE_PER_COLOR),  # dice, by turn
    target_score=np.int64,
    next_start=np.int64,
    lowest_number=np.int64,  # the number on the lowest face: 1, or 2 if the animal replaces the 1
)

_BY_SEAT_AND_COLOR = (np.int8, (MAX_PLAYERS, 8))

# All that a player sees. It holds nothing about coming dice.
POSITION = layout(
    # How many pool dice show each kind, in binary: bit k of `twos` is the 2 of kind k's count.
    ones=np.int64,
    twos=np.int64,
    fours=np.int64,
    pool=np.int64,  # dice
    unclaimed=np.int64,  # dice in the pool or still to be rolled
    showing=(np.int32, 6),  # pool dice, by face
    kinds=(np.uint8, 32),  # by die; unsigned, which makes division cheap
    rolls=(np.uint8, 32),  # by die: how often it was rolled this round
    numbers=_BY_SEAT_AND_COLOR,
    animals=_BY_SEAT_AND_COLOR,
    columns=_BY_SEAT_AND_COLOR,
    placed=(np.int8, MAX_PLAYERS),  # the colors that have a column
    free=(np.int8, MAX_PLAYERS),  # columns
    penned=(np.int8, MAX_PLAYERS),  # the colors of the animals held
    herd=(np.int8, MAX_PLAYERS),  # the size of a seat's claim to the Best Animal Set
    points=(np.int32, MAX_PLAYERS),  # of the number dice on a board, without the bonus
    totals=(np.int32, MAX_PLAYERS),  # of finished rounds
    round=np.int64,  # rounds finished
    turn=np.int64,  # turns finished this round
    seat=np.int64,  # to move
    missed=np.int64,  # the seats that have taken nothing since the opening or the last take
    starter=np.int8,  # the seat that moved first this round
    game_is_over=np.bool_,
    rolled=np.bool_,  # this turn's dice have landed, so a set is due
    stream=np.int64,  # the policy's own chance
    policy_key=np.int64,  # from which each turn's stream starts
    picked_up=np.int64,  # a chosen re-roll that has yet to land, with IN_HAND added
)

# A re-roll is a set of dice. A take is a set of kinds (bits 0-29), how many more than one die of
# each (bits 30-32), and for each color that needs one, its column plus one (three bits each).
PASS = 0
IN_HAND = 1 << DICE_COUNT
_COPIES = 30
_COLUMNS = 33
TAKE_BITS = _COLUMNS + 3 * COLOR_COUNT
WITHOUT_COLUMNS = (1 << _COLUMNS) - 1

Counts = tuple[int, int, int]  # ones, twos and fours


@inline
def identical(kinds: int, copies: int) -> int:
    return kinds | (copies - 1) << _COPIES


@inline
def copies_of(take: int) -> int:
    return (take >> _COPIES & 7) + 1


@inline
def column_choice(color: int, column: int) -> int:
    return (column + 1) << _COLUMNS + 3 * color


@inline
def chosen_column(take: int, color: int) -> int:
    return (take >> _COLUMNS + 3 * color & 7) - 1


def encode_take(kinds: list[int], columns: dict[int, int]) -> int | None:
    """The take of these dice and columns by color; None if no take can express them."""
    distinct = set(kinds)
    if len(distinct) not in (1, len(kinds)) or len(kinds) > DICE_PER_COLOR:
        return None
    take = identical(sum(1 << kind for kind in distinct), len(kinds) - len(distinct) + 1)
    return take | sum(column_choice(color, column) for color, column in columns.items())


def decode_take(take: int) -> tuple[list[int], dict[int, int]]:
    """A take's dice as kinds, and its columns by color."""
    columns = {color: chosen_column(take, color) for color in range(COLOR_COUNT)}
    chosen = {color: column for color, column in columns.items() if column != NO_COLUMN}
    return members(take & ALL_KINDS) * copies_of(take), chosen


@inline
def counts_of(position: Struct) -> Counts:
    return position.ones, position.twos, position.fours


@inline
def present(counts: Counts) -> int:
    return counts[0] | counts[1] | counts[2]


@inline
def at_least(counts: Counts, copies: int) -> int:
    """The kinds that at least this many dice show."""
    ones, twos, fours = counts
    if copies <= 3:
        return fours | (ones | twos if copies == 1 else twos if copies == 2 else ones & twos)
    if copies <= 5:
        return fours if copies == 4 else fours & (ones | twos)
    return fours & twos if copies == 6 else fours & 0


@inline
def one_more(counts: Counts, kinds: int) -> Counts:
    carry = counts[0] & kinds
    return counts[0] ^ kinds, counts[1] ^ carry, counts[2] ^ counts[1] & carry


@inline
def one_fewer(counts: Counts, kinds: int) -> Counts:
    borrow = ~counts[0] & kinds
    return counts[0] ^ kinds, counts[1] ^ borrow, counts[2] ^ ~counts[1] & borrow


@inline
def number_colors(kinds: int) -> int:
    """The colors among the number kinds."""
    return (kinds | kinds >> 5 | kinds >> 10 | kinds >> 15 | kinds >> 20) & ALL_COLORS


@inline
def colors_showing(kinds: int, face: int) -> int:
    return kinds >> 5 * face & ALL_COLORS


@inline
def faces_showing(kinds: int, color: int) -> int:
    """One color's faces as six bits. The product gathers every fifth bit without a carry."""
    numbers = (kinds >> color & 0x108421) * 0x11111 >> 16 & 31
    return numbers | (kinds >> 25 + color & 1) << ANIMAL


@inline
def kinds_of_faces(faces: int, color: int) -> int:
    """The inverse of `faces_showing`."""
    numbers = (faces & 15) * 0x1111 & 0x8421
    return (numbers | (faces & 16) << 16 | (faces & 32) << 20) << color


@inline
def dice_of_color(color: int) -> int:
    return 63 << DICE_PER_COLOR * color


@inline
def dice_of_colors(colors: int) -> int:
    return (colors * 0x108421 & FIRST_CLUTCH) * 63


_AS_GIVEN = (
    *("must_take", "rounds", "max_reroll", "animal_points", "position_bonus"),
    *("min_match", "min_run", "largest_set", "pool_floor"),
)


def make_setup(rules: Rules, players: int) -> Struct:
    """The SETUP struct for resolved rules."""
    setup, rules = new_struct(SETUP), options.in_full(rules)
    for option in _AS_GIVEN:
        setup[option] = rules[option]
    setup["players"], setup["snake"] = players, rules["turn_order"] == "snake"
    setup["ties_score"] = rules["animal_tie"] != "none"
    setup["ties_by_rank"] = rules["animal_tie"] == "rank"
    setup["ending_misses"] = 1 if rules["round_ends"] == "first_miss" else players
    setup["target_score"] = rules["target_score"] or NO_TARGET
    setup["next_start"] = options.NEXT_STARTS.index(rules["next_start"])
    setup["lowest_number"] = options.lowest_number(rules)
    if rules["variant"] == HOLLANDICA:
        setup["hollandica"] = True
        rolls = [FIRST_CLUTCH << turn for turn in range(DICE_PER_COLOR)]
        setup["values"] = sorted(rules["column_values"], reverse=True)
        setup["bonus"] = [rules["color_bonus"].get(count, 0) for count in range(12)]
    else:
        rolls = [dice_of_color(COLORS.index(color)) for color in rules["opening_order"]]
        setup["values"] = [rules["color_values"][color] for color in COLORS]
    setup["opening"], setup["opening_rolls"][: len(rolls)] = len(rolls), rolls
    setup["sums"] = _IN_SUBSET @ setup["values"]
    _set_sizes(setup, rules["min_match"], rules["min_run"])
    return setup


def _set_sizes(setup: Struct, min_match: int, min_run: int) -> None:
    """A lone number is both a matching set and a running one."""
    setup["min_set"] = min(min_match, min_run)
    enough = _IN_SUBSET.sum(axis=1) >= max(min_match if setup["hollandica"] else min_run, 2)
    setup["enough_colors"] = enough @ (1 << np.arange(32))
    setup["run_rule"] = min_run - 1 + options.MAX_MIN_SIZE * (min_match == 1)
    setup["alike"][1] = NUMBER_KINDS * (min_run == 1)
    setup["alike"][min_match:] = ALL_KINDS
