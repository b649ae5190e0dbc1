"""A question's sums over games, and the estimates that follow from them.

The forks of one game are related, so each game counts once: with its number of forks, and with
each option's total gain over the player's own move.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from rollsim.analyses.questions.model import OWN, Question
from rollsim.engine.game import Played
from rollsim.engine.table import Player, Table
from rollsim.engine.totals import Totals, add_totals, under
from rollsim.errors import InputError, RollsimError
from rollsim.plugins import registry
from rollsim.runner.copies import has_copies, level_games
from rollsim.runner.outcomes import Metric
from rollsim.runner.stages import Runner
from rollsim.simulation import forks
from rollsim.simulation.forks import BRANCH, FORK, GAME, GROUP, NO_SEAT, SIGNATURE, Example, Forking
from rollsim.simulation.luck import Luck, luck_metric
from rollsim.simulation.match import matches, play
from rollsim.stats.intervals import UNKNOWN, ZERO, Estimate, mean_of
from rollsim.stats.moments import ONE, Moments, differing_games, moment_sums
from rollsim.stats.sequential import decision, is_settled
from rollsim.stats.wins import UNITS, win_shares
from rollsim.system.fingerprint import fingerprint
from rollsim.text.words import listed, quote

MAX_GROUPS = 500
# What these never show arises in under one game in 1,000, and `decide` waits for it no longer.
GAMES_TO_ARISE = 3000
GroupKey = tuple[int, ...]  # a value for each fact of `by`


@dataclass(frozen=True)
class Asked:
    """A question at one table."""

    table: Table
    question: Question
    endless: tuple[int, ...] = ()  # the branches under which a game did not end
    luck: Luck | None = None  # to be subtracted

    @property
    def metric(self) -> Metric:
        return "score" if len(self.table.seats) == 1 else "win_rate"

    @property
    def player(self) -> Player:
        return next(each for each in self.table.players if each.name == self.question.player)

    @cached_property
    def seats(self) -> np.ndarray:
        """The asked seat, by game in turn: every seating, and then the player's next seat."""
        player, seatings = self.table.players.index(self.player), self.table.seatings
        return np.asarray(np.nonzero(seatings == player)[1].reshape(len(seatings), -1).T.ravel())

    def forkings(self, seed: int) -> Iterator[Forking]:
        """One for the table or, where seats play apart, one for each that is asked."""
        question, seats = self.question, self.seats
        for seat, match in enumerate(matches(self.table, seed, self.luck, question.facts)):
            names = [each.name for each in match.table.players]
            if question.player in names:
                asked = seats if match.game.seats_matter else np.where(seats == seat, 0, NO_SEAT)
                # Copies of a player that uses no chance all play one game.
                is_last = not (match.game.seats_matter or match.bots[0].uses_chance)
                player, conditions = names.index(question.player), (question.when, question.options)
                asked = np.zeros(1) if is_last else asked
                yield Forking(match, player, asked, *conditions, question.by, self.endless)
                if is_last:
                    return

    def example(self, seed: int, games: int, must_differ: bool) -> Example | None:
        forkings, start = list(replace(self, luck=None).forkings(seed)), 0
        while start < games:
            stop = min(2 * start + 1, start + 4096, games)
            found = (each.example(start, stop, must_differ) for each in forkings)
            if examples := [each for each in found if each]:
                return min(examples, key=lambda each: each.game)
            start = stop
        return None


def with_luck(
    asked: Sequence[Asked], games: int, runner: Runner, by_score: bool = False
) -> list[Asked]:
    """The questions, each with the luck to subtract if that pays."""
    of_use = [
        each for each in asked if luck_metric(each.table) == ("score" if by_score else each.metric)
    ]
    luck = runner.luck_for([each.table for each in of_use], games)
    chosen = set(map(id, of_use))
    return [replace(each, luck=luck) if id(each) in chosen else each for each in asked]


class EndlessOptionError(RollsimError):
    """Its arguments are the fingerprint of what was asked, and the branch that did not end."""


def question_sums(asked: Asked, seed: int, start: int, stop: int) -> Totals:
    table, options = asked.table, len(asked.question.options)
    summed: Totals = {}
    parts = []
    for forking in asked.forkings(seed):
        try:
            played, rows, counts = forking.play(start, stop)
        except forks.EndlessBranchError as error:
            raise EndlessOptionError(fingerprint(asked), *error.args) from None
        parts.append(rows)
        add_totals(summed, counts)
    if len(table.seats) > 1 and not registry.game_of(table).seats_matter:
        played = play(table, seed, start, stop, asked.luck)
        summed["level"] = level_games(table, played)
    summed["scores"] = moment_sums([played.scores[asked.seats[0]]])
    rows = np.concatenate(parts)
    by_metric = _gains(asked, played, rows, start, bool(forking.match.rivals))
    if asked.luck:
        by_metric[asked.luck.metric] = _fair_gains(asked, asked.luck, played, rows, start)
    is_habit = rows[:, BRANCH] >= forks.AS_HABIT
    rows[is_habit, BRANCH] -= forks.AS_HABIT
    habits, singles = rows[is_habit], rows[~is_habit]
    for metric, gains in by_metric.items():
        # Every game is one sample of a habit, and every fork one of a single move.
        totals = _by_game(habits, gains[is_habit], habits[:, GAME] - start, options, stop - start)
        totals[0, -1] = 1
        summed |= _sums(f"{metric}/habit", totals)
        gains = np.where(singles[:, BRANCH] == FORK, 1, gains[~is_habit])
        for group, at in _grouped(asked, singles):
            # Only games with a fork count, as the others must add no degrees of freedom.
            distinct, game = np.unique(singles[at, GAME], return_inverse=True)
            totals = _by_game(singles[at], gains[at], game, options, len(distinct))
            summed |= _sums(f"{metric}/once/{','.join(map(str, group))}", totals)
    return summed


