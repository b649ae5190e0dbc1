"""Eight bit sets changed at once, which the compiler would otherwise do one by one."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

_LANES = 8
_VECTOR = ir.VectorType(ir.IntType(64), _LANES)


@intrinsic
def narrow_lanes(_context: Any, sets: Any, lanes: Any, bits: Any) -> Any:
    """Keep only `bits` in each of eight int64 `sets` whose index is in the low byte of `lanes`."""
    if sets.shape != (_LANES,) or sets.dtype != types.int64:
        return None

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        data = context.make_array(sets)(context, builder, arguments[0]).data
        place = builder.bitcast(data, _VECTOR.as_pointer())
        first = builder.insert_element(_VECTOR(ir.Undefined), arguments[2], ir.IntType(32)(0))
        spread = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), _LANES)(None))
        chosen = builder.bitcast(
            builder.trunc(arguments[1], ir.IntType(_LANES)), ir.VectorType(ir.IntType(1), _LANES)
        )
        before = builder.load(place, align=8)
        builder.store(builder.select(chosen, builder.and_(before, spread), before), place, 8)

    return types.void(sets, types.int64, types.int64), generate
