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


def layout(**fields: Any) -> Any:
    """A record type. A field is a numpy type, another layout, or a (type, shape) pair."""

    def dtype_of(kind: Any) -> Any:
        if isinstance(kind, tuple):
            return dtype_of(kind[0]), kind[1]
        return kind.dtype if isinstance(kind, types.Record) else kind

    dtype = np.dtype([(name, dtype_of(kind)) for name, kind in fields.items()], align=True)
    return numba.from_dtype(dtype)


def new_structs(kind: Any, count: int) -> np.ndarray:
    """Zeroed records, the first of them aligned for vector instructions."""
    dtype = _dtype_of(kind)
    size = dtype.itemsize * count
    memory = np.zeros(size + _ALIGNMENT, np.uint8)
    start = -memory.ctypes.data % _ALIGNMENT
    return memory[start : start + size].view(dtype)


@cache
def _dtype_of(kind: Any) -> np.dtype:
    """numba builds it anew each time, which takes longer than a short job."""
    return np.dtype(kind.dtype)


def new_struct(kind: Any) -> Struct:
    """One zeroed record. Python reads and writes it as `record["field"]`."""
    return new_structs(kind, 1)[0]


def address(record: Struct) -> int:
    """Where a record is. It stays valid only while Python holds the record."""
    return int(np.frombuffer(record.data, np.uint8).ctypes.data)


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
        words = left.size // 8
        whole, marks = ir.VectorType(ir.IntType(64), words).as_pointer(), ir.IntType(words)
        both = (builder.load(builder.bitcast(each, whole), align=1) for each in arguments)
        unequal = builder.bitcast(builder.icmp_unsigned("!=", *both), marks)
        return builder.icmp_unsigned("==", unequal, marks(0))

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
def call_policy(_context: Any, entry: Any, memory: Any, rules: Any, state: Any) -> Any:
    """Call `policy(rules, state, its_memory) -> int` by address; its exceptions pass through.

    One compiled game loop thus serves every policy, built in or not, with nothing recompiled.
    """

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        kinds = rules, state, types.voidptr
        convention = context.call_conv
        pointer = ir.PointerType(convention.get_function_type(types.int64, kinds))
        values = arguments[2], arguments[3], builder.inttoptr(arguments[1], cgutils.voidptr_t)
        status, move = convention.call_function(
            builder, builder.inttoptr(arguments[0], pointer), types.int64, kinds, values
        )
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return move

    return types.int64(types.int64, types.int64, rules, state), generate


@cache
def entry_address(policy: Any, rules: Any, state: Any, memory: Any) -> int:
    """Compile a policy kernel for these record types, and give its address for `call_policy`."""
    arguments = rules, state, memory
    if arguments not in policy.overloads:
        policy.compile(types.int64(*arguments))
    compiled = policy.overloads[arguments]
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


@dataclass(frozen=True)
class Brain:
    """A policy made ready to play. Its memory is scratch space too, so one thread owns it."""

    entry: int  # the address of its compiled function
    memory: Struct
    kind: Any  # the type of its memory
    keep_alive: Any = field(default=None, repr=False)  # whatever `memory` points to
    uses_chance: bool = True
    # Kernels for a policy with habits: the best of a list of moves, and the families to list.
    best_of: Any = None
    families: Any = None
    alone: Any = None  # it, ready to be compiled into a loop where no other policy plays
    is_pure: bool = False  # a call leaves no trace but on its position, so games may take turns
    follows_match: bool = False  # its memory has a `match_at`, to learn of new games and forks
    mind: Any = None  # its Python side, if it is ordinary Python

    @property
    def memory_address(self) -> int:
        return address(self.memory)
