"""The numbers that make up a position, for tools that know nothing else about the game."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from rollsim.compiled.bits import shift_down
from rollsim.compiled.jit import Struct, inline
from rollsim.compiled.structs import layout, struct_at

# Compiled code tells a number's type by its size, plus one of these.
_UNSIGNED, _FLOAT = 16, 32
NUMBER = layout(offset=np.int32, kind=np.int32)
_WORD, _SINGLE = layout(value=np.int64), layout(value=np.float32)
_DOUBLE = layout(value=np.float64)


@dataclass(frozen=True)
class Number:
    """A field of a position, or one item of a field that is a list."""

    field: str
    offset: int  # in bytes
    dtype: np.dtype
    is_tally: bool

    @property
    def stored(self) -> tuple[int, int]:
        """As a NUMBER."""
        return self.offset, self.dtype.itemsize + {"u": _UNSIGNED, "f": _FLOAT}.get(
            self.dtype.kind, 0
        )

    def value_in(self, position: Struct) -> Any:
        return position.getfield(self.dtype, self.offset).item()

    def set_in(self, position: Struct, value: int) -> None:
        position.setfield(value, self.dtype, self.offset)


@cache
def numbers_of(mechanics: Any) -> tuple[Number, ...]:
    """Without the fields that only steer chance."""
    return tuple(
        Number(name, offset, dtype, name in mechanics.TALLIES)
        for name, offset, dtype in _items(mechanics.POSITION.dtype, 0, mechanics.CHANCE_FIELDS)
    )


def _items(record: np.dtype, start: int, skipped: Any) -> Iterator[tuple[str, int, np.dtype]]:
    for name, (dtype, offset, *_) in (record.fields or {}).items():
        if dtype.names:
            yield from _items(dtype, start + offset, ())
        elif name not in skipped:
            places = range(start + offset, start + offset + dtype.itemsize, dtype.base.itemsize)
            yield from ((name, place, dtype.base) for place in places)


def byte_mask(mechanics: Any, with_tallies: bool = True) -> np.ndarray:
    """By byte of a position: 255 where it helps to tell one position from another, or else 0."""
    mask = np.zeros(mechanics.POSITION.size, np.uint8)
    for number in numbers_of(mechanics):
        if with_tallies or not number.is_tally:
            mask[number.offset : number.offset + number.dtype.itemsize] = 255
    return mask


@inline
def read_number(position: int, number: Struct) -> float:
    at, kind = position + number.offset, number.kind
    if kind == 8:
        return float(struct_at(_WORD, at).value)
    if kind == _FLOAT + 8:
        return struct_at(_DOUBLE, at).value
    if kind == _FLOAT + 4:
        return float(struct_at(_SINGLE, at).value)
    # A position fills whole words, and a smaller number never straddles two of them.
    spare = 64 - 8 * (kind & ~_UNSIGNED)
    raised = struct_at(_WORD, at & ~7).value << spare - 8 * (at & 7)
    return float(shift_down(raised, spare) if kind & _UNSIGNED else raised >> spare)
