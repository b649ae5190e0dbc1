"""What a set of tables scored on the same dice: means, win rates and paired differences."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from rollsim.engine.table import Table
from rollsim.engine.totals import HISTOGRAM, Totals, under
from rollsim.plugins.registry import game_of
from rollsim.runner.copies import has_copies
from rollsim.runner.groups import Grouping, names_at
from rollsim.stats.fairness import By, distinct, largest_gap, place_shares, seat_shares, unfairness
from rollsim.stats.intervals import UNKNOWN, ZERO, Estimate, cautious_difference, mean_of, share_of
from rollsim.stats.leagues import League, policies_at
from rollsim.stats.moments import ONE, Moments
from rollsim.stats.wins import UNITS, WIN_UNIT
from rollsim.stats.wins import Metric as Metric

_CODE = np.array([1 << 32, 1])


class Row(NamedTuple):
    """One policy at one table, which is given by its index."""

    table: int
    policy: str


def _unnamed(table: Table, policy: str) -> Table:
    """The table with a number for each name, and no name at all for this policy."""
    names = {player.name: str(number) for number, player in enumerate(table.players)}
    names[policy] = ""
    return replace(table, seats=tuple(replace(each, name=names[each.name]) for each in table.seats))


class Outcomes:
    """Estimates are for one seat. `family` widens an interval so that so many hold at once."""

    def __init__(
        self, grouping: Grouping, sums: Sequence[tuple[int, Totals]], widening: int = 1
    ) -> None:
        self._grouping, self.widening = grouping, widening
        self.tables, self._groups, self._places = grouping.tables, grouping.groups, grouping.places
        self._sums, self._leagues = sums, grouping.leagues
        self._rows, self.luck = grouping.rows, grouping.luck
        # A pair of rows as one number, so that it can be found by bisection.
        self._codes = [group.pairs @ _CODE for group in self._groups]

    def widened(self, widening: int) -> "Outcomes":
        """With every `family` multiplied, as it must be where the results may stop the run."""
        return Outcomes(self._grouping, self._sums, widening)

    def rows(self, table: int) -> list[Row]:
        return [Row(table, player.name) for player in self.tables[table].players]

    def games(self, table: int) -> int:
        return self._sums[self._home(table)][0]

    def seats(self, row: Row) -> int:
        return sum(player.name == row.policy for player in self.tables[row.table].seats)

    def has_rivals(self, table: int) -> bool:
        """Whether different policies meet, so that a win rate means something."""
        return len(self.tables[table].players) > 1

    def has_copies(self, table: int) -> bool:
        """Whether it has rivals, and seats that played the same games: its win rates mislead."""
        group = self._home(table)
        games, totals = self._sums[group]
        level = totals.get(f"level/{self._places[table][group]}")
        return level is not None and has_copies(level, games)

    def details(self, table: int) -> Totals:
        """The game's own sums, if they were asked for."""
        places = self._places[table].items()
        found = (under(f"details/{place}", self._sums[group][1]) for group, place in places)
        return next(filter(None, found), {})

    def counts(self, row: Row) -> np.ndarray:
        """The HISTOGRAM of the scores made in any of the row's seats."""
        group = self._home(row.table)
        name = f"counts/{self._places[row.table][group]}/{self._player(row)}"
        return self._sums[group][1].get(name, np.zeros(0, HISTOGRAM))

    def spread(self, row: Row) -> float:
        """The standard deviation of one seat's score."""
        seen = self.counts(row).tolist()
        n, total, squares = (sum(c * score**power for score, c in seen) for power in range(3))
        return math.sqrt((n * squares - total**2) / (n * (n - 1))) if n > 1 else math.nan

    def estimate(self, row: Row, metric: Metric = "score", family: int = 1) -> Estimate:
        games, seats = self.games(row.table), self.seats(row)
        if not games:
            return UNKNOWN
        if metric == "win_rate" and not self.has_rivals(row.table):
            return Estimate(1 / seats, 1 / seats, 1 / seats)
        moments, _ = self._paired(row, row, metric)
        assert moments
        family *= self.widening
        if metric == "win_rate":
            return share_of(*moments.sums(), WIN_UNIT, family).scaled(1 / seats)
        # Scores are taken from their median, which is the usual one if most games agree.
        counts = self.counts(row)
        middle = np.searchsorted(counts["count"].cumsum(), games * seats / 2)
        median, agreeing = counts[middle].tolist()
        sums = moments.weighted((0, 1), (ONE, -median * seats))
        differing = math.ceil(games - agreeing / seats)
        gap = mean_of(*sums, family, unit=seats, differing=differing).shifted(median)
        return replace(gap, mean=moments.sums()[1] / (games * seats))

    def fair_estimate(self, row: Row, metric: Metric = "score", family: int = 1) -> Estimate:
        """With luck taken off, if it was measured. Rank by this, as the differences go by it."""
        name, unit = self._fairest(metric)
        moments, seats = self._paired(row, row, name)[0], self.seats(row)
        is_fixed = metric == "win_rate" and not self.has_rivals(row.table)
        if name == metric or is_fixed or not moments:
            return self.estimate(row, metric, family)
        bounds = (0, 1 / seats) if metric == "win_rate" else None
        return mean_of(*moments.sums(), family * self.widening, unit=unit * seats, bounds=bounds)

    def difference(
        self, row: Row, baseline: Row, metric: Metric = "score", family: int = 1
    ) -> Estimate:
        """The row less the baseline, from per-game differences if the two were paired."""
        both_have_rivals = self.has_rivals(row.table) and self.has_rivals(baseline.table)
        name, unit = self._fairest(metric)
        moments, differing = self._paired(row, baseline, name)
        if (metric == "win_rate" and not both_have_rivals) or not moments:
            first, second = (self.fair_estimate(each, metric, family) for each in (row, baseline))
            gap = cautious_difference(first, second)
            return gap.trusted(min(self.games(row.table), self.games(baseline.table)))
        games, seats, other_seats = moments.games, self.seats(row), self.seats(baseline)
        terms, family = ((0, other_seats), (1, -seats)), family * self.widening
        sums, unit = moments.weighted(*terms), unit * seats * other_seats
        if not differing and self._are_twins(row, baseline):
            return ZERO.trusted(games)
        if metric == "win_rate":
            bounds = -1 / other_seats, 1 / seats
            gap = mean_of(*sums, family, unit=unit, differing=differing, bounds=bounds)
        else:
            # Once two games part, they may end as far apart as unrelated games do.
            played = self._paired(row, baseline, metric)[0] or moments
            variances = (played.variance(at) * weight**2 for at, weight in terms)
            spread = math.sqrt(sum(variances)) / (seats * other_seats)
            gap = mean_of(*sums, family, unit=unit, differing=differing, spread=spread)
        return gap.trusted(games)

    def always_agree(self, row: Row, other: Row, metric: Metric = "score") -> bool:
        """Whether the two had the same figure in every game that was played."""
        moments, differing = self._paired(row, other, metric)
        return bool(moments) and not differing

    def fairness(self, table: int, by: By, family: int = 1) -> list[Estimate]:
        """Each position's share of the wins. Empty if there are no such positions, or no games."""
        group = self._home(table)
        games, totals = self._sums[group]
        packed = totals.get(f"{by}/{self._places[table][group]}")
        if packed is None:
            return []
        return (seat_shares if by == "seat" else place_shares)(
            games, packed, family * self.widening
        )

    def unfairness(self, table: int, by: By, family: int = 1) -> Estimate:
        """The largest distance of a position's share from an equal one."""
        shares = self.fairness(table, by, family * distinct(len(self.tables[table].seats)))
        return unfairness(shares).trusted(self.games(table))

    def unevenness(self, table: int, family: int = 1) -> Estimate:
        """The same for the win rates of the table's policies."""
        family *= distinct(len(self.tables[table].players))
        rates = {row.policy: self.estimate(row, "win_rate", family) for row in self.rows(table)}
        by_seat = [rates[player.name] for player in self.tables[table].seats]
        return unfairness(by_seat).trusted(self.games(table))

    def score_gap(self, table: int, family: int = 1) -> Estimate:
        """The largest difference between the mean scores of two of the table's policies."""
        pairs = list(combinations(self.rows(table), 2))
        return largest_gap([self.difference(*pair, "score", family * len(pairs)) for pair in pairs])

    @cached_property
    def leagues(self) -> dict[int, League]:
        """Those that have had games, by their place among all that were asked for."""
        found = {}
        for number, (group, index) in enumerate(self._leagues):
            places = self._groups[group].leagues[index]
            tables = [self._groups[group].tables[place] for place in places]
            games, sums = self._sums[group]
            if totals := under(f"league/{index}", sums):
                is_copied = any(has_copies(sums[f"level/{place}"], games) for place in places)
                found[number] = League(
                    policies_at(list(map(names_at, tables))),
                    len(tables[0].seats),
                    totals,
                    by_score=is_copied,
                    lower_is_better=game_of(tables[0]).lower_is_better,
                    widening=self.widening,
                    score_unit=self._fairest("score")[1],
                    has_fair_wins=self._fairest("win_rate")[0] == "fair",
                )
        return found

    def _fairest(self, metric: Metric) -> tuple[str, int]:
        """The name of the metric's sums with the least luck in them, and their unit."""
        if self.luck and self.luck.metric == metric:
            return "fair", self.luck.unit
        return metric, UNITS[metric]

    def _are_twins(self, row: Row, other: Row) -> bool:
        """Whether they are the same policy in the same seats of the same table, but for names."""
        first, second = (_unnamed(self.tables[each.table], each.policy) for each in (row, other))
        return first == second

    def _home(self, table: int) -> int:
        return next(iter(self._places[table]))

    def _player(self, row: Row) -> int:
        return [player.name for player in self.tables[row.table].players].index(row.policy)

    def _paired(self, row: Row, other: Row, name: str) -> tuple[Moments | None, int]:
        """The moments of the two rows, if they were kept, and the games in which they differed."""
        for group, place in self._places[row.table].items():
            other_place = self._places[other.table].get(group)
            packed = self._sums[group][1].get(name)
            if other_place is None or packed is None:
                continue
            rows, codes = self._rows[group], self._codes[group]
            lines = rows[place][row.policy], rows[other_place][other.policy], 0
            wanted = np.array([[sorted((a, b)) for b in lines] for a in lines]) @ _CODE
            found = codes.searchsorted(wanted)
            if codes[found[0, 1]] == wanted[0, 1]:
                return Moments(packed[:-1, found]), int(packed[-1, found[0, 1]])
        return None, 0
