"""Wins as integers, so that shared ones add up exactly."""

import numpy as np

WIN_UNIT = 720_720  # One win. Every tie of up to 16 players divides it exactly.


def win_shares(utilities: np.ndarray, unit: int = WIN_UNIT) -> np.ndarray:
    """Each seat's part of one win, which the best seats share. Seats are the last axis."""
    is_best = utilities == utilities.max(axis=-1, keepdims=True)
    return np.asarray(is_best * (unit // is_best.sum(axis=-1, keepdims=True)))
