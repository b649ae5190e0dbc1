"""Whole rows of numbers as single values in compiled code.

These are LLVM's portable vectors, so each processor uses the widest instructions that it has.
Integer results are the same on all of them; float results, which only training uses, may differ.
16-bit sums saturate: on a map with very many borders they stop at their limit, and never wrap.
"""

from functools import reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from rollsim.compiled.jit import inline

Row = Any  # a value of a `Vector` type

_INT32 = ir.IntType(32)
_ANY_ORDER = ("reassoc", "contract", "nsz")
_REGISTERS_OF_SUMS = 8  # with fewer, each multiplication waits for the one before


class Vector(types.Type):
    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"Vector({dtype}, {count})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Vector) -> None:
        element = manager.lookup(kind.dtype).get_value_type()
        super().__init__(manager, kind, ir.VectorType(element, kind.count))


def _row_pointer(context: Any, builder: Any, table: Any, value: Any, index: Any) -> Any:
    data = context.make_array(table)(context, builder, value).data
    row = context.get_value_type(Vector(table.dtype, table.shape[-1]))
    offset = builder.mul(index, index.type(table.shape[-1]))
    return builder.bitcast(builder.gep(data, [offset]), row.as_pointer())


def _pick(builder: Any, first: Any, lanes: Any, second: Any = None) -> Any:
    mask = ir.Constant(ir.VectorType(_INT32, len(lanes)), list(lanes))
    return builder.shuffle_vector(first, first if second is None else second, mask)


def _spread(builder: Any, value: Any, count: int) -> Any:
    single = builder.insert_element(ir.VectorType(value.type, 1)(None), value, _INT32(0))
    return _pick(builder, single, [0] * count)


def _is_float(row: Any) -> bool:
    return isinstance(row.type.element, ir.FloatType)


def _sum(builder: Any, left: Any, right: Any) -> Any:
    if _is_float(left):
        return builder.fadd(left, right, flags=_ANY_ORDER)
    if left.type.element == _INT32:
        return builder.add(left, right)
    name, kind = f"llvm.sadd.sat.v{left.type.count}i16", ir.FunctionType(left.type, [left.type] * 2)
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [left, right])


def _total(builder: Any, row: Any) -> Any:
    while (half := row.type.count // 2) > 0:
        low, high = _pick(builder, row, range(half)), _pick(builder, row, range(half, 2 * half))
        row = _sum(builder, low, high)
    return builder.extract_element(row, _INT32(0))


def _paired_products(builder: Any, left: Any, right: Any) -> Any:
    """Sums of neighboring 16-bit products, in the form that LLVM turns into one instruction."""
    count = left.type.count
    wide = ir.VectorType(_INT32, count)
    products = builder.mul(builder.sext(left, wide), builder.sext(right, wide))
    evens, odds = (_pick(builder, products, range(first, count, 2)) for first in (0, 1))
    return builder.add(evens, odds)


@intrinsic
def load(_context: Any, table: Any, index: Any) -> Any:
    """A row of a struct's two-dimensional field."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.load(_row_pointer(context, builder, table, *arguments), align=2)

    return Vector(table.dtype, table.shape[-1])(table, types.int64), generate


@intrinsic
def store(_context: Any, table: Any, index: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _row_pointer(context, builder, table, *arguments[:2]), align=2)

    return types.void(table, types.int64, Vector(table.dtype, table.shape[-1])), generate


@inline
def add_into(table: Any, index: int, row: Row) -> None:
    store(table, index, add(load(table, index), row))


@intrinsic
def zeros(_context: Any, table: Any) -> Any:
    """A row of zeros that fits the table."""
    row = Vector(table.dtype, table.shape[-1])
    return row(table), lambda context, _b, _s, _a: context.get_value_type(row)(None)


@intrinsic
def add(_context: Any, left: Any, right: Any) -> Any:
    return left(left, left), lambda _c, builder, _s, args: _sum(builder, *args)


@intrinsic
def subtract(_context: Any, left: Any, right: Any) -> Any:
    """Of integers that are not negative."""
    return left(left, left), lambda _c, builder, _s, args: builder.sub(*args)


@intrinsic
def where_positive(_context: Any, test: Any, row: Any) -> Any:
    """The row, with zero wherever `test` is not above zero."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        zero = arguments[0].type(None)
        compare = builder.fcmp_ordered if _is_float(zero) else builder.icmp_signed
        return builder.select(compare(">", arguments[0], zero), arguments[1], zero)

    return row(row, row), generate


@intrinsic
def scale(_context: Any, factor: Any, row: Any) -> Any:
    """Of floats."""
    return row(row.dtype, row), lambda _c, builder, _s, args: builder.fmul(
        _spread(builder, args[0], row.count), args[1], flags=_ANY_ORDER
    )


@intrinsic
def dot(_context: Any, left: Any, right: Any) -> Any:
    floats = left.dtype == types.float32

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        if floats:
            return _total(builder, builder.fmul(*arguments, flags=_ANY_ORDER))
        return builder.sext(_total(builder, _paired_products(builder, *arguments)), ir.IntType(64))

    return (types.float32 if floats else types.int64)(left, left), generate


@intrinsic(prefer_literal=True)
def transform(_context: Any, row: Any, matrix: Any, shift: Any) -> Any:
    """A 16-bit row times a matrix, divided by 2**shift and rounded.

    Row i of the matrix holds the weights of inputs 2i and 2i + 1, in pairs by output. There
    are at most 128 outputs.
    """
    outputs = matrix.shape[-1] // 2
    result = Vector(types.int16, outputs)

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        inputs = cgutils.alloca_once_value(builder, arguments[0])
        pairs = builder.bitcast(inputs, _INT32.as_pointer())
        has_wide_registers = "+avx512bw" in context.codegen().magic_tuple()[2]
        at_once = _REGISTERS_OF_SUMS * (16 if has_wide_registers else 8)
        lanes, parts = min(outputs, at_once), []
        narrow, wide = ir.VectorType(ir.IntType(16), 2 * lanes), ir.VectorType(_INT32, lanes)
        for part in range(outputs // lanes):
            sums = [cgutils.alloca_once_value(builder, wide(None)) for _ in range(at_once // lanes)]
            with cgutils.for_range(builder, cgutils.intp_t(row.count // 2 // len(sums))) as loop:
                first = builder.mul(loop.index, cgutils.intp_t(len(sums)))
                for offset, place in enumerate(sums):
                    line = builder.add(first, cgutils.intp_t(offset))
                    pair = builder.load(builder.gep(pairs, [line]), align=2)
                    both = builder.bitcast(_spread(builder, pair, lanes), narrow)
                    weights = _row_pointer(context, builder, matrix, arguments[1], line)
                    weights = builder.bitcast(weights, narrow.as_pointer())
                    weights = builder.load(builder.gep(weights, [_INT32(part)]), align=2)
                    products = _paired_products(builder, both, weights)
                    builder.store(builder.add(builder.load(place), products), place)
            half = wide([1 << shift.literal_value - 1] * lanes)
            parts.append(reduce(builder.add, map(builder.load, sums), half))
        total = _pick(builder, parts[0], range(outputs), *parts[1:])
        scaled = builder.ashr(total, total.type([shift.literal_value] * outputs))
        for comparison, limit in (("<", -(2**15)), (">", 2**15 - 1)):
            bound = scaled.type([limit] * outputs)
            scaled = builder.select(builder.icmp_signed(comparison, scaled, bound), bound, scaled)
        return builder.trunc(scaled, context.get_value_type(result))

    return result(row, matrix, shift), generate
