"""Kernels that read a game's facts: any one by its index, for many moves; or all, for one move.

Each fact of a move has a loop of its own, so the choice of the fact and all that depends on the
position alone are worked out once for the whole batch.
"""

import inspect
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from rollsim.compiled.jit import Struct, inline, kernel
from rollsim.compiled.structs import address_of, layout

BATCH_SIZE = 64
BATCH = layout(
    move=np.int64,  # room for a batch of one
    moves_at=np.int64,
    chosen=np.int64,  # the moves to read, as bits; never none
    weight=np.int64,  # 0 to test the moves, in place of summing
    carry=np.int64,  # -1 to add to the sums, or 0 to replace them
    # A move passes if `(fact & mask) + offset`, which may wrap around, is at most the limit.
    mask=np.int64,
    offset=np.int64,
    limit=np.int64,
    sums=(np.int64, BATCH_SIZE),  # by move: its fact times the weight
)
_WORD = ir.IntType(64)


@inline
def choose_one(batch: Struct, move: int) -> None:
    batch.move, batch.moves_at, batch.chosen = move, address_of(batch), 1


def _callers(typing: Any, functions: Sequence[Any], setup: Any, position: Any) -> list[Any]:
    """For each fact, what emits a call of it, given the setup, the position and a move."""

    def caller(function: Any) -> Any:
        callee, count = types.Dispatcher(function), _argument_count(function)
        signature = typing.resolve_function_type(callee, (setup, position, types.int64)[:count], {})

        def emit(context: Any, builder: Any, *given: Any) -> Any:
            value = context.get_function(callee, signature)(builder, list(given[:count]))
            return context.cast(builder, value, signature.return_type, types.int64)

        return emit

    return list(map(caller, functions))


def _argument_count(function: Any) -> int:
    return len(inspect.signature(function.py_func).parameters)


def row_reader_of(functions: Sequence[Any]) -> Any:
    """The kernel `read(setup, position, move, address, stride)`, which stores every fact."""

    @intrinsic
    def store_all(typing: Any, setup: Any, position: Any, _move: Any, _at: Any, _by: Any) -> Any:
        callers = _callers(typing, functions, setup, position)

        def generate(context: Any, builder: Any, _signature: Any, given: Any) -> Any:
            # With no store between them, facts share whatever they both work out.
            values, place = [emit(context, builder, *given[:3]) for emit in callers], given[3]
            for value in values:
                builder.store(value, builder.inttoptr(place, _WORD.as_pointer()))
                place = builder.add(place, given[4])
            return place

        return types.int64(setup, position, *[types.int64] * 3), generate

    def read_row(setup: Struct, position: Struct, move: int, address: int, stride: int) -> int:
        return store_all(setup, position, move, address, stride)

    return kernel(read_row)


def reader_of(functions: Sequence[Any]) -> Any:
    """The kernel `read(setup, position, index, batch)`, which gives the last value that it read.

    When it tests moves, it gives those that pass, as bits.
    """

    @intrinsic
    def switch(typing: Any, setup: Any, position: Any, _index: Any, batch: Any) -> Any:
        callers = _callers(typing, functions, setup, position)

        def generate(context: Any, builder: Any, _signature: Any, given: Any) -> Any:
            # LLVM lifts nothing out of a loop unless it knows that the sums overlap nothing.
            builder.function.args[-1].add_attribute("noalias")
            result, end = cgutils.alloca_once_value(builder, _WORD(0)), builder.append_basic_block()
            choice = builder.switch(given[2], end)
            for which, function in enumerate(functions):
                choice.add_case(which, case := builder.append_basic_block())
                builder.position_at_end(case)
                value_of = partial(callers[which], context, builder, *given[:2])
                if _argument_count(function) == 2:
                    builder.store(value_of(), result)
                else:
                    builder.store(_for_each_move(builder, given[3], value_of), result)
                builder.branch(end)
            builder.position_at_end(end)
            return builder.load(result)

        return types.int64(setup, position, types.int64, batch), generate

    def read(setup: Struct, position: Struct, index: int, batch: Struct) -> int:
        return switch(setup, position, index, batch)

    return kernel(read)


def _for_each_move(builder: Any, batch: Any, value_of: Any) -> Any:
    """Emit a loop that fills the sums, and one that tests the moves. The weight picks one."""

    def field(name: str) -> Any:
        return cgutils.get_record_member(builder, batch, BATCH.offset(name), _WORD)

    names = "moves_at", "chosen", "weight", "carry", "mask", "offset", "limit"
    moves_at, chosen, weight, carry, mask, offset, limit = (builder.load(field(n)) for n in names)
    moves = builder.inttoptr(moves_at, _WORD.as_pointer())
    result = cgutils.alloca_once_value(builder, _WORD(0))
    with builder.if_else(builder.icmp_signed("==", weight, _WORD(0))) as (testing, summing):
        with testing, _each_bit(builder, chosen) as place:
            value = _opaque(builder, value_of(builder.load(builder.gep(moves, [place]))))
            passes = builder.icmp_signed(
                "<=", builder.add(builder.and_(value, mask), offset), limit
            )
            bit = builder.shl(_opaque(builder, builder.zext(passes, _WORD)), place)
            builder.store(builder.or_(builder.load(result), bit), result)
        with summing, _each_bit(builder, chosen) as place:
            value = _opaque(builder, value_of(builder.load(builder.gep(moves, [place]))))
            stored = builder.gep(field("sums"), [place])
            total = builder.add(
                builder.and_(builder.load(stored), carry), builder.mul(value, weight)
            )
            builder.store(total, stored)
            builder.store(value, result)
    return builder.load(result)


@contextmanager
def _each_bit(builder: Any, bits: Any) -> Iterator[Any]:
    """Emit a loop over the places of some bits, of which there must be one at least."""
    left = cgutils.alloca_once_value(builder, bits)
    loop, done = builder.append_basic_block(), builder.append_basic_block()
    builder.branch(loop)
    builder.position_at_end(loop)
    bits = builder.load(left)
    yield builder.cttz(bits, cgutils.true_bit)
    rest = builder.and_(bits, builder.sub(bits, _WORD(1)))
    builder.store(rest, left)
    builder.cbranch(builder.icmp_unsigned("!=", rest, _WORD(0)), loop, done)
    builder.position_at_end(done)


def _opaque(builder: Any, value: Any) -> Any:
    """LLVM would turn arithmetic on a yes or no into a branch, which no processor can predict."""
    hidden = builder.asm(ir.FunctionType(_WORD, [_WORD]), "", "=r,0", [value], side_effect=False)
    hidden.attributes.add("readnone")
    return hidden
