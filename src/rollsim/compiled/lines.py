"""An error in users' machine code, such as a bad index, gets its line in the traceback."""

from typing import Any

from numba.core.callconv import CPUCallConv
from numba.core.lowering import Lower


def keep_lines(prefix: str) -> None:
    """For modules whose names start so. By itself, numba keeps only the line of a `raise`."""
    lower_statement, set_error = Lower.lower_inst, CPUCallConv.set_static_user_exc

    def lower_noting_line(lower: Any, statement: Any) -> Any:
        if lower.fndesc.modname.startswith(prefix):
            lower.builder.user_line = statement.loc
        return lower_statement(lower, statement)

    def set_error_with_line(convention: Any, builder: Any, *error: Any, **details: Any) -> Any:
        if hasattr(builder, "user_line"):
            details |= {"loc": builder.user_line, "func_name": "compiled code"}
        return set_error(convention, builder, *error, **details)

    Lower.lower_inst, CPUCallConv.set_static_user_exc = lower_noting_line, set_error_with_line
