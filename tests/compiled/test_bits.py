import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rollsim.compiled import bits
from rollsim.compiled.jit import kernel

WORDS = st.integers(0, 2**64 - 1) | st.sets(st.integers(0, 63)).map(
    lambda s: sum(1 << n for n in s)
)


def signed(word):
    return int.from_bytes((word % 2**64).to_bytes(8), signed=True)


@kernel
def inspect_set(word, table):
    for n in range(bits.count_bits(word)):
        table[0, n] = bits.nth_bit(word, n)
        table[1, n] = bits.nth_bit_portably(word, n)
    for index in range(64):
        table[2, index] = bits.has_bit(word, index)
    return (
        bits.count_bits(word),
        bits.lowest_bit(word),
        bits.highest_bit(word),
        bits.without_lowest(word),
    )


@kernel
def calculate(left, right, places):
    return (
        bits.wrapping_add(left, right),
        bits.wrapping_multiply(left, right),
        bits.shift_down(left, places),
        bits.select(places > 31, left, right),
    )


@settings(derandomize=True, deadline=None)
@given(WORDS)
@example(0)
@example(2**63)
@example(2**64 - 1)
def test_sets_agree_with_binary_digits(word):
    digits = [int(digit) for digit in reversed(f"{word:064b}")]
    members = [index for index, digit in enumerate(digits) if digit]
    table = np.zeros((3, 64), np.int64)
    assert inspect_set(signed(word), table) == (
        len(members),
        min(members, default=64),
        max(members, default=-1),
        signed(sum(2**member for member in members[1:])),
    )
    assert table[:2, : len(members)].tolist() == [members, members]
    assert table[2].tolist() == digits
    assert bits.members(signed(word)) == members
    assert bits.as_int64(word) == signed(word)


@settings(derandomize=True, deadline=None)
@given(WORDS, WORDS, st.integers(0, 63))
@example(2**63 - 1, 1, 0)
def test_arithmetic_wraps_around(left, right, places):
    expected = left + right, left * right, left >> places, left if places > 31 else right
    assert calculate(signed(left), signed(right), places) == tuple(map(signed, expected))
