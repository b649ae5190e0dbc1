"""Arithmetic on rows of floats. Its order is fixed, so every processor gives the same bits."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from rollsim.compiled.jit import inline
from rollsim.compiled.lanes import Lanes, load, repeated, shuffled, store
from rollsim.compiled.structs import layout, new_structs

_WORD = ir.IntType(64)
_FLOAT = layout(value=np.float32)


def new_floats(count: int) -> np.ndarray:
    """Zeros, aligned for vector instructions."""
    return new_structs(_FLOAT, count).view(np.float32)


@intrinsic
def plus(_context: Any, left: Any, right: Any) -> Any:
    return left(left, left), lambda _c, builder, _s, given: builder.fadd(*given)


@intrinsic
def times(_context: Any, _factor: Any, row: Any) -> Any:
    return row(row.lane, row), lambda _c, builder, _s, given: builder.fmul(
        repeated(builder, given[0], row.count), given[1]
    )


@inline
def add_to_row(table: Any, index: int, row: Lanes) -> None:
    store(table, plus(load(table, index), row), index)


def _is_positive(builder: Any, row: Any) -> Any:
    return builder.fcmp_ordered(">", row, row.type(None))


@intrinsic
def gated(_context: Any, _gate: Any, row: Any) -> Any:
    """The row, with zero wherever the gate is not above zero."""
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
def inner(_context: Any, left: Any, _right: Any) -> Any:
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
