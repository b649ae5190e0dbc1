"""`tables: round-robin`, which seats every choice of `players` different policies."""

import math
from collections.abc import Collection, Mapping

from rollsim.engine.game import Game
from rollsim.inputs.node import Node
from rollsim.text.words import counted, match

ROUND_ROBIN = "round-robin"


def is_round_robin(fields: Mapping[str, Node], policies: Collection[str]) -> bool:
    """If a policy is named `round-robin` too, the word means a table of that policy alone."""
    words = [item.value for item in fields["tables"].items()] if "tables" in fields else []
    if len(words) != 1 or not isinstance(words[0], str):
        return False
    return bool(match(words[0], [ROUND_ROBIN])) and not match(words[0], policies)


def table_count(game: Game, players: int, policies: int, place: Node) -> int:
    """How many tables each setting needs. A count of players that allows none is refused."""
    if game.player_range[1] < 2:
        raise place.error(f"a round robin needs rivals, and {game.title} is played alone.")
    if players < 2:
        raise place.error("a round robin needs rivals. Set 'players' to 2 or more.")
    if policies < players:
        can_shrink = policies >= max(game.player_range[0], 2)
        raise place.error(
            f"a round robin of {players} players needs at least {players} different policies, "
            f"and 'policies' lists {counted(policies, 'policy')}. "
            f"Add more{', or lower the number of players' if can_shrink else ''}."
        )
    return math.comb(policies, players)
