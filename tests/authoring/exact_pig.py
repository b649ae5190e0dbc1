"""Pig solved by value iteration, for players who go by the turn total alone."""

import numpy as np


def holding_at(points):
    """A player's chance of holding at a turn total. None is `random`."""
    return lambda total: float(total >= points) if points else 0.5


def solve(target, *players):
    """The mover's chance to win, by seat, own and other bank, turn total and move (roll, hold)."""
    own, other, turn = np.indices((target, target, target + 6))
    has_won = own + turn >= target
    wins, by_move = np.zeros((2, *own.shape)), np.zeros((2, *own.shape, 2))
    change = 1
    while change > 1e-8:
        before = wins.copy()
        for seat, holds in enumerate(players):
            rival = wins[1 - seat, :, :, 0]
            by_move[seat, ..., 1] = 1 - rival[other, np.minimum(own + turn, target - 1)]
            for total in reversed(range(target)):
                later = np.where(has_won, 1, wins[seat])[:, :, total + 2 : total + 7].sum(axis=2)
                by_move[seat, :, :, total, 0] = (1 - rival.T + later) / 6
                wins[seat, :, :, total] = by_move[seat, :, :, total] @ [
                    1 - holds(total),
                    holds(total),
                ]
        change = np.abs(wins - before)[:, ~has_won].max()
    return by_move


def first_seat_wins(target, *players):
    return solve(target, *players)[0, 0, 0, 0] @ [1 - players[0](0), players[0](0)]
