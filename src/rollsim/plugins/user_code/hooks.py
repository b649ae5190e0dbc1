"""A user's policy joined to a game's loop: checked, compiled and cached, or left as Python."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from types import FunctionType
from typing import Any

import numpy as np
from numba import types

from rollsim.compiled.calls import entry_address
from rollsim.compiled.fields import fill, shown_layout
from rollsim.compiled.jit import Inner
from rollsim.compiled.structs import Bot, layout, new_struct
from rollsim.engine.loop import OnlyPolicy
from rollsim.engine.protocol import Mechanics
from rollsim.engine.table import Player, UserCode
from rollsim.errors import PolicyError
from rollsim.inputs.options import Option, like_default
from rollsim.plugins.user_code.checks import checked_once
from rollsim.plugins.user_code.errors import PLAIN_REMEDY, CodeError
from rollsim.plugins.user_code.loading import LOCK, load
from rollsim.plugins.user_code.memory import KEEPER, Remembering, opening_memory
from rollsim.plugins.user_code.plain import plain_bot, python_side
from rollsim.plugins.user_code.program import Program
from rollsim.system.fingerprint import fingerprint, module_fingerprint
from rollsim.system.signatures import signature_of
from rollsim.text.words import quote

_LARGEST_PARAMETER = 10**15
_MOST_INLINED = 1000  # LLVM instructions; a larger policy gains little from a loop of its own
_checks: dict[str, Any] = {}
_entries: dict[str, tuple[Any, int]] = {}  # an address holds while its dispatcher lives


@dataclass(frozen=True)
class Hook:
    """A function that a policy file may define. `arguments` are types; `params` follows them."""

    name: str  # empty if the file has no say, and `default` always serves
    usage: str  # such as "choose(decision, params)"
    arguments: tuple[Any, ...]
    gives: Any  # the type of its result
    result: str  # the valid results, in words
    default: Callable[..., Any] | None = None  # None: the file must define it
    renews_params: bool = False  # its join hands each call a new copy of them

    def accepts(self, result: Any) -> bool:
        wider = {types.int64: types.Integer, types.float64: types.Integer | types.Float}
        return bool(result == self.gives or isinstance(result, wider.get(self.gives, ())))


def user_bot(
    player: Player,
    game: Mechanics,
    join: Callable[..., Any],
    hooks: Sequence[Hook],
    is_small: bool = False,
) -> Bot:
    """A user's policy, ready to play.

    `join(kind, *compiled hooks)` gives a policy function, which hands its third argument, a record
    of that kind, to each hook as its last. A policy that `is_small` is compiled into the game loop.
    """
    assert player.code is not None
    with LOCK, blaming(player.name):
        program = load(player.code)
        found = [_hook_function(program, hook, player.is_plain, hook is hooks[0]) for hook in hooks]
        memory = opening_memory(program) if any(takes for _, takes in found) else None
        if player.is_plain:
            return plain_bot(python_side(player, program, found, memory), game, join, hooks)
        if memory:
            program.linker.is_strict = True  # A field must not cut a value to fit.
        kinds = {name: type(value) for name, value in player.params.items()}
        kind = layout(**kinds or {"_unused": np.int64})
        params = new_struct(kind)
        fill(params, player.params)
        parts = (kind, shown_layout(memory)) if memory else (kind,)
        modules = map(module_fingerprint, (join.__module__, Remembering.__module__))
        key = fingerprint([program.key, join.__qualname__, *modules, str(parts)])
        if key not in _checks:
            _checks[key] = checked_once(key, lambda: _check(program, hooks, found, parts))
        writes_params, prints, size = _checks[key]
        renews_params = hooks[0].renews_params
        if not memory and writes_params and not renews_params:
            # With a memory, each game also has its own copy of the parameters.
            memory = {"_unused": np.array(0)}
        keeping = Remembering(kind, memory, renews_params) if memory else None
        if key not in _entries:
            compiled = [(program.linker.compiled(function), takes) for function, takes in found]
            if keeping:
                policy = keeping.policy(game, join, compiled, key[:20])
            else:
                policy = join(kind, *(function for function, _ in compiled))
            _entries[key] = _entry(policy, key, game, KEEPER if keeping else kind)
        alone, entry = _entries[key]
        if keeping:
            keeper, slots = keeping.keeper(params)
            return Bot(entry, keeper, KEEPER, slots, follows_match=True)
        if is_small:
            return Bot(entry, params, kind, alone=alone)
        alone = alone if size <= _MOST_INLINED else None
        return Bot(entry, params, kind, alone=alone, is_pure=not prints)


def _entry(policy: Any, key: str, game: Mechanics, kind: Any) -> tuple[OnlyPolicy, int]:
    """Compile a policy function. The loop may then inline it, or call it by its address."""
    # Machine code is linked by name, so two policies must not share one.
    policy.__qualname__ += key[:20]
    dispatcher = Inner(policy, forceinline=True)
    dispatcher.known_key = key
    dispatcher.keep_on_disk("policy")
    return OnlyPolicy(dispatcher, kind), entry_address(dispatcher, game.SETUP, game.POSITION, kind)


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


def _check(
    program: Program, hooks: Sequence[Hook], found: Any, parts: Any
) -> tuple[bool, bool, int]:
    """Compile each hook alone, so that an error is about it.

    It gives three things: whether any hook may write to its last argument, whether any may print,
    and their size in LLVM instructions.
    """
    copies = []
    for hook, (function, takes_memory) in zip(hooks, found, strict=True):
        arguments = *hook.arguments, *parts[: 1 + takes_memory]
        try:
            duty = f"always return {hook.result}"
            copies.append(program.check(function, arguments, hook.accepts, duty))
        except CodeError as error:
            raise CodeError(f"{error.cause}\n{PLAIN_REMEDY}", error.file, error.line) from None
    writes = any(copy.may_write_last_argument for copy in copies)
    return writes, any(copy.calls_python for copy in copies), sum(copy.size for copy in copies)


def _hook_function(program: Program, hook: Hook, is_plain: bool, is_main: bool) -> tuple[Any, bool]:
    """The user's function for a hook, and whether it takes `memory`."""
    given = program.code.given
    function: Any = getattr(program.module, hook.name, None)
    if function is None:
        function = given if is_main and callable(given) else hook.default
    if not callable(function):
        whose = "the file must define" if given is None else "the object must have the method"
        raise program.error(f"{whose} {hook.usage}.")
    if not (is_plain or isinstance(getattr(function, "py_func", function), FunctionType)):
        raise program.error(f"the file must define {hook.usage} with 'def'.\n{PLAIN_REMEDY}")
    signature, count = signature_of(function), len(hook.arguments) + 1
    names = list(signature.parameters)
    takes_memory = bool(hook.name) and names[count:] == ["memory"]
    if is_plain:
        with suppress(TypeError):
            signature.bind(*range(count + takes_memory))
            return function, takes_memory
    if is_plain or len(names) != count + takes_memory:
        cause = f"it must be {hook.usage}."
        if len(names) > count:
            cause += "\nIt may take one more argument, named memory."
            if not is_plain:
                cause += f" {PLAIN_REMEDY}"
        raise program.error(cause, function)
    return function, takes_memory
