"""A user's `.py` policy: loaded from its text, compiled, cached, and blamed by line."""

import inspect
import linecache
import math
import re
import sys
import threading
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba import types

from rollsim.core.compile_cache import CompileCache
from rollsim.core.errors import PolicyError
from rollsim.core.fingerprint import fingerprint, module_fingerprint
from rollsim.core.native import Brain, entry_address, layout, new_record
from rollsim.core.options import Option, flag, real, whole
from rollsim.core.table import Player
from rollsim.core.words import quote

_LARGEST_PARAMETER = 10**15
_lock = threading.RLock()
_modules: dict[str, ModuleType] = {}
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
    """One kind of decision. `build(PARAMS layout, *compiled hooks)` gives a policy function."""

    build: Callable[..., Callable[..., int]]
    hooks: tuple[Hook, ...]


def user_options(player: Player) -> tuple[Option, ...]:
    """The parameters that a policy file declares in PARAMS."""
    declared = getattr(_load(player), "PARAMS", {})
    if not isinstance(declared, dict):
        raise _failure(player, "PARAMS must be a dict of names and default values.")
    options = []
    for name, default in declared.items():
        if not isinstance(name, str) or not name.isidentifier():
            raise _failure(player, f"the name {name!r} in PARAMS must be a Python identifier.")
        if isinstance(default, bool):
            options.append(flag(name, default, ""))
        elif isinstance(default, int) and abs(default) <= _LARGEST_PARAMETER:
            options.append(whole(name, default, -_LARGEST_PARAMETER, _LARGEST_PARAMETER, ""))
        elif isinstance(default, float) and math.isfinite(default):
            options.append(real(name, default, -sys.float_info.max, sys.float_info.max, ""))
        else:
            raise _failure(player, f"PARAMS[{name!r}] must be a finite number, True or False.")
    return tuple(options)


def user_brain(player: Player, rules: Any, state: Any, adapters: Sequence[Adapter]) -> Brain:
    """Compile a policy file for a game whose two records have the types `rules` and `state`."""
    kinds = {name: type(value) for name, value in player.params.items()}
    params = layout(**kinds or {"_unused": np.int64})
    memory = new_record(params)
    for name, value in player.params.items():
        memory[name] = value
    entries = tuple(_entry(player, adapter, rules, state, params) for adapter in adapters)
    return Brain(entries, memory)


def crashed(player: Player, game_index: int, error: BaseException) -> PolicyError:
    cause = f"{type(error).__name__}: {error}".removesuffix(": ")
    return _failure(player, f"in game {game_index + 1} it raised {cause}")


def moved_illegally(player: Player, game_index: int, when: str, why: str) -> PolicyError:
    return _failure(player, f"illegal move in game {game_index + 1}, {when}: {why}")


def _failure(player: Player, message: str, line: int | None = None) -> PolicyError:
    place = f" ({player.policy}{f', line {line}' if line else ''})" if player.source else ""
    return PolicyError(f"policy {quote(player.name)}{place}: {message}")


def _module_name(player: Player) -> str:
    return f"_rollsim_policy_{fingerprint(player.source)[:20]}"


def _load(player: Player) -> ModuleType:
    name, source = _module_name(player), player.source or ""
    with _lock:
        if name not in _modules:
            # Cached machine code finds its globals through sys.modules.
            module = sys.modules[name] = ModuleType(name)
            linecache.cache[f"<{name}>"] = len(source), None, source.splitlines(True), f"<{name}>"
            try:
                exec(compile(source, f"<{name}>", "exec", dont_inherit=True), vars(module))
            except (Exception, SystemExit) as error:
                frames = traceback.extract_tb(error.__traceback__)
                lines = [frame.lineno for frame in frames if frame.filename == f"<{name}>"]
                line = lines[-1] if lines else getattr(error, "lineno", None)
                cause = getattr(error, "msg", error)
                raise _failure(player, f"{type(error).__name__}: {cause}", line) from None
            _compile_functions(player, module)
            _modules[name] = module
        return _modules[name]


