"""Playing the study's parts. A trial is all that is played under one rule set at one count."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from rollsim.compiled.dice import seed_for
from rollsim.engine.table import Player, Rules, Table
from rollsim.engine.tallies import Tallies
from rollsim.experiment.players import built_in_player
from rollsim.games.bears.game import BEARS
from rollsim.games.bears.study import bots, parts
from rollsim.games.bears.study.bots import Bot
from rollsim.games.bears.study.estimates import Course, Duel
from rollsim.games.bears.study.jobs import course_sums, duel_sums
from rollsim.games.bears.study.parts import Part
from rollsim.games.bears.study.scope import RuleSet
from rollsim.runner.stages import Runner
from rollsim.runner.tasks import Task
from rollsim.stats.intervals import Estimate
from rollsim.system.fingerprint import fingerprint

Names = tuple[str, str]  # of the one player, and of the field
_Key = TypeVar("_Key")


@dataclass(frozen=True)
class Trial:
    rules: Rules
    players: int
    course: Course
    duels: dict[Part, dict[Names, Duel]] = field(default_factory=dict)

    @property
    def equal_share(self) -> float:
        return 1 / self.players

    def widened(self, family: int) -> "Trial":
        """The same, with intervals so wide that those of `family` trials hold at once."""
        duels = {
            part: {names: replace(duel, family=family) for names, duel in own.items()}
            for part, own in self.duels.items()
        }
        return replace(self, course=replace(self.course, family=family), duels=duels)

    def duels_of(self, *wanted: Part) -> list[tuple[Names, Duel]]:
        return [item for part in wanted for item in self.duels.get(part, {}).items()]

    @property
    def skill(self) -> Estimate:
        """The share of games that the strongest bot wins among greedy ones."""
        ((_, duel),) = self.duels_of(parts.SKILL)
        return duel.wins()

    @property
    def skill_edge(self) -> Estimate:
        return self.skill.shifted(-self.equal_share)

    @property
    def tactic_costs(self) -> dict[str, Estimate]:
        """By tactic: how far below an equal share of wins a player falls without it."""
        return {
            tactic: duel.wins().scaled(-1).shifted(self.equal_share)
            for (tactic, _), duel in self.duels_of(parts.CLAIMS, parts.OTHER_TACTICS)
        }

    def edges(self, strategy: str) -> dict[str, Estimate]:
        """A strategy's wins beyond an equal share, by field. The intervals hold all at once."""
        fields = len(bots.leanings(self.rules))
        return {
            rest: duel.wins(fields).shifted(-self.equal_share)
            for (one, rest), duel in self.duels_of(*parts.STRATEGIES)
            if one == strategy
        }


Trials = dict[str, list[Trial]]  # by the rule set's name, and then by rising player count


@dataclass(frozen=True)
class Schedule:
    """Plays trials. Each table has dice of its own, so estimates from two are independent."""

    runner: Runner
    games: int
    seed: int
    counts: Sequence[int]
    guests: Sequence[Player] = ()
    variation: str = ""  # of the assumed rules, under which fewer games are played

    def start(self, rule_sets: Sequence[RuleSet]) -> Trials:
        """Trials that hold the games among equals."""
        tasks = {
            (each.name, players): self._course_task(each.rules(players), players)
            for each in rule_sets
            for players in self.counts
        }
        trials: Trials = {each.name: [] for each in rule_sets}
        for (name, players), tallies in self._stage(parts.EQUALS, tasks):
            rules = tasks[name, players].inputs.rules
            trials[name].append(Trial(rules, players, Course(tallies)))
        return trials

    def add(self, part: Part, trials: Trials) -> None:
        """Play a part's duels, and keep them in the trials."""
        every = [trial for own in trials.values() for trial in own]
        tasks = {
            (index, bot.name, rivals.name): self._duel_task(part, trial, bot, rivals)
            for index, trial in enumerate(every)
            for bot, rivals in part.pairings(trial.rules, trial.players, self.guests)
        }
        for (index, one, rest), tallies in self._stage(part, tasks):
            duels = every[index].duels.setdefault(part, {})
            duels[one, rest] = Duel(tallies["wins"])
            if part in parts.STRATEGIES and every[index].players == 2:
                duels[rest, one] = Duel(tallies["wins"], is_reversed=True)

    def _stage(self, part: Part, tasks: dict[_Key, Task]) -> list[tuple[_Key, Tallies]]:
        title = part.title + (f", with {self.variation}" if self.variation else "")
        sums = self.runner.stage(title, list(tasks.values()))
        return [(key, each.tallies) for key, each in zip(tasks, sums, strict=True)]

    def _course_task(self, rules: Rules, players: int) -> Task:
        table = Table(BEARS.name, rules, (_player(bots.HEURISTIC, rules),) * players)
        games = parts.EQUALS.games(self.games, bool(self.variation))
        return Task(course_sums, table, self._seed(table), math.ceil(games / rules["rounds"]))

    def _duel_task(self, part: Part, trial: Trial, one: Bot | Player, rest: Bot) -> Task:
        rules, players = trial.rules, trial.players
        player = _player(one, rules)
        rival = replace(_player(rest, rules), name=f"{player.name}'s field")
        table = Table(BEARS.name, rules, (player, *[rival] * (players - 1)), rotate=True)
        rotations = math.ceil(part.games(self.games, bool(self.variation)) / players)
        return Task(duel_sums, table, self._seed(table), rotations * players)

    def _seed(self, table: Table) -> int:
        return seed_for(self.seed, f"balance/{fingerprint(table)}")


def _player(bot: Bot | Player, rules: Rules) -> Player:
    if isinstance(bot, Player):
        return BEARS.equip(bot, rules)
    return built_in_player(BEARS, rules, bot.policy, **bot.params)
