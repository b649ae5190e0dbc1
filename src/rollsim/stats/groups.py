"""Playing several tables on the same dice, and summing what their comparison needs.

A *row* is one policy at one table. Its value in a game is the sum over its seats, so the game is
the unit of every interval. The products of each two rows give every paired difference's variance.
"""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from rollsim.engine.game import PLACE_WINS, WIN_UNIT, Played
from rollsim.engine.match import play
from rollsim.engine.registry import game_of
from rollsim.engine.table import Table
from rollsim.engine.tallies import Tallies, histogram, prefixed
from rollsim.stats.fairness import seat_wins
from rollsim.stats.leagues import league_sums
from rollsim.stats.moments import differing_games, moment_sums
from rollsim.system.fingerprint import fingerprint

# The cost of a block's products grows with the square of its rows.
GROUP_ROWS = 64

Partners = Mapping[int, Iterable[int]]


@dataclass(frozen=True)
class Group:
    """What one task plays. The numbers are indices of its tables."""

    tables: tuple[Table, ...]
    detailed: tuple[int, ...]  # whose game-specific details are kept
    blocks: tuple[tuple[int, ...], ...]  # among whose rows products are kept
    leagues: tuple[tuple[int, ...], ...] = ()


@dataclass
class _Draft:
    places: dict[str, int] = field(default_factory=dict)  # by fingerprint
    tables: list[Table] = field(default_factory=list)
    detailed: set[int] = field(default_factory=set)
    blocks: list[dict[int, None]] = field(default_factory=lambda: [{}])
    leagues: list[range] = field(default_factory=list)


class Grouping:
    """Neighbors in the list play together, each with its partners. Equal tables play once.

    Each of the `leagues`, a run of tables, stays in one group, which then has several blocks.
    """

    def __init__(
        self,
        tables: Sequence[Table],
        partners: Partners,
        detailed: Container[int],
        leagues: Sequence[range] = (),
    ) -> None:
        keys = [fingerprint(table) for table in tables]
        self.tables = tables
        # For each table: its index in each group that plays it.
        self.places: list[dict[int, int]] = [{} for _ in tables]
        self.leagues: list[tuple[int, int]] = []  # each one's group, and its index there
        drafts, own_rows = [_Draft()], 0
        for run in leagues or [range(index, index + 1) for index in range(len(tables))]:
            is_new = any(keys[index] not in drafts[-1].places for index in run)
            if is_new and (own_rows >= GROUP_ROWS or len(drafts[-1].blocks) > 1):
                drafts, own_rows = [*drafts, _Draft()], 0
            number, draft = len(drafts) - 1, drafts[-1]
            for index in run:
                if draft.places.get(keys[index]) not in draft.blocks[-1]:
                    if own_rows >= GROUP_ROWS:
                        draft.blocks.append({})
                        own_rows = 0
                    own_rows += len(tables[index].players)
                for member in (index, *partners.get(index, ())):
                    place = draft.places.setdefault(keys[member], len(draft.places))
                    if place == len(draft.tables):
                        draft.tables.append(tables[member])
                    self.places[member][number] = place
                    draft.blocks[-1][place] = None
                if index in detailed:
                    draft.detailed.add(self.places[index][number])
            if leagues:
                self.leagues.append((number, len(draft.leagues)))
                draft.leagues.append(run)
        self.groups = [self._finished(number, draft) for number, draft in enumerate(drafts)]

    def _finished(self, number: int, draft: _Draft) -> Group:
        leagues = (tuple(self.places[index][number] for index in run) for run in draft.leagues)
        detailed, blocks = tuple(sorted(draft.detailed)), tuple(map(tuple, draft.blocks))
        return Group(tuple(draft.tables), detailed, blocks, tuple(leagues))


def play_group(
    group: Group,
    seed: int,
    start: int,
    stop: int,
    keep: Callable[[int, Played], None] | None = None,
) -> Tallies:
    """`keep` is shown each table's games, with its index."""
    tallies: Tallies = {}
    scores, wins, merits = [], [], []  # by table, player and game
    for index, table in enumerate(group.tables):
        played = play(table, seed, start, stop)
        if keep:
            keep(index, played)
        if index in group.detailed:
            tallies |= prefixed(f"details/{index}", played.details)
        if len(table.seats) > 1 and game_of(table).seats_matter:
            tallies[f"seat/{index}"] = seat_wins(played.merits)
        if PLACE_WINS in played.details:
            tallies[f"place/{index}"] = played.details[PLACE_WINS]
        seat_scores = by_player(table, played.scores, start)
        tallies |= {f"counts/{index}/{n}": histogram(own) for n, own in enumerate(seat_scores)}
        scores.append(_totals(seat_scores))
        if len(table.players) > 1:
            wins.append(_totals(by_player(table, win_shares(played.merits.T).T, start)))
        else:
            wins.append([np.broadcast_to(np.int64(0), stop - start)])
        if group.leagues:
            merits.append(np.array(_totals(by_player(table, played.merits, start))))
    for number, block in enumerate(group.blocks):
        tables = [group.tables[index] for index in block]
        seats = [table.seat_count(player) for table in tables for player in table.players]
        has_rivals = len(seats) > len(tables)
        for metric, values in {"score": scores, "win_rate": wins}.items():
            if metric == "score" or has_rivals:
                rows = [row for index in block for row in values[index]]
                tallies[f"{metric}/{number}"] = moment_sums(rows)
                if len(set(seats)) > 1:
                    rows = [row / count for row, count in zip(rows, seats, strict=True)]
                tallies[f"differing/{metric}/{number}"] = differing_games(rows)
    for number, league in enumerate(group.leagues):
        tables, won = [group.tables[n] for n in league], [np.array(wins[n]) for n in league]
        sums = league_sums(tables, won, [merits[n] for n in league])
        tallies |= prefixed(f"league/{number}", sums)
    return tallies


def by_player(table: Table, values: np.ndarray, start: int) -> list[np.ndarray]:
    """From values by seat and game, each player's by own seat and game."""
    if len(table.players) == 1:
        return [values]
    games = values.shape[1]
    seatings = table.seatings[np.arange(start, start + games) % len(table.seatings)]
    return [values.T[seatings == n].reshape(games, -1).T for n in range(len(table.players))]


def _totals(values: list[np.ndarray]) -> list[np.ndarray]:
    return [own[0] if len(own) == 1 else own.sum(axis=0) for own in values]


def win_shares(merits: np.ndarray, whole: int = WIN_UNIT) -> np.ndarray:
    """Each seat's part of a whole win, which the best share. Seats are the last axis."""
    is_best = merits == merits.max(axis=-1, keepdims=True)
    return np.asarray(is_best * (whole // is_best.sum(axis=-1, keepdims=True)))
