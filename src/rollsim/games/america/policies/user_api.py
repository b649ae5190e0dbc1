"""What a user's policy sees and returns, and how it is joined to the game loop."""

from collections.abc import Callable
from typing import Any, NamedTuple

from numba import types

from rollsim.compiled.bits import select
from rollsim.compiled.dice import next_below
from rollsim.compiled.jit import Struct, inline
from rollsim.compiled.structs import Bot
from rollsim.compiled.views import (
    NumberSet,
    behind,
    bits_of,
    expose,
    number_set,
    ranged,
    side_count,
    whole,
)
from rollsim.engine.table import Player
from rollsim.games.america.policies import baselines
from rollsim.games.america.rules import mechanics, protocol, sheet_map
from rollsim.games.america.rules import position as packed
from rollsim.games.america.rules.position import GUARD, GUARD_SECOND, POSITION, SETUP, WILD
from rollsim.plugins.user_code.hooks import Hook, user_bot

_named_state = ranged(0, sheet_map.MAX_STATES - 1, "a move names a state that is not on the map")
_color = ranged(0, WILD, "a color is from 0 to 5, or WILD")
_number = ranged(1, 6, "a die's number is from 1 to 6")
_mark = ranged(0, 6, "gentlest takes a number from 1 to 6, or 0 for an X")


class Die(NamedTuple):
    color: int  # the region's place in the map file, from 0; or WILD
    number: int
    wild: bool


class Move(NamedTuple):
    """Made by `write`, `dupe`, `cross` and `skip`."""

    code: int


@inline
def write(state: int, guard: bool = False) -> Move:
    """Write the die's number. Outside the die's region, this spends a color change."""
    return Move(packed.WRITE | _named_state(state) | (GUARD if guard else 0))


@inline
def dupe(first: int, second: int, guard_first: bool = False, guard_second: bool = False) -> Move:
    """Write the die's number twice."""
    circles = (GUARD if guard_first else 0) | (GUARD_SECOND if guard_second else 0)
    return Move(packed.dupe_move(_named_state(first), _named_state(second)) | circles)


@inline
def cross(state: int) -> Move:
    return Move(packed.CROSS | _named_state(state))


@inline
def skip() -> Move:
    return Move(packed.SKIP)


@inline
def _state(sheet: Any, state: int) -> int:
    if not 0 <= whole(state) < behind(sheet)[0].size:
        raise IndexError("there is no such state on the map")
    return whole(state)


@inline
def _shown(die: int) -> Die:
    return Die(packed.color_of(die), packed.number_of(die), packed.color_of(die) == WILD)


@inline
def _coded(die: Die) -> int:
    return packed.make_die(_color(die.color), _number(die.number))


class Sheet:
    """A player's own sheet. States are numbered from 0 in the order of the map file."""

    @property
    def round(self) -> int:
        return mechanics.round_of(behind(self)[1])

    @property
    def rounds(self) -> int:
        return behind(self)[0].turns // packed.TURNS_PER_ROUND

    @property
    def dice_left(self) -> int:
        return mechanics.dice_left(*behind(self))

    @property
    def guards_left(self) -> int:
        return behind(self)[1].left[packed.GUARDS]

    @property
    def dupes_left(self) -> int:
        return behind(self)[1].left[packed.DUPES]

    @property
    def color_changes_left(self) -> int:
        return behind(self)[1].left[packed.COLOR_CHANGES]

    @property
    def other_die(self) -> Die:
        """The turn's other die. Its number is 0 if it has been resolved."""
        return _shown(behind(self)[1].other)

    @property
    def bag(self) -> NumberSet:
        """The colors not yet drawn in this round."""
        return number_set(behind(self)[1].bag)

    @property
    def blank(self) -> NumberSet:
        return number_set(behind(self)[1].blank)

    @property
    def crossed(self) -> NumberSet:
        return number_set(behind(self)[1].crossed)

    @property
    def guarded(self) -> NumberSet:
        return number_set(behind(self)[1].guarded)

    def blanks(self, die: Die) -> NumberSet:
        """The blank states of the die's region."""
        return number_set(mechanics.blanks(behind(self)[0], behind(self)[1], _coded(die)))

    def fits(self, die: Die) -> NumberSet:
        """The blank states of the die's region where its number fits."""
        return number_set(mechanics.fitting(behind(self)[0], behind(self)[1], _coded(die)))

    def may_skip(self, die: Die) -> bool:
        return mechanics.may_skip(behind(self)[0], behind(self)[1], _coded(die))

    def open_to(self, number: int) -> NumberSet:
        """The blank states of the whole map where a number fits."""
        position = behind(self)[1]
        return number_set(position.blank & position.accepts[_number(number)])

    def region(self, color: int) -> NumberSet:
        return number_set(behind(self)[0].regions[_color(color)])

    def color(self, state: int) -> int:
        return behind(self)[0].region_of[_state(self, state)]

    def neighbors(self, state: int) -> NumberSet:
        return number_set(behind(self)[0].neighbors[_state(self, state)])

    def number(self, state: int) -> int:
        """The number written in a state, or 0."""
        return whole(behind(self)[1].numbers[_state(self, state)])

    def options(self, state: int) -> NumberSet:
        """The numbers that fit in a state; none unless it is blank."""
        position, place = behind(self)[1], _state(self, state)
        numbers = 0
        for number in range(1, 7):
            numbers |= ((position.accepts[number] & position.blank) >> place & 1) << number
        return number_set(numbers)

    def gentlest(self, states: NumberSet, number: int) -> int:
        """The first of these blank states where a number, or 0 for an X, closes fewest options."""
        setup, position = behind(self)
        blank = bits_of(states) & position.blank
        if blank == 0:
            raise ValueError("gentlest needs a set with a blank state in it")
        return baselines.gentlest(setup, position, blank, _mark(number))

    def roll(self, sides: int) -> int:
        """A number from 0 to `sides` - 1, from the policy's own seeded chance."""
        return next_below(behind(self)[1], side_count(sides))


_SHEET, _make_sheet = expose(Sheet, "Sheet", SETUP, POSITION)
_DIE = types.NamedTuple((types.int64, types.int64, types.boolean), Die)


def _as_drawn(_sheet: Any, _first: Any, _second: Any, _params: Any) -> bool:
    return False


def _join(_params: Any, choose: Any, swap: Any) -> Callable[..., int]:
    def policy(setup: Struct, position: Struct, params: Struct) -> int:
        sheet = _make_sheet(setup, position)
        first, second = position.die, position.other
        swapped = second != packed.NO_DIE and swap(sheet, _shown(first), _shown(second), params)
        # While the policy chooses, `other_die` must be the one that it did not pick.
        position.die = select(swapped, second, first)
        position.other = select(swapped, first, second)
        move = choose(sheet, _shown(position.die), params)
        position.die, position.other = first, second
        return move.code | select(swapped, packed.OTHER_DIE, 0)

    return policy


_HOOKS = (
    Hook(
        "choose",
        "choose(sheet, die, params)",
        (_SHEET, _DIE),
        types.NamedUniTuple(types.int64, 1, Move),
        "write(...), dupe(...), cross(...) or skip()",
    ),
    Hook(
        "swap",
        "swap(sheet, first, second, params)",
        (_SHEET, _DIE, _DIE),
        types.boolean,
        "True or False",
        _as_drawn,
    ),
)


def user_policy_bot(player: Player) -> Bot:
    return user_bot(player, protocol, _join, _HOOKS)
