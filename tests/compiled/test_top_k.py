"""Top-k insertion agrees with Python's stable sort."""

import numpy as np
import pytest

from rollsim.compiled import top_k
from rollsim.compiled.jit import kernel

ROWS = np.column_stack([np.random.default_rng(1).integers(-4, 5, (60, 2)), np.arange(60)])


@kernel
def keep_best(rows, kept, limit, order, keys):
    for index in range(len(rows)):
        row = rows[index, 0], rows[index, 1], rows[index, 2]
        top_k.insert((kept[0], kept[1], kept[2]), min(index, limit), row, order, keys)


@pytest.mark.parametrize("order", [top_k.HIGHEST_FIRST, top_k.LOWEST_FIRST])
@pytest.mark.parametrize("keys", [1, 2])
@pytest.mark.parametrize("limit", [1, 9, 60])
def test_the_best_rows_are_kept_and_ties_stay_in_order_of_arrival(order, keys, limit):
    kept = np.zeros((3, limit + 1), np.int64)
    keep_best(ROWS, kept, limit, order, keys)
    best = sorted(ROWS.tolist(), key=lambda row: row[:keys], reverse=order == top_k.HIGHEST_FIRST)
    assert kept.T[:limit].tolist() == best[:limit]


def test_an_entry_that_comes_again_takes_no_second_place():
    insert, entries = kernel(top_k.insert_distinct), np.full(4, top_k.VACANT)
    for entry in (3, -2, 3, 7, -2):
        insert(entries, 4, entry)
    assert entries.tolist() == [7, 3, -2, top_k.VACANT]
    for entry in (5, 4, 1):
        insert(entries, 4, entry)
    assert entries.tolist() == [7, 5, 4, 3]
