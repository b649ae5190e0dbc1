"""One player's reviewed games together: whether their mistakes shrink, and which kinds recur."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rollsim.coach.grading import Scale
from rollsim.coach.reviewing import GradedTurn, Review
from rollsim.stats.intervals import UNKNOWN, Estimate, critical_value

FEWEST_FOR_A_TREND = 4

Graded = tuple[str, Review]  # with its record's name


@dataclass(frozen=True)
class Outing:
    """One player in one game. A name that holds several seats gets their mean."""

    record: str
    review: Review
    seats: list[int]

    @property
    def mistakes(self) -> list[GradedTurn]:
        return [turn for turn in self.review.mistakes() if turn.seat in self.seats]

    @property
    def cost(self) -> float:
        return self.mean_of([self.review.cost(seat) for seat in self.review.seats])

    def mean_of(self, by_seat: Sequence[float]) -> float:
        return sum(by_seat[seat] for seat in self.seats) / len(self.seats)


@dataclass(frozen=True)
class RecurringKind:
    kind: str
    label: str
    mistakes: int
    games: int
    cost: float  # for each game of the series
    worst: tuple[Outing, GradedTurn]


@dataclass(frozen=True)
class GameSeries:
    """A player's games under one set of rules, in the order given."""

    player: str
    outings: list[Outing]

    @property
    def scale(self) -> Scale:
        return self.outings[0].review.scale

    @property
    def mean_cost(self) -> float:
        return sum(outing.cost for outing in self.outings) / len(self.outings)

    @property
    def trend(self) -> Estimate:
        return slope_of([outing.cost for outing in self.outings])

    def recurring(self) -> list[RecurringKind]:
        """Those in two games or more, costliest first. A mistake's kind is its first reason's."""
        by_kind: dict[tuple[str, str], list[tuple[Outing, GradedTurn]]] = {}
        for outing in self.outings:
            for turn in (turn for turn in outing.mistakes if turn.verdict.reasons):
                reason = turn.verdict.reasons[0]
                by_kind.setdefault((reason.kind, reason.label), []).append((outing, turn))
        kinds = []
        for (kind, label), found in by_kind.items():
            games = len({id(outing) for outing, _ in found})
            cost = sum(turn.verdict.cost / len(outing.seats) for outing, turn in found) / len(
                self.outings
            )
            outing, turn = max(found, key=lambda pair: pair[1].verdict.cost)
            worst = outing, turn
            kinds.append(RecurringKind(kind, label, len(found), games, cost, worst))
        return sorted((each for each in kinds if each.games > 1), key=lambda each: -each.cost)


def series_of(graded: list[Graded]) -> list[GameSeries]:
    """One for each set of rules and each player's name, since no others can be compared."""
    found: dict[tuple[str, str], list[Outing]] = {}
    for record, review in graded:
        for player in dict.fromkeys(map(review.player, review.seats)):
            seats = [seat for seat in review.seats if review.player(seat) == player]
            found.setdefault((review.setting.key, player), []).append(Outing(record, review, seats))
    return [GameSeries(player, outings) for (_, player), outings in found.items()]


def slope_of(figures: Sequence[float]) -> Estimate:
    """The change from one figure to the next along the least-squares line."""
    count = len(figures)
    if count < FEWEST_FOR_A_TREND:
        return UNKNOWN
    places, centered = np.arange(count) - (count - 1) / 2, np.array(figures) - figures[0]
    slope = float(places @ centered / (places @ places))
    misses = centered - centered.mean() - slope * places
    # A line takes two degrees of freedom, which is one more than a mean does.
    margin = critical_value(count - 1) * math.sqrt(
        misses @ misses / (count - 2) / (places @ places)
    )
    return Estimate(slope, slope - margin, slope + margin)
