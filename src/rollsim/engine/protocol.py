"""What the toolkit asks of a game: a few compiled functions on two structs.

The *setup* holds the rule options, and is constant during a game. The *position* holds all that
the players see, and nothing about coming dice, so a copy of it is a fork of the game. Its `stream`
field is the policies' own chance. A move is an int64 that is not negative.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, Protocol

import numpy as np
from numba import types

from rollsim.compiled.calls import entry_address
from rollsim.compiled.jit import Struct, inline, kernel
from rollsim.compiled.structs import Bot, layout, new_struct

CHANCE, OVER = -1, -2  # what `to_move` gives in place of a seat
NO_MOVE = -1
MAX_SEATS = 16
MAX_MOVES = 10_000
SPENT_SHIFT = 32

NO_MEMORY = layout(unused=np.int64)
MOVES = layout(count=np.int64, moves=(np.int64, MAX_MOVES))
# What a policy's `best_of` kernel is given: its own memory's address, and the moves to rank.
RANKING = layout(memory=np.int64, moves=MOVES)


class Mechanics(Protocol):
    """A module with these members, since compiled code can reach into a module."""

    __name__: str
    SETUP: Any
    POSITION: Any
    # Moves may fall into families, each of which can be listed or ruled out on its own.
    # The first always has a move, and takes precedence over the others.
    FAMILIES: int
    CHANCE_FIELDS: tuple[str, ...]  # those of the position that only steer draws, such as `stream`
    TALLIES: tuple[str, ...]  # those that only count toward the score

    def __hash__(self) -> int: ...

    def start(self, setup: Struct, position: Struct, /) -> None:
        """Set up a zeroed position."""

    def seed_policies(self, position: Struct, key: int, /) -> None:
        """Give the policies' own chance a new start."""

    def to_move(self, setup: Struct, position: Struct, /) -> int:
        """A seat from 0, CHANCE or OVER."""

    def roll(self, setup: Struct, position: Struct, dice_key: int, /) -> None:
        """Take the step that chance is due. It depends on the key and the position alone."""

    def throw_dice(self, setup: Struct, position: Struct, throw: Struct, /) -> None:
        """Take that step with the dice that `chance.next_die` gives for this throw."""

    def list_moves(self, setup: Struct, position: Struct, family: int, moves: Struct, /) -> None:
        """Add a family's legal moves or, where they are too many, a fixed sample of them."""

    def apply(self, setup: Struct, position: Struct, move: int, /) -> bool:
        """Make a move; or give False and change nothing, if it is illegal."""

    def list_every_move(self, setup: Struct, position: Struct, moves: Struct, /) -> bool:
        """Add every legal move, for those who look ahead. False if some had to be left out."""

    def apply_listed(self, setup: Struct, position: Struct, move: int, /) -> object:
        """Make a move that is known to be legal."""

    def precedence(self, setup: Struct, position: Struct, move: int, /) -> int:
        """With nothing else to go by, the lowest is taken; among equals, the first listed.

        The bits from SPENT_SHIFT up count the scarce things that the move spends, such as powers.
        """

    def canonicalize(self, position: Struct, move: int, /) -> int:
        """If a move takes a later decision first, reorder the position so that it is listed.

        Gives the bits in which the move differs from the same move as it is then listed. If there
        is no later decision, nobody is then to move.
        """

    def score(self, setup: Struct, position: Struct, seat: int, /) -> int: ...

    def utility(self, setup: Struct, position: Struct, seat: int, /) -> int:
        """The highest wins, tie-breaks included; equals share the win."""


@inline
def add_move(moves: Struct, move: int) -> None:
    moves.moves[moves.count] = move
    moves.count += 1


@inline
def is_listed(moves: Struct, move: int) -> bool:
    listed = False
    for place in range(moves.count):
        listed |= moves.moves[place] == move
    return listed


@inline
def as_listed(_setup: Struct, _position: Struct, _move: int) -> int:
    """A `precedence` that leaves it to the list."""
    return 0


@inline
def already_canonical(_position: Struct, _move: int) -> int:
    return 0


def bot_of(
    choose: Any, game: Mechanics, kind: Any = NO_MEMORY, memory: Struct = None, **more: Any
) -> Bot:
    """The kernel `choose(setup, position, memory)`, with its memory of the struct type `kind`."""
    entry = entry_address(choose, game.SETUP, game.POSITION, kind)
    return Bot(entry, new_struct(kind) if memory is None else memory, kind, **more)


def bot_for_any_game(choose: Any, kind: Any, memory: Struct, **more: Any) -> Bot:
    """The same for a kernel that takes the addresses of the setup and the position."""
    entry = entry_address(choose, types.int64, types.int64, kind)
    return Bot(entry, memory, kind, serves_any_game=True, **more)


Builder = Callable[..., Callable[..., Any]]


def inline_per_game(build: Builder) -> Builder:
    """`build(*modules)` gives a function, which becomes an inline helper once for each game."""
    return cache(lambda *modules: inline(build(*modules)))


def kernel_per_game(build: Builder) -> Builder:
    """The same for a kernel."""
    return cache(lambda *modules: kernel(build(*modules)))
