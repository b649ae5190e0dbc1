"""Named settings with a default: a game's rule options and a policy's parameters."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from rollsim.inputs.node import Node

Values = Mapping[str, Any]


@dataclass(frozen=True)
class Need:
    """Something without which an option has no effect."""

    is_met: Callable[[Values, Values], bool]  # given the rules, and the policy's parameters
    otherwise: str  # such as "the rules give no guards"


@dataclass(frozen=True)
class Option:
    """`parse` must accept what `as_data` makes of its result, so that settings can be stored."""

    name: str
    default: Any
    parse: Callable[[Node], Any]
    about: str
    needs: tuple[Need, ...] = ()
    # Given the rules and the name of one of its parts: why that part can have no effect, if so.
    idle_part: Callable[[Values, str], str] = lambda _rules, _part: ""
    allowed: str = ""  # in words, for the manual

    def needing(self, *needs: Need) -> "Option":
        return replace(self, needs=needs)

    def idle_because(self, rules: Values, params: Values) -> str:
        """Why the option can have no effect here. Empty if it can have one."""
        return next((need.otherwise for need in self.needs if not need.is_met(rules, params)), "")


def whole(name: str, default: int | None, low: int, high: int, about: str) -> Option:
    allowed = f"{low:,} to {high:,}"
    return Option(name, default, lambda node: node.integer(low, high), about, allowed=allowed)


def real(name: str, default: float, low: float, high: float, about: str) -> Option:
    allowed = f"{low:,} to {high:,}"
    return Option(name, default, lambda node: node.number(low, high), about, allowed=allowed)


def flag(name: str, default: bool, about: str) -> Option:
    return Option(name, default, Node.boolean, about, allowed="`true`, `false`")


def like_default(name: str, default: Any, low: Any, high: Any, about: str) -> Option:
    """A flag, a whole number or a real one, as the default is."""
    if isinstance(default, bool):
        return flag(name, default, about)
    return (whole if isinstance(default, int) else real)(name, default, low, high, about)


def one_of(name: str, default: str | None, words: tuple[str, ...], about: str) -> Option:
    allowed = ", ".join(f"`{word}`" for word in words)
    return Option(name, default, lambda node: node.choice(words), about, allowed=allowed)


def resolve(options: Iterable[Option], given: Mapping[str, Node]) -> dict[str, Any]:
    """Every option's value: the given one, checked, or else the default."""
    return {
        option.name: option.parse(given[option.name]) if option.name in given else option.default
        for option in options
    }


def as_data(value: Any) -> Any:
    """A setting as JSON data. An object of a game's own says how, in `as_setting`."""
    if hasattr(value, "as_setting"):
        return value.as_setting()
    if isinstance(value, Mapping):
        return {str(key): as_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_data(item) for item in value]
    return value


def parts_of(data: Any) -> dict[str, Any]:
    """The items of a mapping by key, or of a list by place from 1. Other data has none."""
    if isinstance(data, list):
        return {str(place): item for place, item in enumerate(data, 1)}
    return dict(data) if isinstance(data, dict) else {}


def shown(value: Any, exact: bool = False) -> str:
    """A setting as a user would type it: 0.9, unless `exact` asks for 0.8999999999999999."""
    value = as_data(value)
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {shown(item, exact)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(shown(item, exact) for item in value) + "]"
    if isinstance(value, float) and not exact:
        value = float(f"{value:.12g}")
    return value if isinstance(value, str) else json.dumps(value)
