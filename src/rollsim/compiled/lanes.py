"""Several numbers as one value in compiled code: sixteen int32, eight int64, or a table's row.

Lanes of integers take the operators of a plain integer, so a function without branches serves one
case or many at once. An integer that meets lanes is spread over them, cut to their width. A
comparison gives -1 or 0 in each lane, for `where`. These are LLVM's portable vectors, so every
processor gives the same integers, with the widest instructions that it has.
"""

import operator
from collections.abc import Callable, Iterable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.core.imputils import lower_cast
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, models, register_model

from rollsim.compiled.bits import lowest_bit
from rollsim.compiled.jit import inline

LANE_COUNT, WIDE_LANE_COUNT = 16, 8
Lanes = Any  # in compiled code, lanes or a plain integer

_INT32, _WORD = ir.IntType(32), ir.IntType(64)


class LanesType(types.Type):
    def __init__(self, lane: Any, count: int) -> None:
        self.lane, self.count = lane, count
        super().__init__(f"Lanes({lane}, {count})")

    @property
    def vector(self) -> Any:
        is_float = self.lane == types.float32
        element = ir.FloatType() if is_float else ir.IntType(self.lane.bitwidth)
        return ir.VectorType(element, self.count)

    def can_convert_from(self, _context: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, types.Integer) else None

    def unify(self, _context: Any, other: Any) -> Any:
        return self if isinstance(other, types.Integer) else None


NARROW, _WIDE = LanesType(types.int32, LANE_COUNT), LanesType(types.int64, WIDE_LANE_COUNT)
_HALF = LanesType(types.int32, WIDE_LANE_COUNT)


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, kind.vector)


def call_llvm(builder: Any, name: str, result: Any, *arguments: Any, flags: Any = ()) -> Any:
    """Call one of LLVM's own functions, in its version for the last argument's vector."""
    vector = arguments[-1].type
    if not name.startswith("x86."):
        name += f".v{vector.count}{vector.element.intrinsic_name}"
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}")
    return builder.call(function, arguments, fastmath=flags)


def has_feature(context: Any, feature: str) -> bool:
    return f"+{feature}" in context.codegen().magic_tuple()[2]


def shuffled(builder: Any, first: Any, order: Iterable[int], second: Any = None) -> Any:
    """The lanes of one or two LLVM vectors, in this order."""
    places = list(order)
    mask = ir.VectorType(_INT32, len(places))(places)
    return builder.shuffle_vector(first, first if second is None else second, mask)


def repeated(builder: Any, value: Any, count: int) -> Any:
    """An LLVM vector with one value in every lane."""
    single = builder.insert_element(
        ir.VectorType(value.type, count)(ir.Undefined), value, _INT32(0)
    )
    return shuffled(builder, single, [0] * count)


def pointer_into(context: Any, builder: Any, array: Any, value: Any, at: Any, vector: Any) -> Any:
    """An LLVM pointer to a vector that starts at an array's element, or at a table's row."""
    if array.ndim == 2:
        at = builder.mul(at, _WORD(array.shape[-1]))
    data = context.make_array(array)(context, builder, value).data
    return builder.bitcast(builder.gep(data, [at]), vector.as_pointer())


def _lanes_among(*kinds: Any) -> Any:
    return next((each for each in kinds if isinstance(each, LanesType)), None)


def _lanes_for(array: Any) -> LanesType:
    """A row of a struct's two-dimensional field, or 512 bits of a one-dimensional array."""
    if array.layout != "C":
        raise TypingError("Lanes need an array without gaps.")
    if array.ndim == 2:
        return LanesType(array.dtype, array.shape[-1])
    return _WIDE if array.dtype.bitwidth == 64 else NARROW


