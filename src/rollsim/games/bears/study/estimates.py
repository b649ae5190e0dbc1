"""The sums of the study's jobs, read as estimates."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rollsim.analysis.claims import FEWEST_GAMES
from rollsim.engine.tallies import Tallies
from rollsim.games.bears.rules.mechanics import WIN
from rollsim.games.bears.study.jobs import MARGIN_UNIT
from rollsim.games.bears.watcher import SOURCES
from rollsim.stats.intervals import Estimate, mean_of, ratio_of, share_of


def _share(moments: np.ndarray, unit: int, family: int) -> Estimate:
    games, total, squares = moments
    share = share_of(games, total, squares, unit, family)
    return share if games >= FEWEST_GAMES else Estimate(share.mean, 0.0, 1.0)


def complement(share: Estimate) -> Estimate:
    return share.scaled(-1).shifted(1)


def _total(parts: Sequence[Estimate]) -> Estimate:
    """The sum of estimates from unrelated dice. Each side's errors add in squares (Newcombe)."""
    mean = math.fsum(each.mean for each in parts)
    below = math.hypot(*(each.mean - each.low for each in parts))
    above = math.hypot(*(each.high - each.mean for each in parts))
    return Estimate(mean, mean - below, mean + above)


def difference(first: Estimate, second: Estimate) -> Estimate:
    return _total([first, second.scaled(-1)])


def average(parts: Sequence[Estimate]) -> Estimate:
    return _total(parts).scaled(1 / len(parts))


@dataclass(frozen=True)
class Duel:
    """One player against a field of another, taking every seat in turn."""

    moments: np.ndarray
    is_reversed: bool = False  # two players only: the sums are the opponent's
    family: int = 1  # intervals are widened so that this many hold at once

    @property
    def games(self) -> int:
        return int(self.moments[0])

    def wins(self, family: int = 1) -> Estimate:
        share = _share(self.moments, WIN, family * self.family)
        return complement(share) if self.is_reversed else share


@dataclass(frozen=True)
class Course:
    """Games among copies of one player."""

    tallies: Tallies
    family: int = 1  # as in a Duel

    @property
    def games(self) -> int:
        return int(self.tallies["turns"][0])

    @property
    def rounds(self) -> int:
        return len(self.tallies["leader"])

    @property
    def seats(self) -> list[Estimate]:
        """Games won from each seat. The intervals hold all at once."""
        return self._places("seats", WIN)

    @property
    def positions(self) -> list[Estimate]:
        """Rounds won by the first to move in them, the second, and so on; likewise."""
        return self._places("positions", WIN * self.rounds)

    @property
    def leader_wins(self) -> list[Estimate]:
        """Games won by the leader after each round but the last."""
        return [_share(each, WIN**2, self.family) for each in self.tallies["leader"][:-1]]

    @property
    def shuffled_leader_wins(self) -> list[Estimate]:
        unit = WIN**2 * self.rounds
        return [_share(each, unit, self.family) for each in self.tallies["shuffled_leader"][:-1]]

    @property
    def momentum(self) -> list[Estimate]:
        """`leader_wins` less `shuffled_leader_wins`."""
        unit = WIN**2 * self.rounds
        return [self._mean(each).scaled(1 / unit) for each in self.tallies["momentum"][:-1]]

    @property
    def comebacks(self) -> Estimate | None:
        """Games not won by the leader before the last round, if there is such a moment."""
        return complement(self.leader_wins[-1]) if self.rounds > 1 else None

    @property
    def lead_changes(self) -> Estimate:
        return self._mean(self.tallies["lead_changes"])

    @property
    def margin(self) -> Estimate:
        """The winner's lead over the next player, as a share of the winner's score."""
        return self._mean(self.tallies["margin"]).scaled(1 / MARGIN_UNIT)

    @property
    def ties(self) -> Estimate:
        return _share(self.tallies["ties"], 1, self.family)

    def per_round(self, name: str) -> Estimate:
        """All players' "turns", turns with "choices" of set, or "rerolls" to decide on."""
        return self._mean(self.tallies[name]).scaled(1 / self.rounds)

    @property
    def sets_per_turn(self) -> Estimate:
        return self._ratio(self.tallies["sets_open"])

    @property
    def sources(self) -> dict[str, Estimate]:
        """Each source's share of all points."""
        rows = zip(SOURCES, self.tallies["sources"], strict=True)
        return {source: self._ratio(moments) for source, moments in rows}

    def _places(self, name: str, unit: int) -> list[Estimate]:
        rows = self.tallies[name]
        # The second of two shares is the rest of the first, so they are one interval.
        places = 1 if len(rows) == 2 else len(rows)
        return [_share(each, unit, places * self.family) for each in rows]

    def _mean(self, moments: np.ndarray) -> Estimate:
        games, total, squares = moments
        return mean_of(games, total, squares, self.family)

    def _ratio(self, moments: np.ndarray) -> Estimate:
        return ratio_of(*[*moments, self.family])
