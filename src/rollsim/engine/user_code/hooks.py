"""A user's policy joined to a game's loop: checked, compiled and cached."""

import inspect
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numba
import numpy as np
from numba import types

from rollsim.compiled.cache import CompileCache
from rollsim.compiled.structs import Brain, entry_address, layout, new_struct
from rollsim.engine.table import Player
from rollsim.engine.user_code.errors import compile_failure, failure
from rollsim.engine.user_code.loading import checked, module_of
from rollsim.errors import PolicyError
from rollsim.system.fingerprint import fingerprint, module_fingerprint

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
    return Brain(_entry(player, adapter, rules, state, params), memory)


def crashed(player: Player, game_index: int, error: BaseException) -> PolicyError:
    cause = f"{type(error).__name__}: {error}".removesuffix(": ")
    return failure(player, f"in game {game_index + 1} it raised {cause}")


def moved_illegally(player: Player, game_index: int, when: str, why: str) -> PolicyError:
    return failure(player, f"illegal move in game {game_index + 1}, {when}: {why}")


def _entry(player: Player, adapter: Adapter, rules: Any, state: Any, params: Any) -> int:
    name = module_of(player).__name__
    with _lock:
        key = name, adapter.build.__qualname__
        if key not in _entries:
            functions = [_hook_function(player, hook) for hook in adapter.hooks]
            policy = adapter.build(params, *functions)
            # Machine code is linked by name, so two policies must not share one.
            policy.__qualname__ += name
            dispatcher = numba.njit(no_cpython_wrapper=True, no_cfunc_wrapper=True)(policy)
            sources = fingerprint([key, module_fingerprint(policy.__module__)])
            dispatcher._cache = _CheckingCache(
                sources, lambda: _check_hooks(player, adapter.hooks, functions, params)
            )
            _entries[key] = dispatcher, entry_address(dispatcher, rules, state, params)
        return _entries[key][1]


class _CheckingCache(CompileCache):
    """Before compiling the whole, compiles each hook alone, so that errors are about the hook."""

    def __init__(self, sources: str, check: Callable[[], None]) -> None:
        super().__init__("policy", lambda: sources)
        self._check = check

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        compiled = super().load_overload(sig, target_context)
        if compiled is None:
            self._check()
        return compiled


def _hook_function(player: Player, hook: Hook) -> Any:
    function = getattr(module_of(player), hook.name, None)
    if function is None and hook.default is not None:
        return checked(hook.default)
    if not hasattr(function, "py_func"):
        raise failure(player, f"the file must define {hook.usage}.")
    plain = function.py_func  # type: ignore[union-attr]
    if len(inspect.signature(plain).parameters) != len(hook.arguments) + 1:
        raise failure(player, f"it must be {hook.usage}.", plain.__code__.co_firstlineno)
    return function


def _check_hooks(player: Player, hooks: Sequence[Hook], functions: list[Any], params: Any) -> None:
    for hook, function in zip(hooks, functions, strict=True):
        arguments = (*hook.arguments, params)
        first_line = function.py_func.__code__.co_firstlineno
        try:
            function.compile(arguments)
        except Exception as error:
            raise compile_failure(player, error, first_line) from None
        result = function.overloads[arguments].signature.return_type
        if not hook.returns(types.unliteral(result)):
            missing = isinstance(result, types.Optional | types.NoneType)
            found = "can end without returning anything" if missing else f"returns {result}"
            message = f"{hook.name} {found}, but must always return {hook.result}."
            raise failure(player, message, first_line)
