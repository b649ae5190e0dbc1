"""One player's figure averaged over several tables, for sets of tables that meet the same dice.

The tables' results go together from game to game, so they are averaged within each game.
"""

import math
from dataclasses import dataclass

import numpy as np

from rollsim.engine.table import Table
from rollsim.engine.totals import Totals
from rollsim.runner.groups import by_player
from rollsim.runner.outcomes import Metric
from rollsim.simulation.luck import Luck
from rollsim.simulation.match import play
from rollsim.stats.intervals import ZERO, Estimate, mean_of, share_of
from rollsim.stats.moments import Moments, moment_sums
from rollsim.stats.wins import UNITS, WIN_UNIT, win_shares


@dataclass(frozen=True)
class CellMeans:
    variants: tuple[tuple[Table, ...], ...]  # each has the same cells, with other settings
    player: str
    metric: Metric
    luck: Luck | None = None  # in that metric, to be subtracted

    def seats(self, table: Table) -> int:
        return sum(each.name == self.player for each in table.seats)

    @property
    def unit(self) -> int:
        """What one seat's figure is multiplied by, to be a whole number at every table."""
        return min(math.lcm(*map(self.seats, self.variants[0])), WIN_UNIT)

    @property
    def _whole(self) -> int:
        """The integer for one point or one win at one table."""
        return self.unit * (self.luck.unit if self.luck else UNITS[self.metric])

    def mean(self, summed: Totals, variant: int) -> Estimate:
        return self._estimate(Moments(summed["all"]).sums(variant), len(self.variants[0]))

    def in_cell(self, summed: Totals, variant: int, cell: int) -> Estimate:
        return self._estimate(Moments(summed[f"{variant}/{cell}"]).sums(), 1)

    def difference(self, summed: Totals, variant: int, family: int = 1) -> Estimate:
        """Less the first variant."""
        moments, differing = Moments(summed["all"]), summed["parted"][variant]
        if not differing and self.variants[variant] == self.variants[0]:
            return ZERO.trusted(moments.games)
        sums, unit = moments.weighted((variant, 1), (0, -1)), self._whole * len(self.variants[0])
        if self.metric == "win_rate":
            gap = mean_of(*sums, family, unit=unit, differing=differing, bounds=(-1, 1))
        else:
            spread = math.sqrt(moments.variance(variant) + moments.variance(0)) / unit
            gap = mean_of(*sums, family, unit=unit, differing=differing, spread=spread)
        return gap.trusted(moments.games)

    def _estimate(self, sums: tuple[int, int, int], cells: int) -> Estimate:
        if self.metric == "score":
            return mean_of(*sums, unit=self._whole * cells)
        if self.luck:
            return mean_of(*sums, unit=self._whole * cells, bounds=(0, 1))
        return share_of(*sums, self._whole * cells)


def cell_mean_sums(means: CellMeans, seed: int, start: int, stop: int) -> Totals:
    summed: Totals = {}
    totals = np.zeros((len(means.variants), stop - start), np.int64)
    for variant, tables in enumerate(means.variants):
        for cell, table in enumerate(tables):
            own = [each.name for each in table.players].index(means.player)
            played = play(table, seed, start, stop, means.luck)
            by_seat = played.scores if means.metric == "score" else win_shares(played.utilities.T).T
            if means.luck:
                by_seat = means.luck.fair_results(played, start)
            total = by_player(table, by_seat, start)[own].sum(axis=0)
            values = total * means.unit // means.seats(table)
            summed[f"{variant}/{cell}"] = moment_sums([values])
            totals[variant] += values
    return summed | {"all": moment_sums(totals), "parted": (totals != totals[0]).sum(axis=1)}
