"""A quick sign that a game is far too large: random games seldom meet the same position."""

import numpy as np

from rollsim.compiled.calls import call
from rollsim.compiled.dice import draw, next_below
from rollsim.compiled.jit import Struct, kernel
from rollsim.compiled.structs import address, local, new_struct
from rollsim.engine import any_game
from rollsim.engine.hashing import key_of
from rollsim.engine.protocol import CHANCE, MOVES, OVER
from rollsim.players.lookahead import new_lookahead
from rollsim.players.solver.problem import Problem

_GAMES, _STEPS_PER_GAME, _STEPS = 200_000, 2_000, 3_000_000


@kernel
def _sample(
    game: Struct, lookahead: Struct, identity: Struct, opening: int, at: int, found: np.ndarray
) -> int:
    """Fill `found` with the key and the game of each position, and give how many there are."""
    moves, count = local(MOVES), 0
    for index in range(_GAMES):
        any_game.copy_position(game, at, opening)
        any_game.seed_policies(game, at, draw(0, index))
        for _ in range(_STEPS_PER_GAME):
            seat = any_game.to_move(game, at)
            if seat == OVER or count == len(found):
                break
            found[count, 0] = key_of(at, identity.scramblers_at, identity.words)
            found[count, 1], count = index, count + 1
            if seat == CHANCE:
                any_game.roll(game, at, draw(1, index))
            else:
                call(lookahead.list_entry, (game.setup, at, moves))
                chosen = next_below(any_game.chance_of(game, at), moves.count)
                any_game.apply(game, at, moves.moves[chosen])
    return count


def fewest_positions(problem: Problem) -> float:
    """Chao's (1987) lower bound, from the positions that just one or just two games met."""
    mechanics = problem.opening.mechanics
    game, position = any_game.function_table(mechanics), new_struct(mechanics.POSITION)
    game["setup"], found = address(problem.opening.setup), np.zeros((_STEPS, 2), np.int64)
    places = address(problem.opening.position), address(position)
    count = _sample(game, new_lookahead(mechanics), problem.identity, *places, found)
    keys, games = found[:count].T
    # A game counts once for a position, however often it comes back there.
    bits = _GAMES.bit_length()
    meetings = np.sort(keys >> bits << bits | games)
    meetings = meetings[np.diff(meetings, prepend=meetings[0] - 1) != 0]
    _, games_by_position = np.unique(meetings >> bits, return_counts=True)
    once, twice = (int(np.count_nonzero(games_by_position == each)) for each in (1, 2))
    return len(games_by_position) + once * (once - 1) / (2 * (twice + 1))
