"""The study's parts, and the trials in which they are played."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from rollsim.analyses.studies.balance import sums
from rollsim.analyses.studies.balance.scope import Scope
from rollsim.analyses.studies.schedule import Part, Schedule
from rollsim.engine.table import Player, Rules, Table
from rollsim.engine.totals import Totals
from rollsim.inputs.options import as_data
from rollsim.players.strong import default_player
from rollsim.runner.tasks import Kernel, Task
from rollsim.simulation.luck import Luck
from rollsim.stats.fairness import distinct, place_shares, seat_shares
from rollsim.stats.intervals import FEWEST_GAMES, Estimate, mean_of, part_of, share_of
from rollsim.stats.moments import ONE, Moments
from rollsim.stats.wins import WIN_UNIT
from rollsim.system.fingerprint import fingerprint

EQUALS = Part("Games among equals", 1.5)
SECOND_LOOK = Part(EQUALS.title, 6)  # It goes on with the same games.
CARELESS = Part("A careless player", 1)
LONG_GAME = Part("A careless player in a long game", 0.2)
RANDOM = Part("A random player", 0.1)
NEW_DICE = Part("The same game with new dice", 0.1, fewest=100)
SCREENING = Part("Every strategy", 0.1, most=2000)
SHORTLIST = Part("The best few strategies", 0.5)
CHAMPION = Part("The best strategy", 1.5)
TACTICS = Part("Giving up a tactic", 2)

MISTAKES = 0.2  # the share of its moves that a careless player makes at random
_BLOCK = 1024  # games whose decisions and rounds are in memory at once
_PATIENCE = 10  # A strategy may take this many times the decisions of a usual game.


class Loss(NamedTuple):
    """At a table, the part of an equal share of wins that a player lacks. Else, of the score."""

    player: Player
    games: int
    size: Estimate


@dataclass
class Trial:
    """All that is played under one rule set at one player count."""

    name: str
    table: Table
    scale: float = 1  # of every part's games
    dice: str = ""  # Trials of one table get the same dice unless this differs.
    looks: int = 1  # how often its fairness may be judged; the intervals hold for all at once
    totals: Totals = field(default_factory=dict)
    losses: dict[Part, list[Loss]] = field(default_factory=dict)

    @property
    def count(self) -> int:
        return len(self.table.seats)

    @property
    def rules(self) -> Rules:
        return self.table.rules

    @property
    def games(self) -> int:
        return self.moments("score").games

    def moments(self, name: str) -> Moments:
        return Moments(self.totals[name])

    def mean(self, name: str, variable: int = 0, unit: int = 1) -> Estimate:
        moments = self.moments(name)
        return mean_of(*moments.sums(variable), unit=unit).trusted(moments.games)

    def share(self, name: str, variable: int = 0) -> Estimate:
        moments = self.moments(name)
        return share_of(*moments.sums(variable)).trusted(moments.games)

    def wins(self, by: str) -> list[Estimate]:
        """Of games by "seats", or of rounds by "places". It is empty where there are no such."""
        if self.count == 1 or by not in self.totals:
            return []
        shares = seat_shares if by == "seats" else place_shares
        found = shares(self.games, self.totals[by], distinct(self.count) * self.looks)
        return [each.trusted(self.games) for each in found]

    @property
    def rounds(self) -> int:
        """In all games together, if they were kept."""
        return int(self.totals["behind"]["count"].sum())

    @property
    def comebacks(self) -> Estimate | None:
        """Among the games with a sole leader halfway. None if those are under a quarter of all."""
        course = self.moments("course")
        lost, led = (course.product(each, ONE) for each in (sums.LEADER_LOST, sums.HAD_LEADER))
        if self.count == 1 or 4 * led < self.games:
            return None
        return part_of(self.games, lost, led, (lost, lost, led)).trusted(led)

    @property
    def luck(self) -> Estimate:
        return self.share("luck") if self.count > 1 else self.mean("luck")

    @property
    def careless_player(self) -> Player:
        own = self.table.seats[0]
        return replace(own, name="careless", params=own.params | {"mistakes": MISTAKES})

    def with_challenger(self, player: Player) -> Table:
        rival = replace(self.table.seats[0], name=f"{self.table.seats[0].name} among copies")
        return replace(self.table, seats=(player, *[rival] * (self.count - 1)))

    def best(self, part: Part, count: int) -> list[Player]:
        ranked = sorted(self.losses.get(part, ()), key=lambda each: each.size.mean)
        return [each.player for each in ranked[:count]]

    def loss(self, part: Part) -> Estimate:
        """In a part with one challenger."""
        return self.losses[part][0].size


@dataclass(frozen=True)
class TrialSchedule(Schedule):
    """Each part and table has dice of its own, so that any two estimates are independent."""

    scope: Scope

    def _stage(
        self, part: Part, kernel: Kernel, jobs: Sequence[tuple[Trial, Any]], by_seat: bool = False
    ) -> list[Totals]:
        tasks = []
        for trial, inputs in jobs:
            games = math.ceil(part.games(self.games) * trial.scale)
            size = max(math.ceil(games / trial.count), FEWEST_GAMES) if by_seat else games
            label = [part.title, as_data(trial.rules), trial.count, trial.table.title, trial.dice]
            tasks.append(Task(kernel, inputs, self.seed_for(fingerprint(label)), size, _BLOCK))
        return [each.totals for each in self.runner.stage(part.title, tasks)]

    def among_equals(
        self, part: Part, trials: Sequence[Trial], logs: bool = False, keeps_rounds: bool = False
    ) -> None:
        names = round_counts(self.scope) if keeps_rounds else ()
        jobs = [(trial, sums.AmongEquals(trial.table, logs, names)) for trial in trials]
        for trial, totals in zip(trials, self._stage(part, sums.equal_sums, jobs), strict=True):
            trial.totals |= totals

    def challenge(
        self, part: Part, trials: Sequence[Trial], players: Callable[[Trial], Iterable[Player]]
    ) -> None:
        """Each of the players sits among the trial's own."""
        jobs = []
        for trial in trials:
            if tables := tuple(trial.with_challenger(each) for each in players(trial)):
                most = 0
                if part in (SCREENING, SHORTLIST, CHAMPION):
                    most = _PATIENCE * round(trial.mean("course", sums.DECISIONS).mean + _PATIENCE)
                # A strategy may never end its game, so the careless player is luck's pilot.
                near = [trial.table, trial.with_challenger(trial.careless_player)]
                games = 0 if part in (RANDOM, SCREENING) else part.games(self.games)
                luck = self.runner.luck_for(near, games)
                jobs.append((trial, sums.Challenges(trial.table, tables, most, luck)))
        played = self._stage(part, sums.loss_sums, jobs, by_seat=True)
        for (trial, inputs), totals in zip(jobs, played, strict=True):
            trial.losses[part] = [
                _loss(table, Moments(totals[str(index)]), inputs.luck)
                for index, table in enumerate(inputs.tables)
            ]

    def careless(self, part: Part, trials: Sequence[Trial]) -> None:
        self.challenge(part, trials, lambda trial: [trial.careless_player])

    def judge(self, trials: Sequence[Trial], is_strong: bool, keeps_rounds: bool = False) -> None:
        """Play what the verdicts need. Only a strong player can show that a strategy dominates."""
        scope = self.scope
        self.among_equals(EQUALS, trials, is_strong, keeps_rounds)
        self.careless(CARELESS, trials)
        self.challenge(RANDOM, trials, lambda _: [default_player(scope.game, "random")])
        if not is_strong:
            return
        fields = [
            replace(t, table=scope.table(t.rules, t.count, scope.stand_in)) if t.count > 1 else t
            for t in trials
        ]  # These share each trial's `losses`.
        self.challenge(SCREENING, fields, lambda t: scope.strategies(t.rules, t.count))
        self.challenge(SHORTLIST, fields, lambda trial: trial.best(SCREENING, 3))
        self.challenge(CHAMPION, trials, lambda trial: trial.best(SHORTLIST, 1))

    def describe(self, trials: Sequence[Trial]) -> None:
        """Play what only the rules as given need."""
        scope, jobs = self.scope, [(trial, trial.table) for trial in trials]
        for trial, totals in zip(trials, self._stage(NEW_DICE, sums.luck_sums, jobs), strict=True):
            trial.totals |= totals
        if scope.guide.long_game:
            changes = scope.guide.long_game[1]
            tables = [scope.table(scope.changed(t.rules, changes), t.count) for t in trials]
            self.careless(
                LONG_GAME, [replace(t, table=x) for t, x in zip(trials, tables, strict=True)]
            )


def round_counts(scope: Scope) -> tuple[str, ...]:
    """The names of the observer's counts that the study adds up."""
    names = [name for pair in scope.guide.ratios.values() for name in pair]
    return tuple(dict.fromkeys(["rounds", *names])) if names or scope.guide.cure else ()


def _loss(table: Table, moments: Moments, luck: Luck | None) -> Loss:
    count, differing = len(table.seats), moments.product(1, ONE)
    unit, bounds = (WIN_UNIT, (1 - count, 1)) if count > 1 else (1, None)
    if luck:
        unit, bounds = luck.unit, None
    size = mean_of(*moments.sums(), unit=unit, differing=differing, bounds=bounds)
    return Loss(table.seats[0], moments.games * count, size)
