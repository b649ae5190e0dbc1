"""A hash of all that goes into a function's machine code, and of little else.

It covers the function's bytecode and every helper, constant, layout and intrinsic that it can
reach. It is the same in every process. The code that extends numba also acts through registrations
that no function names, so it counts by its text: this whole package, and the module of any
intrinsic, overload or numba type that is defined elsewhere.
"""

import dis
from collections.abc import Iterator, Mapping
from enum import Enum
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba import types
from numba.core.typing.templates import builtin_registry
from numba.extending import _Intrinsic, is_jitted

from rollsim.system.fingerprint import module_fingerprint, package_fingerprint, sha256

_SUPPORT = __name__.rpartition(".")[0]
_SCALARS = {int, float, bool, complex, str, bytes, range, slice, type(None)}
_LOAD_GLOBAL = dis.opmap["LOAD_GLOBAL"]


def code_key(*values: Any) -> str:
    """The hash of some compiled functions and numba types."""
    words = [package_fingerprint(_SUPPORT)]
    # Each value is kept beside its number, so that no other can take its `id`.
    seen: dict[Any, tuple[int, Any]] = {}
    waiting: list[tuple[Any, tuple[str, ...]]] = [(values, ())]
    for value, attributes in waiting:
        if type(value) in _SCALARS or isinstance(value, np.generic):
            words.append(f"{type(value).__name__} {value!r}")
        elif id(value) in seen:
            words.append(f"#{seen[id(value)][0]}")
        else:
            # Code may refer to itself. Whether two equal values are one object must not count.
            if not isinstance(value, types.Type) and (callable(value) or _is_instance(value)):
                seen[id(value)] = len(seen), value
            word, parts, attributes = _taken_apart(value, attributes)
            words.append(f"{word}/{len(parts)}")
            waiting += [(part, attributes) for part in parts]
    return sha256("\n".join(words))


def _taken_apart(value: Any, attributes: tuple[str, ...]) -> tuple[str, list[Any], tuple[str, ...]]:
    """A word for the value, the values in it, and the attributes that count of modules there."""
    if type(value) is tuple:
        return "", [*value], attributes
    if is_jitted(value):
        if key := getattr(value, "known_key", ""):
            return key, [], ()
        word, parts, attributes = _function(value.py_func)
        options = sorted(value.targetoptions.items()), value.locals, value._compiler.pipeline_class
        return f"{word} {type(value)} {options}", parts, attributes
    if isinstance(value, FunctionType) and _is_ours(value):
        word, parts, attributes = _function(value)
        return word + _text_of_home(value), [*parts, *_overloads_of(value)], attributes
    if isinstance(value, ModuleType):
        members = {name: vars(value)[name] for name in attributes if name in vars(value)}
        if not value.__name__.startswith(("rollsim", "_rollsim")):
            return value.__name__, [], ()
        # A module and its package may each hold the other.
        inner = {name for name, member in members.items() if isinstance(member, ModuleType)}
        return value.__name__, [*members.items()], tuple(a for a in attributes if a not in inner)
    return *_data(value), attributes


def _data(value: Any) -> tuple[str, list[Any]]:
    if isinstance(value, np.ndarray):
        return f"{value.dtype} {value.shape} {value.strides} {sha256(value.tobytes())}", []
    if isinstance(value, tuple | list):
        return "", [type(value), *value]
    if isinstance(value, Mapping):
        return "mapping", [*value.items()]
    if isinstance(value, set | frozenset):
        return "set", sorted(value, key=repr)
    if isinstance(value, Enum):
        return value.name, [type(value), value.value]
    if isinstance(value, _Intrinsic):
        return "intrinsic", [value._defn, value._prefer_literal]
    if isinstance(value, types.Type):
        inside = (getattr(value, name, None) for name in ("types", "instance_class"))
        return str(value), [type(value), *inside]
    if isinstance(value, type):
        return _class(value)
    if _is_instance(value):
        return "object", [type(value), vars(value)]
    if hasattr(value, "__qualname__"):
        parts = [getattr(value, "__wrapped__", None)] if _is_ours(value) else []
        return f"{getattr(value, '__module__', '')}.{value.__qualname__}", parts
    # An LLVM type shows its address in `repr`, but not here.
    return str(value), []


def _class(kind: type) -> tuple[str, list[Any]]:
    name = f"{kind.__module__}.{kind.__qualname__}"
    if not _is_ours(kind) or issubclass(kind, BaseException):
        return name, []
    if issubclass(kind, Enum):
        return name, [*kind]
    if issubclass(kind, tuple):
        return name, [getattr(kind, each, None) for each in ("_fields", "_field_defaults")]
    return name + _text_of_home(kind), [*kind.__bases__]


def _function(function: FunctionType) -> tuple[str, list[Any], tuple[str, ...]]:
    digest, loaded, attributes = _read(function.__code__)
    scope = function.__globals__
    parts = [
        *(scope.get(name, name) for name in loaded),
        *(cell.cell_contents for cell in function.__closure__ or ()),
        function.__defaults__,
        function.__kwdefaults__,
    ]
    return f"{function.__module__} {digest}", parts, attributes


@cache
def _read(code: CodeType) -> tuple[str, tuple[str, ...], tuple[str, ...]]:
    """A hash that ignores line numbers, the globals that it loads, and all names that it uses."""
    loaded, names, constants = set(_globals_in(code)), set(code.co_names), []
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            digest, inner_loaded, inner_names = _read(constant)
            loaded.update(inner_loaded)
            names.update(inner_names)
            constants.append(digest)
        else:
            is_set = isinstance(constant, frozenset)
            constants.append(repr(sorted(map(repr, constant)) if is_set else constant))
    arguments = code.co_argcount, code.co_kwonlyargcount, code.co_flags, code.co_varnames
    body = code.co_code, code.co_exceptiontable, code.co_names, code.co_freevars, constants
    digest = sha256(repr((code.co_name, arguments, body)))
    return digest, tuple(sorted(loaded)), tuple(sorted(names))


def _globals_in(code: CodeType) -> Iterator[str]:
    """`dis.get_instructions` would slow every start by a tenth of a second."""
    extension = 0
    for operation, argument in zip(code.co_code[::2], code.co_code[1::2], strict=True):
        if operation == _LOAD_GLOBAL:
            yield code.co_names[(extension | argument) >> 1]
        extension = (extension | argument) << 8 if operation == dis.EXTENDED_ARG else 0


def _overloads_of(function: FunctionType) -> list[Any]:
    kinds = [kind for registered, kind in builtin_registry.globals if registered is function]
    return [getattr(each, "_overload_func", None) for kind in kinds for each in kind.templates]


def _text_of_home(value: Any) -> str:
    home = value.__module__
    return "" if home.startswith(f"{_SUPPORT}.") else module_fingerprint(home)


def _is_ours(value: Any) -> bool:
    return str(getattr(value, "__module__", "")).startswith("rollsim.")


def _is_instance(value: Any) -> bool:
    """Whether it is an ordinary object of one of rollsim's classes."""
    return _is_ours(type(value)) and hasattr(value, "__dict__")
