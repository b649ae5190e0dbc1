"""Products of the network's rows, which in play are lanes of int16."""

from functools import reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from rollsim.compiled import lanes
from rollsim.compiled.lanes import LanesType, call_llvm, repeated, shuffled

_INT32 = ir.IntType(32)
_PIECE = 32
_REGISTERS_OF_SUMS = 8  # with fewer, each multiplication waits for the one before


def _paired_products(builder: Any, left: Any, right: Any) -> Any:
    """Sums of neighboring 16-bit products, in the form that LLVM turns into one instruction."""
    count = left.type.count
    wide = ir.VectorType(_INT32, count)
    products = builder.mul(builder.sext(left, wide), builder.sext(right, wide))
    evens, odds = (shuffled(builder, products, range(first, count, 2)) for first in (0, 1))
    return builder.add(evens, odds)


@intrinsic
def dot(_context: Any, left: Any, _right: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        # LLVM finds its one instruction only in short pieces of a row.
        pieces = (range(first, first + _PIECE) for first in range(0, left.count, _PIECE))
        pairs = ([shuffled(builder, row, piece) for row in arguments] for piece in pieces)
        products = reduce(builder.add, (_paired_products(builder, *pair) for pair in pairs))
        total = call_llvm(builder, "vector.reduce.add", _INT32, products)
        return builder.sext(total, ir.IntType(64))

    return types.int64(left, left), generate


@intrinsic(prefer_literal=True)
def transform(_context: Any, row: Any, matrix: Any, shift: Any) -> Any:
    """A 16-bit row times a matrix, divided by 2**shift and rounded.

    Row i of the matrix holds the weights of inputs 2i and 2i + 1, in pairs by output. There
    are at most 128 outputs.
    """
    outputs = matrix.shape[-1] // 2
    result = LanesType(types.int16, outputs)

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        inputs = cgutils.alloca_once_value(builder, arguments[0])
        pairs = builder.bitcast(inputs, _INT32.as_pointer())
        at_once = _REGISTERS_OF_SUMS * (16 if lanes.has_feature(context, "avx512bw") else 8)
        width, parts = min(outputs, at_once), []
        narrow, wide = ir.VectorType(ir.IntType(16), 2 * width), ir.VectorType(_INT32, width)
        for part in range(outputs // width):
            sums = [cgutils.alloca_once_value(builder, wide(None)) for _ in range(at_once // width)]
            with cgutils.for_range(builder, cgutils.intp_t(row.count // 2 // len(sums))) as loop:
                first = builder.mul(loop.index, cgutils.intp_t(len(sums)))
                for offset, place in enumerate(sums):
                    line = builder.add(first, cgutils.intp_t(offset))
                    pair = builder.load(builder.gep(pairs, [line]), align=2)
                    both = builder.bitcast(repeated(builder, pair, width), narrow)
                    weights = lanes.pointer_into(
                        context, builder, matrix, arguments[1], line, narrow
                    )
                    weights = builder.load(builder.gep(weights, [_INT32(part)]), align=2)
                    products = _paired_products(builder, both, weights)
                    builder.store(builder.add(builder.load(place), products), place)
            half = wide([1 << shift.literal_value - 1] * width)
            parts.append(reduce(builder.add, map(builder.load, sums), half))
        total = shuffled(builder, parts[0], range(outputs), *parts[1:])
        scaled = builder.ashr(total, total.type([shift.literal_value] * outputs))
        for comparison, limit in (("<", -(2**15)), (">", 2**15 - 1)):
            bound = scaled.type([limit] * outputs)
            scaled = builder.select(builder.icmp_signed(comparison, scaled, bound), bound, scaled)
        return builder.trunc(scaled, context.get_value_type(result))

    return result(row, matrix, shift), generate
