"""A policy's memory: fields that last for one game. Each seat and each branch has its own.

Nothing is saved at a fork. A seat's real memory rests while a branch is played, so a seat that
meets a new branch copies it then.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types

from rollsim.compiled.fields import (
    FIELD_WORDS,
    as_field,
    fill,
    shown_as,
    shown_layout,
    stored_layout,
)
from rollsim.compiled.jit import Inner, Struct
from rollsim.compiled.structs import (
    address,
    copy_struct,
    layout,
    local,
    new_struct,
    new_structs,
    struct_at,
)
from rollsim.engine.loop import MATCH
from rollsim.engine.protocol import MAX_SEATS, Mechanics
from rollsim.plugins.user_code.program import Program

MAX_MEMORY = 1000  # numbers
_EXAMPLE = 'such as MEMORY = {"sixes": 0, "seen": [0] * 7}'
# A slot holds one copy of the memory and the parameters. A keeper has the addresses of the match,
# of the slot that each game starts from, and of two slots for each seat: its game's and a branch's.
KEEPER = layout(match_at=np.int64, opening_at=np.int64, slots_at=np.int64)


def opening_memory(program: Program) -> dict[str, np.ndarray]:
    """The fields that MEMORY declares."""
    declared = getattr(program.module, "MEMORY", None)
    if not isinstance(declared, dict) or not declared:
        raise program.error(f"a hook takes `memory`, so the file must set MEMORY, {_EXAMPLE}.")
    fields = {}
    for name, value in declared.items():
        if not isinstance(name, str) or not name.isidentifier():
            raise program.error(f"the name {name!r} in MEMORY must be a Python identifier.")
        if (field := as_field(value)) is None:
            raise program.error(
                f"MEMORY[{name!r}] must be {FIELD_WORDS}, {_EXAMPLE}. A list keeps its length. "
                "With 'compile: false', a global variable can hold anything for one game."
            )
        fields[name] = field
    if sum(field.size for field in fields.values()) > MAX_MEMORY:
        raise program.error(f"MEMORY may hold {MAX_MEMORY:,} numbers at most.")
    return fields


class Remembering:
    """The types and the wrappers for a compiled policy whose memory has these fields."""

    def __init__(self, params: Any, memory: dict[str, np.ndarray], renews_params: bool) -> None:
        self._opening, self._shown = memory, shown_layout(memory)
        self._params, self._renews_params = params, renews_params
        # What the game's join hands to each hook in place of `params`. It may copy it.
        self._handle = layout(slot_at=np.int64)
        self._slot = layout(
            **dict.fromkeys(("sitting", "game", "branch"), np.int64),
            handle=self._handle,
            params=params,
            memory=stored_layout(memory),
        )

    def _hook(self, compiled: Any, takes_memory: bool, key: str) -> Any:
        kind, params_kind, renews_params = self._slot, self._params, self._renews_params
        shown = self._shown

        def with_memory(*arguments: Any) -> Any:
            slot = struct_at(kind, arguments[-1].slot_at)
            params = slot.params
            if renews_params:
                params = local(params_kind)
                copy_struct(params, slot.params)
            return compiled(*arguments[:-1], params, shown_as(shown, slot.memory))

        def without(*arguments: Any) -> Any:
            return compiled(*arguments[:-1], struct_at(kind, arguments[-1].slot_at).params)

        hook = with_memory if takes_memory else without
        hook.__qualname__ += key
        return Inner(hook, forceinline=True)

    def policy(self, game: Mechanics, join: Any, hooks: Any, key: str) -> Callable[..., int]:
        """`hooks` are compiled, and each comes with whether it takes `memory`."""
        wrapped = (self._hook(f, takes, f"{key}_{n}") for n, (f, takes) in enumerate(hooks))
        function = join(self._handle, *wrapped)
        function.__qualname__ += f"_remembering_{key}"
        joined = Inner(function, forceinline=True)
        kind, size = self._slot, self._slot.size

        def policy(setup: Struct, position: Struct, keeper: Struct) -> int:
            match = struct_at(MATCH, keeper.match_at)
            place = keeper.slots_at + 2 * size * game.to_move(setup, position)
            slot, branch = struct_at(kind, place), struct_at(kind, place + size)
            if slot.game != match.game or slot.sitting != match.sitting:
                copy_struct(slot, struct_at(kind, keeper.opening_at))
                slot.game, slot.sitting, branch.branch = match.game, match.sitting, 0
            if match.branch:
                if branch.branch != match.branch:
                    copy_struct(branch, slot)
                slot, place, branch.branch = branch, place + size, match.branch
            slot.handle.slot_at = place
            return types.int64(joined(setup, position, slot.handle))

        return policy

    def keeper(self, params: Struct) -> tuple[Struct, Any]:
        """A KEEPER, and what it points to."""
        keeper, slots = new_struct(KEEPER), new_structs(self._slot, 2 * MAX_SEATS + 1)
        slots[-1]["params"] = params
        fill(slots[-1]["memory"], self._opening)
        keeper["slots_at"], keeper["opening_at"] = address(slots[0]), address(slots[-1])
        return keeper, slots
