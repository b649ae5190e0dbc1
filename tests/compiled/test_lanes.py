"""Lanes against numpy."""

import numpy as np

from rollsim.compiled import lanes
from rollsim.compiled.jit import inline, kernel
from rollsim.compiled.lookups import (
    lookup8,
    lookup16,
    lookup32,
    lookup_nibble,
    nibble_table,
    table_lookup,
)

_portable8, _portable16, _portable32 = (table_lookup(size, portably=True) for size in (8, 16, 32))


@inline
def _mixed(left, right):
    mixed = (left + right) * 3 - (left >> 2) ^ ~right << 3 | -left & 12
    mixed += 1 << (right & 7)
    return mixed


@kernel
def _compute(left_row, right_row, table, small, rows):
    left, right = lanes.load(left_row), lanes.load(right_row)
    lanes.store(rows[0], _mixed(left, right))
    lanes.store(rows[1], lanes.where(left >= right, left, 7))
    lanes.store(rows[2], (left < right) + 2 * (left == right) + 4 * (left > 0))
    lanes.store(rows[3], lanes.count_lane_bits(left))
    lanes.store(rows[4], lanes.load_twice(small))
    lanes.store(rows[5], lookup16(table, left))
    lanes.store(rows[6], _portable16(table, left))
    lanes.store(rows[7], lookup32(table, left))
    lanes.store(rows[8], _portable32(table, left))
    for lane in range(lanes.LANE_COUNT):
        rows[9, lane] = lookup32(table, left_row[lane])
    return lanes.total(left)


def test_each_lane_works_as_a_plain_integer():
    chance = np.random.default_rng(1)
    for limit in 3, 10**6:
        left, right = chance.integers(-limit, limit, (2, 16), np.int32)
        table = chance.integers(-(2**31), 2**31, 32, np.int32)
        small, rows = chance.integers(-128, 128, 8, np.int8), np.zeros((10, 16), np.int32)
        assert _compute(left, right, table, small, rows) == left.sum()
        expected = [
            _mixed(left, right),
            np.where(left >= right, left, 7),
            -1 * (left < right) - 2 * (left == right) - 4 * (left > 0),
            [(int(value) % 2**32).bit_count() for value in left],
            np.tile(small, 2),
            *[table[left % 16]] * 2,
            *[table[left % 32]] * 3,
        ]
        np.testing.assert_array_equal(rows, expected)


@kernel
def _look_up_small(indices, table, nibbles, rows):
    index = lanes.load(indices)
    lanes.store(rows[0], lookup8(table, index))
    lanes.store(rows[1], _portable8(table, index))
    lanes.store(rows[2], lookup_nibble(nibbles, index))
    for lane in range(lanes.LANE_COUNT):
        rows[3, lane] = lookup_nibble(nibbles, indices[lane])


def test_small_tables_give_every_entry():
    chance = np.random.default_rng(2)
    table, entries = chance.integers(-(2**31), 2**31, 8, np.int32), chance.integers(0, 16, 64)
    for indices in chance.permutation(64).astype(np.int32).reshape(4, 16):
        rows = np.zeros((4, 16), np.int32)
        _look_up_small(indices, table, nibble_table(entries), rows)
        np.testing.assert_array_equal(rows, [table[indices % 8]] * 2 + [entries[indices]] * 2)


@kernel
def _survey(row):
    return (
        lanes.any_lane(lanes.load(row)),
        lanes.any_lane(row[0]),
        lanes.needed_bits(lanes.load(row)),
    )


def test_no_lane_is_overlooked():
    assert _survey(np.zeros(16, np.int32))[:2] == (False, False)
    for lane, row in enumerate(np.diag(4 ** np.arange(16)).astype(np.int32)):
        in_any, in_first, needed = _survey(row)
        assert (in_any, in_first) == (True, lane == 0)
        assert needed & 4**lane
