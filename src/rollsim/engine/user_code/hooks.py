"""A user's policy joined to a game's loop: checked, compiled and cached."""

import inspect
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from types import FunctionType
from typing import Any

import numpy as np

from rollsim.compiled.cache import CompileCache
from rollsim.compiled.jit import Inner
from rollsim.compiled.structs import Brain, entry_address, layout, new_struct
from rollsim.engine.loop import OnlyPolicy
from rollsim.engine.table import Player, UserCode
from rollsim.engine.user_code.errors import CodeError
from rollsim.engine.user_code.loading import LOCK, load
from rollsim.engine.user_code.program import Program
from rollsim.errors import PolicyError
from rollsim.inputs.options import Option, like_default
from rollsim.system.fingerprint import fingerprint, module_fingerprint
from rollsim.text.words import quote

_LARGEST_PARAMETER = 10**15
_entries: dict[str, tuple[Any, int]] = {}  # an address holds while its dispatcher lives


@dataclass(frozen=True)
class Hook:
    """A function that a policy file may define. `arguments` are types; `params` follows them."""

    name: str  # empty if the file has no say, and `default` always serves
    usage: str  # such as "choose(sheet, die, params)"
    arguments: tuple[Any, ...]
    returns: Callable[[Any], bool]  # whether a numba type is a valid result
    result: str  # the valid results, in words
    default: Callable[..., Any] | None = None  # None: the file must define it


def user_brain(
    player: Player,
    rules: Any,
    state: Any,
    join: Callable[..., Any],
    hooks: Sequence[Hook],
    is_small: bool = False,
) -> Brain:
    """Compile a policy file for a game whose two records have the types `rules` and `state`.

    `join(PARAMS layout, *compiled hooks)` gives a policy function.
    """
    kinds = {name: type(value) for name, value in player.params.items()}
    params = layout(**kinds or {"_unused": np.int64})
    memory = new_struct(params)
    for name, value in player.params.items():
        memory[name] = value
    assert player.code is not None
    with LOCK, blaming(player.name):
        program = load(player.code)
        key = fingerprint([program.key, join.__qualname__, module_fingerprint(join.__module__)])
        if key not in _entries:
            dispatcher = _joined(program, join, hooks, params, key)
            entry = entry_address(dispatcher, rules, state, params)
            _entries[key] = OnlyPolicy(key, dispatcher, params), entry
        return Brain(_entries[key][1], memory, params, alone=_entries[key][0] if is_small else None)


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
        largest = _LARGEST_PARAMETER if isinstance(default, int) else sys.float_info.max
        if not isinstance(default, int | float) or not abs(default) <= largest:
            raise CodeError(f"PARAMS[{name!r}] must be a finite number, True or False.", code.file)
        options.append(like_default(name, default, -largest, largest, ""))
    return tuple(options)


@contextmanager
def blaming(policy: str) -> Iterator[None]:
    """Name the policy whose file is at fault."""
    try:
        yield
    except CodeError as error:
        raise PolicyError(f"policy {quote(policy)} ({error.place}): {error.cause}") from None


def _joined(program: Program, join: Any, hooks: Sequence[Hook], params: Any, key: str) -> Any:
    functions = [_hook_function(program, hook) for hook in hooks]

    def check() -> None:
        for hook, function in zip(hooks, functions, strict=True):
            duty = f"always return {hook.result}"
            program.check(function, (*hook.arguments, params), hook.returns, duty)

    policy = join(params, *map(program.compiled, functions))
    # Machine code is linked by name, so two policies must not share one.
    policy.__qualname__ += key[:20]
    dispatcher = Inner(policy, forceinline=True)
    dispatcher._cache = CheckingCache(key, check)
    return dispatcher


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
    function: Any = getattr(program.module, hook.name, None)
    function = hook.default if function is None else function
    if not isinstance(getattr(function, "py_func", function), FunctionType):
        raise program.error(f"the file must define {hook.usage}.")
    if len(inspect.signature(function).parameters) != len(hook.arguments) + 1:
        raise program.error(f"it must be {hook.usage}.", function)
    return function
