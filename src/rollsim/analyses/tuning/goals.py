"""What a goal measures, for several variants of an experiment on the same dice."""

from collections.abc import Sequence
from dataclasses import dataclass

from rollsim.analyses.tuning.model import Tuning, Values
from rollsim.compiled.dice import seed_for
from rollsim.experiment.equipment import equipped
from rollsim.experiment.model import Cell
from rollsim.runner.cell_means import CellMeans, cell_mean_sums
from rollsim.runner.outcomes import Metric, Outcomes, Row
from rollsim.runner.stages import Runner
from rollsim.runner.tasks import Task
from rollsim.simulation.luck import Luck, luck_metric, setting_of
from rollsim.stats.fairness import By, distinct, largest_gap
from rollsim.stats.intervals import Estimate, cautious_difference

_PILOT_GAMES = 100
_Variants = list[tuple[Cell, ...]]


@dataclass(frozen=True)
class Component:
    """One of the figures behind a goal's."""

    cell: Cell
    value: Estimate
    equal_share: float = 0
    by: By | None = None
    position: int = 0  # from 1
    rival: str = ""  # if the value is the player's mean score less this rival's


@dataclass(frozen=True)
class Measured:
    value: Estimate  # the goal's figure
    gain: Estimate  # over the first variant; these intervals hold all at once
    parts: list[Component]


class Goal:
    def __init__(self, tuning: Tuning, runner: Runner, games: int) -> None:
        self._tuning, self._runner = tuning, runner
        self.is_gap = tuning.goal in ("even", "fair_order")
        self.wins_mislead = tuning.goal in ("win_rate", "even") and self._meets_copies()
        self.by_score = tuning.goal == "score" or self.wins_mislead
        is_lowered = self.is_gap or (self.by_score and tuning.plan.game.lower_is_better)
        self.sign = -1 if is_lowered else 1  # a figure times this is higher the better it is
        self.metric: Metric = "score" if self.by_score else "win_rate"
        self.luck = None if self.is_gap else self._choose_luck(games)

    def _choose_luck(self, games: int) -> Luck | None:
        """One choice must serve the whole search, and no trial may need a solution of its own."""
        tuning, game = self._tuning, self._tuning.plan.game
        tables = [cell.table for cell in equipped(game, tuning.cells_with({}))]
        tried = {setting_of(cell.table) for cell in tuning.cells_to_check()}
        is_covered = game.luck or tried <= set(map(setting_of, tables))
        is_of_use = all(luck_metric(table) == self.metric for table in tables)
        return self._runner.luck_for(tables, games) if is_covered and is_of_use else None

    def _meets_copies(self) -> bool:
        """As written, or at the end of any range. One measure must serve the whole search."""
        tuning, game = self._tuning, self._tuning.plan.game
        if game.seats_matter:
            return False
        cells = [*tuning.cells_with({}), *tuning.cells_to_check()]
        tables = [cell.table for cell in equipped(game, cells)]
        pilot = self._runner.play("Pilot", tables, _PILOT_GAMES, seed_for(0, "tuning/pilot"))
        return any(map(pilot.has_copies, range(len(tables))))

    def measure(
        self, variants: Sequence[Values], games: int, seed: int, title: str = ""
    ) -> list[Measured]:
        game = self._tuning.plan.game
        cells = [equipped(game, self._tuning.cells_with(each)) for each in variants]
        return (self._gaps if self.is_gap else self._means)(cells, games, seed, title)

    def _means(self, variants: _Variants, games: int, seed: int, title: str) -> list[Measured]:
        tables = tuple(tuple(cell.table for cell in cells) for cells in variants)
        means = CellMeans(tables, self._tuning.player, self.metric, self.luck)
        task = Task(cell_mean_sums, means, seed, games)
        sums = self._runner.stage(title, [task], [sum(map(len, tables))])[0].totals
        return [
            Measured(
                means.mean(sums, index),
                means.difference(sums, index, len(variants) - 1).scaled(self.sign),
                [
                    Component(cell, means.in_cell(sums, index, place))
                    for place, cell in enumerate(cells)
                ],
            )
            for index, cells in enumerate(variants)
        ]

    def _gaps(self, variants: _Variants, games: int, seed: int, title: str) -> list[Measured]:
        tables = [cell.table for cells in variants for cell in cells]
        outcomes = self._runner.play(title, tables, games, seed)
        shares = sum(map(self._intervals, variants[0]))

        def parts(index: int, family: int) -> list[Component]:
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

    def _intervals(self, cell: Cell) -> int:
        if self._tuning.goal != "even":
            return distinct(len(cell.table.seats))
        return len(cell.table.players) - 1 if self.by_score else 1

    def _shares(self, outcomes: Outcomes, table: int, cell: Cell, family: int) -> list[Component]:
        equal, own = 1 / len(cell.table.seats), Row(table, self._tuning.player)
        if self.by_score:
            return [
                Component(cell, outcomes.difference(own, row, "score", family), rival=row.policy)
                for row in outcomes.rows(table)
                if row != own
            ]
        if self._tuning.goal == "even":
            wins = outcomes.estimate(own, "win_rate", family)
            return [Component(cell, wins, equal)]
        # A game without rounds is one round, played in the order of its seats.
        by: By = "place" if outcomes.fairness(table, "place") else "seat"
        found = enumerate(outcomes.fairness(table, by, family), 1)
        return [Component(cell, share, equal, by, position) for position, share in found]
