"""Shares of the wins by seat and by place in the order of play, and how far they are from equal."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np

from rollsim.stats.intervals import UNKNOWN, Estimate, part_of, share_of
from rollsim.stats.wins import WIN_UNIT

By = Literal["seat", "place"]  # whole games by seat; single rounds by their order of play
WAYS: tuple[By, ...] = ("seat", "place")


def seat_wins(utilities: np.ndarray) -> np.ndarray:
    """Counts of games, by seat and by the number of seats that shared its win, less one."""
    is_best = utilities == utilities.max(axis=0)
    winners = is_best.sum(axis=0, dtype=np.uint8)
    ties = [winners == count + 1 for count in range(len(utilities))]
    return np.array([[np.count_nonzero(own & tie) for tie in ties] for own in is_best], np.int64)


def seat_shares(games: int, counts: np.ndarray, family: int) -> list[Estimate]:
    parts = WIN_UNIT // np.arange(1, len(counts) + 1, dtype=object)
    return [share_of(games, own @ parts, own @ parts**2, WIN_UNIT, family) for own in counts]


def place_shares(games: int, products: np.ndarray, family: int) -> list[Estimate]:
    """From an observer's `PLACE_WINS`. Every round counts alike, however long its game was."""
    rows, whole = products[:, :-1].tolist(), sum(products[:, -1].tolist())
    whole_squares = sum(map(sum, rows))
    return [
        part_of(games, total, whole, (row[place], sum(row), whole_squares), family)
        for place, (row, total) in enumerate(zip(rows, products[:, -1].tolist(), strict=True))
    ]


def distinct(shares: int) -> int:
    """The intervals that so many shares amount to: the second of two is the rest of the first."""
    return 1 if shares == 2 else shares


def unfairness(shares: Sequence[Estimate]) -> Estimate:
    """The largest distance of a share from an equal one.

    Its interval holds whenever all of theirs do, so widen them to hold at once. It starts at 0
    if they may all be equal. The mean itself is never below 0, so noise alone raises it.
    """
    if not shares:
        return UNKNOWN
    return largest_gap([share.shifted(-1 / len(shares)) for share in shares])


def largest_gap(gaps: Sequence[Estimate]) -> Estimate:
    """The distance from zero of the farthest, from intervals that hold at once."""
    largest = max(abs(gap.mean) for gap in gaps)
    if any(math.isnan(gap.margin) for gap in gaps):
        return Estimate(largest, math.nan, math.nan)
    least = max(max(gap.low, -gap.high, 0.0) for gap in gaps)
    return Estimate(largest, least, max(max(gap.high, -gap.low) for gap in gaps))
