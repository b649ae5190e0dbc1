"""Games among copies of one player: how they unfold, as sums and then as estimates."""

import numpy as np

from rollsim.engine.table import Table
from rollsim.engine.totals import Totals
from rollsim.games.bears import observer
from rollsim.games.bears.rules.mechanics import WIN
from rollsim.games.bears.rules.options import has_target
from rollsim.simulation.match import matches
from rollsim.stats.fairness import distinct
from rollsim.stats.intervals import FEWEST_GAMES, Estimate, mean_of, part_of, share_of
from rollsim.stats.moments import ONE, Moments, moment_sums
from rollsim.stats.wins import win_shares

_MARGIN_UNIT = 10_000  # a margin as large as the winner's whole score
_POINTS, _ROUNDS = observer.COUNTS, observer.COUNTS + 1  # summed after the observer's counts
_PER_ROUND = {"turns": observer.TURNS, "choices": observer.CHOICES, "rerolls": observer.REROLLS}


class EqualGames:
    def __init__(self, summed: Totals) -> None:
        sums = {name: Moments(packed) for name, packed in summed.items()}
        counts, players = sums["counts"], len(sums["seats"])
        self.games = counts.games

        def mean(name: str, variable: int = 0, unit: int = 1) -> Estimate:
            return mean_of(*sums[name].sums(variable), unit=unit).trusted(self.games)

        def ratio(top: int, bottom: int) -> Estimate:
            return counts.ratio(top, bottom).trusted(self.games)

        places = distinct(players)
        self.seats = shares(sums["seats"], WIN, places)
        # `positions` are the rounds won by the first to move in them, the second, and so on.
        # Then the games won by the leader after each round but the last; momentum is real less
        # shuffled. Those need games of one length.
        self.leader_wins: list[Estimate] = []
        self.shuffled_leader_wins: list[Estimate] = []
        self.momentum: list[Estimate] = []
        self.comebacks: Estimate | None = None
        if "leader" in sums:
            rounds = len(sums["leader"])
            self.rounds: float = rounds
            self.positions = shares(sums["positions"], WIN * rounds, places)
            self.leader_wins = shares(sums["leader"], WIN**2)[:-1]
            self.shuffled_leader_wins = shares(sums["shuffled_leader"], WIN**2 * rounds)[:-1]
            self.momentum = [mean("momentum", n, WIN**2 * rounds) for n in range(rounds - 1)]
            self.comebacks = self.leader_wins[-1].complement() if rounds > 1 else None
            self.per_round = {name: mean("counts", n, rounds) for name, n in _PER_ROUND.items()}
        else:
            self.rounds = mean("counts", _ROUNDS).mean
            self.positions = _parts(sums["positions"], places)
            if sums["comebacks"].sums(1)[1]:
                (self.comebacks,) = _parts(sums["comebacks"], 1)
            self.per_round = {name: ratio(n, _ROUNDS) for name, n in _PER_ROUND.items()}
        self.lead_changes = mean("lead_changes")
        # The winner's lead over the next player, as a share of the winner's score.
        self.margin = mean("margin", unit=_MARGIN_UNIT)
        (self.ties,) = shares(sums["ties"], 1)
        self.sets_per_turn = ratio(observer.SETS_OPEN, observer.TURNS)
        # Each source's share of all points.
        self.sources = {
            name: ratio(n, _POINTS)
            for n, name in enumerate(observer.SOURCES)
            if n != observer.FOR_PLACE or counts.sums(n)[1]
        }


def comebacks_by_chance(players: int, rounds: int) -> float:
    """With no game at all: every round's scores are drawn from one bell curve."""
    lead, last = np.random.RandomState(0).standard_normal((2, 200_000, players))
    lead *= (rounds - 1) ** 0.5
    return round(float(np.mean(lead.argmax(axis=1) != (lead + last).argmax(axis=1))), 3)


def shares(moments: Moments, unit: int, family: int = 1) -> list[Estimate]:
    """Of each variable."""
    found = [share_of(*moments.sums(each), unit, family) for each in range(len(moments))]
    return _doubted(found, moments.games)


def _parts(moments: Moments, family: int) -> list[Estimate]:
    """Of each variable but the last, which is their total."""
    last, product = len(moments) - 1, moments.product
    games, total, squares = moments.sums(last)
    found = [
        part_of(games, product(n, ONE), total, (product(n, n), product(n, last), squares), family)
        for n in range(last)
    ]
    return _doubted(found, games)


