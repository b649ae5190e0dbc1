"""The built-in policies by name."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from rollsim.compiled.jit import Struct
from rollsim.compiled.structs import Bot
from rollsim.engine.game import Game, Policy
from rollsim.engine.protocol import bot_of
from rollsim.engine.table import Player, Table
from rollsim.games.bears.policies import baselines, expert, heuristic, weights
from rollsim.games.bears.policies.deciding import deciding_bot
from rollsim.games.bears.rules import protocol
from rollsim.games.bears.rules.position import make_setup
from rollsim.players.catalog import with_shared


def _random(_game: Game, _player: Player, _table: Table) -> Bot:
    return bot_of(baselines.choose_randomly, protocol)


def _greedy(_game: Game, _player: Player, _table: Table) -> Bot:
    return bot_of(baselines.choose_greedily, protocol)


def _heuristic(setup: Struct, params: dict[str, Any]) -> Bot:
    memory = heuristic.make_heuristic(setup, params)
    return deciding_bot(heuristic.choose_by_weights, heuristic.HEURISTIC, memory)


def _expert(setup: Struct, params: dict[str, Any]) -> Bot:
    search = expert.make_search(setup, params["budget"])
    return deciding_bot(expert.choose_by_search, expert.SEARCH, search)


def _shared(make: Callable[[Struct, dict[str, Any]], Bot]) -> Callable[..., Bot]:
    """These are slow to make and only read their memory, so all threads share one."""

    @lru_cache(maxsize=64)
    def cached(setup: bytes, *params: tuple[str, Any]) -> Bot:
        return make(np.frombuffer(setup, protocol.SETUP.dtype)[0], dict(params))

    return lambda _game, player, table: cached(
        make_setup(table.rules, len(table.seats)).tobytes(), *player.params.items()
    )


def user_bot(player: Player, _table: Table) -> Bot:
    from rollsim.games.bears.policies.user_api import user_policy_bot

    return user_policy_bot(player)


_OWN = {
    "random": Policy("any re-roll, any legal set and any free column", _random),
    "greedy": Policy("the set worth the most points now; re-rolls the other dice", _greedy),
    "heuristic": Policy(
        "weighs points, animals, columns and what opponents can take",
        _shared(_heuristic),
        weights.TACTICS,
        takes_habits=True,
    ),
    "expert": Policy(
        "searches for the move most likely to win the game",
        _shared(_expert),
        (expert.BUDGET,),
        takes_habits=True,
    ),
}
POLICIES = with_shared(_OWN)
