"""The ways in which rollsim compiles a function.

None of them can allocate: without numba's reference counting, records and arrays cost no more
than pointers do in C. Python passes in the memory, or `structs.local` takes it from the stack.
"""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

import numba
from numba import types
from numba.core.compiler import Compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher

from rollsim.compiled.cache import CompileCache, index_checks
from rollsim.compiled.pipeline import HelperCompiler, KernelCompiler, OutlinedCompiler
from rollsim.errors import RollsimError

Function = TypeVar("Function", bound=Callable[..., Any])
Struct = Any  # one element of a structured numpy array; compiled code gets it by reference

_COMMON: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}
_HELPER = _COMMON | {"pipeline_class": HelperCompiler}


class Compiled(CPUDispatcher):
    """What `numba.njit` makes, but never replaced by the plain function."""

    known_key = ""  # a hash of all its code, for a user's function, which `code_key` cannot read

    def __init__(self, function: Callable[..., Any], **options: Any) -> None:
        options = {"nopython": True, "no_cfunc_wrapper": True} | options
        pipeline = options.pop("pipeline_class", Compiler)
        super().__init__(function, options.pop("locals", {}), options, pipeline)

    def keep_on_disk(self, name: str) -> None:
        self._cache = CompileCache(name, self)

    def compile(self, sig: Any) -> Any:
        index_checks()
        if numba.config.DISABLE_JIT:
            raise RollsimError("rollsim plays only as compiled code. Unset NUMBA_DISABLE_JIT.")
        with global_compiler_lock, _collecting_seldom():
            return super().compile(sig)


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """numba makes millions of objects, and searching them for garbage took a tenth of its time."""
    before = gc.get_threshold()
    gc.set_threshold(before[0] and max(before[0], 50_000))
    try:
        yield
    finally:
        gc.set_threshold(*before)


class Inner(Compiled):
    """Compiled for compiled callers alone, which saves time. Python gets the plain function."""

    def __init__(self, function: Callable[..., Any], **options: Any) -> None:
        super().__init__(function, no_cpython_wrapper=True, **options)

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        """numba would compile a function again for each constant that it is called with."""
        return super().get_call_template([types.unliteral(each) for each in arguments], keywords)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.py_func(*arguments, **keywords)


def inline(function: Function) -> Function:
    """A small helper, copied into its compiled callers."""
    return cast(Function, Inner(function, forceinline=True, **_HELPER))


def routine(function: Function) -> Function:
    """A larger helper, which need not be copied into each caller."""
    # Left unsaid, `forceinline` would be inherited from an inline caller, and spread from there.
    return cast(Function, Inner(function, forceinline=False, **_HELPER))


def outlined(function: Function) -> Function:
    """A helper that is never copied, because it would crowd its caller's registers."""
    options = _COMMON | {"pipeline_class": OutlinedCompiler}
    return cast(Function, Inner(function, forceinline=False, **options))


def kernel(function: Function, nogil: bool = True) -> Function:
    """An entry point: compiled on first use, cached on disk, and run without the GIL.

    Given an `inline` helper, this makes an entry point of it too.
    """
    function = getattr(function, "py_func", function)
    dispatcher = Compiled(function, nogil=nogil, pipeline_class=KernelCompiler, **_COMMON)
    if function.__module__.startswith("rollsim."):
        dispatcher.keep_on_disk(f"{function.__module__}.{function.__name__}")
    return cast(Function, dispatcher)
