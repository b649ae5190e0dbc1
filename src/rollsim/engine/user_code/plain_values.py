"""What a policy in ordinary Python can read, which is much more than a compiled one can."""

import dis
from contextlib import suppress
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from rollsim.engine.user_code.copying import GENERATORS
from rollsim.engine.user_code.values import Reach, names_in, package_of

# Packages whose results follow from their arguments, but for the names below.
_PURE = {
    *("rollsim", "numpy", "numba", "builtins", "__future__", "abc", "array", "bisect", "cmath"),
    *("collections", "copy", "copyreg", "dataclasses", "decimal", "enum", "fractions", "functools"),
    *("heapq", "itertools", "math", "numbers", "operator", "pprint", "random", "re", "statistics"),
    *("string", "types", "typing"),
}
_OUTSIDE_NAMES = {
    *("open", "eval", "exec", "__import__", "globals", "vars", "getattr", "hash", "id"),
    *("load", "loadtxt", "genfromtxt", "fromfile", "memmap", "SystemRandom"),
}
_TERMINAL_NAMES = {"breakpoint", "set_trace", "post_mortem", "input", "embed"}


class PlainReach(Reach):
    """Also looks into classes, objects and sets, and notes what no hash can cover."""

    def __init__(self, module: ModuleType, root: str) -> None:
        self._names: set[str] = set()  # that its functions mention
        self._packages: set[str] = set()  # that they reach
        self.imports: set[str] = set()  # inside its functions
        self._depth = 0  # in functions: what only the loading of the file uses does not count
        self._inner: dict[Any, tuple[int, Any]] = {}
        super().__init__(module, root)

    @property
    def is_complete(self) -> bool:
        """Whether the hashes cover all that it can read in a game."""
        return self._packages | self.imports <= _PURE and not self._names & _OUTSIDE_NAMES

    @property
    def needs_terminal(self) -> bool:
        return bool(self._names & _TERMINAL_NAMES)

    def _described(self, value: Any, names: list[str]) -> Any:
        if self._depth:
            named = isinstance(value, ModuleType | type) or hasattr(value, "__qualname__")
            package = package_of(value if named else type(value))
            self._packages.add("builtins" if package in ("", "None") else package.lstrip("_"))
            self._packages.discard(self._root.lstrip("_"))
            if package == "builtins" or package == "numpy":
                self._names.add(str(getattr(value, "__name__", "")) if named else "")
        if isinstance(value, np.ndarray) and value.dtype.hasobject:
            value = value.tolist()
        return super()._described(value, names)

    def _parts(self, value: Any, names: list[str]) -> list[Any]:
        if isinstance(value, (*GENERATORS, np.random.Generator)):
            return []  # each game seeds it
        if isinstance(value, set | frozenset):
            return sorted(value, key=lambda item: "" if " at 0x" in repr(item) else repr(item))
        if isinstance(value, staticmethod | classmethod):
            return [value.__func__]
        if isinstance(value, property):
            return [value.fget, value.fset]
        parts, is_own = super()._parts(value, names), package_of(value) == self._root
        if isinstance(value, type):
            members = vars(value).items() if is_own else ()
            kept = [(n, m) for n, m in members if callable(m) or not n.startswith(("__", "_abc"))]
            return [*parts, kept, value.__bases__ if is_own else ()]
        if isinstance(value, FunctionType):
            return [*parts, vars(value) if is_own else {}]
        if isinstance(value, tuple | list | dict) and type(value).__module__ == "builtins":
            return parts
        if not isinstance(value, ModuleType) and package_of(type(value)) != "numba":
            if is_own or package_of(type(value)).lstrip("_") in _PURE:
                with suppress(Exception):
                    recipe = value.__reduce_ex__(4)
                    return [*parts, *recipe[:3], *(list(each or ()) for each in recipe[3:5])]
            return [*parts, type(value), getattr(value, "func", None)]
        return parts

    def _function(self, function: Any) -> str | None:
        if not isinstance(function, FunctionType):
            return None
        self._names.update(names_in(function.__code__))
        self.imports.update(_imports(function.__code__))
        self._depth += 1
        try:
            # What the file's own top level has led to already must be seen again from in here.
            seen, self._seen = self._seen, self._inner if self._depth == 1 else self._seen
            return super()._function(function)
        finally:
            self._depth, self._seen = self._depth - 1, seen


def _imports(code: CodeType) -> list[str]:
    inner = [name for c in code.co_consts if isinstance(c, CodeType) for name in _imports(c)]
    own = (each.argval for each in dis.get_instructions(code) if each.opname == "IMPORT_NAME")
    return [*inner, *(name.partition(".")[0] for name in own)]
