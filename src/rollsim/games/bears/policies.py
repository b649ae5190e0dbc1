"""The built-in policies by name, and how a player is made ready to play."""

from typing import Any

from rollsim.core.game import Policy
from rollsim.core.jit import Record
from rollsim.core.native import Brain, entry_address, new_record
from rollsim.core.table import Player
from rollsim.games.bears import baselines
from rollsim.games.bears.state import POSITION, SETUP

POLICIES = {
    "random": Policy("any re-roll, any legal set and any free column"),
    "greedy": Policy("the set worth the most points now; re-rolls the other dice"),
}


def _brain(reroll: Any, take: Any, kind: Any, memory: Record) -> Brain:
    entries = tuple(entry_address(policy, SETUP, POSITION, kind) for policy in (reroll, take))
    return Brain(entries, memory)


def make_brain(player: Player, setup: Record) -> Brain:
    """A player's compiled policy. Built-ins only read their memory, so threads may share it."""
    nothing = baselines.NO_MEMORY, new_record(baselines.NO_MEMORY)
    if player.policy == "random":
        return _brain(baselines.reroll_randomly, baselines.take_randomly, *nothing)
    return _brain(baselines.reroll_greedily, baselines.take_greedily, *nothing)
