"""Sequential halving spends its budget as the textbook says."""

import pytest

from rollsim.players.halving import rung_budget


@pytest.mark.parametrize(("count", "share"), [(2, 120), (3, 60), (4, 60), (5, 40), (9, 30)])
def test_the_budget_is_split_evenly_among_the_rungs(count, share):
    assert rung_budget(count, 120) == share
    assert rung_budget(count, 1) == 1
