"""The built-in policies by name, and how a player is made ready to play."""

from functools import lru_cache
from typing import Any

import numpy as np

from rollsim.core.game import Policy
from rollsim.core.jit import Record
from rollsim.core.native import Brain, entry_address, new_record
from rollsim.core.table import Player
from rollsim.games.bears import baselines, expert, heuristic
from rollsim.games.bears.state import POSITION, SETUP
from rollsim.games.bears.weights import TACTICS

POLICIES = {
    "random": Policy("any re-roll, any legal set and any free column"),
    "greedy": Policy("the set worth the most points now; re-rolls the other dice"),
    "heuristic": Policy("weighs points, animals, columns and what opponents can take", TACTICS),
    "expert": Policy("searches for the move most likely to win the game", (expert.BUDGET,)),
}

_SETUP_DTYPE = SETUP.dtype


def make_brain(player: Player, setup: Record) -> Brain:
    """A player's compiled policy."""
    if player.source is not None:
        from rollsim.games.bears.user_api import user_policy_brain

        return user_policy_brain(player)
    return _built_in(player.policy, tuple(player.params.items()), setup.tobytes())


@lru_cache(maxsize=64)
def _built_in(policy: str, params: tuple[tuple[str, Any], ...], setup_bytes: bytes) -> Brain:
    """Built-in policies only read their memory, so all threads share one brain."""
    setup = np.frombuffer(setup_bytes, _SETUP_DTYPE)[0]
    kind, memory = baselines.NO_MEMORY, new_record(baselines.NO_MEMORY)
    kernels: tuple[Any, Any]
    if policy == "random":
        kernels = baselines.reroll_randomly, baselines.take_randomly
    elif policy == "greedy":
        kernels = baselines.reroll_greedily, baselines.take_greedily
    elif policy == "expert":
        kernels = expert.choose_by_search, expert.choose_by_search
        kind, memory = expert.SEARCH, expert.make_search(setup, **dict(params))
    else:
        kernels = heuristic.reroll_by_weights, heuristic.take_by_weights
        kind, memory = heuristic.HEURISTIC, heuristic.make_heuristic(setup, dict(params))
    return Brain(tuple(entry_address(each, SETUP, POSITION, kind) for each in kernels), memory)
