import pytest

from rollsim.stats.intervals import Estimate
from rollsim.stats.standings import Standings, leaders

MEANS = {"c": 1.0, "a": 10.0, "b": 8.0}


def standings(repeats):
    """The margin of a difference is half the size of its family."""

    def difference(first, second, family):
        gap = MEANS[first] - MEANS[second]
        return Estimate(gap, gap - family / 2, gap + family / 2)

    return Standings(MEANS, MEANS.get, difference, repeats)


# Three pairs give a margin of 1.5 for each repeat, and the best leads by 2 and by 9.
@pytest.mark.parametrize(("repeats", "tied"), [(1, []), (2, ["b"]), (7, ["b", "c"])])
def test_ties_allow_for_every_pair_in_every_repeat(repeats, tied):
    found = standings(repeats)
    assert (found.ranked, found.best, found.tied) == (["a", "b", "c"], "a", tied)


def test_a_candidate_may_be_tied_with_those_on_both_sides():
    assert standings(5).tied_with("b") == ["a", "c"]
    assert standings(5).tied_with("c") == ["b"]


def test_leaders_are_those_whose_intervals_reach_the_highest():
    assert leaders([Estimate(4, 3, 5), Estimate(1, 0, 2), Estimate(6, 5, 7)]) == [0, 2]
