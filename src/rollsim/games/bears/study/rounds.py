"""A table's games, round by round."""

from dataclasses import dataclass

import numpy as np

from rollsim.engine.match import matches
from rollsim.engine.table import Table
from rollsim.games.bears import watcher


@dataclass(frozen=True)
class Rounds:
    """Arrays are int64, by game, round and seat. Seat r % players starts round r."""

    scores: np.ndarray  # of each round alone
    points: np.ndarray  # the same with a last axis for watcher.SOURCES
    turns: np.ndarray
    choices: np.ndarray  # turns with two or more legal sets; a free pass counts as one
    rerolls: np.ndarray  # turns with a choice of dice to re-roll
    sets_open: np.ndarray  # the legal sets, summed over the seat's turns


def play_rounds(table: Table, seed: int, start: int, stop: int) -> Rounds:
    shape = stop - start, table.rules["rounds"], len(table.seats), watcher.COUNTS
    counts = np.zeros(shape, np.int64)
    next(matches(table, seed)).play(start, stop, notes=watcher.new_notes(counts))
    points = counts[..., : watcher.TURNS]
    return Rounds(points.sum(axis=-1), points, *np.moveaxis(counts[..., watcher.TURNS :], -1, 0))
