import math

import numpy as np
import pytest

from rollsim.stats.intervals import UNKNOWN, Estimate, critical_value, mean_of, share_of
from rollsim.stats.moments import Moments, moment_sums

RUNS = 4000
NOISE = 3.5 * math.sqrt(0.95 * 0.05 / RUNS)


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def sums(values):
    return len(values), values.sum(), (values**2).sum()


def ratio_of(tops, bottoms):
    return Moments(moment_sums(np.array([tops, bottoms]))).ratio(0, 1)


def bounds(estimate):
    return estimate.mean, estimate.low, estimate.high


def coverage(estimates, truth):
    return np.mean([estimate.low <= truth <= estimate.high for estimate in estimates])


def test_a_mean_worked_by_hand():
    # 1 to 5: the standard error is sqrt(2.5 / 5), and t at 4 degrees of freedom is 2.7764.
    assert bounds(mean_of(5, 15, 55)) == pytest.approx((3, 1.0368, 4.9632), abs=1e-4)


def test_huge_sums_lose_no_precision():
    games, base = 10**12, 10**9  # half the games score one above the base, and half one below
    assert mean_of(games, games * base, games * (base**2 + 1)).margin == pytest.approx(1.96e-6, 0.1)
    assert mean_of(*map(np.int64, (10**10, 0, 10**10))).margin == pytest.approx(1.96e-5, 1e-3)


@pytest.mark.parametrize("games", [10, 200])
def test_means_cover_95_percent(rng, games):
    runs = rng.binomial(50, 0.3, (RUNS, games))
    assert coverage([mean_of(*sums(run)) for run in runs], 15) == pytest.approx(0.95, abs=NOISE)


def test_a_family_of_means_holds_all_at_once(rng):
    families = rng.binomial(50, 0.3, (RUNS, 6, 30))
    held = [coverage([mean_of(*sums(run), 6) for run in runs], 15) == 1 for runs in families]
    assert np.mean(held) == pytest.approx(0.95, abs=NOISE)


def test_a_share_of_whole_wins_is_wilsons_interval():
    assert bounds(share_of(1000, 100, 100)) == pytest.approx((0.1, 0.0829, 0.1202), abs=1e-4)


@pytest.mark.parametrize("chances", [(0.5, 0, 0.5), (0.1, 0.6, 0.3), (0.02, 0.02, 0.96)])
def test_shares_with_ties_cover_95_percent(rng, chances):
    estimates = [share_of(*sums(run), unit=2) for run in rng.choice(3, (RUNS, 400), p=chances)]
    assert 0.95 - NOISE < coverage(estimates, chances[1] / 2 + chances[2]) < 0.975


def test_winning_every_game_proves_no_certainty():
    always, never = share_of(20, 20, 20), share_of(20, 0, 0)
    assert always.high == 1 and 0.8 < always.low < 0.86
    assert never.low == 0 and never.high == pytest.approx(1 - always.low)


def test_ratios_cover_95_percent_though_a_games_positions_are_alike(rng):
    positions = rng.integers(0, 8, (RUNS, 200))
    gains = positions * rng.integers(0, 5, (RUNS, 200))
    estimates = [ratio_of(y, x) for y, x in zip(gains, positions, strict=True)]
    assert coverage(estimates, 2) == pytest.approx(0.95, abs=NOISE)


def test_too_few_games_give_no_interval_and_no_verdict():
    for estimate in mean_of(1, 7, 49), share_of(1, 1, 1), ratio_of([6], [2]):
        assert math.isnan(estimate.margin) and estimate.mean > 0 and estimate.sign == 0
    for estimate in mean_of(0, 0, 0), share_of(0, 0, 0), ratio_of([0] * 9, [0] * 9):
        assert estimate.as_data() == {"mean": None, "ci_low": None, "ci_high": None}


def test_a_handful_of_equal_values_proves_no_certainty():
    assert math.isnan(mean_of(29, 58, 116).margin)
    assert math.isnan(ratio_of([2, 4, 6], [1, 2, 3]).margin)
    assert mean_of(30, 60, 120).margin > 2.5 / 30  # one game in 12 could easily have been missed


@pytest.mark.parametrize("family", [1, 3, 10])
def test_students_t_is_exact_beyond_the_digits_that_are_written(family):
    # It has closed forms at one and two degrees of freedom.
    tail = 0.025 / family
    exact = 1 / math.tan(math.pi * tail), (1 - 2 * tail) / math.sqrt(2 * tail * (1 - tail))
    found = critical_value(2, family), critical_value(3, family)
    assert found == pytest.approx(exact, rel=1e-13, abs=0)


def test_sign_scaling_and_shifting():
    estimate = Estimate(2, 1, 4)
    assert estimate.scaled(-2) == Estimate(-4, -8, -2)
    assert [each.sign for each in (estimate, estimate.scaled(-1), estimate.shifted(-1))] == [
        1,
        -1,
        0,
    ]


@pytest.mark.parametrize(
    ("estimate", "text"),
    [
        (Estimate(8.444, 8.42, 8.468), "8.44 ± 0.02"),
        (Estimate(8.4444, 8.4424, 8.4464), "8.444 ± 0.002"),
        (Estimate(-0.001, -0.101, 0.099), "0.00 ± 0.10"),
        (Estimate(-0.001, math.nan, math.nan), "0.00"),
        (Estimate(1, 0.8, 1), "1.00 (0.80 to 1.00)"),
        (Estimate(1, 0.8, 1.15), "1.00 ± 0.20"),
        (Estimate(0.014, 0.006, 0.022), "0.014 ± 0.008"),
        (Estimate(-0.014, -0.022, -0.006), "-0.014 ± 0.008"),
        (Estimate(0.008, -0.006, 0.022), "0.01 ± 0.01"),
        (UNKNOWN, "n/a"),
    ],
)
def test_text(estimate, text):
    assert estimate.text() == text


def test_percent():
    assert Estimate(0.541, 0.531, 0.551).percent() == "54.1% ± 1.0%"
