"""Playing the study's parts. A trial is all that is played under one rule set at one count."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from rollsim.analysis.studies import Part, Schedule
from rollsim.engine.match import play
from rollsim.engine.table import Player, Rules, Table
from rollsim.engine.tallies import Tallies
from rollsim.games.bears.game import BEARS
from rollsim.games.bears.rules.mechanics import WIN
from rollsim.games.bears.rules.options import starts_evenly
from rollsim.games.bears.study import parts
from rollsim.games.bears.study.equals import EqualGames, batch_size, equal_games_sums, shares
from rollsim.games.bears.study.parts import Bot
from rollsim.games.bears.study.scope import RuleSet, Scope
from rollsim.runner.tasks import Kernel, Task
from rollsim.stats.groups import win_shares
from rollsim.stats.intervals import Estimate
from rollsim.stats.moments import Moments, moment_sums
from rollsim.system.fingerprint import fingerprint

Names = tuple[str, str]  # of the one player, and of the field


@dataclass(frozen=True)
class Duel:
    """One player against a field of another, taking every seat in turn."""

    moments: Moments
    is_reversed: bool = False  # two players only: the sums are the opponent's

    def wins(self, family: int = 1) -> Estimate:
        (share,) = shares(self.moments, WIN, family)
        return share.complement() if self.is_reversed else share


def duel_sums(table: Table, seed: int, start: int, stop: int) -> Tallies:
    """The wins of the table's first player, who has one seat."""
    shares = win_shares(play(table, seed, start, stop).scores.T, WIN)
    seatings = table.seatings[np.arange(start, stop) % len(table.seatings)]
    return {"wins": moment_sums([shares[seatings == 0]])}


@dataclass(frozen=True)
class Trial:
    rules: Rules
    players: int
    equals: EqualGames
    duels: dict[Part, dict[Names, Duel]] = field(default_factory=dict)
    family: int = 1  # intervals are widened so that those of so many trials hold at once

    @property
    def equal_share(self) -> float:
        return 1 / self.players

    @property
    def rotation_is_even(self) -> bool:
        """Whether every seat has every place in the turn order equally often."""
        return starts_evenly(self.rules, self.players)

    def widened(self, family: int) -> "Trial":
        return replace(self, equals=EqualGames(self.equals.tallies, family), family=family)

    def duels_of(self, *wanted: Part) -> list[tuple[Names, Duel]]:
        return [item for part in wanted for item in self.duels.get(part, {}).items()]

    @property
    def ladder(self) -> dict[str, Duel]:
        """By who plays. One of the experiment's own policies may have a bot's name."""
        rungs: dict[str, Duel] = {}
        for (one, rest), duel in self.duels_of(*parts.LADDER):
            label = f"{one} among {rest}"
            rungs[f"your {label}" if label in rungs else label] = duel
        return rungs

    @property
    def skill(self) -> Estimate:
        """The share of games that the strongest bot wins among greedy ones."""
        ((_, duel),) = self.duels_of(parts.SKILL)
        return duel.wins(self.family)

    @property
    def skill_edge(self) -> Estimate:
        return self.skill.shifted(-self.equal_share)

    @property
    def tactic_costs(self) -> dict[str, Estimate]:
        """By tactic: how far below an equal share of wins a player falls without it."""
        return {
            tactic: duel.wins(self.family).scaled(-1).shifted(self.equal_share)
            for (tactic, _), duel in self.duels_of(parts.CLAIMS, parts.OTHER_TACTICS)
        }

    def edges(self, strategy: str) -> dict[str, Estimate]:
        """A strategy's wins beyond an equal share, by field. The intervals hold all at once."""
        fields = len(parts.leanings(self.rules))
        return {
            rest: duel.wins(fields * self.family).shifted(-self.equal_share)
            for (one, rest), duel in self.duels_of(*parts.STRATEGIES)
            if one == strategy
        }


Trials = dict[str, list[Trial]]  # by the rule set's name, and then by rising player count


@dataclass(frozen=True)
class TrialSchedule(Schedule):
    """Each table has dice of its own, so estimates from two are independent."""

    scope: Scope
    variation: str = ""  # of the assumed rules, under which fewer games are played

    def task(self, part: Part, kernel: Kernel, inputs: Table) -> Task:
        """Duels are played in whole rotations, and games among equals in whole batches."""
        games, players = part.games(self.games), len(inputs.seats)
        batches = math.ceil(games / batch_size(inputs))
        size = math.ceil(games / players) * players if inputs.rotate else batches
        return Task(kernel, inputs, self.seed_for(_dice_label(inputs)), size)

    def run(self, rule_sets: Sequence[RuleSet], duels: Sequence[parts.BalancePart]) -> Trials:
        """Play the games among equals, and then these duels."""
        tables = {
            (each.name, n): Table(BEARS.name, rules, (parts.HEURISTIC.player(rules),) * n)
            for each in rule_sets
            for n in self.scope.counts
            for rules in [each.rules(n)]
        }
        trials: Trials = {each.name: [] for each in rule_sets}
        played = self.tally_each(parts.EQUALS.under(self.variation), equal_games_sums, tables)
        for (name, n), sums in played.items():
            trials[name].append(Trial(tables[name, n].rules, n, EqualGames(sums)))
        for part in duels:
            self.add(part, trials)
        return trials

    def add(self, part: parts.BalancePart, trials: Trials) -> None:
        """Play a part's duels, and keep them in the trials."""
        every = [trial for own in trials.values() for trial in own]
        tables = {
            (index, one.name, rest.name): _duel_table(trial, one, rest)
            for index, trial in enumerate(every)
            for one, rest in parts.matchups(part, trial.rules, trial.players, self.scope.guests)
        }
        for key, sums in self.tally_each(part.under(self.variation), duel_sums, tables).items():
            trial, names = every[key[0]], key[1:]
            duels = trial.duels.setdefault(part, {})
            duels[names] = Duel(Moments(sums["wins"]))
            if part in parts.STRATEGIES and trial.players == 2:
                duels[names[::-1]] = replace(duels[names], is_reversed=True)


def _is_unused(name: str, value: object) -> bool:
    """Whether a parameter that release 1.0.0 lacked is at its default."""
    return value == 1 if name == "new_colors" else name in ("habits", "mistakes") and not value


def _dice_label(table: Table) -> str:
    """The keys are spelled out, so that a new or renamed field or parameter keeps the dice."""
    seats = [
        {"name": p.name, "policy": p.policy, "model": None, "caveat": p.caveat}
        | {"params": {k: v for k, v in p.params.items() if p.code or not _is_unused(k, v)}}
        | {"source": p.code and p.code.source, "data_hash": p.code.data_hash if p.code else ""}
        for p in table.seats
    ]
    labels = {"game": table.game, "rules": table.rules, "seats": seats, "rotate": table.rotate}
    return fingerprint(labels)


def _duel_table(trial: Trial, one: Bot | Player, rest: Bot) -> Table:
    player = BEARS.equip(one, trial.rules) if isinstance(one, Player) else one.player(trial.rules)
    rival = replace(rest.player(trial.rules), name=f"{player.name}'s field")
    return Table(BEARS.name, trial.rules, (player, *[rival] * (trial.players - 1)), rotate=True)
