"""The built-in policies by name, and how a player is made ready to play."""

from functools import lru_cache
from typing import Any

import numpy as np

from rollsim.compiled.jit import Struct
from rollsim.compiled.structs import Brain, entry_address, new_struct
from rollsim.engine.game import Policy
from rollsim.engine.table import Player
from rollsim.games.bears.policies import baselines, expert, heuristic
from rollsim.games.bears.policies.weights import TACTICS
from rollsim.games.bears.rules.position import POSITION, SETUP

POLICIES = {
    "random": Policy("any re-roll, any legal set and any free column"),
    "greedy": Policy("the set worth the most points now; re-rolls the other dice"),
    "heuristic": Policy("weighs points, animals, columns and what opponents can take", TACTICS),
    "expert": Policy("searches for the move most likely to win the game", (expert.BUDGET,)),
}

_SETUP_DTYPE = SETUP.dtype


def make_brain(player: Player, setup: Struct) -> Brain:
    """A player's compiled policy."""
    if player.code is not None:
        from rollsim.games.bears.policies.user_api import user_policy_brain

        return user_policy_brain(player)
    return _built_in(player.policy, tuple(player.params.items()), setup.tobytes())


@lru_cache(maxsize=64)
def _built_in(policy: str, params: tuple[tuple[str, Any], ...], setup_bytes: bytes) -> Brain:
    """Built-in policies only read their memory, so all threads share one brain."""
    setup = np.frombuffer(setup_bytes, _SETUP_DTYPE)[0]
    kind, memory = baselines.NO_MEMORY, new_struct(baselines.NO_MEMORY)
    if policy == "random":
        choose = baselines.choose_randomly
    elif policy == "greedy":
        choose = baselines.choose_greedily
    elif policy == "expert":
        choose = expert.choose_by_search
        kind, memory = expert.SEARCH, expert.make_search(setup, **dict(params))
    else:
        choose = heuristic.choose_by_weights
        kind, memory = heuristic.HEURISTIC, heuristic.make_heuristic(setup, dict(params))
    return Brain(entry_address(choose, SETUP, POSITION, kind), memory)
