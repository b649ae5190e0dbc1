"""Playing on from several moves with the same dice, and the statistics of such paired rollouts."""

import math
from collections.abc import Callable
from itertools import product
from typing import TypeVar

import numpy as np

from rollsim.coach.threads import in_threads
from rollsim.stats.intervals import ZERO, Estimate, mean_of, share_of
from rollsim.stats.moments import Moments, moment_sums

T = TypeVar("T")

_FEWEST = 30
_USUAL_MOVES = 6
_WORK_PER_JOB = 1_000
_UNIT = 2**20  # intervals are made from integers, so a point is cut into this many parts


def work_for(moves: int, usual: int) -> int:
    """A long list of moves gets more work than the usual shortlist, but at most twice as much."""
    return usual * min(max(moves, _USUAL_MOVES), 2 * _USUAL_MOVES) // _USUAL_MOVES


def roll_out_each(
    play: Callable[[T, range], np.ndarray], starts: list[T], length: int, work: int, most: int
) -> np.ndarray:
    """By start and rollout, the rows that `play` gives: all that `work` buys at `length` each."""
    count = min(max(work // (len(starts) * length), _FEWEST), most) if length else 1
    size = max(_WORK_PER_JOB // max(length, 1), 1)
    parts = [range(first, min(first + size, count)) for first in range(0, count, size)]
    rows = in_threads(lambda job: play(*job), product(starts, parts))
    return np.concatenate(rows).reshape(len(starts), count, -1)


def mean_over(rollouts: np.ndarray, family: int = 1, spread: float = 0) -> Estimate:
    """The mean of one figure from each rollout. A single figure is taken as exact."""
    count, mean = len(rollouts), float(rollouts.mean())
    if count == 1:
        return Estimate(mean, mean, mean)
    # Figures are taken from their median, which is the usual one if most rollouts agree.
    median = float(np.median(rollouts))
    values = np.rint((rollouts - median) * _UNIT)
    sums, differing = Moments(moment_sums([values])).sums(), int(np.count_nonzero(values))
    found = mean_of(*sums, family, unit=_UNIT, differing=differing, spread=spread)
    return Estimate(mean, mean - found.margin, mean + found.margin)


def share_over(rollouts: np.ndarray) -> Estimate:
    """The share of rollouts in which something happened. A single one is taken as exact."""
    count, total = len(rollouts), int(rollouts.sum())
    return share_of(count, total, total) if count > 1 else mean_over(rollouts)


def gap_between(outcomes: np.ndarray, move: int, other: int) -> Estimate:
    """One row less another, rollout by rollout.

    The intervals of all pairs hold at once, because the same rollouts chose the best move.
    """
    if move == other:
        return ZERO
    spread = math.sqrt(outcomes[move].var() + outcomes[other].var())
    gap = mean_over(outcomes[move] - outcomes[other], math.comb(len(outcomes), 2), spread)
    if outcomes.min() >= 0 and outcomes.max() <= 1:  # as shares of a win are
        return Estimate(gap.mean, max(gap.low, -1), min(gap.high, 1))
    return gap
