"""Playing the study's parts. A trial is all that is played under one rule set at one count."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from rollsim.core.dice import seed_for
from rollsim.core.fingerprint import fingerprint
from rollsim.core.intervals import Estimate
from rollsim.core.table import Player, Rules, Table
from rollsim.core.tallies import Tallies
from rollsim.experiment.players import built_in_player
from rollsim.games.bears.game import BEARS
from rollsim.runner.stages import Runner
from rollsim.runner.tasks import Task
from rollsim.studies.balance import bots
from rollsim.studies.balance.bots import Bot
from rollsim.studies.balance.estimates import Course, Duel
from rollsim.studies.balance.parts import (
    CLAIMS,
    EQUALS,
    OTHER_TACTICS,
    PARTS,
    SKILL,
    STRATEGIES,
    Part,
)
from rollsim.studies.balance.sums import course_sums, duel_sums

Key = tuple[str, int]  # a rule set's name, and a player count
Names = tuple[str, str]  # of the one player, and of the field
_Place = tuple[Part, Key, Names]
_NOBODY = "", ""


@dataclass(frozen=True)
class Trial:
    rules: Rules
    players: int
    course: Course
    duels: dict[Part, dict[Names, Duel]] = field(default_factory=dict)

    @property
    def equal_share(self) -> float:
        return 1 / self.players

    @property
    def skill(self) -> Estimate:
        """The share of games that the strongest bot wins among greedy ones."""
        (duel,) = self.duels[SKILL].values()
        return duel.wins()

    @property
    def tactic_costs(self) -> dict[str, Estimate]:
        """By tactic: how far below an equal share of wins a player falls without it."""
        duels = self.duels[CLAIMS] | self.duels.get(OTHER_TACTICS, {})
        return {
            tactic: duel.wins().scaled(-1).shifted(self.equal_share)
            for (tactic, _), duel in duels.items()
        }

    def edges(self, strategy: str) -> dict[str, Estimate]:
        """A strategy's wins beyond an equal share, by field. The intervals hold all at once."""
        duels = self.duels[STRATEGIES]
        fields = [rival for name, rival in duels if name == strategy]
        return {
            rival: duels[strategy, rival].wins(len(fields)).shifted(-self.equal_share)
            for rival in fields
        }


Trials = dict[Key, Trial]


@dataclass(frozen=True)
class Schedule:
    """Plays trials. Each table has dice of its own, so estimates from two are independent."""

    runner: Runner
    games: int
    seed: int
    guests: Sequence[Player] = ()

    def play(self, wanted: Mapping[Key, Rules], variation: str = "") -> Trials:
        """A `variation` of the assumed rules plays only what the verdicts need."""

        def size(part: Part) -> int:
            return math.ceil(self.games * (part.size_if_varied if variation else part.size))

        stages = [PARTS] if variation else [(part,) for part in PARTS]
        sums: dict[_Place, Tallies] = {}
        for parts in stages:
            tasks = {
                (part, key, names): task
                for part in filter(size, parts)
                for key, rules in wanted.items()
                for names, task in self._tasks(part, rules, key[1], size(part)).items()
            }
            title = f"With {variation}" if variation else parts[0].title
            results = self.runner.stage(title, list(tasks.values()))
            sums |= {place: each.tallies for place, each in zip(tasks, results, strict=True)}
        trials = {
            key: Trial(rules, key[1], Course(sums.pop((EQUALS, key, _NOBODY))))
            for key, rules in wanted.items()
        }
        for (part, key, (one, rest)), tallies in sums.items():
            duels = trials[key].duels.setdefault(part, {})
            duels[one, rest] = Duel(tallies["wins"])
            if part == STRATEGIES and key[1] == 2:
                duels[rest, one] = Duel(tallies["wins"], is_reversed=True)
        return trials

    def _tasks(self, part: Part, rules: Rules, players: int, games: int) -> dict[Names, Task]:
        if part == EQUALS:
            table = Table(BEARS.name, rules, (_player(bots.HEURISTIC, rules),) * players)
            batches = math.ceil(games / rules["rounds"])
            return {_NOBODY: Task(course_sums, table, self._seed(table), batches)}
        tasks = {}
        games = players * math.ceil(games / players)  # every seat equally often
        for one, rest in part.pairings(rules, players, self.guests):
            player = _player(one, rules)
            rival = replace(_player(rest, rules), name=f"{player.name}'s field")
            table = Table(BEARS.name, rules, (player, *[rival] * (players - 1)), rotate=True)
            tasks[one.name, rest.name] = Task(duel_sums, table, self._seed(table), games)
        return tasks

    def _seed(self, table: Table) -> int:
        return seed_for(self.seed, f"balance/{fingerprint(table)}")


def _player(bot: Bot | Player, rules: Rules) -> Player:
    if isinstance(bot, Player):
        return BEARS.equip(bot, rules)
    return built_in_player(BEARS, rules, bot.policy, **bot.params)
