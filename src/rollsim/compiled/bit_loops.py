"""`for index in each_bit(bits)` in compiled code, which costs what the loop by hand would."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import intrinsic, lower_builtin, models, register_model


class _BitsLeft(types.SimpleIteratorType):
    """A pointer to the bits that a loop has yet to visit."""


register_model(_BitsLeft)(models.OpaqueModel)
BITS_LEFT = _BitsLeft("BitsLeft", types.int64)


def start_loop(builder: Any, bits: Any) -> Any:
    return builder.bitcast(cgutils.alloca_once_value(builder, bits), cgutils.voidptr_t)


@intrinsic
def each_bit(_context: Any, bits: Any) -> Any:
    """The indices of the set bits, lowest first."""
    return BITS_LEFT(types.int64), lambda _c, builder, _s, args: start_loop(builder, args[0])


@lower_builtin("iternext", _BitsLeft)
@iternext_impl(RefType.UNTRACKED)
def _next_bit(_context: Any, builder: Any, _signature: Any, arguments: Any, result: Any) -> None:
    place = builder.bitcast(arguments[0], ir.IntType(64).as_pointer())
    bits = builder.load(place)
    result.set_valid(more := builder.icmp_unsigned("!=", bits, bits.type(0)))
    with builder.if_then(more):
        result.yield_(builder.cttz(bits, cgutils.true_bit))
        builder.store(builder.and_(bits, builder.sub(bits, bits.type(1))), place)