def _gains(
    asked: Asked, played: Played, rows: np.ndarray, start: int, saw_rivals: bool
) -> dict[str, np.ndarray]:
    """What the asked seat gains in each row over the game as it went, by metric."""
    games, seats = rows[:, GAME] - start, asked.seats[rows[:, GAME] % len(asked.seats)]
    points = rows[:, forks.SCORE] - played.scores[seats, games]
    if asked.metric == "score":
        return {"score": points}
    own_wins = win_shares(played.utilities.T)[games, seats]
    if saw_rivals or registry.game_of(asked.table).seats_matter:
        return {"win_rate": rows[:, forks.WINS] - own_wins, "score": points}
    utilities, each = played.utilities.T[games], np.arange(len(rows))
    utilities[each, seats] = rows[:, forks.UTILITY]
    return {"win_rate": win_shares(utilities)[each, seats] - own_wins, "score": points}


def _fair_gains(
    asked: Asked, luck: Luck, played: Played, rows: np.ndarray, start: int
) -> np.ndarray:
    """The same in the luck's metric and unit, with the luck taken off both games."""
    games, seats = rows[:, GAME], asked.seats[rows[:, GAME] % len(asked.seats)]
    results = rows[:, forks.SCORE if luck.metric == "score" else forks.WINS]
    branches = luck.taken_off(results, rows[:, forks.LUCK].view(np.float64), games)
    return np.asarray(branches - luck.fair_results(played, start)[seats, games - start])


def _by_game(rows: Any, gains: Any, game: Any, options: int, games: int) -> np.ndarray:
    """Total gains, and then signatures, by option and game. Forks add to the last gain."""
    totals = np.zeros((2, options + 1, games), np.int64)
    np.add.at(totals[0], (rows[:, BRANCH], game), gains)
    np.add.at(totals[1], (rows[:, BRANCH], game), rows[:, SIGNATURE] * (rows[:, BRANCH] != FORK))
    return totals


def _sums(name: str, totals: np.ndarray) -> Totals:
    """The moments and, for each two options, the games that they ended and played unalike."""
    moments, totals[0, -1] = moment_sums(totals[0]), 0
    apart = (totals[:, :, None] != totals[:, None]).any(axis=0).sum(axis=-1)
    return {name: moments, f"differing/{name}": differing_games(totals[0]), f"apart/{name}": apart}


def _grouped(asked: Asked, rows: np.ndarray) -> Iterator[tuple[GroupKey, Any]]:
    """All the rows, and then those of each group."""
    if len(rows):
        yield (), slice(None)
    if len(rows) and asked.question.by:
        import pandas as pd  # Reading an experiment should not wait for it.

        by: Any = pd.DataFrame(rows[:, GROUP:]).groupby(list(range(len(asked.question.by))))
        _limit_groups(asked, by.ngroups)
        yield from ((tuple(np.atleast_1d(group).tolist()), at) for group, at in by.indices.items())


def _limit_groups(asked: Asked, count: int) -> None:
    if count > MAX_GROUPS:
        raise InputError(
            f"in the question {quote(asked.question.ask)}: {listed(asked.question.by)} would make "
            f"more than {MAX_GROUPS} groups. Choose another fact for 'by', or narrow 'when'."
        )


@dataclass(frozen=True)
class Gains:
    """What each option gains in the metric. Options count from 0, and the last is the player's."""

    moments: Moments
    differing: np.ndarray
    apart: np.ndarray
    metric: Metric
    spread: float  # of the difference between the scores of two unrelated games
    rules: tuple[object, ...]  # by option; those with equal rules are sure to play alike
    endless: frozenset[int]  # the options that have no figure
    unit: int  # the integer for one point or one win
    family: int = 0  # Under `decide`, this is the family of every interval.

    @property
    def options(self) -> int:
        return len(self.moments)

    @property
    def samples(self) -> int:
        return self.moments.product(self.options - 1, ONE)

    def difference(self, option: int, other: int, family: int = 1) -> Estimate:
        """For each sample. The player's own gains nothing, so its variable counts the samples."""
        own, games = self.options - 1, self.moments.games
        if self.endless & {option, other}:
            return UNKNOWN
        if self.rules[option] == self.rules[other]:
            return ZERO.trusted(games)
        terms = [(each, sign) for each, sign in ((option, 1), (other, -1)) if each != own]
        is_score = self.metric == "score"
        return mean_of(
            *self.moments.weighted(*terms),
            self.family or family,
            unit=self.unit,
            differing=self.differing[option, other],
            spread=self.spread if is_score else 0,
            bounds=None if is_score else (-1, 1),
            per=self.moments.per(own, *terms),
        ).trusted(games)


