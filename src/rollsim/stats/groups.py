"""Playing several tables on the same dice, and summing what their comparison needs.

A *row* is one policy at one table. Its value in a game is the sum over its seats, so the game is
the unit of every interval. The products of each two rows give every paired difference's variance.
"""

from dataclasses import dataclass

import numpy as np

from rollsim.engine.game import WIN_UNIT, Played
from rollsim.engine.match import play
from rollsim.engine.table import Table
from rollsim.engine.tallies import Tallies, histogram, prefixed

_LIMB_BITS = 32


@dataclass(frozen=True)
class Group:
    tables: tuple[Table, ...]
    detailed: tuple[int, ...]  # the tables whose game-specific details are kept


def play_group(group: Group, seed: int, start: int, stop: int) -> Tallies:
    tallies: Tallies = {}
    scores: list[np.ndarray] = []
    wins = []
    for index, table in enumerate(group.tables):
        played = play(table, seed, start, stop)
        if index in group.detailed:
            tallies |= prefixed(f"details/{index}", played.details)
        for seat_scores, win in _by_player(table, played, start):
            tallies[f"counts/{len(scores)}"] = histogram(seat_scores)
            scores.append(seat_scores[0] if len(seat_scores) == 1 else seat_scores.sum(axis=0))
            wins.append(win)
    tallies["score"] = _moments(scores)
    if any(win is not None for win in wins):
        nothing = np.zeros(stop - start, np.int64)
        tallies["win_rate"] = _moments([nothing if win is None else win for win in wins])
    return tallies


def _by_player(
    table: Table, played: Played, start: int
) -> list[tuple[np.ndarray, np.ndarray | None]]:
    """Each player's scores, by own seat and game, and its share of each win if it has rivals."""
    if len(table.players) == 1:
        return [(played.scores, None)]
    games = played.scores.shape[1]
    seatings = table.seatings[np.arange(start, start + games) % len(table.seatings)]
    winners = (played.merits == played.merits.max(axis=0)).T
    sharing = winners.sum(axis=1)
    rows: list[tuple[np.ndarray, np.ndarray | None]] = []
    for index in range(len(table.players)):
        own = seatings == index
        share = WIN_UNIT * (winners & own).sum(axis=1) // sharing
        rows.append((played.scores.T[own].reshape(games, -1).T, share))
    return rows


def _moments(rows: list[np.ndarray]) -> np.ndarray:
    """Sums of products by row and row, then a line of plain sums; as high and low halves."""
    values = np.stack(rows)
    if int(abs(values).max()) ** 2 * values.shape[1] >= 2**63:
        values = values.astype(object)
    sums = np.vstack([values @ values.T, values.sum(axis=1)])
    return np.array([sums >> _LIMB_BITS, sums & (1 << _LIMB_BITS) - 1], np.int64)


def product_sum(moments: np.ndarray, first: int, second: int) -> int:
    high, low = moments[:, first, second]
    return (int(high) << _LIMB_BITS) + int(low)


def plain_sum(moments: np.ndarray, row: int) -> int:
    return product_sum(moments, -1, row)
