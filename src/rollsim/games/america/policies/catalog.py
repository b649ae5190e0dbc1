"""The built-in policies by name."""

from dataclasses import replace
from functools import cache
from typing import Any

from rollsim.compiled.jit import inline
from rollsim.compiled.structs import Bot
from rollsim.engine.game import Game, Policy
from rollsim.engine.loop import OnlyPolicy
from rollsim.engine.protocol import NO_MEMORY, bot_of
from rollsim.engine.table import Player, Table
from rollsim.games.america.policies import action_masks, baselines, heuristic
from rollsim.games.america.policies.expert import model_catalog, ranking
from rollsim.games.america.policies.expert.player import new_search_state
from rollsim.games.america.policies.expert.search_state import SEARCH_STATE
from rollsim.games.america.rules import protocol
from rollsim.inputs.options import flag, whole
from rollsim.players.catalog import with_shared


@cache
def _alone(choose: Any) -> OnlyPolicy:
    return OnlyPolicy(inline(choose.py_func), NO_MEMORY)


def _random(_game: Game, _player: Player, _table: Table) -> Bot:
    choose = baselines.choose_randomly
    return bot_of(choose, protocol, is_pure=True, alone=_alone(choose))


def _greedy(_game: Game, _player: Player, _table: Table) -> Bot:
    choose = baselines.choose_greedily
    return bot_of(choose, protocol, is_pure=True, alone=_alone(choose), uses_chance=False)


def _heuristic(_game: Game, player: Player, table: Table) -> Bot:
    memory = heuristic.new_heuristic(player.params, table.rules, player.has_rivals)
    choose, kind = heuristic.choose_heuristically, heuristic.HEURISTIC
    bot = bot_of(choose, protocol, kind, memory, uses_chance=player.has_rivals)
    families = heuristic.open_to_heuristic if action_masks.has_any(memory["conditions"]) else None
    promising = heuristic.promising_families if heuristic.has_bounds(player.params) else None
    return replace(bot, best_of=heuristic.best_by_gain, families=families, promising=promising)


def _expert(_game: Game, player: Player, table: Table) -> Bot:
    network = model_catalog.network_of(player, table.rules)
    search = new_search_state(network, player.params, table.rules, has_rivals=player.has_rivals)
    bot = Bot(
        int(search["entry"]),
        search,
        SEARCH_STATE,
        keep_alive=network,
        uses_chance=player.has_rivals,
    )
    return replace(bot, best_of=ranking.best_by_value, families=ranking.open_to_expert)


def user_bot(player: Player, _table: Table) -> Bot:
    from rollsim.games.america.policies.user_api import user_policy_bot

    return user_policy_bot(player)


_OWN = {
    "random": Policy("any state where the number fits; spends no powers", _random),
    "greedy": Policy("the state that closes off the fewest options; spends no powers", _greedy),
    "heuristic": Policy(
        "weighs the options that a move closes off, and gives each power a price",
        _heuristic,
        (*action_masks.CONDITION_PARAMS, *heuristic.WEIGHT_PARAMS),
        takes_habits=True,
    ),
    "expert": Policy(
        "a learned value of the sheet, and a search over both dice",
        _expert,
        (
            *action_masks.CONDITION_PARAMS,
            whole("budget", 1, 1, 100, "more is slower and stronger; from 5 it tries next rolls"),
            flag("allow_mismatch", False, "play even if no model was trained for these rules"),
        ),
        model_catalog.ModelChoice(),
        takes_habits=True,
    ),
}
POLICIES = with_shared(_OWN)
