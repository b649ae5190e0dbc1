"""What `expert` thinks of a position, for callers in Python."""

from dataclasses import dataclass

from rollsim.compiled.jit import Struct, kernel
from rollsim.engine.table import Player, Rules
from rollsim.games.america.policies.expert.model_catalog import network_of
from rollsim.games.america.policies.expert.network import ONE_X
from rollsim.games.america.policies.expert.player import choose_expertly, mean_over_rolls, new_mind
from rollsim.games.america.policies.power_conditions import ANY_MOVE, NO_MOVE
from rollsim.games.america.rules.position import make_setup


@dataclass(frozen=True)
class Turn:
    moves: tuple[int, ...]  # in the order to make them
    value: float
    powers: int  # how many it spends


class Evaluator:
    """An equipped expert's judgment. Positions are POSITION records, and are left unchanged."""

    def __init__(self, player: Player, rules: Rules) -> None:
        self.setup = make_setup(rules)
        self._network = network_of(player, rules)
        self.mind = new_mind(self._network, player.params)

    def value(self, position: Struct) -> float:
        """The expected final score."""
        return self.turns(position)[0].value

    def mean_over_rolls(self, position: Struct) -> float:
        """The mean of `value` over every next roll, in an unfinished game between turns."""
        return _mean_over_rolls(self.setup, position, self.mind)

    def turns(
        self, position: Struct, die_menu: int = ANY_MOVE, other_menu: int = ANY_MOVE
    ) -> list[Turn]:
        """The turns that the search valued, best first. A larger `budget` finds more."""
        mind, found = self.mind, self.mind["turns"]
        mind["die_menu"], mind["other_menu"] = die_menu, other_menu
        choose_expertly(self.setup, position, mind)
        mind["die_menu"] = mind["other_menu"] = ANY_MOVE
        columns = (found[name][: found["count"]].tolist() for name in _COLUMNS)
        return [
            Turn(tuple(move for move in (first, second) if move != NO_MOVE), value / ONE_X, powers)
            for first, second, value, powers in zip(*columns, strict=True)
        ]


_COLUMNS = ("first", "second", "value", "powers")


@kernel
def _mean_over_rolls(setup: Struct, position: Struct, mind: Struct) -> float:
    return mean_over_rolls(setup, position, mind)
