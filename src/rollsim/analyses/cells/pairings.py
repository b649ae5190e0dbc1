"""Which rows of an experiment are compared, and their differences."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from rollsim.experiment.model import Cell, Experiment
from rollsim.runner.outcomes import Metric, Outcomes, Row
from rollsim.stats.intervals import UNKNOWN, Estimate


@dataclass(frozen=True)
class Pairing:
    row: Row
    baseline: Row
    metric: Metric
    varies: Literal["policy", "setting"]
    difference: Estimate = UNKNOWN  # once played; its interval holds at once with all the others'


def pairings(experiment: Experiment) -> list[Pairing]:
    """Each policy against the baseline policy, and each table against its first setting."""
    found: list[Pairing] = []
    firsts = {cell.number: cells[0] for cells in experiment.by_table for cell in cells}
    for cells in experiment.by_point:
        # The first of the baseline's tables for each kind of likeness.
        seating = (cell for cell in reversed(cells) if experiment.baseline in _names(cell))
        hosts = {key: cell for cell in seating for key in _likenesses(cell, experiment.baseline)}
        for cell in cells:
            first = firsts[cell.number]
            for name in _names(cell):
                row = Row(cell.number - 1, name)
                if name != experiment.baseline:
                    alike = (hosts[key] for key in _likenesses(cell, name) if key in hosts)
                    host = cell if experiment.baseline in _names(cell) else next(alike)
                    baseline = Row(host.number - 1, experiment.baseline)
                    metrics = _metrics(experiment, cell, host)
                    found += (Pairing(row, baseline, metric, "policy") for metric in metrics)
                if cell is not first:
                    baseline = Row(first.number - 1, name)
                    metrics = _metrics(experiment, cell, first)
                    found += (Pairing(row, baseline, metric, "setting") for metric in metrics)
    return found


def _likenesses(cell: Cell, policy: str) -> list[Hashable]:
    """From the closest: the same opponents, the same number of players, any table."""
    opponents = sorted(player.name for player in cell.table.seats if player.name != policy)
    return [(len(cell.table.seats), *opponents), len(cell.table.seats), None]


def _names(cell: Cell) -> list[str]:
    return [player.name for player in cell.table.players]


def _metrics(experiment: Experiment, cell: Cell, other: Cell) -> Iterator[Metric]:
    scale = experiment.game.rulebook.score_scale
    if scale(cell.table.rules) == scale(other.table.rules):
        yield "score"
    if len(cell.table.players) > 1 and len(other.table.players) > 1:
        yield "win_rate"


def compare(experiment: Experiment, outcomes: Outcomes) -> list[Pairing]:
    pairs = pairings(experiment)
    gaps = (outcomes.difference(each.row, each.baseline, each.metric, len(pairs)) for each in pairs)
    return [replace(pair, difference=gap) for pair, gap in zip(pairs, gaps, strict=True)]
