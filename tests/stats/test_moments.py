"""Moment sums are exact, whatever the values and however the games are split."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from rollsim.stats.moments import ONE, Moments, moment_sums

VALUES = st.integers(-3, 3) | st.integers(-(10**11), 10**11)


@given(st.lists(st.lists(st.tuples(VALUES, VALUES), min_size=1), min_size=1))
def test_blocks_add_up_to_the_sums_of_all_games(blocks):
    moments = Moments(sum(moment_sums(np.array(block).T) for block in blocks))
    values = [2 * x - 3 * y + 5 for block in blocks for x, y in block]
    expected = len(values), sum(values), sum(value**2 for value in values)
    assert moments.weighted((0, 2), (1, -3), (ONE, 5)) == expected


def test_the_longest_run_of_the_largest_scores_does_not_overflow():
    sixteen_seats = -16 * 10**9
    tally = moment_sums([np.full(10**4, sixteen_seats)]) * 10**8
    assert Moments(tally).sums() == (10**12, 10**12 * sixteen_seats, 10**12 * sixteen_seats**2)
