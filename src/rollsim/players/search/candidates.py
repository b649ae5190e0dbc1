"""Which moves to try: all of them or, where the budget is too small, the most promising."""

import numpy as np

from rollsim.compiled.dice import next_below, next_bits
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.structs import layout
from rollsim.engine import any_game
from rollsim.engine.protocol import MAX_MOVES, SPENT_SHIFT, add_move, is_listed
from rollsim.players.search.playouts import IllegalPlayoutError
from rollsim.players.search.tree import clear, imagine, is_new

_MOST_FAVORITES = 4  # A playout policy that makes more different moves has no opinion.
_DRAWS = 8  # Of this many moves drawn, the one that spends least is tried.
_FIRST_FAMILY = 1  # as a set of families

CANDIDATES = layout(
    stream=np.int64,
    count=np.int64,
    favorites=np.int64,  # how many of the first moves are the playout policy's own
    moves=(np.int64, MAX_MOVES),
)


@inline
def spent_by(tree: Struct, position: int, move: int) -> int:
    return any_game.precedence(tree.game, position, move) >> SPENT_SHIFT


@inline
def begin(candidates: Struct, tree: Struct, position: int) -> None:
    """Until the search starts, the tree holds the positions that need no further candidate."""
    candidates.count = candidates.favorites = 0
    clear(tree)
    is_new(tree, position)


@routine
def _add(candidates: Struct, tree: Struct, position: int, move: int) -> None:
    """Leave out a move that changes nothing, or does the same as another."""
    after = imagine(tree, position, 0)
    if not any_game.apply(tree.game, after, move):
        raise IllegalPlayoutError
    if is_new(tree, after) and candidates.count < MAX_MOVES:
        add_move(candidates, move)


@routine
def add_favorites(
    candidates: Struct, tree: Struct, position: int, allowed: Struct, is_free: bool
) -> int:
    """Ask the playout policy until it only repeats itself. Gives how often it was asked."""
    playouts, asked = tree.playouts, 0
    while asked < 4 + 6 * candidates.count and candidates.count <= _MOST_FAVORITES:
        imagined = imagine(tree, position, next_bits(candidates))
        move = any_game.ask(playouts.policy_entry, playouts.policy_at, tree.game, imagined)
        asked += 1
        if not is_listed(candidates, move) and (is_free or is_listed(allowed, move)):
            _add(candidates, tree, position, move)
    if candidates.count <= _MOST_FAVORITES:
        candidates.favorites = candidates.count
    else:
        first = candidates.moves[0]
        begin(candidates, tree, position)
        _add(candidates, tree, position, first)
    return asked


@routine
def add_drawn(candidates: Struct, tree: Struct, position: int, pool: Struct, most: int) -> None:
    """Move some of a pool's moves over, in random order, until the candidates are `most`."""
    while candidates.count < most and pool.count:
        drawn = next_below(candidates, pool.count)
        spent = spent_by(tree, position, pool.moves[drawn])
        for _ in range(_DRAWS - 1 if spent else 0):
            other = next_below(candidates, pool.count)
            other_spent = spent_by(tree, position, pool.moves[other])
            if other_spent < spent:
                drawn, spent = other, other_spent
        _add(candidates, tree, position, pool.moves[drawn])
        pool.count -= 1
        pool.moves[drawn] = pool.moves[pool.count]


@inline
def add_ordinary(candidates: Struct, tree: Struct, position: int, most: int) -> None:
    """The game's first family, as it lists it. An eighth of the room is left for other moves."""
    any_game.list_moves(tree.game, position, _FIRST_FAMILY, tree.listed)
    add_drawn(candidates, tree, position, tree.listed, most - (most + 4) // 8)