@dataclass(frozen=True)
class Answer:
    """Reads the totals of `question_sums`."""

    asked: Asked
    totals: Totals
    forced_metric: Metric | None = None
    decide: Mapping[str, float] = field(default_factory=dict)  # as in the experiment
    widening: int = 1  # Under `decide`, all its intervals hold at once, as one of so many sets.

    @property
    def has_copies(self) -> bool:
        """Whether seats played one and the same game, so that wins mislead."""
        games = Moments(self.totals["scores"]).games
        return has_copies(self.totals.get("level", np.zeros(0)), games)

    @property
    def metric(self) -> Metric:
        """The one that verdicts go by."""
        is_by_score = self.has_copies or list(self.decide) == ["score"]
        return self.forced_metric or ("score" if is_by_score else self.asked.metric)

    @property
    def sign(self) -> int:
        """A gain times this is higher the better it is."""
        is_lowered = self.metric == "score" and registry.game_of(self.asked.table).lower_is_better
        return -1 if is_lowered else 1

    @property
    def by_metric(self) -> list["Answer"]:
        """Wins stay as played, even where verdicts go by score."""
        if self.metric == self.asked.metric:
            return [self]
        return [replace(self, forced_metric=self.asked.metric), self]

    def is_settled(self) -> bool:
        """Once and as a habit: each option against the first, and the best against the others."""
        if self.once is None:
            return self.habit.samples >= GAMES_TO_ARISE
        options = range(len(self.asked.question.options))
        for gains in self.once, self.habit:
            ending = [option for option in options if option not in gains.endless]
            means = {n: self.sign * gains.difference(n, len(options)).mean for n in ending}
            pairs = [(max(means, key=means.__getitem__), option) for option in ending]
            pairs += [(option, 0) for option in (*ending, len(options)) if 0 in ending]
            if not all(is_settled(gains.difference(*p), self.decide[self.metric]) for p in pairs):
                return False
        return True

    def _gains(self, kind: str, groups: int = 1) -> Gains:
        question, luck = self.asked.question, self.asked.luck
        # The kinds are once, as a habit and by group, in up to two metrics.
        kinds = (3 if question.by else 2) * min(len(self.asked.table.seats), 2)
        family = self.widening * kinds * groups * math.comb(len(question.options) + 1, 2)
        name, summed = f"{self.metric}/{kind}", self.totals
        first = forks.AS_HABIT if kind == "habit" else 0
        endless = (n - first for n in self.asked.endless if first <= n < first + forks.AS_HABIT)
        return Gains(
            Moments(summed[name]),
            summed[f"differing/{name}"],
            summed[f"apart/{name}"],
            self.metric,
            math.sqrt(2 * Moments(summed["scores"]).variance(0)),
            (*self.asked.question.options, OWN),
            frozenset(endless),
            luck.unit if luck and luck.metric == self.metric else UNITS[self.metric],
            family if self.decide else 0,
        )

    @cached_property
    def habit(self) -> Gains:
        return self._gains("habit")

    @cached_property
    def once(self) -> Gains | None:
        return self._gains("once/") if f"{self.metric}/once/" in self.totals else None

    @cached_property
    def groups(self) -> dict[GroupKey, Gains]:
        names = filter(None, under(f"{self.metric}/once", self.totals))
        keys = {tuple(map(int, key.split(","))): key for key in names}
        _limit_groups(self.asked, len(keys))
        return {group: self._gains(f"once/{keys[group]}", len(keys)) for group in sorted(keys)}

    def values_of(self, group: GroupKey) -> list[str]:
        table = self.asked.table
        facts = (registry.game_of(table).facts[name] for name in self.asked.question.by)
        return [fact.shown(table.rules, value) for fact, value in zip(facts, group, strict=True)]

    def label_of(self, group: GroupKey) -> str:
        return ", ".join(map("{}={}".format, self.asked.question.by, self.values_of(group)))

    def rows(self) -> Iterator[list[Any]]:
        """As in questions.csv, from `kind` on."""
        for answer in self.by_metric:
            yield from answer._rows()

    def _rows(self) -> Iterator[list[Any]]:
        kinds = [("once", "", self.once)]
        kinds += [("once", self.label_of(group), gains) for group, gains in self.groups.items()]
        for kind, group, gains in [*kinds, ("habit", "", self.habit)]:
            for option, name in enumerate([*self.asked.question.names[1:], OWN], 1):
                difference = gains.difference(option, 0) if gains else UNKNOWN
                samples = gains.samples if gains else 0
                row = [kind, group, name, self.metric, samples, *astuple(difference)]
                verdict = decision(difference.scaled(self.sign), self.decide.get(self.metric))
                yield [*row, verdict] if self.decide else row
