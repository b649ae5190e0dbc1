"""What a goal measures, for several variants of an experiment on the same dice."""

from collections.abc import Sequence
from dataclasses import dataclass

from rollsim.experiment.loading import equipped
from rollsim.experiment.model import Cell
from rollsim.experiment.tuning.model import Tuning, Values
from rollsim.runner.stages import Runner
from rollsim.runner.tasks import Task
from rollsim.stats.cell_means import CellMeans, cell_mean_sums
from rollsim.stats.fairness import By, distinct, largest_gap
from rollsim.stats.intervals import Estimate, cautious_difference
from rollsim.stats.outcomes import Metric, Outcomes, Row

_Variants = list[tuple[Cell, ...]]


@dataclass(frozen=True)
class Part:
    """One of the figures behind a goal's."""

    cell: Cell
    value: Estimate
    equal_share: float = 0
    by: By | None = None
    position: int = 0  # from 1


@dataclass(frozen=True)
class Measured:
    value: Estimate  # the goal's figure
    gain: Estimate  # over the first variant; these intervals hold all at once
    parts: list[Part]


class Goal:
    def __init__(self, tuning: Tuning, runner: Runner) -> None:
        self._tuning, self._runner = tuning, runner
        self.is_gap = tuning.goal in ("even", "fair_order")
        is_lowered = self.is_gap or (tuning.goal == "score" and tuning.plan.game.lower_is_better)
        self.sign = -1 if is_lowered else 1  # a figure times this is higher the better it is

    def measure(
        self, variants: Sequence[Values], games: int, seed: int, title: str = ""
    ) -> list[Measured]:
        game = self._tuning.plan.game
        cells = [equipped(game, self._tuning.cells_with(each)) for each in variants]
        return (self._gaps if self.is_gap else self._means)(cells, games, seed, title)

    def _means(self, variants: _Variants, games: int, seed: int, title: str) -> list[Measured]:
        tables = tuple(tuple(cell.table for cell in cells) for cells in variants)
        metric: Metric = "score" if self._tuning.goal == "score" else "win_rate"
        means = CellMeans(tables, self._tuning.player, metric)
        task = Task(cell_mean_sums, means, seed, games)
        sums = self._runner.stage(title, [task], [sum(map(len, tables))])[0].tallies
        return [
            Measured(
                means.mean(sums, index),
                means.difference(sums, index, len(variants) - 1).scaled(self.sign),
                [Part(cell, means.in_cell(sums, index, place)) for place, cell in enumerate(cells)],
            )
            for index, cells in enumerate(variants)
        ]

    def _gaps(self, variants: _Variants, games: int, seed: int, title: str) -> list[Measured]:
        tables = [cell.table for cells in variants for cell in cells]
        outcomes = self._runner.play(title, tables, games, seed)
        is_even = self._tuning.goal == "even"
        shares = sum(1 if is_even else distinct(len(cell.table.seats)) for cell in variants[0])

        def parts(index: int, family: int) -> list[Part]:
            numbered = enumerate(variants[index], index * len(variants[0]))
            return [
                each for at, cell in numbered for each in self._shares(outcomes, at, cell, family)
            ]

        def gap(index: int, family: int) -> Estimate:
            gaps = [each.value.shifted(-each.equal_share) for each in parts(index, family)]
            return largest_gap(gaps).trusted(games)

        # A largest gap is no mean of games, so a gain is bounded by intervals that hold at once.
        first, *_ = wide = [gap(index, shares * len(variants)) for index in range(len(variants))]
        gains = [cautious_difference(first, each) for each in wide]
        return [Measured(gap(n, shares), gain, parts(n, 1)) for n, gain in enumerate(gains)]

    def _shares(self, outcomes: Outcomes, table: int, cell: Cell, family: int) -> list[Part]:
        equal = 1 / len(cell.table.seats)
        if self._tuning.goal == "even":
            wins = outcomes.estimate(Row(table, self._tuning.player), "win_rate", family)
            return [Part(cell, wins, equal)]
        # A game without rounds is one round, played in the order of its seats.
        by: By = "place" if outcomes.fairness(table, "place") else "seat"
        found = enumerate(outcomes.fairness(table, by, family), 1)
        return [Part(cell, share, equal, by, position) for position, share in found]
