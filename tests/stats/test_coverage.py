"""How often intervals hold the truth when games seldom differ, by summing over every sample."""

from dataclasses import astuple
from itertools import product

import numpy as np
import pytest
from scipy import stats

from rollsim.coach.rollouts import gap_between
from rollsim.engine.game import Played
from rollsim.engine.table import Player, Table
from rollsim.runner import cell_means, groups
from rollsim.runner.cell_means import CellMeans, cell_mean_sums
from rollsim.runner.outcomes import Row
from rollsim.stats.intervals import ZERO, mean_of
from rollsim.stats.leagues import League, league_sums
from rollsim.stats.moments import Moments, moment_sums
from rollsim.stats.wins import WIN_UNIT, win_shares
from rollsim.workflows.loading import load_experiment
from tests.stats.test_outcomes import AMERICA, outcomes_of, tables_of

A, B, C = (Player(name, name, {}) for name in "abc")
RATES = [(0.002, 0), (0.01, 0), (0.05, 0), (0.001, 0.001), (0.008, 0.002), (0.025, 0.025)]


def coverage(interval, games, up, down):
    """`interval` is given each game's difference: 1 with the chance `up`, and -1 with `down`."""
    held = 0
    for ups, downs in product(
        *(range(int(stats.binom.isf(1e-4, games, p)) + 1) for p in (up, down))
    ):
        same = games - ups - downs
        chance = stats.binom.pmf(ups, games, up) * stats.binom.pmf(
            downs, games - ups, down / (1 - up)
        )
        if chance > 4e-5:
            found = interval(np.repeat([1, -1, 0], [ups, downs, same]))
            held += chance * (found.low <= up - down <= found.high)
    return held


@pytest.fixture
def seated(monkeypatch):
    """Makes a table whose games end with the given scores, by seat and game."""
    scores = {}

    def play(table, *_):
        return Played(scores[table.title], scores[table.title], {})

    def table_of(players, rows):
        table = Table("rolling-america", {}, tuple(players))
        scores[table.title] = np.array(rows, np.int64)
        return table

    monkeypatch.setattr(groups, "play", play)
    monkeypatch.setattr(cell_means, "play", play)
    return table_of


def scores(seated, gaps, size=1, seats=1):
    usual = np.arange(len(gaps)) % 2 * 2 * (size - 1)  # larger differences come with wider scores
    tables = [seated([A] * seats, [usual + size * gaps] * seats), seated([B], [usual])]
    return outcomes_of(tables, len(gaps)).difference(Row(0, "a"), Row(1, "b")).scaled(1 / size)


def wins(seated, gaps):
    tables = [seated([A, C], [2 * (gaps > 0), gaps**0]), seated([B, C], [2 * (gaps < 0), gaps**0])]
    return outcomes_of(tables, len(gaps)).difference(Row(0, "a"), Row(1, "b"), "win_rate")


def one_mean(seated, gaps):
    found = outcomes_of([seated([A], [gaps + 7])], len(gaps))
    return found.estimate(Row(0, "a")).shifted(-7)


def tied_win_rate(seated, gaps):
    found = outcomes_of([seated([A, B], [gaps, 0 * gaps])], len(gaps))
    return found.estimate(Row(0, "a"), "win_rate").scaled(2).shifted(-1)


def league(seated, gaps):
    utilities = np.array([gaps, 0 * gaps])
    sums = league_sums([["a", "b"]], [win_shares(utilities.T).T], *[[utilities]] * 2)
    return League(["a", "b"], 2, sums).difference("a", "b")


def tuning(seated, gaps):
    first, second = seated([A], [0 * gaps]), seated([A, B], [gaps, gaps])
    means = CellMeans(((first,), (second,)), "a", "score")
    return means.difference(cell_mean_sums(means, 0, 0, len(gaps)), 1)


def forks(_, gaps):
    moments = Moments(moment_sums([3 * gaps, 3 * gaps**0]))  # a game's three forks agree
    per, differing = moments.per(1, (0, 1)), np.count_nonzero(gaps)
    return mean_of(*moments.sums(0), per=per, differing=differing)


