"""An error in users' machine code, such as a bad index, gets its line in the traceback.

By itself, numba keeps only the line of a `raise`.
"""

from typing import Any

from numba.core.callconv import CPUCallConv
from numba.core.cpu import CPUContext


class _Convention(CPUCallConv):
    def set_static_user_exc(self, builder: Any, *error: Any, **details: Any) -> Any:
        if hasattr(builder, "user_line"):
            details |= {"loc": builder.user_line, "func_name": "compiled code"}
        return super().set_static_user_exc(builder, *error, **details)

    def return_status_propagate(self, builder: Any, status: Any) -> Any:
        if refusal := getattr(builder, "refusal", None):
            return self.return_user_exc(builder, type(refusal), refusal.args)
        return super().return_status_propagate(builder, status)


class _Context(CPUContext):
    @property
    def call_conv(self) -> _Convention:
        return _Convention(self)


def keeping_lines(context: Any) -> Any:
    """A copy of a target context, whose errors have the line that `note_line` last saw."""
    copy = context.subtarget()
    copy.__class__ = _Context
    copy.error_model = type(context.error_model)(copy.call_conv)
    return copy


def note_line(lower: Any, statement: Any) -> None:
    """A view whose methods can fail in only one way may give that error as its `refusal`."""
    lower.builder.user_line = statement.loc
    call = lower.fndesc.calltypes.get(getattr(statement, "value", None))
    lower.builder.refusal = getattr(call and call.recvr, "refusal", None)
