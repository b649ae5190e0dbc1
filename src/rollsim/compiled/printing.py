"""`print`, `str` and f-strings in compiled code, which show a value as ordinary Python would.

By itself, numba prints a view as an error, and turns a float into "<object type:float64>".
Nothing here is refused: such a line often waits, unused, behind a debugging switch.
"""

from typing import Any

import numpy as np
from numba import extending, types
from numba.core import cgutils

from rollsim.compiled.read_only import Fields, ReadOnly
from rollsim.compiled.views import SET, View

_SHOWN_BY_PYTHON = (
    *(types.Boolean, types.Float, types.Complex, types.NoneType, types.BaseTuple, types.Array),
    *(types.List, types.ListType, types.Set, types.DictType, type(SET), View),
)


@extending.intrinsic
def _python_text(_context: Any, kind: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, given: Any) -> Any:
        python = context.get_python_api(builder)
        lock = python.gil_ensure()
        context.nrt.incref(builder, kind, given[0])  # boxing takes a reference
        boxed = python.from_native_value(kind, given[0], context.get_env_manager(builder))
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, boxed)):
            python.gil_release(lock)
            context.call_conv.return_exc(builder)
        shown = python.object_str(boxed)
        python.decref(boxed)
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, shown)):
            python.gil_release(lock)
            context.call_conv.return_exc(builder)
        text = python.to_native_value(types.unicode_type, shown).value
        python.decref(shown)
        python.gil_release(lock)
        return text

    return types.unicode_type(kind), generate


# numba's `str` falls back on this method.
for _kind in _SHOWN_BY_PYTHON:
    extending.overload_method(_kind, "__repr__")(lambda value: lambda value: _python_text(value))


def _plain_value(kind: Any, *records: bytes) -> Any:
    if isinstance(kind, View):
        return kind.plain(*map(bytearray, records))
    return Fields(np.frombuffer(records[0], kind.struct.dtype))


@extending.box(View)
@extending.box(ReadOnly)
def _box_copy(kind: Any, value: Any, boxer: Any) -> Any:
    python, builder = boxer.pyapi, boxer.builder
    if isinstance(kind, View):
        records = [
            *zip((kind.rules, kind.state), cgutils.unpack_tuple(builder, value), strict=True)
        ]
    else:
        records = [(kind.struct, value)]
    objects = [python.unserialize(python.serialize_object(each)) for each in (_plain_value, kind)]
    for record, place in records:
        data = builder.bitcast(place, cgutils.voidptr_t)
        objects.append(python.bytes_from_string_and_size(data, cgutils.intp_t(record.size)))
    boxed = python.call_function_objargs(objects[0], objects[1:])
    for each in objects:
        python.decref(each)
    return boxed


@extending.lower_builtin("print_item", types.IteratorType)
@extending.lower_builtin("print_item", types.BoundFunction)
def _print_kind(context: Any, builder: Any, signature: Any, _given: Any) -> Any:
    """Python shows no more of these either."""
    is_method = isinstance(signature.args[0], types.BoundFunction)
    context.get_python_api(builder).print_string("<method>" if is_method else "<iterator>")
    return context.get_dummy_value()
