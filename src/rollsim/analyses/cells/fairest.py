"""Which of an experiment's settings come closest to equal shares of the wins."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Literal

from rollsim.experiment.model import Cell, Experiment
from rollsim.runner.outcomes import Outcomes
from rollsim.stats.fairness import WAYS, By, largest_gap
from rollsim.stats.intervals import Estimate, cautious_difference
from rollsim.stats.standings import Standings

Among = By | Literal["policy"]  # whose shares should be equal
_MOST_TABLES = 3  # that are judged one by one


@dataclass(frozen=True, eq=False)
class SettingDistance:
    """How far one setting is from equal shares, at the worst of its tables."""

    cell: Cell
    distance: Estimate


@dataclass(frozen=True)
class Contest:
    """All its intervals hold at once, so they also hold for a setting picked by looking."""

    among: Among
    cells: list[Cell]
    standings: list[SettingDistance]  # in the order of the settings
    by_score: bool = False  # then a distance is the largest gap between two policies' mean scores

    @property
    def best(self) -> SettingDistance:
        return self._order.best

    @property
    def tied(self) -> list[SettingDistance]:
        """The others that may be the best, as none is closer beyond noise. The closest first."""
        return self._order.tied

    @cached_property
    def _order(self) -> Standings[SettingDistance]:
        surest = min((each.distance for each in self.standings), key=lambda each: each.high)
        return Standings(
            self.standings,
            lambda each: -each.distance.mean,
            lambda _best, other, _family: cautious_difference(other.distance, surest),
        )

    @property
    def differs(self) -> bool:
        return len(self.tied) < len(self.standings) - 1


def distance(
    outcomes: Outcomes, cell: Cell, among: Among, family: int, by_score: bool = False
) -> Estimate:
    if by_score:
        return outcomes.score_gap(cell.number - 1, family)
    if among == "policy":
        return outcomes.unevenness(cell.number - 1, family)
    return outcomes.unfairness(cell.number - 1, among, family)


def is_telling(cell: Cell) -> bool:
    """Where rivals keep their seats, their skill would pass for the seats' advantage."""
    return cell.table.rotate or len(cell.table.players) == 1


def telling_cells(experiment: Experiment, outcomes: Outcomes, by: By) -> list[Cell]:
    cells = filter(is_telling, experiment.cells)
    return [cell for cell in cells if outcomes.fairness(cell.number - 1, by)]


def contests(experiment: Experiment, outcomes: Outcomes) -> list[Contest]:
    """By place, by seat and then among rival policies. Empty if there is only one setting."""
    fields: list[tuple[Among, list[Cell]]] = [
        (by, telling_cells(experiment, outcomes, by)) for by in reversed(WAYS)
    ]
    mixed = [
        [cell for cell in cells if outcomes.games(cell.number - 1)]
        for cells in experiment.by_table
        if len(cells[0].table.players) > 1 and any(c.table != cells[0].table for c in cells)
    ]
    if len(mixed) > _MOST_TABLES or experiment.is_round_robin:
        mixed = [sorted((cell for cells in mixed for cell in cells), key=lambda c: c.number)]
    fields += [("policy", cells) for cells in mixed]
    return [
        _contest(outcomes, part, among, len(cells))
        for among, cells in fields
        for part in _by_player_count(cells)
        if _settings(part) > 1
    ]


def _settings(cells: Iterable[Cell]) -> int:
    return len({cell.point.index for cell in cells})


def _by_player_count(cells: list[Cell]) -> list[list[Cell]]:
    """Each count has a fairest setting of its own, unless the count is what is being chosen."""
    counts = sorted({len(cell.table.seats) for cell in cells})
    parts = [[cell for cell in cells if len(cell.table.seats) == count] for count in counts]
    return parts if all(_settings(part) > 1 for part in parts) else [cells]


def _contest(outcomes: Outcomes, cells: list[Cell], among: Among, family: int) -> Contest:
    by_score = any(outcomes.has_copies(cell.number - 1) for cell in cells)
    standings = [
        worst_of(
            [SettingDistance(c, distance(outcomes, c, among, family, by_score)) for c in tables]
        )
        for _, tables in groupby(cells, lambda cell: cell.point.index)
    ]
    return Contest(among, cells, standings, by_score)


def worst_of(standings: Sequence[SettingDistance]) -> SettingDistance:
    """The interval is that of the largest distance, whichever cell truly has it."""
    worst = max(standings, key=lambda each: each.distance.mean)
    return SettingDistance(worst.cell, largest_gap([each.distance for each in standings]))
