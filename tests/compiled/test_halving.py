"""Sequential halving spends its budget as the textbook says."""

import numpy as np
import pytest
from numba import njit

from rollsim.compiled.jit import inline
from rollsim.compiled.structs import layout, new_struct
from rollsim.players.halving import rung_budget, sequential_halving

CANDIDATES = layout(count=np.int64, moves=(np.int64, 8), worths=(np.int64, 8))


@pytest.mark.parametrize(("count", "share"), [(2, 120), (3, 60), (4, 60), (5, 40), (9, 30)])
def test_the_budget_is_split_evenly_among_the_rungs(count, share):
    assert rung_budget(count, 120) == share
    assert rung_budget(count, 1) == 1


@inline
def count_tries(tries, candidates):
    """A move is worth its number."""
    for place in range(candidates.count):
        tries[candidates.moves[place]] += 1
        candidates.worths[place] += candidates.moves[place]
    return candidates.count


def test_the_better_half_goes_on_to_twice_the_tries():
    candidates, tries = new_struct(CANDIDATES), np.zeros(8, np.int64)
    candidates["count"], candidates["moves"] = 8, [3, 0, 7, 5, 1, 6, 2, 4]
    best = sequential_halving(count_tries)
    assert njit(lambda tries, candidates: best(tries, candidates, 48))(tries, candidates) == 7
    # Each of three rungs has 16 tries: 2 each for eight moves, 4 for four, and 8 for two.
    assert tries.tolist() == [2, 2, 2, 2, 6, 6, 14, 14]
