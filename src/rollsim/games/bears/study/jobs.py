"""The study's two kinds of job. Each turns a range of games into integer sums."""

import numpy as np

from rollsim.engine.match import play
from rollsim.engine.table import Table
from rollsim.engine.tallies import Tallies
from rollsim.games.bears.rules.mechanics import WIN
from rollsim.games.bears.study.rounds import play_rounds

MARGIN_UNIT = 10_000  # a margin as large as the winner's whole score


def win_shares(scores: np.ndarray) -> np.ndarray:
    """Each seat's part of one WIN. Seats are the last axis."""
    is_best = scores == scores.max(axis=-1, keepdims=True)
    return np.asarray(WIN * is_best // is_best.sum(axis=-1, keepdims=True))


def duel_sums(table: Table, seed: int, start: int, stop: int) -> Tallies:
    """The wins of the table's first player, who has one seat."""
    shares = win_shares(play(table, seed, start, stop).scores.T)
    seatings = table.seatings[np.arange(start, stop) % len(table.seatings)]
    return {"wins": _moments(shares[seatings == 0])}


def course_sums(table: Table, seed: int, start: int, stop: int) -> Tallies:
    """How games among equals unfold, for a range of batches.

    A batch is as many games as a game has rounds. Rounds are shuffled only within a batch, so
    that the sums do not depend on where a range ends.
    """
    rounds = table.rules["rounds"]
    facts = play_rounds(table, seed, start * rounds, stop * rounds)
    turns = facts.turns.sum(axis=(1, 2))
    points = facts.points.sum(axis=(1, 2))
    return score_sums(facts.scores) | {
        "turns": _moments(turns),
        "choices": _moments(facts.choices.sum(axis=(1, 2))),
        "rerolls": _moments(facts.rerolls.sum(axis=(1, 2))),
        "sets_open": _ratio_moments(facts.sets_open.sum(axis=(1, 2)), turns),
        "sources": _ratio_moments(points, points.sum(axis=1, keepdims=True)),
    }


def score_sums(scores: np.ndarray) -> Tallies:
    """All that follows from the scores alone, given by game, round and seat in whole batches."""
    _, rounds, players = scores.shape
    totals = scores.cumsum(axis=1)
    leads = win_shares(totals)
    seat_in_position = (np.arange(rounds)[:, None] + np.arange(players)) % players
    in_order = np.take_along_axis(scores, seat_in_position[None], axis=2)
    second, first = np.sort(totals[:, -1]).T[-2:]
    held, held_if_shuffled = _leader_wins(leads), _leader_wins(win_shares(_shuffled(scores)))

    def by_batch(values: np.ndarray) -> np.ndarray:
        return np.asarray(values.reshape(-1, rounds, rounds).sum(axis=1))

    return {
        "seats": _moments(leads[:, -1]),
        "positions": _moments(win_shares(in_order).sum(axis=1)),
        "leader": _moments(held),
        "shuffled_leader": _moments(by_batch(held_if_shuffled)),
        "momentum": _moments(by_batch(held - held_if_shuffled)),
        "lead_changes": _moments(_lead_changes(leads)),
        "margin": _moments(MARGIN_UNIT * (first - second) // np.maximum(first, 1)),
        "ties": _moments((first == second).astype(np.int64)),
    }


def _shuffled(scores: np.ndarray) -> np.ndarray:
    """The running totals of made-up games, whose every round comes from a different real one."""
    _, rounds, players = scores.shape
    index = np.arange(rounds)
    batches = scores.reshape(-1, rounds, rounds, players)
    mixed = batches[:, (index[:, None] + index) % rounds, index]
    return np.asarray(mixed.reshape(scores.shape).cumsum(axis=1))


def _leader_wins(leads: np.ndarray) -> np.ndarray:
    """By game and round, in units of WIN squared. Tied leaders each count for their part."""
    return np.asarray((leads * leads[:, -1:]).sum(axis=2))


def _lead_changes(leads: np.ndarray) -> np.ndarray:
    """How often a round ends with a sole leader other than the last one."""
    leader = np.full(len(leads), -1)
    changes = np.zeros(len(leads), np.int64)
    for lead in leads.swapaxes(0, 1):
        now = np.where(lead.max(axis=1) == WIN, lead.argmax(axis=1), leader)
        changes += (now != leader) & (leader >= 0)
        leader = now
    return changes


def _moments(values: np.ndarray) -> np.ndarray:
    """Along the first axis: the count, the sum and the sum of squares, as the last axis."""
    return _summed(np.ones_like(values), values, values**2)


def _ratio_moments(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """Likewise, the arguments of `ratio_of`."""
    top, bottom = np.broadcast_arrays(top, bottom)
    return _summed(np.ones_like(top), top, bottom, top**2, top * bottom, bottom**2)


def _summed(*terms: np.ndarray) -> np.ndarray:
    return np.stack([term.sum(axis=0) for term in terms], axis=-1)
