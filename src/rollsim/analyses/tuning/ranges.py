"""The values that a search may give a setting: a list of them, or a range."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from rollsim.inputs.documents import from_python
from rollsim.inputs.node import Node
from rollsim.inputs.options import shown
from rollsim.text.words import cut_short, listed, quote

MAX_CHOICES = 100
_FEWEST_STEPS = 100  # across a range of real numbers
_MOST_SHOWN = 8
_FORMS = "Write a range as {from: 0, to: 2}, or list the values: [2, 3]."


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


@dataclass(frozen=True)
class ValueList:
    """Values are JSON data, and are known by their level, from 0."""

    values: tuple[Any, ...]

    @property
    def size(self) -> int:
        return len(self.values)

    @property
    def is_ordered(self) -> bool:
        return all(map(_is_number, self.values))

    def value(self, level: int) -> Any:
        return self.values[level]

    def level_of(self, value: Any) -> int | None:
        return self.values.index(value) if value in self.values else None

    @property
    def text(self) -> str:
        return listed(cut_short(list(map(shown, self.values)), _MOST_SHOWN), "or")

    def as_setting(self) -> list[Any]:
        return list(self.values)


@dataclass(frozen=True)
class Range:
    """Both ends, and the multiples of `step` between them, so that a winner is short to type."""

    low: float
    high: float
    step: Decimal
    is_ordered = True

    @property
    def _first(self) -> int:
        return math.floor(Decimal(str(self.low)) / self.step)

    @property
    def size(self) -> int:
        return math.ceil(Decimal(str(self.high)) / self.step) - self._first + 1

    def value(self, level: int) -> float:
        return min(max(type(self.low)((self._first + level) * self.step), self.low), self.high)

    def level_of(self, value: Any) -> int | None:
        """The nearest level, for a value within the range."""
        if not (_is_number(value) and self.low <= value <= self.high):
            return None
        return round(Decimal(str(value)) / self.step) - self._first

    @property
    def text(self) -> str:
        return f"{shown(self.low)} to {shown(self.high)}"

    def as_setting(self) -> dict[str, float]:
        return {"from": self.low, "to": self.high}


def read_values(key: str, node: Node, check: Callable[[Node], Any]) -> ValueList | Range:
    """`check` gives what one value means to the setting, or raises."""
    if node.is_mapping:
        return _read_range(key, node, check)
    if not node.is_list:
        raise node.error(f"{quote(key)} needs several values to try. {_FORMS}")
    if not 2 <= len(node.items()) <= MAX_CHOICES:
        raise node.error(f"{quote(key)} must list from 2 to {MAX_CHOICES} values. {_FORMS}")
    values: list[Any] = []
    for item in node.items():
        if (value := check(item)) in values:
            raise item.error(f"{quote(key)} lists {quote(shown(value))} twice. Keep one.")
        values.append(value)
    return ValueList(tuple(sorted(values) if all(map(_is_number, values)) else values))


def _read_range(key: str, node: Node, check: Callable[[Node], Any]) -> Range:
    ends = node.fields(["from", "to"], required=["from", "to"])
    low, high = check(ends["from"]), check(ends["to"])
    if not (_is_number(low) and _is_number(high)):
        raise node.error(f"{quote(key)} is not a number, so it has no range. List its values.")
    if low >= high:
        raise node.error(
            f"the range of {quote(key)} runs from {shown(low)} to {shown(high)}. "
            "'from' must be below 'to'."
        )
    span = Decimal(str(high)) - Decimal(str(low))
    digits = 0 if isinstance(low, int) else (span / _FEWEST_STEPS).adjusted()
    found = Range(low, high, Decimal(10) ** digits)
    # Some settings have gaps between their legal values.
    check(from_python(found.value(1), node.file, node.sources, node.line))
    return found