@lower_cast(types.IntegerLiteral, LanesType)
@lower_cast(types.Integer, LanesType)
def _spread(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    return repeated(builder, context.cast(builder, value, source, target.lane), target.count)


def _define(function: Any, arity: int, generate: Callable[..., Any]) -> None:
    @infer_global(function)
    class OnLanes(AbstractTemplate):
        def generic(self, arguments: Any, _keywords: Any) -> Any:
            kind = _lanes_among(*arguments)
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


def _lane_by_lane(name: str) -> Callable[..., Any]:
    return lambda _c, builder, _s, args: call_llvm(builder, name, args[0].type, *args)


def _reduction(name: str) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        lane = arguments[0].type.element
        return builder.sext(call_llvm(builder, f"vector.reduce.{name}", lane, *arguments), _WORD)

    def reduce(_context: Any, lanes: Any) -> Any:
        return types.int64(lanes), generate

    reduce.__name__ = name  # numba names the intrinsic after it
    return intrinsic(reduce)


# A sum wraps around at the width of one lane.
total, highest, lowest, any_bits = map(_reduction, ("add", "smax", "smin", "or"))


@intrinsic
def any_lane(_context: Any, lanes: Any) -> Any:
    """Whether some lane, or a plain integer, is not 0."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        value = arguments[0]
        if isinstance(lanes, LanesType):
            value = call_llvm(builder, "vector.reduce.or", value.type.element, value)
        return builder.icmp_signed("!=", value, value.type(0))

    return types.boolean(lanes), generate


@intrinsic
def needed_bits(_context: Any, lanes: Any) -> Any:
    """At least the bits that some lane has, for skipping work that no lane needs.

    With AVX-512 this gives all bits, as a mispredicted branch costs more than the work.
    """

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        if has_feature(context, "avx512f"):
            return _WORD(-1)
        lane = arguments[0].type.element
        return builder.sext(call_llvm(builder, "vector.reduce.or", lane, *arguments), _WORD)

    return types.int64(lanes), generate


@intrinsic
def counts_bits_slowly(_context: Any) -> Any:
    """Whether `count_lane_bits` takes several instructions, so that it pays to call it less."""
    return types.boolean(), lambda context, _b, _s, _a: context.get_constant(
        types.boolean, not has_feature(context, "avx512vpopcntdq")
    )


@intrinsic
def count_lane_bits(_context: Any, lanes: Any) -> Any:
    if isinstance(lanes, LanesType):
        return lanes(lanes), _lane_by_lane("ctpop")
    return types.int64(types.int64), lambda _c, builder, _s, args: builder.ctpop(args[0])


@intrinsic
def maximum(_context: Any, left: Any, right: Any) -> Any:
    return left(left, left), _lane_by_lane("smax")


@intrinsic
def minimum(_context: Any, left: Any, right: Any) -> Any:
    return left(left, left), _lane_by_lane("smin")


@intrinsic
def spread(_context: Any, value: Any) -> Any:
    return NARROW(NARROW), lambda _c, _b, _s, args: args[0]


@intrinsic
def spread_wide(_context: Any, value: Any) -> Any:
    return _WIDE(_WIDE), lambda _c, _b, _s, args: args[0]


@intrinsic
def counting_from(_context: Any, first: Any) -> Any:
    """Eight int32 in a row."""
    steps = _HALF.vector(list(range(WIDE_LANE_COUNT)))
    return _HALF(_HALF), lambda _c, builder, _s, args: builder.add(args[0], steps)


@intrinsic
def first_half(_context: Any, _lanes: Any) -> Any:
    return _HALF(NARROW), lambda _c, builder, _s, args: shuffled(
        builder, args[0], range(_HALF.count)
    )


@intrinsic
def narrowed(_context: Any, lanes: Any) -> Any:
    """As many lanes, each cut to 32 bits."""
    kind = LanesType(types.int32, lanes.count)
    return kind(lanes), lambda _c, builder, _s, args: builder.trunc(args[0], kind.vector)


@intrinsic
def view(_context: Any, lanes: Any, dtype: Any) -> Any:
    """The same bits as lanes of another width, the low ones first."""
    lane = dtype.instance_type
    kind = LanesType(lane, lanes.count * lanes.lane.bitwidth // lane.bitwidth)
    return kind(lanes, dtype), lambda _c, builder, _s, args: builder.bitcast(args[0], kind.vector)


@intrinsic
def zeros(_context: Any, array: Any) -> Any:
    """Zeros in lanes that fit the array."""
    kind = _lanes_for(array)
    return kind(array), lambda _c, _b, _s, _a: kind.vector(None)


@intrinsic
def where(_context: Any, test: Any, if_true: Any, if_false: Any) -> Any:
    """`bits.select`, lane by lane."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        holds = builder.icmp_signed("!=", arguments[0], arguments[0].type(None))
        return builder.select(holds, *arguments[1:])

    kind = _lanes_among(test, if_true, if_false) or types.int64
    return kind(_lanes_among(test) or types.boolean, kind, kind), generate


@intrinsic
def where_bits(_context: Any, bits: Any, if_set: Any, if_clear: Any) -> Any:
    """Lane n follows bit n of an integer."""
    kind = _lanes_among(if_set, if_clear)

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        low_bits = builder.trunc(arguments[0], ir.IntType(kind.count))
        chosen = builder.bitcast(low_bits, ir.VectorType(ir.IntType(1), kind.count))
        return builder.select(chosen, *arguments[1:])

    return kind(types.int64, kind, kind), generate


def _loader(copies: int) -> Any:
    """Loads from an element or a row on, with no check of bounds. Small integers are widened."""

    def load(_context: Any, array: Any, at: Any = 0) -> Any:
        kind = _lanes_for(array)
        stored = LanesType(array.dtype, kind.count // copies)

        def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            place = pointer_into(context, builder, array, arguments[0], arguments[1], stored.vector)
            values = builder.load(place, align=1)
            if copies > 1:
                values = shuffled(builder, values, [*range(stored.count)] * copies)
            return builder.sext(values, kind.vector)

        return kind(array, types.int64), generate

    return intrinsic(load)


load, load_twice = _loader(1), _loader(2)


@intrinsic
def store(_context: Any, array: Any, lanes: Any, at: Any = 0) -> Any:
    kind = _lanes_for(array)

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        place = pointer_into(context, builder, array, arguments[0], arguments[2], kind.vector)
        builder.store(arguments[1], place, align=1)

    return (types.void(array, kind, types.int64), generate) if kind.lane == array.dtype else None


@inline
def next_run(bits: int) -> tuple[int, int, int]:
    """Find eight bits in a row that hold the lowest set one: their start, them, and the rest."""
    first = min(lowest_bit(bits), 64 - WIDE_LANE_COUNT)
    return first, bits >> first, bits & -(1 << WIDE_LANE_COUNT) << first
