"""The three ways in which rollsim compiles a function.

None of them can allocate: without numba's reference counting, records and arrays cost no more
than pointers do in C. Python passes in the memory, or `native.local` takes it from the stack.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from rollsim.compiled.cache import CompileCache
from rollsim.system.fingerprint import module_fingerprint

Function = TypeVar("Function", bound=Callable[..., Any])
Struct = Any  # one element of a structured numpy array; compiled code gets it by reference

_COMMON: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def inline(function: Function) -> Function:
    """A small helper, copied into its compiled callers. Python cannot call it."""
    return cast(
        Function, numba.njit(forceinline=True, no_cpython_wrapper=True, **_COMMON)(function)
    )


def routine(function: Function) -> Function:
    """A larger helper, which need not be copied into each caller. Python cannot call it."""
    # Left unsaid, `forceinline` would be inherited from an inline caller, and spread from there.
    return cast(
        Function, numba.njit(forceinline=False, no_cpython_wrapper=True, **_COMMON)(function)
    )


def kernel(function: Function, also_from: str = "") -> Function:
    """An entry point: compiled on first use, cached on disk, and run without the GIL.

    `also_from` is a hash of any code in it that its module does not import.
    """
    dispatcher = numba.njit(nogil=True, **_COMMON)(function)
    module = function.__module__
    if module.startswith("rollsim."):
        name = f"{module}.{function.__name__}"
        dispatcher._cache = CompileCache(name, lambda: module_fingerprint(module) + also_from)
    return cast(Function, dispatcher)
