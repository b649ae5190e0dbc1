"""A bad index in users' compiled code raises an error, where it would crash the process."""

from typing import Any

from numba.core import cgutils
from numba.core.lowering import Lower
from numba.np import arrayobj


def check_indices(prefix: str) -> None:
    """In modules whose names start so, whoever compiles them, as for a jitclass."""
    begin, flat_class = Lower.pre_lower, arrayobj.make_array_flat_cls

    def begin_checking(lower: Any) -> None:
        if lower.fndesc.modname.startswith(prefix):
            lower.context.enable_boundscheck = True
        begin(lower)

    def checked_flat_class(kind: Any) -> Any:
        """numba never checks the index of `array.flat`. Each call makes a new class."""
        flat = flat_class(kind)
        flat.getitem, flat.setitem = _checked(flat.getitem), _checked(flat.setitem)
        return flat

    Lower.pre_lower, arrayobj.make_array_flat_cls = begin_checking, checked_flat_class


def _checked(access: Any) -> Any:
    def checked(flat: Any, context: Any, builder: Any, kind: Any, array: Any, *rest: Any) -> Any:
        if context.enable_boundscheck:
            index = builder.sext(rest[0], array.nitems.type)
            cgutils.do_boundscheck(context, builder, index, array.nitems)
        return access(flat, context, builder, kind, array, *rest)

    return checked
