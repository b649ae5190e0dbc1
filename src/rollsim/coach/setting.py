"""A game under one set of rules, with a number of players."""

import json
from dataclasses import dataclass
from functools import cached_property

from rollsim.engine.game import Game, RuleNote
from rollsim.engine.stepping import Stepper
from rollsim.engine.table import Player, Rules, Table
from rollsim.inputs.options import as_data
from rollsim.players.strong import default_player
from rollsim.system.fingerprint import fingerprint


@dataclass(frozen=True, eq=False)
class Setting:
    game: Game
    rules: Rules
    players: int = 1  # those who share a position
    file: str = ""  # the file that named the rules, for the command that trains a model

    @property
    def is_solo(self) -> bool:
        """Solo play is judged by the score, and play at a table by the chance to win."""
        return self.players == 1

    @property
    def sign(self) -> int:
        """1 if more of that is better, and -1 if less is."""
        return -1 if self.is_solo and self.game.lower_is_better else 1

    @cached_property
    def key(self) -> str:
        """Equal for settings whose figures can be compared."""
        rules = as_data(self.rules), self.game.rulebook.hashes(self.rules), self.players
        return fingerprint([self.game.mechanics.__name__, self.game.title, json.dumps(rules)])

    @cached_property
    def table(self) -> Table:
        """For the game's notation, which only counts the seats."""
        return self.table_of(default_player(self.game, "random"))

    def table_of(self, player: Player) -> Table:
        return Table(self.game.name, self.rules, (player,) * self.players, code=self.game.code)

    def opening(self) -> Stepper:
        return self.game.opening(self.rules, self.players)

    def score_text(self, score: int) -> str:
        """Such as '1 point' and '7 Xs'."""
        unit = self.game.score_unit
        return f"{score:,} {unit.removesuffix('s') if score == 1 else unit}"

    @property
    def notes(self) -> list[RuleNote]:
        return self.game.rulebook.notes(self.rules)
