"""The stopping rule, on simulated games whose true difference is known."""

import numpy as np
import pytest
from scipy.stats import norm

from rollsim.stats.intervals import Estimate, mean_of
from rollsim.stats.sequential import decision, games_to_settle, looks

SEEDS = 1000
FIXED_TEST = (norm.ppf(0.975) + norm.ppf(0.95)) ** 2


def decided(chances, threshold, seeds, comparisons=1, **known):
    """For games that differ by each value with its chance: the false runs, and the mean games."""
    values, odds = np.array(list(chances)), np.array(list(chances.values()))
    truth, random = values @ odds, np.random.default_rng(1)
    is_true = {"better": truth > 1e-12, "worse": truth < -1e-12, "undecided": True}
    is_true["equal"] = abs(truth) < threshold - 1e-12
    false = games = 0
    for _ in range(seeds):
        counts = np.zeros((comparisons, len(values)), int)
        for look in looks(10**8):
            counts += random.multinomial(look.games - counts[0].sum(), odds, comparisons)
            family = comparisons * look.widening
            sums = zip(counts @ values, counts @ values**2, counts @ (values != 0), strict=True)
            gaps = [mean_of(look.games, a, b, family, differing=n, **known) for a, b, n in sums]
            verdicts = [decision(gap, threshold) for gap in gaps]
            if "undecided" not in verdicts:
                break
        covers = all(gap.low <= truth <= gap.high for gap in gaps)
        false += not (covers and all(is_true[each] for each in verdicts))
        games += look.games
    return false / seeds, games / seeds, odds @ values**2 - truth**2


def wins(parting, gap):
    return {1: (parting + gap) / 2, -1: (parting - gap) / 2, 0: 1 - parting}


@pytest.mark.parametrize("multiple", [0, 1, 5])
@pytest.mark.parametrize(
    ("parting", "threshold"), [(1, 0.1), (1, 0.02), (0.4, 0.002), (0.05, 0.01)]
)
def test_it_is_seldom_wrong_and_plays_at_most_twice_a_fixed_test(parting, threshold, multiple):
    gap = multiple * threshold
    false, games, variance = decided(wins(parting, gap), threshold, SEEDS, bounds=(-1, 1))
    assert false <= 0.05
    assert games <= max(2 * FIXED_TEST * variance / max(gap, threshold) ** 2, 1000)


@pytest.mark.parametrize(
    ("chances", "threshold", "known"),
    [
        ({1: 0.002, 0: 0.998}, 0.002, {"bounds": (-1, 1)}),  # few games differ, all one way
        ({1: 0.995, -1: 0.005}, 0.99, {"bounds": (-1, 1)}),  # one side nearly always wins
        ({10: 0.01, -1: 0.1, 0: 0.89}, 0.05, {"spread": 4}),  # rare windfalls make up for losses
    ],
)
def test_rare_games_do_not_mislead_it(chances, threshold, known):
    assert decided(chances, threshold, SEEDS, **known)[0] <= 0.05


def test_several_comparisons_hold_at_once():
    assert decided(wins(1, 0.1), 0.1, 300, comparisons=8, bounds=(-1, 1))[0] <= 0.05


def test_the_looks_share_no_more_than_the_whole_risk_and_end_at_the_most():
    assert sum(1 / look.widening for look in looks(10**12)) < 1
    assert [look.games for look in looks(1200)] == [500, 700, 1000, 1200]
    assert [look.games for look in looks(40)] == [40]


def test_equal_wins_where_two_verdicts_hold():
    assert decision(Estimate(0.01, 0.005, 0.015), 0.02) == "equal"
    assert decision(Estimate(0.02, 0.005, 0.035), 0.02) == "better"
    assert decision(Estimate(-0.02, -0.035, -0.005), None) == "worse"
    assert decision(Estimate(0, -0.03, 0.03), 0.02) == "undecided"
    assert decision(Estimate(0, np.nan, np.nan), 0.02) == "undecided"


def test_the_games_that_it_names_show_the_gap_about_four_times_in_five():
    margin = 1.96 / 100**0.5  # after 100 games whose spread is 1
    games = games_to_settle(Estimate(0.05, 0.05 - margin, 0.05 + margin), 100)
    assert norm.cdf(0.05 * games**0.5 - 1.96) == pytest.approx(0.8, abs=0.02)
