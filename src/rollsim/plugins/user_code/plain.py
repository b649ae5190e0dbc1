"""A policy in ordinary Python, called from the compiled loop like any other.

Each seat begins each game with a fresh copy of the policy, and each branch of a fork with a copy
of the seat's. So game N depends on nothing that was played before it.
"""

import bdb
import numbers
import operator
import random
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from types import FrameType, SimpleNamespace
from typing import Any

import numpy as np
from numba import types

from rollsim.compiled.calls import entry_address
from rollsim.compiled.crossing import call_python, readers
from rollsim.compiled.fields import fill, shown_layout
from rollsim.compiled.jit import Struct, inline, kernel
from rollsim.compiled.read_only import Fields
from rollsim.compiled.structs import Bot, layout, new_struct, new_structs, struct_at
from rollsim.compiled.views import SET, bits_of
from rollsim.engine.loop import MATCH
from rollsim.engine.protocol import Mechanics
from rollsim.engine.table import Player
from rollsim.plugins.user_code.copying import POLICY_RANDOM, Original
from rollsim.plugins.user_code.errors import ResultError
from rollsim.plugins.user_code.modules import HELPER_COPIES, late_helpers, paths_of, seeded
from rollsim.plugins.user_code.program import Program

_MOST_HOOKS = 4
_MOST_ORIGINALS = 64
_REAL = float, int, np.bool_, numbers.Real
# The ids of Python functions: the one that is told of each decision, and one for each hook.
_CALLS = layout(match_at=np.int64, begin=np.int64, hooks=(np.int64, _MOST_HOOKS))
# Python's shared generators serve one game at a time.
_PLAYING = threading.RLock()
_kernels: dict[tuple[str, str], Any] = {}


class _Params(SimpleNamespace):
    """Compiled code may also write `params["name"]`."""

    def __getitem__(self, name: str) -> Any:
        return vars(self)[name]

    def __setitem__(self, name: str, value: Any) -> None:
        setattr(self, name, value)


@dataclass
class _Seat:
    """One seat's policy in one game, or in one branch of it."""

    key: tuple[int, ...]
    # For each hook: the function, then `params` and any `memory`. Last come the helpers, by name.
    calls: list[Any]
    decisions: int = 0
    branch: "_Seat | None" = field(default=None, repr=False)


class PythonSide:
    """The Python side of a bot. `original.value` is like a seat's `calls`."""

    def __init__(self, original: Original, notes_lines: bool) -> None:
        self._original, self._notes_lines = original, notes_lines
        self.is_own, self._uses_random = original.is_own, original.may_use_random
        self._seats: dict[int, _Seat] = {}
        self.seat = _Seat((), [])  # the one that is deciding
        self.last_return = "", 0  # a hook's file and line, if it notes lines

    @contextmanager
    def playing(self) -> Iterator[None]:
        with _PLAYING, seeded(POLICY_RANDOM) if self._uses_random else nullcontext():
            try:
                yield
            finally:
                HELPER_COPIES.set({})

    def begin(self, sitting: int, game: int, branch: int, number: int, stream: int) -> int:
        """The loop calls this before each decision, to put the seat's copy in place."""
        seat = self._seats.get(number)
        if seat is None or seat.key != (sitting, game):
            calls, generators = self._original.copy(self._original.value)
            seat = self._seats[number] = _Seat((sitting, game), calls)
            for index, generator in enumerate(generators):
                _seed(generator, _mixed(stream, number, -1 - index))
        if branch:
            if seat.branch is None or seat.branch.key != (branch,):
                calls = self._original.copy(seat.calls)[0]
                seat.branch = _Seat((branch,), calls, seat.decisions)
            seat = seat.branch
        self.seat = seat
        seat.decisions += 1
        HELPER_COPIES.set(seat.calls[-1])
        if self._uses_random:
            POLICY_RANDOM.seed(_mixed(stream, number, seat.decisions))
            np.random.seed(POLICY_RANDOM.getrandbits(32))
            random.seed(POLICY_RANDOM.getrandbits(64))  # for libraries, and imports in a function
        return 0

    def caller(self, index: int, hook: Any) -> Callable[..., Any]:
        reads, convert = readers(hook.arguments)[0], _converter(hook.gives)

        def call(*leaves: Any) -> Any:
            function, *more = self.seat.calls[index]
            if hook.renews_params:
                more[0] = _Params(**vars(more[0]))
            try:
                result = function(*[read(leaves) for read in reads], *more)
            except SystemExit as error:
                # Since Python 3.14, this is how `quit` leaves the debugger.
                *_, (frame, _) = traceback.walk_tb(error.__traceback__)
                if frame.f_globals.get("__name__") == "pdb":
                    raise bdb.BdbQuit from None
                raise
            try:
                return convert(result)
            except (TypeError, ValueError, OverflowError):
                name = hook.name or getattr(function, "__name__", "it")
                cause = f"{name} returned {result!r:.60}, but must always return {hook.result}"
                raise ResultError(cause) from None

        return self._noting_line(call) if self._notes_lines else call

    def _noting_line(self, call: Callable[..., Any]) -> Callable[..., Any]:
        def note(frame: FrameType, event: str, _value: Any) -> None:
            if event == "return" and self.is_own(frame.f_globals.get("__name__", "")):
                self.last_return = frame.f_code.co_filename, frame.f_lineno

        def noting(*leaves: Any) -> Any:
            before = sys.getprofile()
            sys.setprofile(note)
            try:
                return call(*leaves)
            finally:
                sys.setprofile(before)

        return noting