WAYS = {
    "scores": scores,
    "ten points": lambda seated, gaps: scores(seated, gaps, size=10),
    "three seats": lambda seated, gaps: scores(seated, gaps, seats=3),
    "wins": wins,
    "one mean": one_mean,
    "tied win rate": tied_win_rate,
    "league": league,
    "tuning": tuning,
    "forks": forks,
    "rollouts": lambda _, gaps: gap_between(np.array([gaps + 5.0, gaps * 0 + 5.0]), 0, 1),
}


@pytest.mark.parametrize("games", [100, 1000])
@pytest.mark.parametrize("way", WAYS)
def test_rare_differences_are_covered(seated, way, games):
    for up, down in RATES:
        if games * down < 10 or way == "scores":  # the rest have too many samples to be quick
            assert coverage(lambda gaps: WAYS[way](seated, gaps), games, up, down) >= 0.93


@pytest.mark.parametrize("games", [100, 1000])
@pytest.mark.parametrize("rate", [0.002, 0.01, 0.03, 0.05])
def test_rare_losses_are_covered_inside_the_possible_range(seated, games, rate):
    def outcomes(losses):
        return outcomes_of([seated([A, B], [1 - losses, losses])], games)

    def by_difference(losses):
        gap = outcomes(losses).difference(Row(0, "a"), Row(0, "b"), "win_rate")
        assert -1 <= gap.low < gap.high <= 1
        return gap.complement().scaled(0.5)

    assert coverage(by_difference, games, rate, 0) >= 0.93
    assert coverage(lambda x: outcomes(x).estimate(Row(0, "b"), "win_rate"), games, rate, 0) >= 0.93


@pytest.mark.parametrize("rate", [0.01, 0.05])
def test_rare_differences_of_many_sizes_are_covered(seated, rate):
    random, held = np.random.default_rng(1), []
    for _ in range(600):
        usual = random.integers(0, 20, 100)
        gaps = random.integers(1, 11, 100) * (random.random(100) < rate)
        found = outcomes_of([seated([A], [usual + gaps]), seated([B], [usual])], 100)
        gap = found.difference(Row(0, "a"), Row(1, "b"))
        held.append(gap.low <= 5.5 * rate <= gap.high)
    assert np.mean(held) >= 0.93


@pytest.mark.parametrize(("each_way", "widest"), [(15, 1.03), (25, 1.000001)])
def test_common_differences_get_students_interval_however_wide_the_scores(seated, each_way, widest):
    usual, gaps = np.arange(100), np.repeat([1, -1, 0], [each_way, each_way, 100 - 2 * each_way])
    found = outcomes_of([seated([A], [usual + gaps]), seated([B], [usual])], 100)
    margin = found.difference(Row(0, "a"), Row(1, "b")).margin
    assert 0.999999 < margin / (stats.t.ppf(0.975, 99) * stats.sem(gaps)) < widest


def test_a_ratio_of_wins_stays_in_its_range():
    moments = Moments(moment_sums([np.full(40, 2 * WIN_UNIT), np.full(40, 2)]))
    found = mean_of(*moments.sums(0), unit=WIN_UNIT, per=moments.per(1, (0, 1)), bounds=(-1, 1))
    assert found.low < 0.9 and astuple(found)[::2] == (1, 1)


def test_only_twins_get_an_exact_zero():
    twin = {"name": "twin", "policy": "greedy"}
    tables = [c.table for c in load_experiment(AMERICA | {"policies": ["greedy", twin]}).cells]
    found = outcomes_of([*tables, *tables_of(AMERICA, ["greedy"] * 2)], 100)
    assert found.difference(Row(1, "twin"), Row(0, "greedy")) == ZERO
    assert found.always_agree(Row(2, "greedy"), Row(0, "greedy"))
    assert found.difference(Row(2, "greedy"), Row(0, "greedy")).margin > 0.02


def test_a_habit_that_seldom_acts_is_covered():
    habits = [{"avoid": "guard", "when": "dice_left <= 2"}]
    policies = ["heuristic", {"name": "late", "policy": "heuristic", "params": {"habits": habits}}]
    tables = [cell.table for cell in load_experiment(AMERICA | {"policies": policies}).cells]
    pair = Row(1, "late"), Row(0, "heuristic")
    truth = outcomes_of(tables, 10_000, seed=99).difference(*pair).mean
    gaps = [outcomes_of(tables, 100, seed).difference(*pair) for seed in range(60)]
    assert truth and any(gap.mean == 0 for gap in gaps)
    assert sum(gap.low <= truth <= gap.high for gap in gaps) >= 56
