"""The built-in policies by name, and how a player is made ready to play."""

from rollsim.core.game import Policy
from rollsim.core.native import Brain, entry_address, new_record
from rollsim.core.options import flag, whole
from rollsim.core.table import Player, Rules
from rollsim.games.america.baselines import NO_MEMORY, choose_greedily, choose_randomly
from rollsim.games.america.expert.catalog import equip_expert, network_of
from rollsim.games.america.expert.player import new_mind
from rollsim.games.america.heuristic import choose_heuristically
from rollsim.games.america.heuristic_weights import HEURISTIC, WEIGHT_PARAMS, new_heuristic
from rollsim.games.america.power_conditions import CONDITION_PARAMS
from rollsim.games.america.state import BOARD, POSITION

POLICIES = {
    "random": Policy("any state where the number fits; spends no powers"),
    "greedy": Policy("the state that closes off the fewest options; spends no powers"),
    "heuristic": Policy(
        "weighs the options that a move closes off, and gives each power a price",
        (*CONDITION_PARAMS, *WEIGHT_PARAMS),
    ),
    "expert": Policy(
        "a learned value of the sheet, and a search over both dice",
        (
            *CONDITION_PARAMS,
            whole("budget", 1, 1, 100, "more is slower and stronger; from 5 it tries next rolls"),
            flag("allow_mismatch", False, "play even if no model was trained for these rules"),
        ),
    ),
}


def equip(player: Player, rules: Rules) -> Player:
    """The player with whatever it needs under these rules."""
    is_expert = player.source is None and player.policy == "expert"
    return equip_expert(player, rules) if is_expert else player


def make_brain(player: Player, rules: Rules) -> Brain:
    """An equipped player's compiled policy, with fresh memory."""
    if player.source is not None:
        from rollsim.games.america.user_api import user_policy_brain

        return user_policy_brain(player)
    if player.policy == "expert":
        network = network_of(player, rules)
        mind = new_mind(network, player.params)
        return Brain((int(mind["entry"]),), mind, keep_alive=network, uses_chance=False)
    if player.policy == "heuristic":
        entry = entry_address(choose_heuristically, BOARD, POSITION, HEURISTIC)
        return Brain((entry,), new_heuristic(player.params), uses_chance=False)
    choose = choose_randomly if player.policy == "random" else choose_greedily
    entry = entry_address(choose, BOARD, POSITION, NO_MEMORY)
    return Brain((entry,), new_record(NO_MEMORY), uses_chance=player.policy == "random")
