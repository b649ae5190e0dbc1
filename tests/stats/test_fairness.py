"""Shares of the wins by seat and by place, against each game's raw results."""

from dataclasses import astuple

import numpy as np
import pytest

from rollsim.simulation.match import play
from rollsim.stats.fairness import place_shares, seat_shares, seat_wins, unfairness
from rollsim.stats.intervals import Estimate, share_of
from tests.stats.test_outcomes import AMERICA, BEARS, outcomes_of, tables_of


def test_seat_shares_are_those_of_the_games_with_ties_shared():
    (table,) = tables_of(BEARS | {"rules": {"variant": "wuppertal", "rounds": 1}}, ["random"] * 3)
    scores = play(table, 1, 0, 500).scores
    is_best = scores == scores.max(axis=0)
    wins = 6 * is_best // is_best.sum(axis=0)
    assert (wins == 3).any()
    outcomes = outcomes_of([table], 500)
    expected = np.array([astuple(share_of(500, own.sum(), own @ own, 6)) for own in wins])
    for by in "seat", "place":  # which are the same, in a game of one round
        assert np.allclose([astuple(share) for share in outcomes.fairness(0, by)], expected)


def test_there_is_no_fairness_where_seats_do_not_matter():
    outcomes = outcomes_of(tables_of(AMERICA, ["greedy", "random"]), 50)
    assert outcomes.fairness(0, "seat") == outcomes.fairness(0, "place") == []


def test_intervals_by_place_hold_when_games_differ_in_length():
    """Half the games are one round that the first wins; the rest are 9 that go one way."""
    random, truth, covered = np.random.default_rng(1), (1 + 9 * 0.3) / 10, []
    for _ in range(2000):
        rounds = random.choice([1, 9], 200)
        first = rounds * ((rounds == 1) | (random.random(200) < 0.3))
        wins = np.array([first, rounds - first])
        share, _ = place_shares(200, np.c_[wins @ wins.T, wins.sum(axis=1)], 1)
        covered.append(share.low <= truth <= share.high)
    assert 0.935 < np.mean(covered) < 0.965


@pytest.mark.parametrize("chances", [[0.25] * 4, [0.3, 0.2, 0.3, 0.2], [0.4, 0.2, 0.2, 0.2]])
def test_the_interval_of_unfairness_holds(chances):
    random, truth, covered = np.random.default_rng(2), max(chances) - 0.25, []
    for _ in range(1000):
        utilities = random.multinomial(1, chances, 400).T
        found = unfairness(seat_shares(400, seat_wins(utilities), 4))
        covered.append(found.low <= truth <= found.high)
    assert np.mean(covered) > 0.935


def test_unfairness_is_the_largest_distance_either_way():
    shares = [Estimate(x, x - 0.02, x + 0.02) for x in (0.3, 0.3, 0.3, 0.1)]
    assert astuple(unfairness(shares)) == pytest.approx((0.15, 0.13, 0.17))
