"""A *league* is the tables of one round robin.

They all meet the same dice, so a policy's results at them are not independent. They are therefore
added up within each game, and the game stays the unit.
"""

import graphlib
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rollsim.stats.intervals import Estimate, mean_of, share_of
from rollsim.stats.moments import Moments, differing_games, moment_sums
from rollsim.stats.standings import Standings
from rollsim.stats.wins import WIN_UNIT


def policies_at(tables: Sequence[Sequence[str]]) -> list[str]:
    return list(dict.fromkeys(name for table in tables for name in table))


def league_sums(
    tables: Sequence[Sequence[str]],
    wins: Sequence[np.ndarray],
    utilities: Sequence[np.ndarray],
    scores: Sequence[np.ndarray],
) -> dict[str, np.ndarray]:
    """A table is its players' names. Its wins, utilities and scores are by player and game."""
    numbers = {name: number for number, name in enumerate(policies_at(tables))}
    count, games = len(numbers), wins[0].shape[1]
    won, scored = np.zeros((2, count, games), np.int64)
    # The tables at which one policy finished ahead of another, less those where it was behind.
    leads = np.zeros((count, count, games), np.int16)
    for table, win, utility, score in zip(tables, wins, utilities, scores, strict=True):
        seated = [numbers[name] for name in table]
        won[seated] += win
        scored[seated] += score
        is_ahead = (utility[:, None] > utility).astype(np.int16)
        leads[np.ix_(seated, seated)] += is_ahead - is_ahead.swapaxes(0, 1)
    squares = np.einsum("abg,abg->ab", leads, leads, dtype=np.int64)
    return {
        "wins": moment_sums(won),
        "scores": moment_sums(scored),
        "differing": differing_games(won),
        "differing scores": differing_games(scored),
        "leads": np.array([leads.sum(2, np.int64), squares, np.count_nonzero(leads, axis=2)]),
    }


@dataclass(frozen=True)
class League:
    """Verdicts on pairs allow for there being many: they hold for all pairs at once."""

    policies: list[str]  # as listed
    players: int
    totals: dict[str, np.ndarray]
    by_score: bool = False  # as some seats played the same games, which makes wins mislead
    lower_is_better: bool = False
    widening: int = 1  # multiplies the family of every interval
    score_unit: int = 1  # the integer for one point
    has_fair_wins: bool = False  # Luck is taken off its wins, so one game's may lie outside 0 to 1.

    @property
    def games(self) -> int:
        """At each table."""
        return self._wins.games

    @property
    def tables_each(self) -> int:
        return math.comb(len(self.policies) - 1, self.players - 1)

    @property
    def pairs(self) -> int:
        return math.comb(len(self.policies), 2)

    @cached_property
    def standings(self) -> dict[str, Estimate]:
        """What ranks the policies, best first: their win rates, or else their mean scores."""
        return {name: self._figure(name, self.by_score) for name in self._order.ranked}

    @cached_property
    def win_rates(self) -> dict[str, Estimate]:
        """Over all of a policy's tables, in the order of the standings."""
        return {name: self._figure(name, by_score=False) for name in self.standings}

    def rank(self, policy: str) -> int:
        """From 1. Policies with the very same figure share a rank."""
        means = [each.mean for each in self.standings.values()]
        return 1 + means.index(self.standings[policy].mean)

    def difference(self, policy: str, other: str) -> Estimate:
        """Of their figures in the standings."""
        first, second = self._numbers[policy], self._numbers[other]
        if not self.by_score:
            _, total, squares = self._wins.weighted((first, 1), (second, -1))
            differing = self.totals["differing"][first, second]
            return self._gap(total, squares, differing, self.tables_each * WIN_UNIT)
        scores, unit = self._scores, self.tables_each * self.score_unit
        sums = scores.weighted((first, 1), (second, -1))
        differing = self.totals["differing scores"][first, second]
        spread = math.sqrt(scores.variance(first) + scores.variance(second)) / unit
        gap = mean_of(
            *sums, self.pairs * self.widening, unit=unit, differing=differing, spread=spread
        )
        return gap.trusted(self.games)

    def tied_with(self, policy: str) -> list[str]:
        """The others whose figures cannot be told from its own, best first."""
        return self._order.tied_with(policy)

    def ahead(self, policy: str, other: str) -> Estimate:
        """The share of their meetings in which the first finished ahead. A tie counts half."""
        sums = self.totals["leads"][:, self._numbers[policy], self._numbers[other]].tolist()
        meetings = math.comb(len(self.policies) - 2, self.players - 2)
        return self._gap(sums[0], sums[1], sums[2], meetings).scaled(0.5).shifted(0.5)

    def beats(self, policy: str, other: str) -> bool:
        return self.ahead(policy, other).low > 0.5

    def circle(self) -> list[str]:
        """Policies that each beat the next, as the last beats the first; none if there are none."""
        names = list(self.win_rates)
        victors = {loser: [name for name in names if self.beats(name, loser)] for loser in names}
        try:
            graphlib.TopologicalSorter(victors).prepare()
        except graphlib.CycleError as error:
            return list(error.args[1][:-1])
        return []

    def _figure(self, policy: str, by_score: bool) -> Estimate:
        number, tables = self._numbers[policy], self.tables_each
        if by_score:
            return mean_of(*self._scores.sums(number), self.widening, unit=tables * self.score_unit)
        sums, unit = self._wins.sums(number), tables * WIN_UNIT
        if self.has_fair_wins:
            return mean_of(*sums, self.widening, unit=unit, bounds=(0, 1))
        return share_of(*sums, unit, self.widening)

    def _gap(self, total: int, squares: int, differing: int, unit: int) -> Estimate:
        """The mean of a difference that runs from -unit to unit."""
        sums = self.games, total, squares
        gap = mean_of(
            *sums, self.pairs * self.widening, unit=unit, differing=differing, bounds=(-1, 1)
        )
        return gap.trusted(self.games)

    @cached_property
    def _order(self) -> Standings[str]:
        sign = -1 if self.by_score and self.lower_is_better else 1
        return Standings(
            self.policies,
            lambda name: sign * self._figure(name, self.by_score).mean,
            lambda first, second, _family: self.difference(first, second).scaled(sign),
        )

    @cached_property
    def _wins(self) -> Moments:
        return Moments(self.totals["wins"])

    @cached_property
    def _scores(self) -> Moments:
        return Moments(self.totals["scores"])

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.policies)}