def _doubted(found: list[Estimate], games: int) -> list[Estimate]:
    """A handful of games leaves every share possible."""
    return found if games >= FEWEST_GAMES else [Estimate(x.mean, 0.0, 1.0) for x in found]


def play_rounds(table: Table, seed: int, start: int, stop: int) -> np.ndarray:
    """The observer's counts, by game, round and seat. They are 0 for a round that is not played."""
    shape = stop - start, table.rules["rounds"], len(table.seats), observer.COUNTS
    counts = np.zeros(shape, np.int64)
    next(matches(table, seed)).play(start, stop, sums=observer.new_accumulator(counts))
    return counts


def batch_size(table: Table) -> int:
    """Rounds are shuffled only within a batch of games, so that sums do not depend on ranges."""
    return 1 if has_target(table.rules) else int(table.rules["rounds"])


def equal_games_sums(table: Table, seed: int, start: int, stop: int) -> Totals:
    """For a range of batches."""
    size = batch_size(table)
    counts = play_rounds(table, seed, start * size, stop * size)
    return count_sums(counts, vary_in_length=has_target(table.rules))


def count_sums(counts: np.ndarray, vary_in_length: bool = False) -> Totals:
    scores = counts[..., : len(observer.SOURCES)].sum(axis=-1)
    played = counts[..., observer.PLACE].max(axis=2) > 0
    lengths, totals = played.sum(axis=1), scores.cumsum(axis=1)
    leads = win_shares(totals, WIN)
    in_order = np.take_along_axis(scores, counts[..., observer.PLACE].argsort(axis=2), axis=2)
    by_place = (win_shares(in_order, WIN) * played[..., None]).sum(axis=1).T
    second, first = np.sort(totals[:, -1]).T[-2:]
    sums = {
        "counts": moment_sums([*counts.sum(axis=(1, 2)).T, scores.sum(axis=(1, 2)), lengths]),
        "seats": moment_sums(leads[:, -1].T),
        "lead_changes": moment_sums([_lead_changes(leads)]),
        "margin": moment_sums([_MARGIN_UNIT * (first - second) // np.maximum(first, 1)]),
        "ties": moment_sums([first == second]),
    }
    held = _leaders_wins(leads)
    if vary_in_length:
        lost, had_lead = WIN**2 - held[np.arange(len(held)), lengths - 2], lengths > 1
        return sums | {
            "positions": moment_sums([*by_place, WIN * lengths]),
            "comebacks": moment_sums([lost * had_lead, WIN**2 * had_lead]),
        }
    held_if_shuffled, rounds = _leaders_wins(win_shares(_shuffled(scores), WIN)), scores.shape[1]
    batches = -1, rounds, rounds
    return sums | {
        "positions": moment_sums(by_place),
        "leader": moment_sums(held.T),
        "shuffled_leader": moment_sums(held_if_shuffled.reshape(batches).sum(axis=1).T),
        "momentum": moment_sums((held - held_if_shuffled).reshape(batches).sum(axis=1).T),
    }


def _leaders_wins(leads: np.ndarray) -> np.ndarray:
    """By game and round, in units of WIN squared. Tied leaders each count for their part."""
    return np.asarray((leads * leads[:, -1:]).sum(axis=2))


def _shuffled(scores: np.ndarray) -> np.ndarray:
    """The running totals of made-up games, whose every round comes from a different real one."""
    _, rounds, players = scores.shape
    index = np.arange(rounds)
    batches = scores.reshape(-1, rounds, rounds, players)
    mixed = batches[:, (index[:, None] + index) % rounds, index]
    return np.asarray(mixed.reshape(scores.shape).cumsum(axis=1))


def _lead_changes(leads: np.ndarray) -> np.ndarray:
    """How often a round ends with a sole leader other than the last one."""
    leader = np.full(len(leads), -1)
    changes = np.zeros(len(leads), np.int64)
    for lead in leads.swapaxes(0, 1):
        now = np.where(lead.max(axis=1) == WIN, lead.argmax(axis=1), leader)
        changes += (now != leader) & (leader >= 0)
        leader = now
    return changes
