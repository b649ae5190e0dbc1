"""Any game's rules, called by address, so that the code that uses them is compiled only once.

The functions here are those of `Mechanics`. They take a GAME in place of the setup, and a
position's address in place of the position.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import types

from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.calls import call, entry_address
from rollsim.compiled.jit import Struct, inline
from rollsim.compiled.structs import address_of, copy_bytes, layout, local, new_struct, struct_at
from rollsim.engine.chance import THROW
from rollsim.engine.fact_reader import BATCH, choose_one
from rollsim.engine.protocol import MOVES, Mechanics, kernel_per_game

START, SEED, TO_MOVE, ROLL, THROW_DICE, APPLY, PRECEDENCE, CANONICALIZE, SCORE, UTILITY = range(10)

# The table of a game's functions. Whoever is handed the setup stores its address here.
GAME = layout(
    setup=np.int64,
    step=np.int64,
    list_moves=np.int64,
    read_fact=np.int64,
    shortcuts=np.int64,  # where the reader has those of the `Vocabulary`, or 0 if it has none
    all_families=np.int64,
    position_size=np.int64,
    stream_offset=np.int64,
)
# The empty field keeps numba from taking other records that start with a stream for this one.
_STREAM = layout(stream=np.int64, end=(np.int8, 0))


@kernel_per_game
def step_kernel(game: Mechanics) -> Callable[..., int]:
    def step(setup: Struct, position: Struct, which: int, value: int) -> int:
        """One entry point serves all of the steps, since each entry point is slow to compile."""
        if which == TO_MOVE:
            return game.to_move(setup, position)
        if which == APPLY:
            return 1 if game.apply(setup, position, value) else 0
        if which == PRECEDENCE:
            return game.precedence(setup, position, value)
        if which == CANONICALIZE:
            return game.canonicalize(position, value)
        if which == SCORE:
            return game.score(setup, position, value)
        if which == UTILITY:
            return game.utility(setup, position, value)
        if which == ROLL:
            game.roll(setup, position, value)
        elif which == THROW_DICE:
            game.throw_dice(setup, position, struct_at(THROW, value))
        elif which == SEED:
            game.seed_policies(position, value)
        else:
            game.start(setup, position)
        return 0

    return step


@kernel_per_game
def listing_kernel(game: Mechanics) -> Callable[..., int]:
    def list_families(setup: Struct, position: Struct, families: int, moves: Struct) -> int:
        found = 0
        for family in each_bit(families & (1 << game.FAMILIES) - 1):
            before = moves.count
            game.list_moves(setup, position, family, moves)
            found |= (moves.count > before) << family
        return found

    return list_families


@cache
def _table_of(game: Any, reader: Any, lists_moves: bool) -> Struct:
    table, kinds = new_struct(GAME), (game.SETUP, game.POSITION, types.int64)
    table["step"] = entry_address(step_kernel(game), *kinds, types.int64)
    if lists_moves:
        table["list_moves"] = entry_address(listing_kernel(game), *kinds, MOVES)
    if reader:
        table["read_fact"] = entry_address(reader, *kinds, BATCH)
    table["all_families"] = (1 << game.FAMILIES) - 1
    table["position_size"] = game.POSITION.size
    table["stream_offset"] = game.POSITION.offset("stream")
    return table


def function_table(game: Any, reader: Any = None, lists_moves: bool = True) -> Struct:
    """A GAME to copy into a policy's memory. Only the functions asked for are compiled."""
    return _table_of(game, reader, lists_moves).copy()


@inline
def _step(game: Struct, position: int, which: int, value: int) -> int:
    return call(game.step, (game.setup, position, which, value))


@inline
def seed_policies(game: Struct, position: int, key: int) -> None:
    _step(game, position, SEED, key)


@inline
def to_move(game: Struct, position: int) -> int:
    return _step(game, position, TO_MOVE, 0)


@inline
def roll(game: Struct, position: int, dice_key: int) -> None:
    _step(game, position, ROLL, dice_key)


@inline
def throw_dice(game: Struct, position: int, throw: Struct) -> None:
    _step(game, position, THROW_DICE, address_of(throw))


@inline
def apply(game: Struct, position: int, move: int) -> bool:
    return _step(game, position, APPLY, move) != 0


@inline
def precedence(game: Struct, position: int, move: int) -> int:
    return _step(game, position, PRECEDENCE, move)


@inline
def canonicalize(game: Struct, position: int, move: int) -> int:
    return _step(game, position, CANONICALIZE, move)


@inline
def score(game: Struct, position: int, seat: int) -> int:
    return _step(game, position, SCORE, seat)


@inline
def utility(game: Struct, position: int, seat: int) -> int:
    return _step(game, position, UTILITY, seat)


@inline
def add_moves(game: Struct, position: int, families: int, moves: Struct) -> int:
    """Add the moves of a set of families to the list, and give the families that have any."""
    return call(game.list_moves, (game.setup, position, families, address_of(moves)))


@inline
def list_moves(game: Struct, position: int, families: int, moves: Struct) -> int:
    moves.count = 0
    return add_moves(game, position, families, moves)


@inline
def read_fact(game: Struct, position: int, index: int, batch: Struct) -> int:
    """A fact of the position or, into the batch's sums, of its moves."""
    return call(game.read_fact, (game.setup, position, index, batch))


@inline
def fact(game: Struct, position: int, move: int, index: int) -> int:
    batch = local(BATCH)
    choose_one(batch, move)
    batch.weight, batch.carry, batch.sums[0] = 1, 0, 0
    return read_fact(game, position, index, batch)


@inline
def affordable(game: Struct, position: int) -> int:
    return fact(game, position, 0, game.shortcuts) if game.shortcuts else game.all_families


@inline
def zero_facts(game: Struct, position: int, families: int) -> int:
    return fact(game, position, families, game.shortcuts + 1) if game.shortcuts else 0


@inline
def ask(entry: int, memory: int, game: Struct, position: int) -> int:
    """The move of the policy with this entry point."""
    return call(entry, (game.setup, position, memory))


@inline
def copy_position(game: Struct, target: int, source: int) -> None:
    copy_bytes(target, source, game.position_size)


@inline
def chance_of(game: Struct, position: int) -> Struct:
    """A record whose `stream` is that of the position."""
    return struct_at(_STREAM, position + game.stream_offset)
