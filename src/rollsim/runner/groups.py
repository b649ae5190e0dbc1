"""Playing several tables on the same dice, and summing what their comparison needs.

A *row* is one policy at one table. Its value in a game is the sum over its seats, so the game is
the unit of every interval. A paired difference needs the sum of its two rows' products. All rows'
products would grow with the square of the rows, so only those of use are kept.
"""

import math
from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations_with_replacement

import numpy as np

from rollsim.engine.game import PLACE_WINS, Played
from rollsim.engine.table import Table
from rollsim.engine.totals import Totals, histogram, prefixed
from rollsim.errors import InputError
from rollsim.plugins.registry import game_of
from rollsim.runner.copies import level_games
from rollsim.simulation.luck import Luck
from rollsim.simulation.match import play
from rollsim.stats.fairness import seat_wins
from rollsim.stats.leagues import league_sums
from rollsim.stats.moments import pair_sums
from rollsim.stats.wins import win_shares
from rollsim.system.fingerprint import fingerprint

GROUP_ROWS = 64  # so many neighbors are all paired with one another
MAX_MEETINGS = 250_000  # of two policies at a table, over all tables
MAX_SEATINGS = 2_000_000  # over all tables

Partners = Mapping[int, Iterable[int]]


@dataclass(frozen=True)
class Group:
    """What one task plays. Its rows count from 1, because row 0 is 1 in every game."""

    tables: tuple[Table, ...]
    detailed: tuple[int, ...]  # the tables whose game-specific details are kept
    pairs: np.ndarray  # the rows whose products are kept, in rising order
    leagues: tuple[tuple[int, ...], ...] = ()  # the tables of each
    luck: Luck | None = None  # If there is one, its metric is also summed without it, as "fair".


@dataclass
class _Draft:
    places: dict[str, int] = field(default_factory=dict)  # by fingerprint
    tables: list[Table] = field(default_factory=list)
    rows: list[dict[str, int]] = field(default_factory=list)  # by table and policy
    neighbors: set[int] = field(default_factory=set)
    pairs: set[tuple[int, int]] = field(default_factory=set)
    detailed: set[int] = field(default_factory=set)
    leagues: list[tuple[int, ...]] = field(default_factory=list)

    def place(self, key: str, table: Table) -> int:
        if key not in self.places:
            self.places[key] = len(self.tables)
            first = max(self.rows[-1].values()) + 1 if self.rows else 1
            self.tables.append(table)
            self.rows.append({each.name: row for row, each in enumerate(table.players, first)})
            self.pairs.update(combinations_with_replacement([0, *self.rows[-1].values()], 2))
        return self.places[key]

    def pair(self, place: int, partner: int) -> None:
        """Each policy with those that only the partner seats or, if there are none, with itself."""
        own, theirs = self.rows[place], self.rows[partner]
        others = [row for name, row in theirs.items() if name not in own]
        for name, row in own.items():
            same = [theirs[name]] if name in theirs else list(theirs.values())
            self.pairs.update((min(row, each), max(row, each)) for each in others or same)

    def finished(self, luck: Luck | None) -> Group:
        pairs = self.pairs.union(combinations_with_replacement(sorted(self.neighbors), 2))
        detailed, ordered = tuple(sorted(self.detailed)), np.array(sorted(pairs), np.int64)
        return Group(tuple(self.tables), detailed, ordered, tuple(self.leagues), luck)


class Grouping:
    """Neighbors in the list play together, each with its partners. Equal tables play once.

    Each of the `leagues`, a run of tables, stays in one group.
    """

    def __init__(
        self,
        tables: Sequence[Table],
        partners: Partners,
        detailed: Container[int],
        leagues: Sequence[range] = (),
        luck: Luck | None = None,
    ) -> None:
        require_small_tables(tables)
        keys = [fingerprint(table) for table in tables]
        self.tables, self.luck = tables, luck
        # For each table: its index in each group that plays it.
        self.places: list[dict[int, int]] = [{} for _ in tables]
        self.leagues: list[tuple[int, int]] = []  # each one's group, and its index there
        drafts = [_Draft()]

        def placed(index: int) -> int:
            place = drafts[-1].place(keys[index], tables[index])
            return self.places[index].setdefault(len(drafts) - 1, place)

        for run in leagues or [range(index, index + 1) for index in range(len(tables))]:
            is_new = any(keys[index] not in drafts[-1].places for index in run)
            if is_new and len(drafts[-1].neighbors) >= GROUP_ROWS:
                drafts.append(_Draft())
            draft = drafts[-1]
            for index in run:
                place = placed(index)
                if len(draft.neighbors) < GROUP_ROWS:
                    draft.neighbors.update(draft.rows[place].values())
                for partner in partners.get(index, ()):
                    draft.pair(place, placed(partner))
                if index in detailed:
                    draft.detailed.add(place)
            if leagues:
                self.leagues.append((len(drafts) - 1, len(draft.leagues)))
                draft.leagues.append(tuple(map(placed, run)))
        self.rows = [draft.rows for draft in drafts]  # by group, table and policy
        self.groups = [draft.finished(luck) for draft in drafts]


