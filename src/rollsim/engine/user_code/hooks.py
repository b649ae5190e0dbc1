"""A user's policy joined to a game's loop: checked, compiled and cached."""

import inspect
import math
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from types import FunctionType
from typing import Any

import numpy as np
from numba import types

from rollsim.compiled.cache import CompileCache
from rollsim.compiled.jit import Inner
from rollsim.compiled.structs import Brain, entry_address, layout, new_struct
from rollsim.engine.table import Player, UserCode
from rollsim.engine.user_code.errors import CodeError
from rollsim.engine.user_code.loading import load
from rollsim.engine.user_code.program import Program
from rollsim.errors import PolicyError
from rollsim.inputs.options import Option, flag, real, whole
from rollsim.system.fingerprint import fingerprint, module_fingerprint
from rollsim.text.words import quote

_LARGEST_PARAMETER = 10**15
_lock = threading.RLock()
_entries: dict[tuple[str, str], tuple[Any, int]] = {}


@dataclass(frozen=True)
class Hook:
    """A function that a policy file may define. `arguments` are types; `params` follows them."""

    name: str
    usage: str  # such as "choose(sheet, die, params)"
    arguments: tuple[Any, ...]
    returns: Callable[[Any], bool]  # whether a numba type is a valid result
    result: str  # the valid results, in words
    default: Callable[..., Any] | None = None  # None: the file must define it


@dataclass(frozen=True)
class Adapter:
    """Joins hooks to a game. `build(PARAMS layout, *compiled hooks)` gives a policy function."""

    build: Callable[..., Callable[..., int]]
    hooks: tuple[Hook, ...]


def user_brain(player: Player, rules: Any, state: Any, adapter: Adapter) -> Brain:
    """Compile a policy file for a game whose two records have the types `rules` and `state`."""
    kinds = {name: type(value) for name, value in player.params.items()}
    params = layout(**kinds or {"_unused": np.int64})
    memory = new_struct(params)
    for name, value in player.params.items():
        memory[name] = value
    assert player.code is not None
    with blaming(player.name):
        return Brain(_entry(load(player.code), adapter, rules, state, params), memory)


def user_options(code: UserCode, stored: object = None) -> tuple[Option, ...]:
    """The parameters that a policy file declares in PARAMS, or else those `stored` with a run."""
    declared = getattr(load(code).module, "PARAMS", {}) if stored is None else stored
    if not isinstance(declared, dict):
        raise CodeError("PARAMS must be a dict of names and default values.", code.file)
    options = []
    for name, given in declared.items():
        default = given.item() if isinstance(given, np.generic) else given
        if not isinstance(name, str) or not name.isidentifier():
            raise CodeError(f"the name {name!r} in PARAMS must be a Python identifier.", code.file)
        if isinstance(default, bool):
            options.append(flag(name, default, ""))
        elif isinstance(default, int) and abs(default) <= _LARGEST_PARAMETER:
            options.append(whole(name, default, -_LARGEST_PARAMETER, _LARGEST_PARAMETER, ""))
        elif isinstance(default, float) and math.isfinite(default):
            options.append(real(name, default, -sys.float_info.max, sys.float_info.max, ""))
        else:
            raise CodeError(f"PARAMS[{name!r}] must be a finite number, True or False.", code.file)
    return tuple(options)


@contextmanager
def blaming(policy: str) -> Iterator[None]:
    """Name the policy whose file is at fault."""
    try:
        yield
    except CodeError as error:
        raise PolicyError(f"policy {quote(policy)} ({error.place}): {error.cause}") from None


def failure(player: Player, message: str) -> PolicyError:
    place = f" ({player.policy})" if player.code else ""
    return PolicyError(f"policy {quote(player.name)}{place}: {message}")


def _entry(program: Program, adapter: Adapter, rules: Any, state: Any, params: Any) -> int:
    key = program.key, f"{adapter.build.__module__}.{adapter.build.__qualname__}"
    with _lock:
        if key not in _entries:
            functions = [_hook_function(program, hook) for hook in adapter.hooks]
            policy = adapter.build(params, *map(program.compiled, functions))
            # Machine code is linked by name, so two policies must not share one.
            policy.__qualname__ += program.key[:20]
            dispatcher = Inner(policy)
            sources = fingerprint([key, module_fingerprint(policy.__module__)])
            dispatcher._cache = CheckingCache(
                sources, lambda: _check_hooks(program, adapter.hooks, functions, params)
            )
            _entries[key] = dispatcher, entry_address(dispatcher, rules, state, params)
        return _entries[key][1]


class CheckingCache(CompileCache):
    """Before compiling the whole, compiles each hook alone, so that errors are about the hook."""

    def __init__(self, sources: str, check: Callable[[], None]) -> None:
        super().__init__("policy", lambda: sources)
        self._check = check

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        compiled = super().load_overload(sig, target_context)
        if compiled is None:
            self._check()
        return compiled


def _hook_function(program: Program, hook: Hook) -> Any:
    function: Any = getattr(program.module, hook.name, None) or hook.default
    if not isinstance(getattr(function, "py_func", function), FunctionType):
        raise program.error(f"the file must define {hook.usage}.")
    if len(inspect.signature(function).parameters) != len(hook.arguments) + 1:
        raise program.error(f"it must be {hook.usage}.", function)
    return function


def _check_hooks(program: Program, hooks: Sequence[Hook], functions: Any, params: Any) -> None:
    for hook, function in zip(hooks, functions, strict=True):
        result = program.check(function, (*hook.arguments, params))
        if not hook.returns(result):
            missing = isinstance(result, types.Optional | types.NoneType)
            found = "can end without returning anything" if missing else f"returns {result}"
            message = f"{hook.name} {found}, but must always return {hook.result}."
            raise program.error(message, function)
