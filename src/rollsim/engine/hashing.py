"""A position's 64-bit hash, by which tables know it."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from rollsim.compiled.bits import wrapping_add
from rollsim.compiled.dice import draw
from rollsim.compiled.jit import inline, kernel
from rollsim.compiled.structs import layout, struct_at

# For each word of a position: the bits that count, and two random numbers that scramble them.
SCRAMBLER = layout(mask=np.int64, salt=np.int64, factor=np.int64)
WORD = layout(value=np.int64)
SCRAMBLER_SIZE = SCRAMBLER.size


def scramblers(byte_mask: np.ndarray) -> np.ndarray:
    made = np.zeros(len(byte_mask) // 8, SCRAMBLER.dtype)
    made["mask"] = byte_mask.view(np.int64)
    _fill_scramblers(made)
    return made


@kernel
def _fill_scramblers(made: np.ndarray) -> None:
    for index in range(len(made)):
        made[index].salt, made[index].factor = draw(1, index), draw(2, index) | 1


@intrinsic
def _folded_product(_context: Any, left: Any, right: Any) -> Any:
    """The two halves of a 128-bit product, joined by exclusive or."""

    def generate(_context: Any, builder: Any, _signature: Any, given: Any) -> Any:
        wide, word = ir.IntType(128), ir.IntType(64)
        product = builder.mul(*(builder.zext(each, wide) for each in given))
        high = builder.trunc(builder.lshr(product, wide(64)), word)
        return builder.xor(high, builder.trunc(product, word))

    return types.int64(types.int64, types.int64), generate


@inline
def key_of(position: int, scramblers_at: int, words: int) -> int:
    total = 0
    for index in range(words):
        scrambler = struct_at(SCRAMBLER, scramblers_at + SCRAMBLER_SIZE * index)
        word = struct_at(WORD, position + 8 * index).value & scrambler.mask
        total = wrapping_add(total, _folded_product(word ^ scrambler.salt, scrambler.factor))
    return draw(total, 0) or 1
