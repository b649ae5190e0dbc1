"""Copies of a policy in ordinary Python, with everything in it that can hold state.

`copy.deepcopy` stops at functions, classes and modules, where a newcomer keeps a counter.
"""

import functools
import gc
import io
import linecache
import random
import sys
import sysconfig
from abc import ABCMeta
from collections.abc import Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from types import CellType, CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any

import numpy as np
from numba.extending import is_jitted

from rollsim.plugins.user_code.code_objects import globals_in, imports_in, names_in
from rollsim.plugins.user_code.errors import ResultError
from rollsim.plugins.user_code.values import LIBRARIES, package_of

GENERATORS = random.Random, np.random.RandomState, np.random.BitGenerator
_OWNERS = *GENERATORS, np.random.Generator
# Other threads, such as Dask's, draw from `random` too. So a policy's copy gets a twin of it.
POLICY_RANDOM, _PYTHON_RANDOM = random.Random(), vars(random)["_inst"]
_RANDOM_TWIN = ModuleType("random")
vars(_RANDOM_TWIN).update(
    (name, getattr(POLICY_RANDOM, name) if getattr(it, "__self__", 0) is _PYTHON_RANDOM else it)
    for name, it in vars(random).items()
)
_SHARED_GENERATORS = POLICY_RANDOM, vars(np.random.mtrand)["_rand"]
_ATOMS = {type(None), bool, int, float, complex, str, bytes, range, CodeType, MappingProxyType}
_INSTALLED = [Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")]
# A copy of a class gets these members as they are: `type` needs them at once, or none can change.
_CLASS_FRAME = (
    *("__module__", "__slots__", "__orig_bases__", "__annotations__", "__annotate_func__"),
    *("__annotations_cache__", "__dataclass_fields__", "__dataclass_params__"),
)
_CACHED = type(functools.cache(len))
_UNCOPIABLE = (
    "it keeps a {}, which cannot be copied for a new game or a fork. Keep a list and an index"
)
_MOST_GARBAGE_BYTES = 50_000_000


class Original:
    """A private copy of a policy, from which each game's is made. `root` is the user's package.

    `files` has the true path of each file that was compiled under a label. `stand_ins` replace
    built-in functions.
    """

    def __init__(
        self, value: Any, root: str, files: Mapping[str, str], stand_ins: Mapping[str, Any]
    ) -> None:
        self.is_own = functools.cache(functools.partial(_is_own, root))
        # The ids of its containers that hold nothing but constants, and so need no walk.
        self.flat: set[int] = set()
        first = _FirstCopier(self, files, stand_ins)
        self.value = first.whole(value)
        # Seeding the shared generators for each decision takes time, which most policies can save.
        self.may_use_random = first.may_use_random
        surveyor = _Copier(self, self.flat)
        surveyor.whole(self.value)
        self._kept, self._size, self._garbage = surveyor.originals, surveyor.size(), 0

    def copy(self, value: Any) -> tuple[Any, list[Any]]:
        """A copy of `self.value`, or of an earlier copy; and the random generators in it."""
        # A copy is one big cycle, and Python counts objects, not bytes, to time its collections.
        self._garbage += self._size
        if self._garbage > _MOST_GARBAGE_BYTES:
            self._garbage = 0
            gc.collect()
        copier = _Copier(self, set())
        return copier.whole(value), copier.generators


def _is_own(root: str, module: str) -> bool:
    """Whether a module is the user's, rather than a library that is installed."""
    package = module.partition(".")[0]
    if package == "__main__" or package in LIBRARIES:
        return package == "__main__"
    if package == root:
        return True
    file = getattr(sys.modules.get(package), "__file__", None)
    if file is None:
        return package not in sys.modules
    path = Path(file)
    return "site-packages" not in path.parts and not any(map(path.is_relative_to, _INSTALLED))


class _Copier:
    """Makes one copy. It adds to `found_flat` the ids of containers that hold only constants."""

    def __init__(self, original: Original, found_flat: set[int]) -> None:
        self._is_own, self._flat, self._found_flat = original.is_own, original.flat, found_flat
        self._copies: dict[int, Any] = {}
        self._modules: dict[int, tuple[ModuleType, set[str]]] = {}  # by the id of their globals
        self._waiting: list[tuple[dict[str, Any], str]] = []
        self.originals: list[Any] = []  # an id holds only while its object lives
        self.generators: list[Any] = []

    def whole(self, value: Any) -> Any:
        result = self.copy(value)
        # Globals come last, so that a class is complete before any of its instances is made.
        for scope, name in self._waiting:
            scope[name] = self.copy(scope[name])
        return result

    def size(self) -> int:
        copies = (self._copies[id(each)] for each in self.originals)
        return sum(sys.getsizeof(each, 0) for each in copies)

    def copy(self, value: Any) -> Any:
        kind = type(value)
        if kind in _ATOMS:
            return value
        if value is random or value is _PYTHON_RANDOM:
            return self.copy(_RANDOM_TWIN if value is random else POLICY_RANDOM)
        if (key := id(value)) in self._copies:
            return self._copies[key]
        if key in self._flat:
            return self._note(value, value.copy()) if kind in (list, dict, set) else value
        if kind is FunctionType:
            return self._function(value)
        if kind in (tuple, list, dict, set, frozenset):
            return self._container(value, kind)
        if isinstance(value, ModuleType):
            return self._module(vars(value), vars(value)) if self._is_own(value.__name__) else value
        if isinstance(value, type):
            is_plain = kind in (type, ABCMeta) and self._is_own(str(value.__module__))
            return self._class(value) if is_plain else value
        return self._object(value, kind)

    def _note(self, value: Any, copy: Any) -> Any:
        self.originals.append(value)
        return self._copies.setdefault(id(value), copy)

    def _container(self, value: Any, kind: Any) -> Any:
        copy = self._note(value, kind()) if kind in (list, dict, set) else None
        items = [*value, *value.values()] if kind is dict else list(value)
        copies = [self.copy(item) for item in items]
        if is_flat := all(one is other for one, other in zip(items, copies, strict=True)):
            self._found_flat.add(id(value))
        if copy is None:
            return self._note(value, value if is_flat else kind(copies))
        filling = zip(copies, copies[len(value) :], strict=False) if kind is dict else copies
        (copy.extend if kind is list else copy.update)(filling)
        return copy

    def _module(self, scope: dict[str, Any], names: Any) -> ModuleType:
        """Copy a module with only these globals, since a notebook has many that no policy uses."""
        if id(scope) not in self._modules:
            self._modules[id(scope)] = self._new_module(scope), set()
        module, done = self._modules[id(scope)]
        for name in names:
            if name in scope and name not in done and not name.endswith("__"):
                done.add(name)
                self._waiting.append((vars(module), name))
        return module

    def _new_module(self, scope: dict[str, Any]) -> ModuleType:
        module = ModuleType("")
        vars(module).update(scope)
        return module

    def _code(self, code: CodeType) -> CodeType:
        return code

    def _function(self, function: FunctionType) -> Any:
        scope, code, cells = function.__globals__, function.__code__, function.__closure__ or ()
        if self._is_own(str(scope.get("__name__"))):
            names = globals_in(code)
            scope = vars(self._module(scope, scope if names & {"globals", "eval"} else names))
        elif not (cells and self._is_own(str(function.__module__))):  # else a decorator's wrapper
            return function
        unfilled = [cell for cell in cells if id(cell) not in self._copies]
        closure = tuple(self._note(cell, CellType()) for cell in cells)
        copy = FunctionType(self._code(code), scope, function.__name__, None, closure)
        self._note(function, copy)
        copy.__module__, copy.__qualname__ = function.__module__, function.__qualname__
        copy.__defaults__ = self.copy(function.__defaults__)
        copy.__kwdefaults__ = self.copy(function.__kwdefaults__)
        for name, value in vars(function).items():
            setattr(copy, name, self.copy(value))
        for cell in unfilled:
            with suppress(ValueError):  # it is empty
                self._copies[id(cell)].cell_contents = self.copy(cell.cell_contents)
        return copy

    def _class(self, original: Any) -> Any:
        members, bases = vars(original), self.copy(original.__bases__)
        frame = {name: members[name] for name in _CLASS_FRAME if name in members}
        frame["__qualname__"] = original.__qualname__
        made = type(original)(original.__name__, bases, frame)
        if (copy := self._note(original, made)) is made:  # a base's methods may have led here
            for name, member in members.items():
                is_slot = getattr(member, "__objclass__", None) is original
                if not (is_slot or name in frame or name == "_abc_impl"):
                    setattr(copy, name, self.copy(member))
        return copy

    def _object(self, value: Any, kind: Any) -> Any:
        if kind in (staticmethod, classmethod):
            return kind(self.copy(value.__func__))
        if kind is property:
            return property(*map(self.copy, (value.fget, value.fset, value.fdel)))
        if is_jitted(value):
            return self.copy(value.py_func) if self._is_own(value.__module__) else value
        if kind is _CACHED and self._is_own(value.__module__):
            cached = functools.lru_cache(**value.cache_parameters())
            return self._note(value, cached(self.copy(value.__wrapped__)))
        if isinstance(value, np.ndarray) and not value.flags.writeable:
            return value
        if kind is object or package_of(kind) in ("typing", "dataclasses", "logging"):
            return value
        if callable(value) and isinstance(owner := getattr(value, "__self__", None), _OWNERS):
            return getattr(self.copy(owner), value.__name__)
        if isinstance(value, np.random.Generator):
            return self._note(value, np.random.Generator(self.copy(value.bit_generator)))
        if any(value is each for each in _SHARED_GENERATORS):
            return value
        if isinstance(value, GENERATORS):
            self.generators.append(copy := self._note(value, deepcopy(value)))
            return copy
        if hasattr(kind, "__deepcopy__") and not self._is_own(kind.__module__):
            return self._note(value, value if isinstance(value, np.generic) else deepcopy(value))
        return self._rebuilt(value)

    def _rebuilt(self, value: Any) -> Any:
        """Copy an object as pickle would. What pickle refuses, such as a lock, is shared."""
        try:
            recipe = value.__reduce_ex__(4)
        except Exception:
            if isinstance(value, Iterator) and not isinstance(value, io.IOBase):
                raise ResultError(_UNCOPIABLE.format(type(value).__name__)) from None
            return value
        if isinstance(recipe, str):
            return value
        make, arguments, state, items, pairs = (*recipe, None, None, None)[:5]
        made = self.copy(make)(*map(self.copy, arguments or ()))
        if (copy := self._note(value, made)) is not made or made is value:
            return copy
        if state is not None:
            _set_state(copy, self.copy(state))
        for item in items or ():
            copy.append(self.copy(item))
        for key, item in pairs or ():
            copy[self.copy(key)] = self.copy(item)
        return copy


def _set_state(target: Any, state: Any) -> None:
    if hasattr(type(target), "__setstate__"):
        target.__setstate__(state)
        return
    attributes, slots = state if isinstance(state, tuple) else (state, {})
    for name, value in ((attributes or {}) | slots).items():
        object.__setattr__(target, name, value)


class _FirstCopier(_Copier):
    """Also gives code its true file, for debuggers, and notes what may draw random numbers."""

    def __init__(
        self, original: Original, files: Mapping[str, str], stand_ins: Mapping[str, Any]
    ) -> None:
        super().__init__(original, set())
        self._files, self._stand_ins = files, stand_ins
        self.may_use_random = False
        for label, path in files.items():
            if label in linecache.cache:
                linecache.cache[path] = (*linecache.cache[label][:3], path)  # type: ignore

    def copy(self, value: Any) -> Any:
        if type(value) not in _ATOMS and self._may_draw(value):
            self.may_use_random = True
        return super().copy(value)

    def _may_draw(self, value: Any) -> bool:
        """Whether a value may lead to a shared generator. Any installed package may."""
        if isinstance(value, _OWNERS):
            return any(value is each for each in _SHARED_GENERATORS)
        if isinstance(value, FunctionType) and self._is_own(str(value.__globals__.get("__name__"))):
            words = {word for name in names_in(value.__code__) for word in name.split(".")}
            return "random" in words or not imports_in(value.__code__) <= LIBRARIES
        is_module = isinstance(value, ModuleType)
        home = str(value.__name__ if is_module else getattr(value, "__module__", "")).split(".")
        return "random" in home or not (home[0] in LIBRARIES or self._is_own(home[0]))

    def _new_module(self, scope: dict[str, Any]) -> ModuleType:
        return super()._new_module({**self._stand_ins, **scope})

    def _code(self, code: CodeType) -> CodeType:
        inner = tuple(self._code(c) if isinstance(c, CodeType) else c for c in code.co_consts)
        file = self._files.get(code.co_filename, code.co_filename)
        return code.replace(co_filename=file, co_consts=inner)
