"""The balance study's sums and intervals, on scores whose answers are known."""

import numpy as np
import pytest

from rollsim.engine.totals import add_totals
from rollsim.games.bears.observer import COUNTS, MATCHING, PLACE
from rollsim.games.bears.study.equals import (
    EqualGames,
    comebacks_by_chance,
    count_sums,
    equal_games_sums,
)
from rollsim.stats.intervals import average, difference, share_of
from rollsim.workflows.loading import load_experiment
from tests.stats.exact import exact


def equals_of(scores):
    counts = np.zeros((*np.shape(scores), COUNTS), np.int64)
    counts[..., MATCHING] = scores
    _, rounds, players = np.shape(scores)
    counts[..., PLACE] = (np.arange(players) - np.arange(rounds)[:, None]) % players
    return EqualGames(count_sums(counts))


def means(estimates):
    return pytest.approx([each.mean for each in estimates])


def table_of(*seats, **rules):
    experiment = {
        "game": "rolling-bears",
        "rules": {"variant": "hollandica", **rules},
        "policies": sorted(set(seats)),
        "tables": [list(seats)],
    }
    return load_experiment(experiment).cells[0].table


def test_two_games_worked_by_hand():
    # Seat 1 leads 10-4 and loses 15-20; then it leads 8-2 and ties 10-10.
    equals = equals_of([[[10, 4], [5, 16]], [[8, 2], [2, 8]]])
    assert means(equals.seats) == [0.25, 0.75]
    assert means(equals.positions) == [1, 0]  # seat 2 starts round 2
    assert means(equals.leader_wins) == [0.25]
    assert equals.comebacks.mean == 0.75
    assert equals.lead_changes.mean == 0.5
    assert equals.ties.mean == 0.5
    assert equals.margin.mean == pytest.approx((5 / 20 + 0) / 2)
    # Swapping the second rounds gives 12-12 and 13-18.
    assert means(equals.shuffled_leader_wins) == [0.25]


def test_positions_follow_the_start_around_the_table():
    second_to_move_wins = [[0, 9, 0], [0, 0, 9], [9, 0, 0]]
    equals = equals_of([second_to_move_wins] * 3)
    assert means(equals.positions) == [0, 1, 0]
    assert means(equals.seats) == [1 / 3] * 3


def test_a_tie_between_two_leads_is_no_change_of_its_own():
    back_to_the_same, over_to_the_other = [[5, 0], [0, 5], [5, 0]], [[5, 0], [0, 5], [0, 5]]
    assert equals_of([back_to_the_same] * 3).lead_changes.mean == 0
    assert equals_of([over_to_the_other] * 3).lead_changes.mean == 1


def test_one_round_has_no_leader_to_follow():
    equals = equals_of([[[3, 1]], [[0, 0]]])
    assert (equals.leader_wins, equals.momentum, equals.comebacks) == ([], [], None)
    assert equals.margin.mean == pytest.approx(1 / 3, abs=1e-4)


@pytest.mark.parametrize(("carried", "sign"), [(15, 1), (-15, -1)])
def test_shuffling_finds_a_lead_that_carries_over(carried, sign):
    scores = np.random.default_rng(1).integers(20, 70, (3000, 2, 2))
    scores[np.arange(3000), 1, scores[:, 0].argmax(axis=1)] += carried
    (gap,) = equals_of(scores).momentum
    assert gap.sign == sign
    assert abs(gap.mean) > 0.05


def test_with_unrelated_rounds_the_intervals_cover_the_truth():
    generator, runs = np.random.default_rng(2), 600
    courses = [equals_of(generator.integers(0, 30, (300, 3, 3))) for _ in range(runs)]
    no_momentum = sum(each.momentum[-1].sign == 0 for each in courses)
    equal_positions = sum(
        all(share.low <= 1 / 3 <= share.high for share in each.positions) for each in courses
    )
    assert 0.925 < no_momentum / runs < 0.975
    assert 0.93 < equal_positions / runs < 0.985


@pytest.mark.parametrize(
    ("combine", "truth"), [(lambda pair: difference(*pair), 0.3), (average, 0.75)]
)
def test_combined_intervals_cover_the_truth(combine, truth):
    generator, covered = np.random.default_rng(3), 0
    for wins in generator.binomial(200, [0.9, 0.6], (2000, 2)):
        estimate = combine([share_of(200, each, each) for each in wins])
        covered += estimate.low <= truth <= estimate.high
    assert 0.935 < covered / 2000 < 0.965


def test_sums_do_not_depend_on_how_games_are_split():
    table, parts = table_of("greedy", "greedy", "greedy", rounds=4), {}
    for start, stop in [(0, 1), (1, 8), (8, 25)]:
        add_totals(parts, equal_games_sums(table, 5, start, stop))
    assert exact(parts) == exact(equal_games_sums(table, 5, 0, 25))


@pytest.mark.parametrize("rounds", [2, 3, 10])
def test_comebacks_with_no_game_follow_the_arcsine_law(rounds):
    exactly = np.arcsin(rounds**-0.5) / np.pi  # two players; a quarter for two rounds
    assert comebacks_by_chance(2, rounds) == pytest.approx(exactly, abs=0.003)


def test_length_and_points_of_greedy_games():
    equals = EqualGames(equal_games_sums(table_of("greedy", "greedy"), 5, 0, 1000))
    turns = equals.per_round["turns"].mean
    assert equals.games == 2000
    assert turns == pytest.approx(11.45, abs=0.1)  # the figure of an independent program
    assert equals.per_round["rerolls"].mean == pytest.approx(turns - 6)
    assert 0 < equals.per_round["choices"].mean < turns
    assert sum(share.mean for share in equals.sources.values()) == pytest.approx(1)


def test_games_of_different_lengths_worked_by_hand():
    # One game is over after a round. In the other, seat 1 starts twice and overturns a lead.
    counts = np.zeros((2, 3, 2, COUNTS), np.int64)
    counts[..., MATCHING] = [[[9, 1], [0, 0], [0, 0]], [[2, 5], [8, 1], [0, 0]]]
    counts[0, :1, 1, PLACE] = counts[1, :2, 1, PLACE] = 1
    equals = EqualGames(count_sums(counts, vary_in_length=True))
    assert means(equals.positions) == [2 / 3, 1 / 3]
    assert (equals.rounds, equals.comebacks.mean, equals.ties.mean) == (1.5, 1, 0)
    assert equals.leader_wins == equals.momentum == []