def _mixed(stream: int, seat: int, count: int) -> int:
    return (stream % 2**64) << 64 | seat << 32 | count % 2**32


def _seed(generator: Any, seed: int) -> None:
    if isinstance(generator, np.random.BitGenerator):
        generator.state = type(generator)(seed).state
    else:
        generator.seed(random.Random(seed).getrandbits(32))


def _converter(kind: Any) -> Callable[[Any], Any]:
    """From a hook's result to the number that `call_python` expects."""

    def code_of(move: Any) -> int:
        if not isinstance(move, kind.instance_class):
            raise TypeError
        return _int64(move[0])

    if isinstance(kind, types.BaseNamedTuple):
        return code_of
    return {SET: bits_of, types.boolean: bool, types.float64: _real}.get(kind, _int64)


def _int64(value: Any) -> int:
    if not -(2**63) <= (number := operator.index(value)) < 2**63:
        raise OverflowError
    return int(number)


def _real(value: Any) -> float:
    if not isinstance(value, _REAL):
        raise TypeError
    return float(value)


def _silent(*_arguments: Any, **_named: Any) -> None:
    pass


def _fields(memory: dict[str, Any]) -> Fields:
    records = new_structs(shown_layout(memory), 1)
    fill(records[0], memory)
    return Fields(records)


def python_side(
    player: Player, program: Program, found: Any, memory: dict[str, Any] | None
) -> PythonSide:
    """`found` has each hook's function, with whether it takes `memory`."""
    key = player.name, player.policy, *player.params.items(), player.is_examined
    if key not in program.originals:
        more = _Params(**player.params), memory and _fields(memory)
        calls = [(function, *more[: 1 + takes_memory]) for function, takes_memory in found]
        stand_ins = dict.fromkeys(("print", "breakpoint"), _silent) if player.is_examined else {}
        try:
            imports = getattr(program.reach, "imports", ())
            helpers = late_helpers(program.module, imports) if imports else {}
            original = Original([*calls, helpers], program.root, paths_of(program.code), stand_ins)
        except ResultError as error:
            raise program.error(f"{error}.") from None
        except Exception as error:
            cause = f"it cannot be copied for each game ({type(error).__name__}: {error})."
            raise program.error(f"{cause} Keep its data in lists, dicts and arrays.") from error
        if len(program.originals) >= _MOST_ORIGINALS:
            program.originals.clear()
        program.originals[key] = original
    return PythonSide(program.originals[key], player.is_examined)


def plain_bot(side: PythonSide, game: Mechanics, join: Any, hooks: Sequence[Any]) -> Bot:
    key = join.__module__, join.__qualname__
    if key not in _kernels:
        _kernels[key] = kernel(_policy(game, join, hooks))
    functions = [side.begin, *(side.caller(index, hook) for index, hook in enumerate(hooks))]
    calls = new_struct(_CALLS)
    calls["begin"], *ids = map(id, functions)
    calls["hooks"][: len(ids)] = ids
    entry = entry_address(_kernels[key], game.SETUP, game.POSITION, _CALLS)
    return Bot(entry, calls, _CALLS, keep_alive=functions, follows_match=True, python_side=side)


def _policy(game: Mechanics, join: Any, hooks: Sequence[Any]) -> Callable[..., int]:
    """The game's own join, around hooks that only call Python. All such policies share it."""

    def calling(index: int, gives: Any) -> Any:
        def hook(*arguments: Any) -> Any:
            return call_python(arguments[-1].hooks[index], gives, arguments[:-1])

        return inline(hook)

    function = join(_CALLS, *(calling(index, hook.gives) for index, hook in enumerate(hooks)))
    joined = inline(function)

    def policy(setup: Struct, position: Struct, calls: Struct) -> int:
        match, seat = struct_at(MATCH, calls.match_at), game.to_move(setup, position)
        place = match.sitting, match.game, match.branch, seat, position.stream
        call_python(calls.begin, types.int64, place)
        return joined(setup, position, calls)

    return policy
