"""Lanes of eight int64, which can hold eight sets. They take the operators that all lanes do."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from rollsim.compiled.bits import lowest_bit
from rollsim.compiled.jit import inline
from rollsim.compiled.lanes import LanesType, call_llvm

LANES = 8

_EIGHT, _ONE = LanesType(types.int64, LANES), types.int64
_VECTOR = _EIGHT.vector


def _instruction(name: str, result: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, given: Any) -> Any:
        return call_llvm(builder, f"llvm.{name}.v8i64", context.get_value_type(result), *given)

    return generate


def _place(context: Any, builder: Any, array: Any, value: Any, first: Any) -> Any:
    assert array.dtype == types.int64
    data = context.make_array(array)(context, builder, value).data
    return builder.bitcast(builder.gep(data, [first]), _VECTOR.as_pointer())


@intrinsic
def load(_context: Any, array: Any, first: Any) -> Any:
    """`array[first : first + 8]`, with no check that all are there."""
    return _EIGHT(array, _ONE), lambda context, builder, _s, given: builder.load(
        _place(context, builder, array, *given), align=8
    )


@intrinsic
def store(_context: Any, array: Any, first: Any, values: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, given: Any) -> None:
        builder.store(given[2], _place(context, builder, array, *given[:2]), align=8)

    return types.void(array, _ONE, _EIGHT), generate


@intrinsic
def spread(_context: Any, value: Any) -> Any:
    return _EIGHT(_EIGHT), lambda _c, _b, _s, given: given[0]


@intrinsic
def counting_from(_context: Any, first: Any) -> Any:
    steps = _VECTOR(list(range(LANES)))
    return _EIGHT(_EIGHT), lambda _c, builder, _s, given: builder.add(given[0], steps)


@intrinsic
def where(_context: Any, bits: Any, if_set: Any, if_clear: Any) -> Any:
    """Each lane follows its bit in the low byte of `bits`."""

    def generate(_context: Any, builder: Any, _signature: Any, given: Any) -> Any:
        byte = builder.trunc(given[0], ir.IntType(LANES))
        chosen = builder.bitcast(byte, ir.VectorType(ir.IntType(1), LANES))
        return builder.select(chosen, *given[1:])

    return _EIGHT(_ONE, _EIGHT, _EIGHT), generate


@intrinsic
def pick(_context: Any, table: Any, indices: Any) -> Any:
    """The table's lane for each index, which is from 0 to 7."""

    def generate(context: Any, builder: Any, _signature: Any, given: Any) -> Any:
        if "+avx512f" in context.codegen().magic_tuple()[2]:
            return call_llvm(builder, "llvm.x86.avx512.permvar.di.512", _VECTOR, *given)
        picked = _VECTOR(ir.Undefined)
        for lane in map(ir.IntType(32), range(LANES)):
            value = builder.extract_element(given[0], builder.extract_element(given[1], lane))
            picked = builder.insert_element(picked, value, lane)
        return picked

    return _EIGHT(_EIGHT, _EIGHT), generate


@intrinsic
def count_bits(_context: Any, sets: Any) -> Any:
    return _EIGHT(_EIGHT), _instruction("ctpop", _EIGHT)


@intrinsic
def maximum(_context: Any, left: Any, right: Any) -> Any:
    return _EIGHT(_EIGHT, _EIGHT), _instruction("smax", _EIGHT)


@intrinsic
def minimum(_context: Any, left: Any, right: Any) -> Any:
    return _EIGHT(_EIGHT, _EIGHT), _instruction("smin", _EIGHT)


@intrinsic
def highest(_context: Any, values: Any) -> Any:
    return _ONE(_EIGHT), _instruction("vector.reduce.smax", _ONE)


@intrinsic
def lowest(_context: Any, values: Any) -> Any:
    return _ONE(_EIGHT), _instruction("vector.reduce.smin", _ONE)


@inline
def next_run(bits: int) -> tuple[int, int, int]:
    """Eight bits in a row that hold the lowest set one: where they start, they, and the rest."""
    first = min(lowest_bit(bits), 64 - LANES)
    return first, bits >> first, bits & -(1 << LANES) << first
