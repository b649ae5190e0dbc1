"""Records as C would use them: on the stack, copied whole, and reached by address."""

from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from rollsim.compiled.jit import Struct

_ALIGNMENT = 64
_WORD = ir.IntType(64)


def layout(**fields: Any) -> Any:
    """A record type. A field is a numpy type, another layout, or a (type, shape) pair."""

    def field_type(kind: Any) -> Any:
        if isinstance(kind, tuple):
            return field_type(kind[0]), kind[1]
        return kind.dtype if isinstance(kind, types.Record) else kind

    dtype = np.dtype([(name, field_type(kind)) for name, kind in fields.items()], align=True)
    return numba.from_dtype(dtype)


def new_structs(kind: Any, count: int) -> np.ndarray:
    """Zeroed records, the first of them aligned for vector instructions."""
    dtype = dtype_of(kind)
    size = dtype.itemsize * count
    memory = np.zeros(size + _ALIGNMENT, np.uint8)
    start = -memory.ctypes.data % _ALIGNMENT
    return memory[start : start + size].view(dtype)


@cache
def dtype_of(kind: Any) -> np.dtype:
    """numba builds it anew each time, which takes longer than a short job."""
    return np.dtype(kind.dtype)


def new_struct(kind: Any) -> Struct:
    """One zeroed record. Python reads and writes it as `record["field"]`."""
    return new_structs(kind, 1)[0]


def address(record: Struct) -> int:
    """Where a record is. It stays valid only while Python holds the record."""
    return int(bytes_of(record).ctypes.data)


def bytes_of(record: Struct) -> np.ndarray:
    """Its own memory. A kernel takes this ten times sooner than it does a record."""
    return np.frombuffer(record, np.uint8)


def copied(record: Struct) -> Struct:
    """What `record.copy()` gives, but sooner, as that goes field by field."""
    return np.frombuffer(bytearray(record.tobytes()), record.dtype)[0]


@intrinsic
def local(_context: Any, kind: Any) -> Any:
    """An uninitialized record on the stack, valid until the calling function returns."""
    record = kind.instance_type

    def generate(context: Any, builder: Any, _signature: Any, _arguments: Any) -> Any:
        with builder.goto_entry_block():
            slot = builder.alloca(context.get_data_type(record))
        slot.align = _ALIGNMENT
        return slot

    return record(kind), generate


@intrinsic
def copy_struct(_context: Any, target: Any, source: Any) -> Any:
    """Make one record equal to another of its type."""
    if target != source:
        return None

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        cgutils.raw_memcpy(builder, arguments[0], arguments[1], cgutils.intp_t(target.size), 1)

    return types.void(target, source), generate


@intrinsic
def same_struct(_context: Any, left: Any, right: Any) -> Any:
    """Whether two records of one type have the same bytes. They must fill whole words."""
    if left != right or left.size % 8:
        return None

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        word = _WORD.as_pointer()
        places = [builder.bitcast(each, word) for each in arguments]
        unequal = _WORD(0)
        for index in range(left.size // 8):
            pair = (builder.load(builder.gep(each, [_WORD(index)])) for each in places)
            unequal = builder.or_(unequal, builder.xor(*pair))
        return builder.icmp_unsigned("==", unequal, _WORD(0))

    return types.boolean(left, right), generate


@intrinsic
def clear_struct(_context: Any, record: Any) -> Any:
    """Set every field to zero."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        cgutils.memset(builder, arguments[0], cgutils.intp_t(record.size), 0)

    return types.void(record), generate


@intrinsic
def struct_at(_context: Any, kind: Any, location: Any) -> Any:
    """The record at an address that `address` gave."""
    record = kind.instance_type

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[1], context.get_value_type(record))

    return record(kind, types.int64), generate


@intrinsic
def address_of(_context: Any, record: Any) -> Any:
    """What `address` gives, in compiled code."""
    return types.int64(record), lambda _c, builder, _s, given: builder.ptrtoint(given[0], _WORD)


@intrinsic
def copy_bytes(_context: Any, _target: Any, _source: Any, _size: Any) -> Any:
    """From one address to another."""

    def generate(_context: Any, builder: Any, _signature: Any, given: Any) -> None:
        target, source = (builder.inttoptr(each, cgutils.voidptr_t) for each in given[:2])
        cgutils.raw_memcpy(builder, target, source, given[2], 1)

    return types.void(types.int64, types.int64, types.int64), generate


@dataclass(frozen=True)
class Bot:
    """A policy made ready to play. Its memory is scratch space too, so one thread owns it."""

    entry: int  # the address of its compiled function
    memory: Struct
    kind: Any  # the type of its memory
    keep_alive: Any = field(default=None, repr=False)  # whatever `memory` points to
    uses_chance: bool = True
    # Kernels for a policy with habits: the best of a list of moves, and the families to list.
    best_of: Any = None
    families: Any = None
    promising: Any = None  # a third: the families that may match the first move of a list
    serves_any_game: bool = False  # its kernels take addresses, not one game's records
    alone: Any = None  # it, ready to be compiled into a loop where no other policy plays
    is_pure: bool = False  # a call leaves no trace but on its position, so games may take turns
    follows_match: bool = False  # its memory has a `match_at`, to learn of new games and forks
    python_side: Any = None  # of a policy that is ordinary Python

    @property
    def memory_address(self) -> int:
        return address(self.memory)
