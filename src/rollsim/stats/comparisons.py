"""Which rows of an experiment are compared, and their differences."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from rollsim.core.intervals import Estimate
from rollsim.experiment.model import Cell, Experiment
from rollsim.stats.outcomes import Metric, Outcomes, Row


@dataclass(frozen=True)
class Pairing:
    row: Row
    baseline: Row
    metric: Metric
    varies: Literal["policy", "setting"]


@dataclass(frozen=True)
class Comparison(Pairing):
    difference: Estimate  # its interval holds at once with all the others'


def pairings(experiment: Experiment) -> list[Pairing]:
    """Each policy against the baseline policy, and each case and sweep point against the first."""
    found: list[Pairing] = []
    for cells in experiment.by_point:
        hosts = [cell for cell in cells if experiment.baseline in _names(cell)]
        for cell, first in zip(cells, experiment.by_point[0], strict=True):
            host = cell if experiment.baseline in _names(cell) else hosts[0]
            for name in _names(cell):
                row = Row(cell.number - 1, name)
                if name != experiment.baseline:
                    baseline = Row(host.number - 1, experiment.baseline)
                    metrics = _metrics(experiment, cell, host)
                    found += (Pairing(row, baseline, metric, "policy") for metric in metrics)
                if cell is not first:
                    baseline = Row(first.number - 1, name)
                    metrics = _metrics(experiment, cell, first)
                    found += (Pairing(row, baseline, metric, "setting") for metric in metrics)
    return found


def _names(cell: Cell) -> list[str]:
    return [player.name for player in cell.table.players]


def _metrics(experiment: Experiment, cell: Cell, other: Cell) -> Iterator[Metric]:
    scale = experiment.game.score_scale
    if scale(cell.table.rules) == scale(other.table.rules):
        yield "score"
    if len(cell.table.players) > 1 and len(other.table.players) > 1:
        yield "win_rate"


def compare(experiment: Experiment, outcomes: Outcomes) -> list[Comparison]:
    pairs = pairings(experiment)
    return [
        Comparison(
            *(pair.row, pair.baseline, pair.metric, pair.varies),
            outcomes.difference(pair.row, pair.baseline, pair.metric, family=len(pairs)),
        )
        for pair in pairs
    ]
