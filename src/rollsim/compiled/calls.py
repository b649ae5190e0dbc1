"""Calling compiled functions by address, so that a caller need not be compiled for each callee."""

from functools import cache
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


@intrinsic
def call(_context: Any, _entry: Any, arguments: Any) -> Any:
    """Call the kernel at an address, which gives an int64. Its exceptions pass through.

    Each argument is an integer or a record. A record's address may stand in for the record.
    """
    kinds = [each if isinstance(each, types.Record) else types.int64 for each in arguments]

    def generate(context: Any, builder: Any, _signature: Any, given: Any) -> Any:
        parts = zip(cgutils.unpack_tuple(builder, given[1]), arguments, kinds, strict=True)
        values = [context.cast(builder, *part) for part in parts]
        convention = context.call_conv
        pointer = ir.PointerType(convention.get_function_type(types.int64, kinds))
        status, result = convention.call_function(
            builder, builder.inttoptr(given[0], pointer), types.int64, kinds, values
        )
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    return types.int64(types.int64, arguments), generate


@cache
def entry_address(kernel: Any, *arguments: Any) -> int:
    """Compile a kernel for these types, and give its address for `call`."""
    if arguments not in kernel.overloads:
        kernel.compile(types.int64(*arguments))
    compiled = kernel.overloads[arguments]
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))
