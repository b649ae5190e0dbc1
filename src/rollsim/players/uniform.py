"""`random`, for a game that supplies none of its own."""

from collections.abc import Callable

from rollsim.compiled.dice import next_below
from rollsim.compiled.jit import Struct
from rollsim.compiled.structs import Bot, local
from rollsim.engine.game import Game, Policy
from rollsim.engine.protocol import MOVES, Mechanics, bot_of, kernel_per_game
from rollsim.engine.table import Player, Table


@kernel_per_game
def _choose(game: Mechanics) -> Callable[..., int]:
    def choose_uniformly(setup: Struct, position: Struct, _memory: Struct) -> int:
        moves = local(MOVES)
        moves.count = 0
        for family in range(game.FAMILIES):
            game.list_moves(setup, position, family, moves)
        return moves.moves[next_below(position, moves.count)]

    return choose_uniformly


def _bot(game: Game, _player: Player, _table: Table) -> Bot:
    return bot_of(_choose(game.mechanics), game.mechanics)


RANDOM = Policy("any legal move", _bot)
