"""Arithmetic on a network's rows. Its order is fixed, so every processor gives the same bits.

A row is lanes of floats. `add` and `where_positive` also take lanes of int16.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from rollsim.compiled.jit import inline
from rollsim.compiled.lanes import Lanes, call_llvm, load, repeated, shuffled, store
from rollsim.compiled.structs import layout, new_structs

_WORD = ir.IntType(64)
_FLOAT = layout(value=np.float32)


def new_floats(count: int) -> np.ndarray:
    """Zeros, aligned for vector instructions."""
    return new_structs(_FLOAT, count).view(np.float32)


@intrinsic
def add(_context: Any, left: Any, right: Any) -> Any:
    """Sums of integers stop at their limit, and never wrap."""

    def generate(_context: Any, builder: Any, _signature: Any, given: Any) -> Any:
        if left.lane == types.float32:
            return builder.fadd(*given)
        return call_llvm(builder, "sadd.sat", left.vector, *given)

    return left(left, left), generate


@intrinsic
def scale(_context: Any, _factor: Any, row: Any) -> Any:
    return row(row.lane, row), lambda _c, builder, _s, given: builder.fmul(
        repeated(builder, given[0], row.count), given[1]
    )


@inline
def add_into(table: Any, index: int, row: Lanes) -> None:
    store(table, add(load(table, index), row), index)


def _is_positive(builder: Any, row: Any) -> Any:
    is_float = isinstance(row.type.element, ir.FloatType)
    return (builder.fcmp_ordered if is_float else builder.icmp_signed)(">", row, row.type(None))


@intrinsic
def where_positive(_context: Any, _test: Any, row: Any) -> Any:
    """The row, with zero wherever `test` is not above zero."""
    return row(row, row), lambda _c, builder, _s, given: builder.select(
        _is_positive(builder, given[0]), given[1], given[1].type(None)
    )


@intrinsic
def positive_bits(_context: Any, row: Any) -> Any:
    """Of a row of 64: bit n says whether lane n is above zero."""
    return types.int64(row), lambda _c, builder, _s, given: builder.bitcast(
        _is_positive(builder, given[0]), _WORD
    )


@intrinsic
def dot(_context: Any, left: Any, _right: Any) -> Any:
    """The sum of the products, added by halves."""

    def generate(_context: Any, builder: Any, _signature: Any, given: Any) -> Any:
        sums = builder.fmul(*given)
        while half := sums.type.count // 2:
            parts = (shuffled(builder, sums, range(first, first + half)) for first in (0, half))
            sums = builder.fadd(*parts)
        return builder.extract_element(sums, _WORD(0))

    return types.float32(left, left), generate


@intrinsic
def item_at(_context: Any, kind: Any, _start: Any, _index: Any) -> Any:
    """A record of an array that starts at an address."""
    record = kind.instance_type

    def generate(context: Any, builder: Any, _signature: Any, given: Any) -> Any:
        place = builder.add(given[1], builder.mul(given[2], _WORD(record.size)))
        return builder.inttoptr(place, context.get_value_type(record))

    return record(kind, types.int64, types.int64), generate
