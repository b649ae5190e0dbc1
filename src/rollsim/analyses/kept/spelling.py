"""A column of sets, such as the blank states, as text: `TN+KY`, or `none`."""

import numpy as np
import pyarrow as pa

from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import members
from rollsim.compiled.jit import kernel
from rollsim.compiled.structs import copy_bytes
from rollsim.engine.facts import Fact
from rollsim.engine.table import Rules

_CHUNK = 8  # bytes that are copied at once, perhaps past the end of a name
_EMPTY = 64  # the place of the empty set's name, after those of the bits


def spelt(fact: Fact, rules: Rules, sets: pa.Array) -> pa.DictionaryArray:
    """The texts are in the order in which they first appear."""
    assert fact.words
    encoded, names = sets.dictionary_encode(), [b""] * (_EMPTY + 1)
    distinct = encoded.dictionary.to_numpy().astype(np.int64)
    for bit in members(np.bitwise_or.reduce(distinct)):
        names[bit] = f"{fact.words.name(rules, bit)}+".encode()
    names[_EMPTY] = f"{fact.shown(rules, 0)}+".encode()
    starts, letters = np.cumsum([0, *map(len, names)]), b"".join(names) + bytes(_CHUNK)
    text = np.empty((len(distinct) + 1) * len(letters), np.uint8)
    ends = np.zeros(len(distinct) + 1, np.int32)
    _join(distinct, pa.py_buffer(letters).address, starts, text.ctypes.data, ends)
    texts = pa.StringArray.from_buffers(len(distinct), pa.py_buffer(ends), pa.py_buffer(text))
    return pa.DictionaryArray.from_arrays(encoded.indices, texts, safe=False)


@kernel
def _join(
    sets: np.ndarray, letters_at: int, starts: np.ndarray, text_at: int, ends: np.ndarray
) -> None:
    """A large set seldom repeats, so Python would spell nearly one for each row."""
    end = 0
    for row in range(len(sets)):
        first, bits = (0, sets[row]) if sets[row] else (_EMPTY, 1)
        for bit in each_bit(bits):
            start, stop = starts[first + bit], starts[first + bit + 1]
            copy_bytes(text_at + end, letters_at + start, _CHUNK)
            if stop - start > _CHUNK:
                copy_bytes(text_at + end, letters_at + start, stop - start)
            end += stop - start
        end -= 1  # The last name has no plus.
        ends[row + 1] = end
