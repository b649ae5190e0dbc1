"""The built-in policies by name, and how a player is made ready to play."""

from rollsim.compiled.structs import Brain, entry_address, new_struct
from rollsim.engine.game import Policy
from rollsim.engine.table import Player, Rules
from rollsim.games.america.policies.baselines import NO_MEMORY, choose_greedily, choose_randomly
from rollsim.games.america.policies.expert.model_catalog import equip_expert, network_of
from rollsim.games.america.policies.expert.player import new_mind
from rollsim.games.america.policies.heuristic import choose_heuristically
from rollsim.games.america.policies.heuristic_weights import HEURISTIC, WEIGHT_PARAMS, new_heuristic
from rollsim.games.america.policies.power_conditions import CONDITION_PARAMS
from rollsim.games.america.rules.position import POSITION, SETUP
from rollsim.inputs.options import flag, whole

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
    is_expert = player.code is None and player.policy == "expert"
    return equip_expert(player, rules) if is_expert else player


def make_brain(player: Player, rules: Rules) -> Brain:
    """An equipped player's compiled policy, with fresh memory."""
    if player.code is not None:
        from rollsim.games.america.policies.user_api import user_policy_brain

        return user_policy_brain(player)
    if player.policy == "expert":
        network = network_of(player, rules)
        mind = new_mind(network, player.params)
        return Brain(int(mind["entry"]), mind, keep_alive=network, uses_chance=False)
    if player.policy == "heuristic":
        entry = entry_address(choose_heuristically, SETUP, POSITION, HEURISTIC)
        return Brain(entry, new_heuristic(player.params), uses_chance=False)
    choose = choose_randomly if player.policy == "random" else choose_greedily
    entry = entry_address(choose, SETUP, POSITION, NO_MEMORY)
    return Brain(entry, new_struct(NO_MEMORY), uses_chance=player.policy == "random")
