"""Lanes against numpy."""

import numpy as np

from rollsim.compiled import lanes
from rollsim.compiled.jit import inline, kernel

_portable16, _portable32 = (lanes.table_lookup(size, portably=True) for size in (16, 32))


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
    lanes.store(rows[5], lanes.lookup16(table, left))
    lanes.store(rows[6], _portable16(table, left))
    lanes.store(rows[7], lanes.lookup32(table, left))
    lanes.store(rows[8], _portable32(table, left))
    for lane in range(lanes.LANE_COUNT):
        rows[9, lane] = lanes.lookup32(table, left_row[lane])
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
