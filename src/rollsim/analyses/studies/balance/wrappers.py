"""Two compiled wrappers for any policy: one logs its decisions, and one ends its stalling."""

import numpy as np

from rollsim.compiled.jit import Struct, kernel
from rollsim.compiled.structs import Bot, address, layout, local, new_struct, struct_at
from rollsim.engine import any_game
from rollsim.engine.loop import MATCH
from rollsim.engine.protocol import MOVES, bot_for_any_game
from rollsim.simulation.match import Match

# The columns of a decision's row. Each seat's utility so far follows, and then each score.
GAME, IS_CHOICE, UTILITIES = range(3)
_USUAL_CELLS = 1 << 21  # Memory that is not written to costs nothing.

_CELLS = layout(cells=(np.int64, 1 << 27))  # as many are there as `capacity` says
_WRAPPER = layout(
    game=any_game.GAME,
    **dict.fromkeys(("entry", "memory", "match_at", "seats", "count", "capacity"), np.int64),
    **dict.fromkeys(("cells_at", "game_index", "random_entry", "random_at"), np.int64),
)


@kernel
def _log_and_choose(setup: int, position: int, log: Struct) -> int:
    game, row = log.game, log.count
    game.setup, log.count = setup, row + UTILITIES + 2 * log.seats
    if log.count <= log.capacity:
        cells, moves = struct_at(_CELLS, log.cells_at).cells, local(MOVES)
        any_game.list_moves(game, position, game.all_families, moves)
        cells[row + GAME] = struct_at(MATCH, log.match_at).game
        cells[row + IS_CHOICE] = moves.count > 1
        for seat in range(log.seats):
            cells[row + UTILITIES + seat] = any_game.utility(game, position, seat)
            cells[row + UTILITIES + log.seats + seat] = any_game.score(game, position, seat)
    return any_game.ask(log.entry, log.memory, game, position)


@kernel
def _choose_in_time(setup: int, position: int, limit: Struct) -> int:
    index, limit.game.setup = struct_at(MATCH, limit.match_at).game, setup
    limit.count, limit.game_index = limit.count + 1 if index == limit.game_index else 1, index
    if limit.count > limit.capacity:
        return any_game.ask(limit.random_entry, limit.random_at, limit.game, position)
    return any_game.ask(limit.entry, limit.memory, limit.game, position)


def _wrap(match: Match, player: int, choose: object, *held: Bot) -> Struct:
    wrapper, bot = new_struct(_WRAPPER), match.bots[player]
    wrapper["entry"], wrapper["memory"] = bot.entry, bot.memory_address
    wrapper["match_at"], wrapper["seats"] = address(match.struct), len(match.table.seats)
    match.bots[player] = bot_for_any_game(choose, _WRAPPER, wrapper, keep_alive=(bot, held))
    return wrapper


def limit_decisions(match: Match, player: int, most: int) -> None:
    """After so many decisions in a game, the player moves at random, so that the game ends."""
    random = match.game.random_bot(match.table)
    limit = _wrap(match, player, _choose_in_time, random)
    limit["random_entry"], limit["random_at"] = random.entry, random.memory_address
    limit["capacity"] = most


class DecisionLog:
    """For a match in which one player has every seat."""

    def __init__(self, match: Match) -> None:
        self._log = _wrap(match, 0, _log_and_choose)
        self._log["game"] = any_game.function_table(match.game.mechanics)
        self._make_room(_USUAL_CELLS)

    def _make_room(self, cells: int) -> None:
        self._cells = np.empty(cells, np.int64)
        self._log["cells_at"], self._log["capacity"] = self._cells.ctypes.data, cells
        self._log["count"] = 0

    def rows(self) -> np.ndarray | None:
        """None if they did not fit. There is then room for the same games to be played again."""
        count = int(self._log["count"])
        if count > len(self._cells):
            self._make_room(count)
            return None
        return self._cells[:count].reshape(-1, UTILITIES + 2 * self._log["seats"])
