"""An error in users' machine code, such as a bad index, gets its line in the traceback."""

from typing import Any

from numba.core.callconv import CPUCallConv
from numba.core.lowering import Lower


def keep_lines(prefix: str) -> None:
    """For modules whose names start so. By itself, numba keeps only the line of a `raise`.

    A view whose methods can fail in only one way may give that error as its `refusal`.
    """
    pass_on = CPUCallConv.return_status_propagate
    lower_statement, set_error = Lower.lower_inst, CPUCallConv.set_static_user_exc

    def lower_noting_line(lower: Any, statement: Any) -> Any:
        if lower.fndesc.modname.startswith(prefix):
            lower.builder.user_line = statement.loc
            call = lower.fndesc.calltypes.get(getattr(statement, "value", None))
            lower.builder.refusal = getattr(call and call.recvr, "refusal", None)
        return lower_statement(lower, statement)

    def set_error_with_line(convention: Any, builder: Any, *error: Any, **details: Any) -> Any:
        if hasattr(builder, "user_line"):
            details |= {"loc": builder.user_line, "func_name": "compiled code"}
        return set_error(convention, builder, *error, **details)

    def pass_on_with_line(convention: Any, builder: Any, status: Any) -> Any:
        if refusal := getattr(builder, "refusal", None):
            return convention.return_user_exc(builder, type(refusal), refusal.args)
        return pass_on(convention, builder, status)

    CPUCallConv.return_status_propagate = pass_on_with_line
    Lower.lower_inst, CPUCallConv.set_static_user_exc = lower_noting_line, set_error_with_line