def require_small_tables(tables: Sequence[Table]) -> None:
    """Refuse tables whose cost lies in their many policies, however few games they play."""
    meetings = sum(math.comb(len(table.players), 2) for table in tables)
    if meetings > MAX_MEETINGS:
        raise InputError(
            f"every two policies at a table are compared, which makes {meetings:,} pairs over all "
            f"cells. The limit is {MAX_MEETINGS:,}. Seat fewer policies at a table, or play fewer "
            "tables."
        )
    seatings = sum(_seatings(table) for table in tables if table.rotate)
    if seatings > MAX_SEATINGS:
        raise InputError(
            f"the policies can be seated in {seatings:,} ways over all cells. The limit is "
            f"{MAX_SEATINGS:,}. Seat fewer policies at a table, play fewer tables, or set "
            "'rotate: false'."
        )


def _seatings(table: Table) -> int:
    copies = Counter(player.name for player in table.seats).values()
    return math.factorial(len(table.seats)) // math.prod(map(math.factorial, copies))


def play_group(
    group: Group,
    seed: int,
    start: int,
    stop: int,
    keep: Callable[[int, Played], None] | None = None,
) -> Totals:
    """`keep` is shown each table's games, with its index."""
    totals: Totals = {}
    sizes = np.array([1, *(t.seat_count(each) for t in group.tables for each in t.players)])
    ends = np.cumsum([1, *(len(table.players) for table in group.tables)]).tolist()
    rows = list(map(slice, ends, ends[1:]))  # of each table
    # Freed as one large block, the memory is kept for the next call, and need not be mapped again.
    scores, wins, utilities, fair = np.zeros((4, len(sizes), stop - start), np.int64)
    scores[0] = wins[0] = 1
    for index, table in enumerate(group.tables):
        played = play(table, seed, start, stop, group.luck)
        if keep:
            keep(index, played)
        if index in group.detailed:
            totals |= prefixed(f"details/{index}", played.details)
        if len(table.seats) > 1 and game_of(table).seats_matter:
            totals[f"seat/{index}"] = seat_wins(played.utilities)
        if PLACE_WINS in played.details:
            totals[f"place/{index}"] = played.details[PLACE_WINS]
        seat_scores = by_player(table, played.scores, start)
        totals |= {f"counts/{index}/{n}": histogram(own) for n, own in enumerate(seat_scores)}
        scores[rows[index]] = _totals(seat_scores)
        if len(table.players) > 1:
            wins[rows[index]] = _totals(by_player(table, win_shares(played.utilities.T).T, start))
            totals[f"level/{index}"] = level_games(table, played)
        if group.leagues:
            utilities[rows[index]] = _totals(by_player(table, played.utilities, start))
        if group.luck:
            fair[rows[index]] = _totals(
                by_player(table, group.luck.fair_results(played, start), start)
            )
    totals["score"] = pair_sums(scores, sizes, group.pairs)
    if any(len(table.players) > 1 for table in group.tables):
        totals["win_rate"] = pair_sums(wins, sizes, group.pairs)
    if group.luck:
        fair[0] = 1
        totals["fair"] = pair_sums(fair, sizes, group.pairs)
        wins, scores = (wins, fair) if group.luck.metric == "score" else (fair, scores)
    for number, league in enumerate(group.leagues):
        parts = ([values[rows[n]] for n in league] for values in (wins, utilities, scores))
        sums = league_sums([names_at(group.tables[n]) for n in league], *parts)
        totals |= prefixed(f"league/{number}", sums)
    return totals


def names_at(table: Table) -> list[str]:
    return [player.name for player in table.players]


def by_player(table: Table, values: np.ndarray, start: int) -> list[np.ndarray]:
    """From values by seat and game, each player's by own seat and game."""
    if len(table.players) == 1:
        return [values]
    games = values.shape[1]
    seatings = table.seatings[np.arange(start, start + games) % len(table.seatings)]
    return [values.T[seatings == n].reshape(games, -1).T for n in range(len(table.players))]


def _totals(values: list[np.ndarray]) -> list[np.ndarray]:
    return [own[0] if len(own) == 1 else own.sum(axis=0) for own in values]
