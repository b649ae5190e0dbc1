"""The built-in policies by name, and how a player is made ready to play."""

from rollsim.core.game import Policy
from rollsim.core.native import Brain, entry_address, new_record
from rollsim.core.table import Player, Rules
from rollsim.games.america.baselines import NO_MEMORY, choose_greedily, choose_randomly
from rollsim.games.america.state import BOARD, POSITION

POLICIES = {
    "random": Policy("any state where the number fits; spends no powers"),
    "greedy": Policy("the state that closes off the fewest options; spends no powers"),
}


def equip(player: Player, rules: Rules) -> Player:
    """The player with whatever it needs under these rules."""
    return player


def make_brain(player: Player, rules: Rules) -> Brain:
    """An equipped player's compiled policy, with fresh memory."""
    if player.source is not None:
        from rollsim.games.america.user_api import user_policy_brain

        return user_policy_brain(player)
    choose = choose_randomly if player.policy == "random" else choose_greedily
    entry = entry_address(choose, BOARD, POSITION, NO_MEMORY)
    return Brain((entry,), new_record(NO_MEMORY), uses_chance=player.policy == "random")
