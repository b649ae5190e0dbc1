"""Small tables that lanes look up all at once, by the quickest way that the processor has."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from rollsim.compiled.jit import inline
from rollsim.compiled.lanes import LANE_COUNT, NARROW, Lanes, call_llvm, has_feature, shuffled

_INT32, _WORD = ir.IntType(32), ir.IntType(64)


def _gather(builder: Any, data: Any, index: Any) -> Any:
    found = index.type(ir.Undefined)
    for lane in map(_INT32, range(index.type.count)):
        entry = builder.load(builder.gep(data, [builder.extract_element(index, lane)]))
        found = builder.insert_element(found, entry, lane)
    return found


def _permute(builder: Any, data: Any, size: int, index: Any) -> Any:
    """Hold the table in one or two registers, from which one instruction picks."""
    vector, rows = index.type, builder.bitcast(data, index.type.as_pointer())
    if size < vector.count:
        half = builder.bitcast(data, ir.VectorType(vector.element, size).as_pointer())
        low = shuffled(builder, builder.load(half, align=4), [*range(size)] * 2)
    else:
        low = builder.load(rows, align=4)
    if size <= vector.count:
        return call_llvm(builder, "x86.avx512.permvar.si.512", vector, low, index)
    high = builder.load(builder.gep(rows, [_INT32(1)]), align=4)
    return call_llvm(builder, "x86.avx512.vpermi2var.d.512", vector, low, index, high)


def _by_sign(builder: Any, *low_high_and_sign: Any) -> Any:
    """LLVM would turn a plain `select` into a mask and a comparison, which is slower."""
    floats = ir.VectorType(ir.FloatType(), 8)
    arguments = [builder.bitcast(each, floats) for each in low_high_and_sign]
    chosen = call_llvm(builder, "x86.avx.blendv.ps.256", floats, *arguments)
    return builder.bitcast(chosen, low_high_and_sign[0].type)


def _permute_by_eights(builder: Any, data: Any, size: int, index: Any) -> Any:
    """AVX2 picks among eight entries at a time. The index's higher bits then choose the eight."""
    eight = ir.VectorType(_INT32, 8)
    rows = builder.bitcast(data, eight.as_pointer())
    parts = [builder.load(builder.gep(rows, [_INT32(n)]), align=4) for n in range(size // 8)]
    halves = []
    for first in 0, 8:
        places, bit = shuffled(builder, index, range(first, first + 8)), 3
        found = [call_llvm(builder, "x86.avx2.permd", eight, part, places) for part in parts]
        while len(found) > 1:
            sign = builder.shl(places, eight([31 - bit] * 8))
            pairs = zip(found[::2], found[1::2], strict=True)
            found, bit = [_by_sign(builder, *pair, sign) for pair in pairs], bit + 1
        halves += found
    return shuffled(builder, halves[0], range(LANE_COUNT), halves[1])


def table_lookup(size: int, portably: bool = False) -> Any:
    """`table[index % size]`, for 8, 16 or 32 int32. With AVX2, the cost grows with the size."""

    def lookup(_context: Any, table: Any, index: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            data = context.make_array(table)(context, builder, arguments[0]).data
            place = arguments[1]
            if index != NARROW:
                entry = builder.load(builder.gep(data, [builder.and_(place, _WORD(size - 1))]))
                return builder.sext(entry, _WORD)
            if not portably and has_feature(context, "avx512f"):
                return _permute(builder, data, size, place)
            if not portably and has_feature(context, "avx2"):
                return _permute_by_eights(builder, data, size, place)
            return _gather(builder, data, builder.and_(place, place.type([size - 1] * LANE_COUNT)))

        kind = NARROW if index == NARROW else types.int64
        fits = table.layout == "C" and table.dtype == NARROW.lane
        return (kind(table, kind), generate) if fits else None

    return intrinsic(lookup)


lookup8, lookup16, lookup32 = map(table_lookup, (8, 16, 32))


def nibble_table(entries: Any) -> np.ndarray:
    """Rows of 64 numbers from 0 to 15, each row packed into eight int32 for `lookup_nibble`."""
    rows = np.reshape(entries, (*np.shape(entries)[:-1], 8, 8))
    return (rows << 4 * np.arange(8)[:, None]).sum(axis=-2).astype(np.int32)


@inline
def lookup_nibble(table: np.ndarray, index: Lanes) -> Lanes:
    return lookup8(table, index) >> (index >> 1 & 28) & 15
