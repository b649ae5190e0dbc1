"""What compiled code would print as errors, or turn into text as "<object type:...>"."""

from collections.abc import Iterator
from typing import Any

from numba import types
from numba.core import ir

from rollsim.compiled.read_only import ReadOnly
from rollsim.compiled.views import View

_NO_PRINT = "compiled code cannot print this whole. Print its numbers or sets, one by one."
_NO_TEXT = (
    "compiled code turns only whole numbers into text. "
    'Give print the value itself, as in print("fits:", fits).'
)
_TEXTS = types.Integer | types.UnicodeType | types.StringLiteral | types.UnicodeCharSeq


def unprintable(dispatcher: Any) -> Iterator[tuple[int, str]]:
    """The line and the cause of each such place in a function that was just compiled."""
    for compiled in dispatcher.overloads.values():
        notes = compiled.type_annotation
        for call, signature in notes.calltypes.items():
            if isinstance(call, ir.Print) and any(map(_is_opaque, signature.args)):
                yield call.loc.line, _NO_PRINT
            elif isinstance(call, ir.Expr) and call.op == "call" and signature:
                function = getattr(notes.typemap[call.func.name], "typing_key", None)
                is_text = function is str or function is repr
                if is_text and not all(isinstance(each, _TEXTS) for each in signature.args):
                    yield call.loc.line, _NO_TEXT


def _is_opaque(kind: Any) -> bool:
    if isinstance(kind, types.BaseTuple):
        return any(map(_is_opaque, kind))
    if isinstance(kind, types.List | types.Optional):
        return _is_opaque(getattr(kind, "dtype", None) or kind.type)
    return isinstance(kind, View | ReadOnly | types.IteratorType | types.BoundFunction)
