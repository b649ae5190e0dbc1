"""What a policy in ordinary Python can read, which is much more than a compiled one can."""

import inspect
from contextlib import suppress
from enum import Enum
from types import BuiltinMethodType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np
from numba.extending import is_jitted

from rollsim.plugins.user_code.code_objects import imports_in, names_in
from rollsim.plugins.user_code.copying import GENERATORS
from rollsim.plugins.user_code.values import LIBRARIES, Reach, package_of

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
        self._depth = 0
        super().__init__(module, root)
        # A game may call a function that the file merely imports.
        for value in vars(module).values():
            if callable(value) and package_of(value) not in LIBRARIES:
                self._note(value)

    @property
    def is_complete(self) -> bool:
        """Whether the hashes cover all that it can read in a game."""
        reads_outside = self.needs_terminal or self._names & _OUTSIDE_NAMES
        return self._packages | self.imports <= _PURE and not reads_outside

    @property
    def needs_terminal(self) -> bool:
        return bool(self._names & _TERMINAL_NAMES)

    def _note(self, value: Any) -> None:
        is_named = isinstance(value, ModuleType) or callable(value)
        package = package_of(value if is_named else type(value))
        if package not in ("", "None", self._root):
            self._packages.add(package.lstrip("_"))
            self._names.add(str(getattr(value, "__name__", "")) if is_named else "")

    def _described(self, value: Any, names: list[str]) -> Any:
        # A global that nothing leads to served only while the file loaded.
        if self._depth:
            self._note(value)
        if isinstance(value, np.ndarray) and value.dtype.hasobject:
            value = value.tolist()
        self._depth += 1
        described = super()._described(value, names)
        self._depth -= 1
        return described

    def _parts(self, value: Any, names: list[str]) -> list[Any]:
        if isinstance(value, (*GENERATORS, np.random.Generator)):
            return []  # each game seeds it
        if isinstance(value, set | frozenset):
            return sorted(value, key=lambda item: "" if " at 0x" in repr(item) else repr(item))
        if isinstance(value, staticmethod | classmethod | MethodType):
            return [value.__func__, getattr(value, "__self__", None)]
        if isinstance(value, BuiltinMethodType) and not isinstance(value.__self__, ModuleType):
            return [value.__name__, value.__self__]
        if isinstance(value, property):
            return [value.fget, value.fset]
        parts, is_own = super()._parts(value, names), package_of(value) == self._root
        if isinstance(value, type):
            return [*parts, *self._parts_of_class(value)] if is_own else parts
        if isinstance(value, FunctionType):
            return [*parts, vars(value) if is_own else {}]
        package = package_of(type(value)).lstrip("_")
        if isinstance(value, ModuleType) or is_jitted(value):
            return parts
        if is_own or package in _PURE - {"builtins", "numba"}:
            with suppress(Exception):
                recipe = value.__reduce_ex__(4)
                return [*parts, *recipe[:3], *(list(each or ()) for each in recipe[3:5])]
            return [*parts, getattr(value, "__dict__", None)]
        return parts

    def _function(self, function: Any) -> str | None:
        if isinstance(function, FunctionType):
            self._names.update(names_in(function.__code__))
            self.imports |= imports_in(function.__code__)
        return super()._function(function)

    def _parts_of_class(self, own: type) -> list[Any]:
        fields = vars(own).get("__dataclass_fields__", {}).values()
        return [own.__bases__, *self._members(own).items(), *(f.default_factory for f in fields)]

    def _members(self, own: type) -> dict[str, Any]:
        """The members that its author wrote. What Python adds differs between versions."""

        def is_written(name: str, member: Any) -> bool:
            if name.startswith(("_abc", "__annotate")):
                return False
            if name.startswith("__"):
                function = inspect.unwrap(member)
                file = function.__code__.co_filename if inspect.isfunction(function) else "<string>"
                return file != "<string>" and package_of(function) not in LIBRARIES
            return not (
                issubclass(own, Enum) and name[0] == name[-1] == "_" and name != "_missing_"
            )

        return {name: member for name, member in vars(own).items() if is_written(name, member)}
