"""Playing on from several moves with the same dice, and the statistics of such paired rollouts."""

import math
from collections.abc import Callable, Sequence
from itertools import product
from typing import TypeVar

import numpy as np

from rollsim.stats.intervals import Estimate, critical_value
from rollsim.system.threads import in_threads

Start = TypeVar("Start")

_FEWEST = 30
_WORK_PER_JOB = 1_000


def rollout_count(work: int, cost: int, most: int) -> int:
    """How many rollouts the work pays for. One is enough where nothing is left to play."""
    return min(max(work // cost, _FEWEST), most) if cost else 1


def roll_out_each(
    play: Callable[[Start, range], np.ndarray], starts: Sequence[Start], count: int, length: int
) -> np.ndarray:
    """By start and rollout, the rows that `play` gives. `length` is the work in one rollout."""
    size = max(_WORK_PER_JOB // max(length, 1), 1)
    parts = [range(first, min(first + size, count)) for first in range(0, count, size)]
    rows = in_threads(lambda job: play(*job), product(starts, parts))
    return np.concatenate(rows).reshape(len(starts), count, -1)


def mean_over(rollouts: np.ndarray, family: int = 1) -> Estimate:
    """The mean of one figure from each rollout. A single figure is taken as exact."""
    count, mean = len(rollouts), float(rollouts.mean())
    if count == 1:
        return Estimate(mean, mean, mean)
    margin = critical_value(count, family) * float(rollouts.std(ddof=1)) / math.sqrt(count)
    return Estimate(mean, mean - margin, mean + margin)


def gap_between(outcomes: np.ndarray, move: int, other: int) -> Estimate:
    """One row less another, rollout by rollout.

    The intervals of all pairs hold at once, because the same rollouts chose the best move.
    """
    return mean_over(outcomes[move] - outcomes[other], family=math.comb(len(outcomes), 2))
