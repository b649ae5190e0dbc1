"""Sets as bits of an int64. (numba turns uint64 mixed with int into float64, so none is used.)"""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from rollsim.compiled.jit import inline

_WORD = ir.IntType(64)
_UNARY, _BINARY = types.int64(types.int64), types.int64(types.int64, types.int64)

# This makes an int64 of a constant, as numba would compile a function again for each constant.
wide = cast(Callable[[int], int], np.int64)


@intrinsic
def count_bits(_context: Any, bits: Any) -> Any:
    return _UNARY, lambda _c, builder, _s, args: builder.ctpop(args[0])


@intrinsic
def lowest_bit(_context: Any, bits: Any) -> Any:
    """The index of the lowest set bit; 64 if there is none."""
    return _UNARY, lambda _c, builder, _s, args: builder.cttz(args[0], cgutils.false_bit)


@intrinsic
def highest_bit(_context: Any, bits: Any) -> Any:
    """The index of the highest set bit; -1 if there is none."""
    return _UNARY, lambda _c, builder, _s, args: builder.sub(
        _WORD(63), builder.ctlz(args[0], cgutils.false_bit)
    )


@intrinsic
def shift_down(_context: Any, bits: Any, places: Any) -> Any:
    """A right shift that brings in zeros."""
    return _BINARY, lambda _c, builder, _s, args: builder.lshr(*args)


@intrinsic
def wrapping_add(_context: Any, left: Any, right: Any) -> Any:
    """A sum modulo 2**64. The compiler may assume that an ordinary `+` never overflows."""
    return _BINARY, lambda _c, builder, _s, args: builder.add(*args)


@intrinsic
def wrapping_multiply(_context: Any, left: Any, right: Any) -> Any:
    return _BINARY, lambda _c, builder, _s, args: builder.mul(*args)


@intrinsic
def without_lowest(_context: Any, bits: Any) -> Any:
    """The set less its lowest bit; safe for bit 63, where `bits - 1` overflows."""
    return _UNARY, lambda _c, builder, _s, args: builder.and_(
        args[0], builder.sub(args[0], _WORD(1))
    )


@intrinsic
def select(_context: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    """A choice between two integers with no branch, for conditions that dice decide."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        choice = builder.select(*arguments)
        choice.set_metadata("unpredictable", builder.module.add_metadata([]))
        return choice

    return types.int64(types.boolean, types.int64, types.int64), generate


@inline
def nth_bit_portably(bits: int, n: int) -> int:
    for _ in range(n):
        bits = without_lowest(bits)
    return lowest_bit(bits)


@intrinsic
def nth_bit(_context: Any, bits: Any, n: Any) -> Any:
    """The index of the set bit that has `n` set bits below it."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        if "+bmi2" not in context.codegen().magic_tuple()[2]:
            return context.compile_internal(
                builder, lambda bits, n: nth_bit_portably(bits, n), signature, arguments
            )
        deposit = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(_WORD, [_WORD, _WORD]), "llvm.x86.bmi.pdep.64"
        )
        bit = builder.call(deposit, [builder.shl(_WORD(1), arguments[1]), arguments[0]])
        return builder.cttz(bit, cgutils.false_bit)

    return _BINARY, generate


@inline
def has_bit(bits: int, index: int) -> bool:
    return (bits >> index) & 1 != 0


def as_int64(bits: int) -> int:
    """A Python integer's low 64 bits, as the signed value that compiled code holds."""
    return (bits + 2**63) % 2**64 - 2**63


def members(bits: int) -> list[int]:
    """The indices of the set bits, for Python callers."""
    left, found = int(bits) % 2**64, []
    while left:
        found.append((left & -left).bit_length() - 1)
        left &= left - 1
    return found
