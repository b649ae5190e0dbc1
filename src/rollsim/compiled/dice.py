"""Counter-based chance: every draw is a hash of a seed, a game number and a purpose.

So game N can be played alone, on any thread or machine, and every policy meets the same dice.
The hash is the SplitMix64 finalizer (Steele, Lea and Flood, 2014; Stafford's constants).
"""

import hashlib

from rollsim.compiled import bits
from rollsim.compiled.bits import wrapping_add, wrapping_multiply
from rollsim.compiled.jit import Struct, inline

_STEP = bits.as_int64(0x9E3779B97F4A7C15)
_FIRST = bits.as_int64(0xBF58476D1CE4E5B9)
_SECOND = bits.as_int64(0x94D049BB133111EB)


def seed_for(seed: int, purpose: str) -> int:
    """An unrelated seed for each purpose: "dice", "policy", "training", a study's stage...

    The hash is one-way, so a policy's stream says nothing about the dice.
    """
    digest = hashlib.sha256(f"{seed}/{purpose}".encode()).digest()
    return int.from_bytes(digest[:8], "little", signed=True)


@inline
def draw(key: int, counter: int) -> int:
    """64 random bits, which also serve as the key of a further stream."""
    word = skipped(key, counter + 1)
    word = wrapping_multiply(word ^ bits.shift_down(word, 30), _FIRST)
    word = wrapping_multiply(word ^ bits.shift_down(word, 27), _SECOND)
    return word ^ bits.shift_down(word, 31)


@inline
def skipped(stream: int, draws: int) -> int:
    """A stream as it is after this many draws."""
    return wrapping_add(stream, wrapping_multiply(draws, _STEP))


@inline
def below(word: int, limit: int) -> int:
    """A uniform number under `limit`, from the high 32 bits; off by at most limit / 2**32."""
    return (bits.shift_down(word, 32) * limit) >> 32


@inline
def next_bits(owner: Struct) -> int:
    """64 random bits from the `stream` field of a record, which moves on."""
    word = draw(owner.stream, 0)
    owner.stream = wrapping_add(owner.stream, _STEP)
    return word


@inline
def next_below(owner: Struct, limit: int) -> int:
    return below(next_bits(owner), limit)


@inline
def next_fraction(owner: Struct) -> float:
    """Uniform from 0 up to, but not including, 1."""
    return bits.shift_down(next_bits(owner), 11) * 2.0**-53


@inline
def next_member(owner: Struct, word: int) -> int:
    """A uniform choice among the set bits."""
    return bits.nth_bit(word, next_below(owner, bits.count_bits(word)))
