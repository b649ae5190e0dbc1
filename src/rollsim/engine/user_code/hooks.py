"""A user's policy joined to a game's loop: checked, compiled and cached, or left as Python."""

import inspect
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from types import FunctionType
from typing import Any

import numba
import numpy as np
from numba import types

from rollsim.compiled.cache import CompileCache
from rollsim.compiled.jit import Inner
from rollsim.compiled.structs import Brain, entry_address, layout, new_struct, new_structs
from rollsim.engine.loop import OnlyPolicy
from rollsim.engine.protocol import NO_MEMORY, Mechanics
from rollsim.engine.table import Player, UserCode
from rollsim.engine.user_code.errors import PLAIN_REMEDY, CodeError
from rollsim.engine.user_code.loading import LOCK, load
from rollsim.engine.user_code.memory import KEEPER, Remembering, opening_memory
from rollsim.engine.user_code.program import GAME_MODULES, Program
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
    gives: Any  # the type of its result
    result: str  # the valid results, in words
    default: Callable[..., Any] | None = None  # None: the file must define it
    renews_params: bool = False  # its join hands each call a new copy of them

    def accepts(self, result: Any) -> bool:
        wider = {types.int64: types.Integer, types.float64: types.Integer | types.Float}
        return bool(result == self.gives or isinstance(result, wider.get(self.gives, ())))


def user_brain(
    player: Player,
    game: Mechanics,
    join: Callable[..., Any],
    hooks: Sequence[Hook],
    is_small: bool = False,
) -> Brain:
    """A user's policy, ready to play.

    `join(kind, *compiled hooks)` gives a policy function, which hands its third argument, a record
    of that kind, to each hook as its last.
    """
    assert player.code is not None
    with LOCK, blaming(player.name):
        program = load(player.code)
        found = [_hook_function(program, hook, player.is_plain, hook is hooks[0]) for hook in hooks]
        remembers = any(takes_memory for _, takes_memory in found)
        declared = getattr(program.module, "MEMORY", None)
        memory = opening_memory(declared, program.code.file) if remembers else None
        if player.is_plain:
            # Imported only now, as most runs have no such policy.
            from rollsim.engine.user_code.plain import plain_brain

            return plain_brain(player, program, found, memory, (game, join, hooks))
        if remembers:
            program.compiled_in = GAME_MODULES  # a field must not cut a value to fit
        kinds = {name: type(value) for name, value in player.params.items()}
        kind = layout(**kinds or {"_unused": np.int64})
        params = new_struct(kind)
        for name, value in player.params.items():
            params[name] = value
        renews_params = hooks[0].renews_params
        if memory is None and not renews_params and program.writes_to(player.params):
            memory = new_structs(NO_MEMORY, 1)  # so that what it writes there ends with the game
        parts = kind, memory is not None and numba.from_dtype(memory.dtype)
        keeping = Remembering(*parts, renews_params) if parts[1] else None
        key = fingerprint([program.key, join.__qualname__, module_fingerprint(join.__module__)])
        key = fingerprint([key, str(parts)])
        if key not in _entries:
            check = partial(_check, program, hooks, found, parts)
            compiled = [(program.compiled(function), takes) for function, takes in found]
            if keeping:
                policy = keeping.policy(game, join, compiled, key[:20])
            else:
                policy = join(kind, *(function for function, _ in compiled))
            # Machine code is linked by name, so two policies must not share one.
            policy.__qualname__ += key[:20]
            dispatcher = Inner(policy, forceinline=True)
            dispatcher._cache = CheckingCache(key, check)
            given = KEEPER if keeping else kind
            entry = entry_address(dispatcher, game.SETUP, game.POSITION, given)
            _entries[key] = OnlyPolicy(key, dispatcher, given), entry
        alone, entry = _entries[key]
        if keeping and memory is not None:
            keeper, slots = keeping.keeper(params, memory[0])
            return Brain(entry, keeper, KEEPER, slots, follows_match=True)
        if is_small:
            return Brain(entry, params, kind, alone=alone)
        alone = alone if program.is_short else None
        return Brain(entry, params, kind, alone=alone, is_pure=not program.prints)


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


def _check(program: Program, hooks: Sequence[Hook], found: Any, parts: tuple[Any, Any]) -> None:
    for hook, (function, takes_memory) in zip(hooks, found, strict=True):
        arguments = *hook.arguments, *parts[: 1 + takes_memory]
        try:
            program.check(function, arguments, hook.accepts, f"always return {hook.result}")
        except CodeError as error:
            raise CodeError(f"{error.cause}\n{PLAIN_REMEDY}", error.file, error.line) from None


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


def _hook_function(program: Program, hook: Hook, is_plain: bool, is_main: bool) -> tuple[Any, bool]:
    """With whether it takes `memory`."""
    given = program.code.given
    function: Any = getattr(program.module, hook.name, None)
    if function is None:
        function = given if is_main and callable(given) else hook.default
    if not callable(function):
        whose = "the file must define" if given is None else "it must be, or have the method,"
        raise program.error(f"{whose} {hook.usage}.")
    if not (is_plain or isinstance(getattr(function, "py_func", function), FunctionType)):
        raise program.error(f"the file must define {hook.usage} with 'def'.\n{PLAIN_REMEDY}")
    signature, count = inspect.signature(function), len(hook.arguments) + 1
    names = list(signature.parameters)
    takes_memory = bool(hook.name) and names[count:] == ["memory"]
    if is_plain:
        with suppress(TypeError):
            signature.bind(*range(count + takes_memory))
            return function, takes_memory
    if is_plain or len(names) != count + takes_memory:
        more = "\nIt may take one more argument, named memory. " + PLAIN_REMEDY * (not is_plain)
        cause = f"it must be {hook.usage}." + more.rstrip() * (len(names) > count)
        raise program.error(cause, function)
    return function, takes_memory
