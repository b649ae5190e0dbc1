"""Sixteen 32-bit integers as one value in compiled code, with the operators of a plain integer.

A function without branches thus serves one case or sixteen at once. An integer that meets lanes
is spread over them, cut to 32 bits. A comparison gives -1 or 0 in each lane, for `where`.
These are LLVM's portable vectors: every processor gives the same results.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_cast
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, models, register_model

LANE_COUNT = 16
Lanes = Any  # in compiled code, sixteen integers or a plain one

_LANE, _WORD = ir.IntType(32), ir.IntType(64)
_VECTOR = ir.VectorType(_LANE, LANE_COUNT)


class LanesType(types.Type):
    def __init__(self, lane: Any, count: int) -> None:
        self.lane, self.count = lane, count
        super().__init__(f"Lanes({lane}, {count})")

    @property
    def vector(self) -> Any:
        return ir.VectorType(ir.IntType(self.lane.bitwidth), self.count)

    def can_convert_from(self, _context: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, types.Integer) else None

    def unify(self, _context: Any, other: Any) -> Any:
        return self if isinstance(other, types.Integer) else None


_LANES = LanesType(types.int32, LANE_COUNT)


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, kind.vector)


@lower_cast(types.IntegerLiteral, LanesType)
@lower_cast(types.Integer, LanesType)
def _spread(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    lane = context.cast(builder, value, source, target.lane)
    first = builder.insert_element(target.vector(ir.Undefined), lane, _LANE(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_LANE, target.count)(None))


def _define(function: Any, arity: int, generate: Callable[..., Any]) -> None:
    @infer_global(function)
    class OnLanes(AbstractTemplate):
        def generic(self, arguments: Any, _keywords: Any) -> Any:
            kind = next((each for each in arguments if isinstance(each, LanesType)), None)
            return kind and kind(*[kind] * arity)

    lower_builtin(function, *[LanesType] * arity)(
        lambda _c, builder, _s, args: generate(builder, *args)
    )


def _comparison(symbol: str) -> Callable[..., Any]:
    return lambda builder, *pair: builder.sext(builder.icmp_signed(symbol, *pair), pair[0].type)


for _name, _instruction in [
    *(("add", "add"), ("sub", "sub"), ("mul", "mul"), ("lshift", "shl"), ("rshift", "ashr")),
    *(("and", "and_"), ("or", "or_"), ("xor", "xor")),
]:
    for _form in f"__{_name}__", f"__i{_name}__":
        _define(getattr(operator, _form), 2, getattr(ir.IRBuilder, _instruction))
for _name, _symbol in {
    "eq": "==",
    "ne": "!=",
    "lt": "<",
    "le": "<=",
    "gt": ">",
    "ge": ">=",
}.items():
    _define(getattr(operator, _name), 2, _comparison(_symbol))
_define(operator.neg, 1, lambda builder, lanes: builder.sub(lanes.type(None), lanes))
_define(operator.invert, 1, ir.IRBuilder.not_)


def call_llvm(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _data(context: Any, builder: Any, row: Any, value: Any) -> Any:
    return context.make_array(row)(context, builder, value).data


@intrinsic
def spread(_context: Any, value: Any) -> Any:
    return _LANES(_LANES), lambda _c, _b, _s, args: args[0]


@intrinsic
def where(_context: Any, test: Any, if_true: Any, if_false: Any) -> Any:
    """`bits.select`, lane by lane."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        holds = builder.icmp_signed("!=", arguments[0], arguments[0].type(None))
        return builder.select(holds, *arguments[1:])

    kind = _LANES if _LANES in (test, if_true, if_false) else types.int64
    return kind(_LANES if test == _LANES else types.boolean, kind, kind), generate


@intrinsic
def count_lane_bits(_context: Any, lanes: Any) -> Any:
    return _LANES(_LANES), lambda _c, builder, _s, args: call_llvm(
        builder, "llvm.ctpop.v16i32", _VECTOR, *args
    )


@intrinsic
def total(_context: Any, lanes: Any) -> Any:
    """Their sum, which must fit 32 bits."""
    return types.int64(_LANES), lambda _c, builder, _s, args: builder.sext(
        call_llvm(builder, "llvm.vector.reduce.add.v16i32", _LANE, *args), _WORD
    )


def _loader(count: int) -> Any:
    """The first so many of an array's signed integers, repeated to fill the lanes."""

    def load(_context: Any, row: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            data = _data(context, builder, row, arguments[0])
            stored = ir.VectorType(context.get_data_type(row.dtype), count)
            values = builder.load(builder.bitcast(data, stored.as_pointer()), align=1)
            order = _VECTOR([lane % count for lane in range(LANE_COUNT)])
            return builder.sext(builder.shuffle_vector(values, values, order), _VECTOR)

        return (_LANES(row), generate) if row.layout == "C" and row.dtype.bitwidth <= 32 else None

    return intrinsic(load)


load, load_twice = _loader(LANE_COUNT), _loader(LANE_COUNT // 2)


@intrinsic
def store(_context: Any, row: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        data = _data(context, builder, row, arguments[0])
        builder.store(arguments[1], builder.bitcast(data, _VECTOR.as_pointer()), align=1)

    return (types.void(row, _LANES), generate) if _is_table(row) else None


def _is_table(row: Any) -> bool:
    return bool(row.layout == "C" and row.dtype == types.int32)


def _gather(builder: Any, data: Any, index: Any) -> Any:
    found = _VECTOR(ir.Undefined)
    for lane in map(_LANE, range(LANE_COUNT)):
        entry = builder.load(builder.gep(data, [builder.extract_element(index, lane)]))
        found = builder.insert_element(found, entry, lane)
    return found


def _permute(builder: Any, data: Any, size: int, index: Any) -> Any:
    """The table as one or two registers, from which one instruction picks."""
    rows = builder.bitcast(data, _VECTOR.as_pointer())
    low = builder.load(rows, align=4)
    if size == LANE_COUNT:
        return call_llvm(builder, "llvm.x86.avx512.permvar.si.512", _VECTOR, low, index)
    high = builder.load(builder.gep(rows, [_LANE(1)]), align=4)
    return call_llvm(builder, "llvm.x86.avx512.vpermi2var.d.512", _VECTOR, low, index, high)


def table_lookup(size: int, portably: bool = False) -> Any:
    """`table[index % size]` for an int32 table of 16 or 32 entries."""

    def lookup(_context: Any, table: Any, index: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            data, place = _data(context, builder, table, arguments[0]), arguments[1]
            if index != _LANES:
                entry = builder.load(builder.gep(data, [builder.and_(place, _WORD(size - 1))]))
                return builder.sext(entry, _WORD)
            if portably or "+avx512f" not in context.codegen().magic_tuple()[2]:
                return _gather(builder, data, builder.and_(place, _VECTOR([size - 1] * LANE_COUNT)))
            return _permute(builder, data, size, place)

        kind = _LANES if index == _LANES else types.int64
        return (kind(table, kind), generate) if _is_table(table) else None

    return intrinsic(lookup)


lookup16, lookup32 = table_lookup(16), table_lookup(32)
