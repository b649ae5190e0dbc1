import numpy as np
import pytest

from rollsim.compiled import lanes
from rollsim.compiled.jit import kernel
from rollsim.compiled.structs import layout, new_struct


@kernel
def calculate(values, bits, factor, results):
    left, right = lanes.load(values), lanes.load(values, 3)
    answers = (
        left + right - 5,
        left & right | factor,
        lanes.spread_wide(1) << 63,
        lanes.where_bits(bits, left, factor),
        lanes.count_lane_bits(left),
        left * factor,
        lanes.maximum(left, right),
        lanes.minimum(left, factor),
    )
    for row, answer in enumerate(answers):
        lanes.store(results[row], answer)
    return lanes.lowest(left), lanes.highest(left)


@kernel
def narrow(wide, words, results):
    halves = lanes.first_half(lanes.load(words))
    lanes.store(results.eight, lanes.narrowed(lanes.load(wide)) + lanes.counting_from(5), 0)
    lanes.store(results.eight, halves, 1)
    lanes.store(results.sixteen, lanes.view(lanes.load(wide), np.int32))
    return lanes.any_bits(lanes.load(wide))


def test_lanes_change_their_width_as_numpy_arrays_do():
    wide, words = np.arange(8) * -(3**25), np.arange(16, dtype=np.int32)
    results = new_struct(layout(eight=(np.int32, (2, 8)), sixteen=(np.int32, 16)))
    assert narrow(wide, words, results) == np.bitwise_or.reduce(wide)
    assert results["eight"].tolist() == [list(wide.astype(np.int32) + range(5, 13)), [*range(8)]]
    assert results["sixteen"].tolist() == wide.view(np.int32).tolist()


@kernel
def runs_of(bits, found):
    count = 0
    while bits:
        first, chosen, bits = lanes.next_run(bits)
        found[count, 0], found[count, 1] = first, chosen & 255
        count += 1
    return count


@pytest.mark.parametrize("seed", range(5))
def test_lanes_agree_with_numpy(seed):
    chance = np.random.default_rng(seed)
    values = chance.integers(-(2**31), 2**31, 11)
    bits, factor = chance.integers(-(2**31), 2**31, 2).tolist()
    left, right, results = values[:8], values[3:], np.zeros((8, 8), np.int64)
    assert calculate(values, bits, factor, results) == (left.min(), left.max())
    assert results.tolist() == [
        list(left + right - 5),
        list(left & right | factor),
        [-(2**63)] * 8,
        [left[n] if bits >> n & 1 else factor for n in range(8)],
        [(value % 2**64).bit_count() for value in left.tolist()],
        list(left * factor),
        list(np.maximum(left, right)),
        list(np.minimum(left, factor)),
    ]


@pytest.mark.parametrize(
    ("bits", "runs"),
    [
        (0, []),
        (0b1100000010, [[1, 0b10000001], [9, 1]]),
        (-(2**63), [[56, 128]]),
        (1 << 52 | 1 << 59 | 1 << 60, [[52, 0b10000001], [56, 0b10000]]),
        (-1, [[first, 255] for first in range(0, 64, 8)]),
    ],
)
def test_runs_hold_each_bit_once_and_stay_within_64(bits, runs):
    found = np.zeros((9, 2), np.int64)
    assert found[: runs_of(bits, found)].tolist() == runs
