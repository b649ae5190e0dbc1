"""Compiled copies of a user's functions, which call one another."""

import sys
from collections.abc import Callable
from types import CellType, FunctionType, ModuleType
from typing import Any

from numba.core.compiler_lock import global_compiler_lock
from numba.extending import is_jitted

from rollsim.compiled.guards import STRICT_MODULES, USER_MODULES
from rollsim.compiled.jit import Compiled
from rollsim.plugins.user_code.code_objects import names_in
from rollsim.plugins.user_code.values import LIBRARIES, package_of

# Left unsaid, these would be inherited from whichever caller is compiled first. rollsim's own
# functions cannot allocate, and they divide by zero without an error.
_OPTIONS = {"boundscheck": True, "forceinline": True, "_nrt": True}
_UNLESS_GIVEN = {"error_model": "python", "fastmath": False}
_GENERATORS = {"numba_get_np_random_state", "numba_get_py_random_state"}

# Cached machine code looks for its module by name.
sys.modules.update({name: ModuleType(name) for name in (USER_MODULES, STRICT_MODULES)})


class Copy(Compiled):
    """A user's function, compiled. It keeps any settings and signatures that `@njit` gave it.

    Its properties are read from its machine code, so they cover all that it calls.
    """

    def __init__(self, function: FunctionType, original: Any, failed: list[Any]) -> None:
        given = getattr(original, "targetoptions", {})
        kept = {name: given.get(name, usual) for name, usual in _UNLESS_GIVEN.items()}
        options = {"locals": getattr(original, "locals", {}), **_OPTIONS, **kept}
        # An entry for Python would double the time to compile.
        super().__init__(function, no_cpython_wrapper=True, **options)
        # Cached code may call a part of numba, such as its hashes, that this loads.
        self.targetctx.refresh()
        is_declared = is_jitted(original) and not original._can_compile
        self._declared = original.nopython_signatures if is_declared else []
        self._failed = failed

    def compile(self, sig: Any) -> Any:
        try:
            entry = super().compile(sig)
        except Exception:
            self._failed.append(self.py_func)
            raise
        # numba may try other types first, and those failures do not count.
        self._failed[:] = [each for each in self._failed if each is not self.py_func]
        return entry

    def get_call_template(self, *arguments: Any) -> Any:
        # The declared signatures wait until now, because a warm start compiles nothing.
        if self._declared and self._can_compile:
            for signature in self._declared:
                self.compile(signature)
            self.disable_compile()
        return super().get_call_template(*arguments)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.py_func(*arguments, **keywords)

    @property
    def uses_own_chance(self) -> bool:
        return self._links(_GENERATORS)

    @property
    def calls_python(self) -> bool:
        """Compiled code calls Python to print."""
        return self._links({"numba_gil_ensure"})

    @property
    def may_write_last_argument(self) -> bool:
        """True unless LLVM has proved that this struct is only read."""
        for each in self.overloads.values():
            *_, last = each.library.get_function(each.fndesc.mangled_name).arguments
            if {b"readonly", b"readnone"}.isdisjoint(last.attributes):
                return True
        return False

    @property
    def size(self) -> int:
        """In LLVM instructions, with all that was inlined."""
        compiled = self.overloads.values()
        functions = (each.library.get_function(each.fndesc.mangled_name) for each in compiled)
        return sum(1 for f in functions for block in f.blocks for _ in block.instructions)

    def _links(self, names: set[str]) -> bool:
        linked = (each.library._final_module.functions for each in self.overloads.values())
        return any(each.name in names for functions in linked for each in functions)


class Linker:
    """Makes the copies for a module in the package `root`. `key` is a hash of all its code."""

    def __init__(self, module: Any, root: str, key: str) -> None:
        self._module, self._root, self._key = module, root, key
        self.is_strict = False  # whether a store that would cut a value to fit is refused
        self.copies: dict[Any, Copy] = {}
        self.failed: list[Any] = []  # functions that did not compile, before their callers

    @global_compiler_lock
    def compiled(self, function: Callable[..., Any]) -> Any:
        """A copy of a function that compiles on first use, and calls such copies of others."""
        if function in self.copies:
            return self.copies[function]
        plain: Any = getattr(function, "py_func", function)
        scope = {"__name__": STRICT_MODULES if self.is_strict else USER_MODULES}
        cells = tuple(CellType() for _ in plain.__closure__ or ())
        copy = FunctionType(plain.__code__, scope, None, plain.__defaults__, cells)
        copy.__kwdefaults__ = plain.__kwdefaults__
        # Machine code is linked by name, so two programs must not share one.
        copy.__qualname__ += f"_{self._key[:20]}_{len(self.copies)}"
        # In the file itself, `@njit` makes no difference.
        original = None if plain.__globals__ is vars(self._module) else function
        self.copies[function] = dispatcher = Copy(copy, original, self.failed)
        dispatcher.known_key = f"{copy.__module__}.{copy.__qualname__}"
        names = names_in(plain.__code__)
        scope |= self._members(plain.__globals__, names, {})
        for cell, original in zip(cells, plain.__closure__ or (), strict=True):
            cell.cell_contents = self._linked(original.cell_contents, names, {})
        return dispatcher

    def _members(self, scope: dict[str, Any], names: list[str], seen: Any) -> dict[str, Any]:
        return {name: self._linked(scope[name], names, seen) for name in names if name in scope}

    def _linked(self, value: Any, names: list[str], seen: dict[ModuleType, ModuleType]) -> Any:
        """A value as compiled code sees it. Of a module, it sees only `names`."""
        if type(value) is tuple:
            return tuple(self._linked(item, names, seen) for item in value)
        if package_of(value) in LIBRARIES:
            return value
        if isinstance(value, ModuleType):
            if value not in seen:
                seen[value] = ModuleType(value.__name__)
                vars(seen[value]).update(self._members(vars(value), names, seen))
            return seen[value]
        is_own = isinstance(value, FunctionType) and package_of(value) == self._root
        return self.compiled(value) if is_own or is_jitted(value) else value
