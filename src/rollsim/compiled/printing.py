"""`print`, `str` and f-strings in compiled code, which show a value as ordinary Python would.

By itself, numba prints a view as an error, and turns a float into "<object type:float64>".
Nothing here is refused: such a line often waits, unused, behind a debugging switch.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import extending, types
from numba.core import cgutils, ir
from numba.core.compiler_machinery import FunctionPass, register_pass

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


def _stand_in(builtin: Callable[[Any], str]) -> Callable[..., str]:
    def text(value: Any = "") -> str:
        return builtin(value)

    @extending.overload(text, strict=False)
    def _text(value: Any = "") -> Any:
        if isinstance(value, _SHOWN_BY_PYTHON):
            return lambda value: _python_text(value)
        return text

    return text


_STR, _REPR = _stand_in(str), _stand_in(repr)


@register_pass(mutates_CFG=False, analysis_only=False)
class ShowAsPython(FunctionPass):
    """Replaces `str` and `repr` where they are called or, as with `map`, passed first."""

    _name = "rollsim_show_as_python"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        blocks = state.func_ir.blocks.values()
        calls = [call for block in blocks for call in block.find_exprs("call")]
        used = {each.name for call in calls for each in (call.func, *call.args[:1])}
        for step in (each for block in blocks for each in block.find_insts(ir.Assign)):
            named = step.value.value if isinstance(step.value, ir.Global) else None
            if step.target.name in used and (named is str or named is repr):
                step.value.value = _STR if named is str else _REPR
        return True


def name_unprintables(kinds: Any, printing: ir.Print) -> None:
    """Print a word for a method or an iterator. Python shows no more of these either."""
    for index, argument in enumerate(printing.args):
        if isinstance(kind := kinds[argument.name], types.BoundFunction | types.IteratorType):
            word = "<method>" if isinstance(kind, types.BoundFunction) else "<iterator>"
            printing.consts = printing.consts | {index: word}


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
