"""What a user's policy sees and returns, and how it is joined to the game loop."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types

from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import count_bits
from rollsim.compiled.dice import next_below
from rollsim.compiled.jit import Struct, inline
from rollsim.compiled.structs import Bot, copy_struct, layout, local
from rollsim.compiled.views import (
    SET,
    NumberSet,
    behind,
    expose,
    number_set,
    ranged,
    side_count,
    whole,
)
from rollsim.engine.table import Player
from rollsim.games.bears.policies.baselines import some_of
from rollsim.games.bears.rules import mechanics, protocol, sets, takes
from rollsim.games.bears.rules import position as packed
from rollsim.games.bears.rules.position import COLOR_COUNT, NO_COLUMN, POSITION, SETUP
from rollsim.plugins.user_code.hooks import Hook, user_bot

# The views look at a copy of the position, beside the set in question.
_ASKED = layout(position=POSITION, take=np.int64)
_LISTED = layout(sets=(np.int64, sets.MAX_SETS))

_die = ranged(0, packed.DICE_COUNT - 1, "a die is numbered from 0 to 29")
_color = ranged(0, COLOR_COUNT - 1, "a color or a column is numbered from 0 to 4")
_face = ranged(0, 5, "a face is from 1 to 5, or ANIMAL")


@inline
def only(die: int) -> NumberSet:
    """The set of one die, to combine with `|` and `-`."""
    return number_set(1 << _die(die))


@inline
def _setup(view: Any) -> Struct:
    return behind(view)[0]


@inline
def _position(view: Any) -> Struct:
    return behind(view)[1].position


@inline
def _take(view: Any) -> int:
    return behind(view)[1].take


@inline
def _seat(view: Any, player: int) -> int:
    if not 0 <= whole(player) < _setup(view).players:
        raise IndexError("a player is 0 for you, 1 for the next seat, and so on")
    return (_position(view).seat + whole(player)) % _setup(view).players


class TableView:
    """The pool and the boards. `player` is 0 for you, 1 for the next seat, and so on."""

    @property
    def hollandica(self) -> bool:
        return _setup(self).hollandica

    @property
    def players(self) -> int:
        return _setup(self).players

    @property
    def round(self) -> int:
        return _position(self).round + 1

    @property
    def rounds(self) -> int:
        return _setup(self).rounds

    @property
    def turn(self) -> int:
        return _position(self).turn + 1

    @property
    def in_opening(self) -> bool:
        return mechanics.in_opening(_setup(self), _position(self))

    @property
    def max_reroll(self) -> int:
        return _setup(self).max_reroll

    @property
    def animal_points(self) -> int:
        return _setup(self).animal_points

    @property
    def target_score(self) -> int:
        """The total that ends the game; 0 if there is none."""
        return _setup(self).target_score % packed.NO_TARGET

    @property
    def next_player(self) -> int:
        """Who has the next turn: 1, unless the order snakes."""
        return mechanics.next_seat(_setup(self), 0, _position(self).turn)

    def place(self, player: int) -> int:
        """Where a player comes in the order of this round's first moves, from 1."""
        return mechanics.place_of(_setup(self), _position(self), _seat(self, player)) + 1

    @property
    def pool(self) -> NumberSet:
        return number_set(_position(self).pool)

    def color(self, die: int) -> int:
        return _die(die) // packed.DICE_PER_COLOR

    def face(self, die: int) -> int:
        """What a pool die shows: 1 to 5, or ANIMAL."""
        if not _position(self).pool >> _die(die) & 1:
            raise IndexError("that die is not in the pool")
        return (_position(self).kinds[_die(die)] // 5 + 1) % 6

    def of_color(self, color: int) -> NumberSet:
        return number_set(_position(self).pool & packed.dice_of_color(_color(color)))

    def showing(self, face: int) -> NumberSet:
        return number_set(whole(_position(self).showing[(_face(face) + 5) % 6]))

    def unclaimed(self, color: int) -> int:
        """A color's dice that are in the pool or still to be rolled."""
        return count_bits(_position(self).unclaimed & packed.dice_of_color(_color(color)))

    def numbers(self, player: int, color: int) -> int:
        return whole(_position(self).numbers[_seat(self, player), _color(color)])

    def animals(self, player: int, color: int) -> int:
        return whole(_position(self).animals[_seat(self, player), _color(color)])

    def herd(self, player: int) -> int:
        """The size of a player's claim to the Best Animal Set."""
        return whole(_position(self).herd[_seat(self, player)])

    def value(self, player: int, color: int) -> int:
        """What a number die scores for a player; 0 while its color has no column."""
        column = _position(self).columns[_seat(self, player), _color(color)]
        if not _setup(self).hollandica:
            return _setup(self).values[color]
        return 0 if column == NO_COLUMN else _setup(self).values[column]

    def column_value(self, column: int) -> int:
        return _setup(self).values[_color(column)] if _setup(self).hollandica else 0

    def score(self, player: int) -> int:
        """A player's total if the round ended now."""
        seat, position = _seat(self, player), _position(self)
        return position.totals[seat] + mechanics.round_score(_setup(self), position, seat)

    def pick(self, dice: NumberSet, count: int) -> NumberSet:
        """`count` of these dice at random, or all of them if they are no more."""
        return number_set(some_of(_position(self), dice._bits, max(whole(count), 0)))

    def roll(self, sides: int) -> int:
        """A number from 0 to `sides` - 1, from the policy's own seeded chance."""
        return next_below(_position(self), side_count(sides))


class Choice:
    """A legal set, or taking nothing."""

    @property
    def dice(self) -> NumberSet:
        return number_set(mechanics.dice_of_set(_position(self), _take(self)))

    @property
    def size(self) -> int:
        return takes.size_of(_take(self))

    @property
    def points(self) -> int:
        """What its number dice add to the board, with the bonus and the highest free columns."""
        return takes.number_points(_setup(self), _position(self), _take(self))

    @property
    def animals(self) -> int:
        return takes.size_of(_take(self) & ~packed.NUMBER_KINDS)

    @property
    def herd_gain(self) -> int:
        """How much it adds to your claim to the Best Animal Set."""
        return takes.herd_growth(_setup(self), _position(self), _take(self))

    @property
    def free_columns(self) -> NumberSet:
        """The columns still free for its colors. Column 0 is worth the most."""
        free = _position(self).free[_position(self).seat] & packed.ALL_COLUMNS
        for color in range(COLOR_COUNT):
            free &= ~(1 << packed.chosen_column(_take(self), color) + 1 >> 1)
        return number_set(free if _setup(self).hollandica else 0)

    def numbers(self, color: int) -> int:
        """Its number dice of one color."""
        return takes.numbers_of(_take(self), _color(color))


_TABLE, _make_table = expose(TableView, "Table", SETUP, _ASKED)
_CHOICE, _make_choice = expose(Choice, "Choice", SETUP, _ASKED)


def _join(_params: Any, rate: Any, reroll: Any, column: Any) -> Callable[..., int]:
    def policy(setup: Struct, position: Struct, params: Struct) -> int:
        asked, listed = local(_ASKED), local(_LISTED)
        copy_struct(asked.position, position)
        table, choice = _make_table(setup, asked), _make_choice(setup, asked)
        count = sets.list_all_sets(setup, position, listed.sets)
        best, ties = -math.inf, 0
        for index in range(count):
            asked.take = listed.sets[index]
            rating = float(rate(table, choice, params))
            if math.isnan(rating):
                raise ValueError("rate returned NaN, which cannot be compared")
            if rating >= best:
                ties = ties if rating == best else 0
                best, listed.sets[ties] = rating, asked.take
                ties += 1
        # From here on, `choice` shows the best rated. Chance breaks ties.
        asked.take = listed.sets[next_below(asked.position, ties)]
        if not position.rolled:
            dice = reroll(table, choice, params)
            position.stream = asked.position.stream
            return dice._bits
        for color in each_bit(mechanics.new_colors(setup, position, asked.take)):
            chosen = whole(column(table, choice, color, params))
            # A number that is no column becomes one that is never free.
            chosen = chosen if 0 <= chosen < COLOR_COUNT else COLOR_COUNT
            asked.take |= packed.column_choice(color, chosen)
        return asked.take

    return policy


def _reroll_the_rest(table: Any, best: Any, _params: Any) -> NumberSet:
    return table.pick(table.pool - best.dice, table.max_reroll)


def _highest_column(_table: Any, choice: Any, _color: int, _params: Any) -> int:
    return choice.free_columns[0]


_RATE = Hook(
    "rate",
    "rate(table, choice, params)",
    (_TABLE, _CHOICE),
    types.float64,
    "a number",
)
_REROLL = Hook(
    "reroll",
    "reroll(table, best, params)",
    (_TABLE, _CHOICE),
    SET,
    "a set of dice, such as table.pool - best.dice",
    _reroll_the_rest,
)
_COLUMN = Hook(
    "column",
    "column(table, choice, color, params)",
    (_TABLE, _CHOICE, types.int64),
    types.int64,
    "one of choice.free_columns",
    _highest_column,
)


def user_policy_bot(player: Player) -> Bot:
    return user_bot(player, protocol, _join, (_RATE, _REROLL, _COLUMN))
