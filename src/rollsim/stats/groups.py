"""Playing several tables on the same dice, and summing what their comparison needs.

A *row* is one policy at one table. Its value in a game is the sum over its seats, so the game is
the unit of every interval. The products of each two rows give every paired difference's variance.
"""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from rollsim.engine.game import PLACE_WINS, WIN_UNIT, Played
from rollsim.engine.match import play
from rollsim.engine.registry import game_of
from rollsim.engine.table import Table
from rollsim.engine.tallies import Tallies, histogram, prefixed
from rollsim.stats.fairness import seat_wins
from rollsim.stats.moments import moment_sums
from rollsim.system.fingerprint import fingerprint

# The cost of a group's products grows with the square of its rows.
GROUP_ROWS = 64

Partners = Mapping[int, Iterable[int]]


@dataclass(frozen=True)
class Group:
    tables: tuple[Table, ...]
    detailed: tuple[int, ...]  # the tables whose game-specific details are kept


class Grouping:
    """Neighbors in the list play together, each with its partners. Equal tables play once."""

    def __init__(
        self, tables: Sequence[Table], partners: Partners, detailed: Container[int]
    ) -> None:
        keys = [fingerprint(table) for table in tables]
        self.tables = tables
        # For each table: its index in each group that plays it.
        self.places: list[dict[int, int]] = [{} for _ in tables]
        found: list[tuple[dict[str, Table], set[int]]] = [({}, set())]
        own_rows = 0
        for index, table in enumerate(tables):
            if keys[index] not in found[-1][0]:
                if own_rows >= GROUP_ROWS:
                    found.append(({}, set()))
                    own_rows = 0
                own_rows += len(table.players)
            number, (group, wanted) = len(found) - 1, found[-1]
            for member in (index, *partners.get(index, ())):
                group.setdefault(keys[member], tables[member])
                self.places[member][number] = list(group).index(keys[member])
            if index in detailed:
                wanted.add(self.places[index][number])
        self.groups = [Group(tuple(each.values()), tuple(sorted(kept))) for each, kept in found]


def play_group(group: Group, seed: int, start: int, stop: int) -> Tallies:
    tallies: Tallies = {}
    scores: list[np.ndarray] = []
    wins = []
    for index, table in enumerate(group.tables):
        played = play(table, seed, start, stop)
        if index in group.detailed:
            tallies |= prefixed(f"details/{index}", played.details)
        if len(table.seats) > 1 and game_of(table).seats_matter:
            tallies[f"seat/{index}"] = seat_wins(played.merits)
        if PLACE_WINS in played.details:
            tallies[f"place/{index}"] = played.details[PLACE_WINS]
        for seat_scores, win in _by_player(table, played, start):
            tallies[f"counts/{len(scores)}"] = histogram(seat_scores)
            scores.append(seat_scores[0] if len(seat_scores) == 1 else seat_scores.sum(axis=0))
            wins.append(win)
    tallies["score"] = moment_sums(scores)
    if any(win is not None for win in wins):
        nothing = np.zeros(stop - start, np.int64)
        tallies["win_rate"] = moment_sums(nothing if win is None else win for win in wins)
    return tallies


def _by_player(
    table: Table, played: Played, start: int
) -> list[tuple[np.ndarray, np.ndarray | None]]:
    """Each player's scores, by own seat and game, and its share of each win if it has rivals."""
    if len(table.players) == 1:
        return [(played.scores, None)]
    games = played.scores.shape[1]
    seatings = table.seatings[np.arange(start, start + games) % len(table.seatings)]
    shares = win_shares(played.merits.T)
    return [
        (played.scores.T[own].reshape(games, -1).T, (shares * own).sum(axis=1))
        for own in (seatings == index for index in range(len(table.players)))
    ]


def win_shares(merits: np.ndarray, whole: int = WIN_UNIT) -> np.ndarray:
    """Each seat's part of a whole win, which the best share. Seats are the last axis."""
    is_best = merits == merits.max(axis=-1, keepdims=True)
    return np.asarray(is_best * (whole // is_best.sum(axis=-1, keepdims=True)))
