"""Games among copies of one player: how they unfold, as sums and then as estimates."""

import numpy as np

from rollsim.engine.match import matches
from rollsim.engine.table import Table
from rollsim.engine.tallies import Tallies
from rollsim.games.bears import watcher
from rollsim.games.bears.rules.mechanics import WIN
from rollsim.stats.groups import win_shares
from rollsim.stats.intervals import FEWEST_GAMES, Estimate, mean_of, share_of
from rollsim.stats.moments import Moments, moment_sums

_MARGIN_UNIT = 10_000  # a margin as large as the winner's whole score
_PER_ROUND = {"turns": watcher.TURNS, "choices": watcher.CHOICES, "rerolls": watcher.REROLLS}


class EqualGames:
    """The intervals are widened so that those of `family` such sets of games hold at once."""

    def __init__(self, tallies: Tallies, family: int = 1) -> None:
        sums = {name: Moments(tally) for name, tally in tallies.items()}
        counts, rounds, players = sums["counts"], len(sums["leader"]), len(sums["seats"])
        self.tallies, self.games, self.rounds = tallies, counts.games, rounds

        def mean(name: str, variable: int = 0, unit: int = 1) -> Estimate:
            return mean_of(*sums[name].sums(variable), family).trusted(self.games).scaled(1 / unit)

        def ratio(top: int, bottom: int) -> Estimate:
            return counts.ratio(top, bottom, family).trusted(self.games)

        # The second of two shares is the rest of the first, so they are one interval.
        places = family * (1 if players == 2 else players)
        self.seats = shares(sums["seats"], WIN, places)
        # Rounds won by the first to move in them, the second, and so on.
        self.positions = shares(sums["positions"], WIN * rounds, places)
        # Games won by the leader after each round but the last; momentum is real less shuffled.
        self.leader_wins = shares(sums["leader"], WIN**2, family)[:-1]
        self.shuffled_leader_wins = shares(sums["shuffled_leader"], WIN**2 * rounds, family)[:-1]
        self.momentum = [mean("momentum", index, WIN**2 * rounds) for index in range(rounds - 1)]
        self.comebacks = self.leader_wins[-1].complement() if rounds > 1 else None
        self.lead_changes = mean("lead_changes")
        # The winner's lead over the next player, as a share of the winner's score.
        self.margin = mean("margin", unit=_MARGIN_UNIT)
        (self.ties,) = shares(sums["ties"], 1, family)
        self.per_round = {name: mean("counts", count, rounds) for name, count in _PER_ROUND.items()}
        self.sets_per_turn = ratio(watcher.SETS_OPEN, watcher.TURNS)
        # Each source's share of all points.
        self.sources = {name: ratio(n, watcher.COUNTS) for n, name in enumerate(watcher.SOURCES)}


def shares(moments: Moments, unit: int, family: int) -> list[Estimate]:
    """Of each variable. A handful of games leaves every share possible."""
    found = [share_of(*moments.sums(each), unit, family) for each in range(len(moments))]
    return found if moments.games >= FEWEST_GAMES else [Estimate(x.mean, 0.0, 1.0) for x in found]


def play_rounds(table: Table, seed: int, start: int, stop: int) -> np.ndarray:
    """The watcher's counts, by game, round and seat. Seat r % players starts round r."""
    shape = stop - start, table.rules["rounds"], len(table.seats), watcher.COUNTS
    counts = np.zeros(shape, np.int64)
    next(matches(table, seed)).play(start, stop, notes=watcher.new_notes(counts))
    return counts


def equal_games_sums(table: Table, seed: int, start: int, stop: int) -> Tallies:
    """For a range of batches, each of as many games as a game has rounds.

    Rounds are shuffled only within a batch, so that the sums do not depend on where a range ends.
    """
    rounds = table.rules["rounds"]
    return count_sums(play_rounds(table, seed, start * rounds, stop * rounds))


def count_sums(counts: np.ndarray) -> Tallies:
    scores = counts[..., : len(watcher.SOURCES)].sum(axis=-1)
    _, rounds, players = scores.shape
    totals = scores.cumsum(axis=1)
    leads = win_shares(totals, WIN)
    seat_in_position = (np.arange(rounds)[:, None] + np.arange(players)) % players
    in_order = np.take_along_axis(scores, seat_in_position[None], axis=2)
    second, first = np.sort(totals[:, -1]).T[-2:]
    # Leaders' wins by game and round, in units of WIN squared. Tied ones each count for their part.
    both = leads, win_shares(_shuffled(scores), WIN)
    held, held_if_shuffled = ((each * each[:, -1:]).sum(axis=2) for each in both)
    batches = -1, rounds, rounds
    return {
        "counts": moment_sums([*counts.sum(axis=(1, 2)).T, scores.sum(axis=(1, 2))]),
        "seats": moment_sums(leads[:, -1].T),
        "positions": moment_sums(win_shares(in_order, WIN).sum(axis=1).T),
        "leader": moment_sums(held.T),
        "shuffled_leader": moment_sums(held_if_shuffled.reshape(batches).sum(axis=1).T),
        "momentum": moment_sums((held - held_if_shuffled).reshape(batches).sum(axis=1).T),
        "lead_changes": moment_sums([_lead_changes(leads)]),
        "margin": moment_sums([_MARGIN_UNIT * (first - second) // np.maximum(first, 1)]),
        "ties": moment_sums([first == second]),
    }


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
