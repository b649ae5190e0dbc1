"""An authored game's moves and positions in words, from the author's functions where given."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np

from rollsim.compiled.jit import Struct
from rollsim.compiled.structs import dtype_of
from rollsim.engine.stepping import Stepper
from rollsim.engine.table import Table, UserCode
from rollsim.inputs.options import shown
from rollsim.plugins.authored.spec import Function, GameSpec, argument_count
from rollsim.plugins.markers import CHANCE, OVER
from rollsim.plugins.user_code.errors import CodeError
from rollsim.plugins.user_code.program import place_of
from rollsim.text.words import cut_short, listed, suggest

_MOST_LISTED = 10
_MARKERS = {str(CHANCE): "CHANCE", str(OVER): "OVER"}


def fields_of(state: Stepper) -> dict[str, Any]:
    """The author's fields, as JSON data."""
    return fields_of_each([own_fields(state)])[0]


def fields_of_each(owns: Sequence[Struct]) -> list[dict[str, Any]]:
    """The same for many results of `own_fields`, which is far quicker than one by one."""
    table = np.frombuffer(b"".join(own.tobytes() for own in owns), owns[0].dtype)
    # JSON has no infinity and no NaN, so they become words. So do CHANCE and OVER.
    text = json.dumps({name: table[name].tolist() for name in table.dtype.names or ()})
    columns = json.loads(text, parse_constant=str, parse_int=_whole)
    return [{name: column[row] for name, column in columns.items()} for row in range(len(owns))]


def own_fields(state: Stepper) -> Struct:
    """A write to them changes the position."""
    mechanics: Any = state.mechanics
    return state.position["own"].view(dtype_of(mechanics.OWN))


def _named_fields(state: Stepper) -> Iterable[tuple[str, Any]]:
    own = own_fields(state)
    return ((name, own[name]) for name in own.dtype.names)


def _whole(digits: str) -> int | str:
    return _MARKERS.get(digits) or int(digits)


def in_words(fields: dict[str, Any]) -> str:
    return ", ".join(f"{name} {shown(value)}" for name, value in fields.items())


@dataclass(frozen=True)
class AuthorsWords:
    """The author's functions that give text, which run as ordinary Python."""

    spec: GameSpec
    code: UserCode

    @property
    def needs_position(self) -> bool:
        return argument_count(self.spec.move_text) > 1

    def move_text(self, table: Table, state: Stepper, move: int) -> str:
        if self.needs_position:
            return self._text(self.spec.move_text, *_seen(table, state), move)
        return self.text_of_move(move)

    def text_of_move(self, move: int) -> str:
        return self._text(self.spec.move_text, move)

    def describe(self, table: Table, state: Stepper) -> tuple[str, list[str]]:
        if self.spec.position_text is None:
            return "", [in_words(fields_of(state))]
        return "", self._text(self.spec.position_text, *_seen(table, state)).splitlines()

    def explain(self, table: Table, state: Stepper, move: int) -> tuple[str, str]:
        legal = [f"{each} ({self.move_text(table, state, each)})" for each in state.legal_moves()]
        among = listed(cut_short(legal, _MOST_LISTED))
        return (
            f"with {in_words(fields_of(state))}",
            f"it chose {move}; the legal moves are {among}.",
        )

    def _text(self, function: Function, *arguments: Any) -> str:
        try:
            return str(function(*arguments))
        except (Exception, SystemExit) as error:
            cause = f"{function.__name__} raised {type(error).__name__}: {error}"
            if isinstance(error, AttributeError) and isinstance(error.obj, SimpleNamespace):
                remedy = suggest(str(error.name), vars(error.obj))
                cause = f"in {function.__name__}, there is no field '{error.name}'. {remedy}"
            raise CodeError(cause.removesuffix(": "), *place_of(self.code, error)) from None


def _seen(table: Table, state: Stepper) -> tuple[SimpleNamespace, SimpleNamespace]:
    """The rules and the position. They are copies, so a write changes nothing."""
    fields = {
        name: each.copy() if each.ndim else each.item() for name, each in _named_fields(state)
    }
    return SimpleNamespace(**table.rules, players=len(table.seats)), SimpleNamespace(**fields)
