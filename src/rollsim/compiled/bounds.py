"""A bad index in users' compiled code raises an error, where it would crash the process."""

from typing import Any

from numba import types
from numba.core import cgutils, ir


def check_flat_index(lower: Any, indexed: ir.Var, index: ir.Var) -> None:
    """numba never checks the index of `array.flat`."""
    context, builder, kind = lower.context, lower.builder, lower.typeof(indexed.name)
    if isinstance(kind, types.NumpyFlatType) and context.enable_boundscheck:
        flat = lower.loadvar(indexed.name)
        size = context.get_function(len, types.intp(kind))(builder, [flat])
        at = context.cast(builder, lower.loadvar(index.name), lower.typeof(index.name), types.intp)
        cgutils.do_boundscheck(context, builder, at, size)
