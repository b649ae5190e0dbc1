"""The built-in policies by name."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from rollsim.compiled.jit import Struct
from rollsim.compiled.structs import Brain
from rollsim.engine.game import Policy
from rollsim.engine.policies.playbook import PLAYBOOK
from rollsim.engine.policies.search import SEARCH
from rollsim.engine.protocol import brain_of
from rollsim.engine.table import Player, Table
from rollsim.games.bears import protocol
from rollsim.games.bears.policies import baselines, expert, heuristic, weights
from rollsim.games.bears.rules.position import make_setup


def _random(_player: Player, _table: Table) -> Brain:
    return brain_of(baselines.choose_randomly, protocol)


def _greedy(_player: Player, _table: Table) -> Brain:
    return brain_of(baselines.choose_greedily, protocol)


def _heuristic(setup: Struct, params: dict[str, Any]) -> Brain:
    memory = heuristic.make_heuristic(setup, params)
    brain = brain_of(heuristic.choose_by_weights, protocol, heuristic.HEURISTIC, memory)
    return replace(brain, best_of=heuristic.best_by_weights)


def _expert(setup: Struct, params: dict[str, Any]) -> Brain:
    search = expert.make_search(setup, params["budget"])
    brain = brain_of(expert.choose_by_search, protocol, expert.SEARCH, search)
    return replace(brain, best_of=expert.best_by_search)


def _shared(make: Callable[[Struct, dict[str, Any]], Brain]) -> Callable[[Player, Table], Brain]:
    """These are slow to make and only read their memory, so all threads share one."""

    @lru_cache(maxsize=64)
    def cached(setup: bytes, *params: tuple[str, Any]) -> Brain:
        return make(np.frombuffer(setup, protocol.SETUP.dtype)[0], dict(params))

    return lambda player, table: cached(
        make_setup(table.rules, len(table.seats)).tobytes(), *player.params.items()
    )


def user_brain(player: Player, _table: Table) -> Brain:
    from rollsim.games.bears.policies.user_api import user_policy_brain

    return user_policy_brain(player)


POLICIES = {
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
    "search": SEARCH,
    "playbook": PLAYBOOK,
}
