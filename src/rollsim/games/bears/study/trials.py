"""Playing the study's parts. A trial is all that is played under one rule set at one count."""

import math
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from rollsim.analyses.studies.schedule import Part, Schedule
from rollsim.engine.table import Player, Rules, Table
from rollsim.games.bears.rules.options import NAME
from rollsim.games.bears.study import parts
from rollsim.games.bears.study.equals import EqualGames, batch_size, equal_games_sums, shares
from rollsim.games.bears.study.parts import BalancePart, Contender
from rollsim.games.bears.study.scope import RuleSet, Scope
from rollsim.plugins.registry import find_game
from rollsim.runner.cell_means import CellMeans, cell_mean_sums
from rollsim.runner.tasks import Kernel, Task
from rollsim.stats.intervals import Estimate, average
from rollsim.stats.moments import Moments
from rollsim.stats.wins import WIN_UNIT
from rollsim.system.fingerprint import fingerprint


class Duel(NamedTuple):
    """One player against a field of another, taking every seat in turn."""

    one: str
    field: str
    moments: Moments
    is_reversed: bool = False  # two players only: the sums are the opponent's

    def wins(self, family: int = 1) -> Estimate:
        (share,) = shares(self.moments, WIN_UNIT, family)
        return share.complement() if self.is_reversed else share


@dataclass
class BalanceTrial:
    rules: Rules
    players: int
    equals: EqualGames
    duels: dict[Part, list[Duel]] = field(default_factory=dict)
    simple: Contender = parts.GREEDY  # the best simple player
    stretch: float = 1  # of every interval

    def stretched(self, factor: float) -> "BalanceTrial":
        """With intervals so many times as wide. At 0, each figure counts as exact."""
        equals = copy(self.equals)
        vars(equals).update(_widened(vars(equals), factor))
        return replace(self, equals=equals, stretch=factor)

    def duels_of(self, *wanted: Part) -> list[Duel]:
        return [duel for part in wanted for duel in self.duels.get(part, [])]

    def edge(self, duel: Duel, family: int = 1) -> Estimate:
        """The one player's wins beyond an equal share."""
        edge: Estimate = _widened(duel.wins(family), self.stretch)
        return edge.shifted(-1 / self.players)

    def skill(self, part: Part) -> Estimate:
        """What the better player gains in a part's duels, or the worse one loses."""
        edge = average(list(map(self.edge, self.duels[part])))
        return edge.scaled(-1 if part == parts.MISTAKES else 1)

    @property
    def tactic_costs(self) -> dict[str, Estimate]:
        """By tactic: how far below an equal share of wins a player falls without it."""
        return {duel.one: self.edge(duel).scaled(-1) for duel in self.duels_of(*parts.TACTICS)}


Trials = dict[str, list[BalanceTrial]]  # by the rule set's name, and then by rising player count


def stretched(trials: Trials, factor: float) -> Trials:
    return {name: [trial.stretched(factor) for trial in own] for name, own in trials.items()}


@dataclass(frozen=True)
class TrialSchedule(Schedule):
    """Each table has dice of its own, so estimates from two are independent."""

    scope: Scope
    variation: str = ""  # of the assumed rules, under which fewer games are played

    def task(self, part: Part, kernel: Kernel, inputs: Any) -> Task:
        """Duels are played in whole rotations, and games among equals in whole batches."""
        table = inputs if isinstance(inputs, Table) else inputs.variants[0][0]
        label = fingerprint([table.rules, [(p.name, p.policy, p.params) for p in table.seats]])
        if isinstance(inputs, CellMeans) and len(inputs.variants) > 1:
            label += "/tuning"
        games, players = part.games(self.games), len(table.seats)
        batches = math.ceil(games / batch_size(table))
        size = math.ceil(games / players) * players if table.rotate else batches
        return Task(kernel, inputs, self.seed_for(label), size)

    def run(self, rule_sets: Sequence[RuleSet], duels: Iterable[BalancePart]) -> Trials:
        """Play the games among equals, tune the simple player, and play these duels."""
        counts = self.scope.counts
        tables = {(x.name, n): among_equals(x.rules(n), n) for x in rule_sets for n in counts}
        sums = self.add_up_each(parts.EQUALS.under(self.variation), equal_games_sums, tables)
        found = {
            key: BalanceTrial(tables[key].rules, key[1], EqualGames(sums[key])) for key in tables
        }
        self._tune(list(found.values()))
        for part in duels:
            self.add(part, list(found.values()))
        return {each.name: [found[each.name, n] for n in counts] for each in rule_sets}

    def _tune(self, trials: list[BalanceTrial]) -> None:
        """All simple players meet greedy ones on the same dice, and the best is kept."""
        bots = [parts.simple_players(trial.rules) for trial in trials]
        contests = {n: _contest(trial, bots[n], parts.GREEDY) for n, trial in enumerate(trials)}
        played = self.add_up_each(parts.TUNING.under(self.variation), cell_mean_sums, contests)
        for n, sums in played.items():
            wins = {bot: contests[n].mean(sums, index).mean for index, bot in enumerate(bots[n])}
            trials[n].simple = max(wins, key=wins.__getitem__)

    def add(self, part: BalancePart, trials: list[BalanceTrial]) -> None:
        """Play a part's duels, and keep them in the trials."""
        contests: dict[tuple[int, str, str], CellMeans] = {}
        for n, trial in enumerate(trials):
            for guest in self.scope.guests if part == parts.GUESTS else ():
                contests[n, guest.name, "greedy"] = _contest(trial, [guest], parts.GREEDY)
            for one, rest in part.matchups:
                # With two players, one table tells both shares.
                met = [(d.one, d.field) for d in trial.duels_of(*parts.STRATEGIES)]
                is_told = (one.name, rest.name) in met or (n, rest.name, one.name) in contests
                is_told = is_told and trial.players == 2
                if one.suits(trial.rules) and rest.suits(trial.rules) and not is_told:
                    others = trial.simple if rest == parts.BEST_SIMPLE else rest
                    contests[n, one.name, rest.name] = _contest(trial, [one], others)
        played = self.add_up_each(part.under(self.variation), cell_mean_sums, contests)
        for (n, name, rival), sums in played.items():
            duels, moments = trials[n].duels.setdefault(part, []), Moments(sums["all"])
            duels.append(Duel(name, rival, moments))
            if part in parts.STRATEGIES and trials[n].players == 2:
                duels.append(Duel(rival, name, moments, is_reversed=True))


def _widened(value: Any, factor: float) -> Any:
    if isinstance(value, Estimate):
        return value.shifted(-value.mean).scaled(factor).shifted(value.mean)
    if isinstance(value, dict):
        return {key: _widened(each, factor) for key, each in value.items()}
    return [_widened(each, factor) for each in value] if isinstance(value, list) else value


def among_equals(rules: Rules, players: int) -> Table:
    return Table(NAME, rules, (parts.HEURISTIC.player(rules),) * players)


def _contest(
    trial: BalanceTrial, entrants: Sequence[Contender | Player], rest: Contender
) -> CellMeans:
    """Each entrant at a table of its own, among a field of the rest."""
    game, rules = find_game(NAME), trial.rules
    ones = [game.equip(x, rules) if isinstance(x, Player) else x.player(rules) for x in entrants]
    name = ones[0].name
    others = [replace(rest.player(rules), name=f"{name}'s field")] * (trial.players - 1)
    tables = ((Table(NAME, rules, (replace(x, name=name), *others), True),) for x in ones)
    return CellMeans(tuple(tables), name, "win_rate")
