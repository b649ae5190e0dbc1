"""All the values and outside code that a user's functions can read, in a form to be hashed.

They are compiled in, and may come from anywhere, so a file's text alone does not say what it does.
"""

import inspect
import sys
from collections.abc import Mapping
from dataclasses import Field, fields, is_dataclass
from enum import Enum
from functools import cached_property
from types import CodeType, FunctionType, GenericAlias, ModuleType, UnionType
from typing import Any

import numpy as np
from numba import types
from numba.core.ccallback import CFunc
from numba.core.typing.templates import builtin_registry

from rollsim.plugins.user_code.code_objects import bytecode, names_in, text_of
from rollsim.system.fingerprint import fingerprint

# No file beside a user's can stand in for these, and their insides are not the user's concern.
LIBRARIES = {"rollsim", "numba", "numpy", *sys.stdlib_module_names}
SCALARS = int | float | complex | str | bytes
_LAYOUTS = np.dtype | types.Record | types.Number | types.Boolean


def package_of(value: Any) -> str:
    name = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
    return str(name).partition(".")[0]


class Reach:
    """Hashes each function in a module, with all that it can reach. `root` is the module's package.

    Output folders store these hashes. To change them, keep the old way in released.py.
    """

    def __init__(self, module: ModuleType, root: str) -> None:
        self._root = root
        self._seen: dict[Any, tuple[int, Any]] = {}
        self.rollsim_modules: set[str] = set()  # whose members its functions use
        # Data counts only if a function reads it: the time that loading took does not.
        self.hashes = {
            name: fingerprint(self._described(value, []))
            for name, value in vars(module).items()
            if name == "PARAMS" or not (name.startswith("__") or _is_data(value))
        }

    def _described(self, value: Any, names: list[str]) -> Any:
        """The value as data to be hashed. Of a module, only the attributes in `names` count."""
        if isinstance(value, np.ndarray | np.generic):
            return None if value.dtype.hasobject else value
        if isinstance(value, SCALARS | _LAYOUTS | range | None):
            return repr(value)
        if names:
            self._note_rollsim(value, names)
        key = id(value), isinstance(value, ModuleType | tuple) and tuple(names)
        if key in self._seen:
            return self._seen[key][0]
        self._seen[key] = len(self._seen), value
        known = self._known_parts(value)
        parts = self._parts(value, names) if known is None else known
        return [self._described(part, names) for part in parts]

    def _note_rollsim(self, value: Any, names: list[str]) -> None:
        if package_of(value) != "rollsim":
            return
        if not isinstance(value, ModuleType):
            self.rollsim_modules.add(value.__module__)
            return
        self.rollsim_modules.add(value.__name__)
        for name in names:
            self._note_rollsim(vars(value).get(name), [each for each in names if each != name])

    def _known_parts(self, value: Any) -> list[Any] | None:
        """The parts of a value whose insides are hidden, or differ from one Python to the next."""
        if package_of(type(value)) == "rollsim" and is_dataclass(value):
            # Only what the author set counts, so that a later release can add fields.
            given = ((each, getattr(value, each.name)) for each in fields(value))
            return [(each.name, own) for each, own in given if not _is_default(each, own)]
        if isinstance(value, slice):
            return ["slice", value.start, value.stop, value.step]
        if isinstance(value, cached_property):
            return [value.func]
        if isinstance(value, GenericAlias | UnionType) or package_of(type(value)) == "typing":
            return None if package_of(value) == self._root else []
        return ["..."] if value is Ellipsis else None

    def _parts(self, value: Any, names: list[str]) -> list[Any]:
        if isinstance(value, tuple | list):
            return [*getattr(value, "_fields", ()), *value]
        if isinstance(value, Mapping):
            return list(value.items())
        if isinstance(value, Enum):
            return [value.name, value.value]
        if isinstance(value, CFunc):
            return [self._function(vars(value)["_pyfunc"])]
        if is_dataclass(value) and not isinstance(value, type):
            return [getattr(value, name, None) for name in value.__dataclass_fields__]
        if not isinstance(value, ModuleType) and not callable(value):
            return []
        if package_of(value) in LIBRARIES - {self._root}:
            return [getattr(value, "__name__", None)]
        if isinstance(value, ModuleType):
            return [(name, vars(value)[name]) for name in names if name in vars(value)]
        return self._parts_of_callable(value)

    def _parts_of_callable(self, value: Any) -> list[Any]:
        if isinstance(value, type):
            jitclass = getattr(value, "class_type", None)
            members = list(value) if issubclass(value, Enum) else getattr(value, "_fields", ())
            return [members, jitclass and [*map(self._function, jitclass.methods.values())]]
        if not isinstance(value, FunctionType):
            # A ufunc, or one of numba's wrappers around a function.
            plain, options = getattr(value, "__wrapped__", None), getattr(value, "targetoptions", 0)
            name = getattr(value, "__name__", None)
            return [name, repr(options), _decorated_text(plain), self._function(plain)]
        overloads = [
            getattr(template, "_overload_func", None)
            for function, kind in builtin_registry.globals
            if function is value
            for template in kind.templates
        ]
        if overloads or package_of(value) == self._root:
            return [self._function(each) for each in (value, *overloads)]
        # Compiled code cannot call it.
        return [value.__qualname__]

    def _function(self, function: Any) -> str | None:
        if not isinstance(function, FunctionType):
            return None
        code, scope, names = function.__code__, function.__globals__, names_in(function.__code__)
        has_text = code.co_filename.startswith(f"<{self._root}")
        read = (
            code.co_firstlineno if has_text else self._installed_code(code),
            [scope[name] for name in names if name in scope and not name.endswith("__")],
            [cell.cell_contents for cell in function.__closure__ or ()],
            (function.__defaults__, function.__kwdefaults__),
        )
        return fingerprint(self._described(read, names))

    def _installed_code(self, code: CodeType) -> Any:
        return text_of(code) or bytecode(code)


def _is_default(field: Field[Any], value: Any) -> bool:
    default = field.default_factory() if callable(field.default_factory) else field.default
    return type(value) is type(default) and value == default


def _is_data(value: Any) -> bool:
    if isinstance(value, tuple | list | dict):
        return all(map(_is_data, value.values() if isinstance(value, dict) else value))
    return isinstance(value, SCALARS | np.ndarray | np.generic)


def _decorated_text(function: Any) -> str:
    """Its text, since settings such as a signature show only in the decorator."""
    try:
        return inspect.getsource(function)
    except (OSError, TypeError):
        return ""
