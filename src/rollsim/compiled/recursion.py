"""Endless recursion in users' compiled code raises an error, where it would crash the process."""

import ctypes
from typing import Any

from llvmlite import binding, ir
from numba.core import cgutils

# Half of the smallest stack that Python gives a thread, which is on Windows.
_STACK_BYTES = 1_000_000
_TOP = "rollsim_stack_top"

# One word for each thread, under a name that cached machine code finds again in a new process.
_slot = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThread_tss_alloc", ctypes.pythonapi))()
ctypes.pythonapi.PyThread_tss_create(ctypes.c_void_p(_slot))
binding.add_symbol(_TOP, _slot)


def check_depth(lower: Any) -> None:
    """Emit the check that goes before a recursive call."""
    builder, word = lower.builder, cgutils.intp_t
    slot = builder.module.globals.get(_TOP) or ir.GlobalVariable(builder.module, word, _TOP)

    def call(name: str, result: Any, *values: Any) -> Any:
        kind = ir.FunctionType(result, [value.type for value in values])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)

    # A stack grows downwards, from the highest address that this thread has seen.
    here = builder.ptrtoint(cgutils.alloca_once(builder, word), word)
    top = call("PyThread_tss_get", word, slot)
    with builder.if_then(builder.icmp_unsigned(">", here, top)):
        call("PyThread_tss_set", cgutils.int32_t, slot, here)
    too_deep = builder.icmp_signed(">", builder.sub(top, here), word(_STACK_BYTES))
    with cgutils.if_unlikely(builder, too_deep):
        cause = f"{lower.func_ir.func_id.func.__name__} calls itself too deeply, or without end"
        lower.call_conv.return_user_exc(builder, RecursionError, (cause,))
