"""Compiled code calling a Python function, which gets its own copy of all that it is shown.

So whatever the function keeps, or a debugger looks at later, stays valid.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from rollsim.compiled.read_only import Fields, ReadOnly
from rollsim.compiled.views import SET, View

Reader = Callable[[Sequence[Any]], Any]


@intrinsic
def call_python(_context: Any, function_at: Any, result: Any, arguments: Any) -> Any:
    """Call the object with this `id` on the arguments' leaves. Its exceptions pass through.

    It must return a float or, for any other type of `result`, the integer that stands for it.
    """
    kind = result.instance_type

    def generate(context: Any, builder: Any, _signature: Any, given: Any) -> Any:
        leaves = _Leaves(context, builder)
        python = leaves.python
        lock = python.gil_ensure()
        objects = leaves.of(arguments, given[2])
        answer = python.call_function_objargs(builder.inttoptr(given[0], python.pyobj), objects)
        leaves.hand_back()
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, answer)):
            python.gil_release(lock)
            context.call_conv.return_exc(builder)
        is_float = isinstance(kind, types.Float)
        number = (python.float_as_double if is_float else python.long_as_longlong)(answer)
        python.decref(answer)
        python.gil_release(lock)
        if kind == SET or isinstance(kind, types.BaseTuple):
            return context.make_tuple(builder, kind, [number])
        return number if is_float else context.cast(builder, number, types.int64, kind)

    return kind(types.int64, result, arguments), generate


class _Leaves:
    """Values taken apart into Python integers and bytearrays, in the order that `reader` reads."""

    def __init__(self, context: Any, builder: Any) -> None:
        self.python = context.get_python_api(builder)
        self._context, self._builder = context, builder
        self._made: list[Any] = []
        self._shown: dict[Any, tuple[Any, Any]] = {}  # views of one type of record share its copy

    def of(self, kind: Any, value: Any) -> list[Any]:
        context, builder = self._context, self._builder
        if isinstance(kind, types.BaseTuple):
            parts = zip(kind, cgutils.unpack_tuple(builder, value, len(kind)), strict=True)
            return [leaf for part in parts for leaf in self.of(*part)]
        if isinstance(kind, View):
            records = kind.rules, kind.state
            for record, place in zip(records, cgutils.unpack_tuple(builder, value), strict=True):
                if record not in self._shown:
                    self._shown[record] = place, self._copy(place, cgutils.intp_t(record.size))
            return [self._shown[record][1] for record in records]
        if isinstance(kind, ReadOnly):
            return [self._copy(value, cgutils.intp_t(kind.struct.size))]
        if isinstance(kind, types.Array):
            array = context.make_array(kind)(context, builder, value)
            return [self._copy(array.data, builder.mul(array.nitems, array.itemsize))]
        number = context.cast(builder, value, kind, types.int64)
        self._made.append(self.python.long_from_longlong(number))
        return self._made[-1:]

    def hand_back(self) -> None:
        """A view's methods may have moved its stream of chance on."""
        for record, (place, copy) in self._shown.items():
            data = self._call("PyByteArray_AsString", cgutils.voidptr_t, copy)
            cgutils.raw_memcpy(self._builder, place, data, cgutils.intp_t(record.size), 1)
        for each in self._made:
            self.python.decref(each)

    def _copy(self, place: Any, size: Any) -> Any:
        data = self._builder.bitcast(place, cgutils.voidptr_t)
        copy = self._call("PyByteArray_FromStringAndSize", self.python.pyobj, data, size)
        self._made.append(copy)
        return copy

    def _call(self, name: str, result: Any, *values: Any) -> Any:
        kind = ir.FunctionType(result, [value.type for value in values])
        function = cgutils.get_or_insert_function(self._builder.module, kind, name)
        return self._builder.call(function, values)


def readers(kinds: Sequence[Any], at: int = 0) -> tuple[list[Reader], int]:
    """For each type, what makes its Python value from the leaves; and where its leaves end."""
    found = []
    for kind in kinds:
        read, at = _reader(kind, at)
        found.append(read)
    return found, at


def _reader(kind: Any, at: int) -> tuple[Reader, int]:
    if isinstance(kind, types.BaseNamedTuple):
        (parts, end), make = readers(kind.types, at), kind.instance_class._make
        return lambda leaves: make([read(leaves) for read in parts]), end
    if isinstance(kind, View):
        plain = kind.plain
        return lambda leaves: plain(leaves[at], leaves[at + 1]), at + 2
    if isinstance(kind, ReadOnly):
        dtype = kind.struct.dtype
        return lambda leaves: Fields(np.frombuffer(bytes(leaves[at]), dtype)), at + 1
    if isinstance(kind, types.Array):
        name = kind.dtype.name
        return lambda leaves: np.frombuffer(leaves[at], name), at + 1
    convert = bool if isinstance(kind, types.Boolean) else int
    return lambda leaves: convert(leaves[at]), at + 1
