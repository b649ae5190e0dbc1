"""A hash table from positions to values.

A position is known only by a 64-bit hash. Among the most positions that can be solved, the chance
that any two share one is about 1 in 10,000; among three million it is 1 in 4 million.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from rollsim.compiled.dice import below
from rollsim.compiled.jit import Struct, inline, kernel
from rollsim.compiled.structs import layout, struct_at

EMPTY = 0
MOST_LOAD = 0.7
ENTRY = layout(key=np.int64, value=np.float64)
_ENTRY_SIZE = ENTRY.size


@intrinsic
def _prefetch(_context: Any, _address: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, given: Any) -> None:
        flag = cgutils.int32_t
        shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, flag, flag, flag])
        hint = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(
            hint, [builder.inttoptr(given[0], cgutils.voidptr_t), flag(0), flag(3), flag(1)]
        )

    return types.void(types.int64), generate


TABLE = layout(at=np.int64, size=np.int64)


@inline
def prefetch(table: Struct, key: int) -> None:
    """A large table is far slower than the rules, unless many keys are fetched at once."""
    _prefetch(table.at + _ENTRY_SIZE * below(key, table.size))


@inline
def entry_for(table: Struct, key: int) -> Struct:
    """The key's entry, or else the EMPTY one where it belongs."""
    slot = below(key, table.size)
    entry = struct_at(ENTRY, table.at + _ENTRY_SIZE * slot)
    while entry.key != key and entry.key != EMPTY:
        slot = slot + 1 if slot + 1 < table.size else 0
        entry = struct_at(ENTRY, table.at + _ENTRY_SIZE * slot)
    return entry


@kernel
def _insert(table: Struct, entries: np.ndarray) -> int:
    added = 0
    for given in entries:
        if given.key != EMPTY:
            entry = entry_for(table, given.key)
            if entry.key == EMPTY:
                entry.key, entry.value = given.key, given.value
                added += 1
    return added


@kernel
def _holds(table: Struct, key: int) -> bool:
    return entry_for(table, key).key != EMPTY


class ValueTable:
    def __init__(self, entries: np.ndarray | None = None) -> None:
        self.entries = np.zeros(1, ENTRY.dtype) if entries is None else entries
        self.count = int(np.count_nonzero(self.entries["key"]))

    @property
    def struct(self) -> Struct:
        """A TABLE, which holds until this one is resized."""
        return np.array([(self.entries.ctypes.data, len(self.entries))], TABLE.dtype)[0]

    def __contains__(self, key: int) -> bool:
        return bool(_holds(self.struct, key))

    def add(self, entries: np.ndarray) -> None:
        """A key that is already here keeps its value."""
        if self.count + len(entries) >= MOST_LOAD * len(self.entries):
            self.resize(int(1.6 * (self.count + len(entries))))
        self.count += _insert(self.struct, entries)

    def resize(self, room: int) -> None:
        old, self.entries = self.entries, np.zeros(int(room / MOST_LOAD) + 2, ENTRY.dtype)
        _insert(self.struct, old)