def _compile_functions(player: Player, module: ModuleType) -> None:
    for name, value in list(vars(module).items()):
        function = getattr(value, "py_func", value)
        if isinstance(function, FunctionType) and function.__module__ == module.__name__:
            _refuse_other_chance(player, function, function.__code__)
            setattr(module, name, _checked(function))


def _checked(function: Callable[..., Any]) -> Any:
    return numba.njit(boundscheck=True, forceinline=True, no_cfunc_wrapper=True)(function)


def _refuse_other_chance(player: Player, function: FunctionType, code: Any) -> None:
    """Results must depend on the seed alone, which Python's and numpy's generators would break."""
    for name in code.co_names:
        value = function.__globals__.get(name)
        owner = getattr(value, "__self__", None)
        home = value.__name__ if inspect.ismodule(value) else type(owner).__module__
        if "random" in home or (value is np and _line_of(player, rf"\b{name}\.random\b")):
            message = "its own random numbers would make runs differ. Use the view's roll(n)."
            raise _failure(player, message, code.co_firstlineno)
    for inner in filter(inspect.iscode, code.co_consts):
        _refuse_other_chance(player, function, inner)


def _line_of(player: Player, pattern: str) -> int | None:
    """The first line whose code matches."""
    lines = enumerate(re.sub("#.*", "", player.source or "").split("\n"), 1)
    return next((number for number, line in lines if re.search(pattern, line)), None)


def _entry(player: Player, adapter: Adapter, rules: Any, state: Any, params: Any) -> int:
    name = _module_name(player)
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
    function = getattr(_load(player), hook.name, None)
    if function is None and hook.default is not None:
        return _checked(hook.default)
    if not hasattr(function, "py_func"):
        raise _failure(player, f"the file must define {hook.usage}.")
    plain = function.py_func  # type: ignore[union-attr]
    if len(inspect.signature(plain).parameters) != len(hook.arguments) + 1:
        raise _failure(player, f"it must be {hook.usage}.", plain.__code__.co_firstlineno)
    return function


def _check_hooks(player: Player, hooks: Sequence[Hook], functions: list[Any], params: Any) -> None:
    for hook, function in zip(hooks, functions, strict=True):
        arguments = (*hook.arguments, params)
        first_line = function.py_func.__code__.co_firstlineno
        try:
            function.compile(arguments)
        except Exception as error:
            line, cause = _explain(player, error)
            raise _failure(player, f"it does not compile: {cause}", line or first_line) from None
        result = function.overloads[arguments].signature.return_type
        if not hook.returns(types.unliteral(result)):
            missing = isinstance(result, types.Optional | types.NoneType)
            found = "can end without returning anything" if missing else f"returns {result}"
            message = f"{hook.name} {found}, but must always return {hook.result}."
            raise _failure(player, message, first_line)


def _explain(player: Player, error: Exception) -> tuple[int | None, str]:
    """The user's line, and the sentence that matters, out of numba's long message."""
    message = re.sub(r"\x1b\[[0-9;]*m", "", str(error)).strip() or type(error).__name__
    # For these two slips, numba names no line.
    if isinstance(error, KeyError) and (
        line := _line_of(player, rf"\.{re.escape(message[1:-1])}\b")
    ):
        return line, f"there is no parameter {message}. Give it a default in PARAMS."
    if changed := re.search(r"No definition for lowering \w+\.(\w+) =", message):
        return _line_of(player, rf"\.{changed[1]} *\S?=[^=]"), f"{changed[1]} can only be read."
    hit = re.search(rf'<{_module_name(player)}>(?:", line | \()(\d+)', message)
    sentences = [
        line.strip(" >")
        for line in message.splitlines()
        if line.strip() and not line.startswith("Failed in")
    ]
    own = re.search(r"a whole number is needed here, not \S+", message)
    cause = own[0] if own else " ".join(sentences[: 2 if sentences[0].endswith(":") else 1])
    cause = re.sub(r"Record\(.*\)", "params", cause)
    cause = re.sub(r"Function\(<(?:built-in )?function (\w+)[^>]*>\)", r"\1", cause)
    if hit is None:
        return None, cause
    code = linecache.getline(f"<{_module_name(player)}>", int(hit[1]))
    return int(hit[1]), f"{cause}\n    {code.strip()}"
