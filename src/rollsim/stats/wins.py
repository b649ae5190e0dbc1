"""Wins as integers, so that shared ones add up exactly."""

from typing import Literal

import numpy as np

Metric = Literal["score", "win_rate"]

WIN_UNIT = 720_720  # One win. Every tie of up to 16 players divides it exactly.
UNITS: dict[Metric, int] = {"score": 1, "win_rate": WIN_UNIT}


def win_shares(utilities: np.ndarray, unit: int = WIN_UNIT) -> np.ndarray:
    """Each seat's part of one win, which the best seats share. Seats are the last axis."""
    is_best = utilities == utilities.max(axis=-1, keepdims=True)
    return np.asarray(is_best * (unit // is_best.sum(axis=-1, keepdims=True)))
