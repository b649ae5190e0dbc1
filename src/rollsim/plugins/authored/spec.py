"""What an author declares about a game. Each mistake is raised on the line that declares it."""

import inspect
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np

from rollsim.compiled.fields import FIELD_WORDS, as_field
from rollsim.text.words import suggest

MAX_PLAYERS = 8
MAX_POSITION_BYTES = 64_000  # copies of it live on the stack
RESERVED_POLICIES = ("random", "search", "playbook")

Function = Callable[..., Any]
USAGES = {
    "start": "start(rules, position)",
    "to_move": "to_move(rules, position)",
    "legal_moves": "legal_moves(rules, position, moves)",
    "apply": "apply(rules, position, move)",
    "roll": "roll(rules, position, dice)",
    "score": "score(rules, position, seat)",
}


@dataclass(frozen=True)
class option:
    """A rule option or a policy's parameter, of its default's type.

    Reports point out an `assumed` rule: one that the game's published rules leave open. Its
    `alternatives` are the other values that it may have.
    """

    default: bool | int | float
    about: str
    _: KW_ONLY
    low: float = 0
    high: float = 10**9
    assumed: bool = False
    alternatives: Sequence[bool | int | float] = ()

    def __post_init__(self) -> None:
        default, low, high = self.default, self.low, self.high
        if type(default) not in (bool, int, float) or not math.isfinite(default):
            raise TypeError(f"a default must be a number, True or False, not {default!r}.")
        if not isinstance(self.about, str):
            raise TypeError('write an option as option(100, "what it means", low=1, high=500).')
        if not (low >= -(10**15) and high <= 10**15):
            raise ValueError("low and high must lie between -10**15 and 10**15.")
        if not low <= default <= high:
            raise ValueError(f"the default {default} must lie between low={low} and high={high}.")
        if not isinstance(self.alternatives, list | tuple | range):
            raise TypeError("alternatives must be a list of values, as in alternatives=[50, 200].")
        if self.alternatives and not self.assumed:
            raise ValueError("alternatives are for a rule that is assumed. Add assumed=True.")
        kinds = (int, float) if type(default) is float else (type(default),)
        for value in self.alternatives:
            if type(value) not in kinds or not low <= value <= high:
                raise ValueError(
                    f"the alternative {value!r} must be of the default's type, "
                    f"and lie between low={low} and high={high}."
                )
        others = (type(default)(value) for value in self.alternatives if value != default)
        object.__setattr__(self, "alternatives", tuple(dict.fromkeys(others)))


@dataclass(frozen=True)
class PolicySpec:
    choose: Function
    params: Mapping[str, option]


def policy(choose: Function, /, **params: option) -> PolicySpec:
    """A policy that comes with the game. It has the function's name and docstring."""
    _require_usage(choose, "choose(decision, params)")
    _require_options(params)
    return PolicySpec(choose, params)


def _as_declared(_rules: Any, _position: Any) -> None:
    pass


@dataclass(frozen=True)
class GameSpec:
    """A whole game. docs/adding-a-game.md explains each argument."""

    title: str
    _: KW_ONLY
    players: int | tuple[int, int]
    position: Mapping[str, Any]
    to_move: Function
    legal_moves: Function
    apply: Function
    roll: Function
    score: Function
    start: Function = _as_declared
    rank: Function | None = None
    move_text: Function = lambda move: f"move {move}"
    position_text: Function | None = None
    tally: str | Sequence[str] = ()
    options: Mapping[str, option] = field(default_factory=dict)
    facts: Sequence[Function] = ()
    policies: Sequence[PolicySpec] = ()
    score_unit: str = "points"
    lower_is_better: bool = False

    def __post_init__(self) -> None:
        if not all(isinstance(each, str) and each for each in (self.title, self.score_unit)):
            raise TypeError("title and score_unit must be text.")
        if [type(count) for count in self.player_range] != [int, int] or not (
            1 <= self.player_range[0] <= self.player_range[1] <= MAX_PLAYERS
        ):
            raise ValueError(f"players must be from 1 to {MAX_PLAYERS}, or a pair such as (2, 4).")
        if sum(each.nbytes for each in self.fields.values()) > MAX_POSITION_BYTES:
            raise ValueError(f"position may hold {MAX_POSITION_BYTES // 8:,} numbers at most.")
        for name, usage in USAGES.items():
            _require_usage(getattr(self, name), usage)
        _require_usage(self.move_text, "move_text(move)", "move_text(rules, position, move)")
        if self.rank is not None:
            _require_usage(self.rank, "rank(rules, position, seat)")
        if self.position_text is not None:
            _require_usage(self.position_text, "position_text(rules, position)")
        self._require_tallies()
        if not isinstance(self.facts, Sequence) or not isinstance(self.policies, Sequence):
            raise TypeError("facts and policies must be lists.")
        for fact in self.facts:
            _require_usage(fact, "fact(rules, position)", "fact(rules, position, move)")
        if not all(isinstance(each, PolicySpec) for each in self.policies):
            raise TypeError("each of policies must be made by policy(...).")
        _require_options(self.options)
        _require_names("an option", self.options, ["players"])
        _require_names("a field", self.position)
        _require_names("a fact", (fact.__name__ for fact in self.facts))
        _require_names("a policy", (p.choose.__name__ for p in self.policies), RESERVED_POLICIES)

    def _require_tallies(self) -> None:
        if not isinstance(self.tally, str | list | tuple | set):
            raise TypeError('tally must name fields of the position, as in tally=["total"].')
        for name in self.tallies:
            if not isinstance(name, str) or name not in self.position:
                remedy = suggest(str(name), self.position)
                raise ValueError(f"tally names {name!r}, which is not in the position. {remedy}")
            if self.fields[name].dtype.kind not in "iu":
                raise TypeError(f"the tally {name!r} must hold whole numbers.")

    @property
    def tallies(self) -> tuple[str, ...]:
        return (self.tally,) if isinstance(self.tally, str) else tuple(sorted(self.tally, key=str))

    @property
    def player_range(self) -> Any:
        return self.players if isinstance(self.players, tuple | list) else (self.players,) * 2

    @property
    def fields(self) -> dict[str, np.ndarray]:
        """The position as a game begins."""
        if not isinstance(self.position, Mapping) or not self.position:
            raise TypeError('position must be a dict such as {"total": 0, "banks": [0, 0]}.')
        fields = {}
        for name, value in self.position.items():
            if (start := as_field(value)) is None:
                raise TypeError(f"the field {name!r} must start as {FIELD_WORDS}.")
            fields[name] = start
        return fields


def argument_count(function: Any) -> int:
    return int(getattr(function, "py_func", function).__code__.co_argcount)


def _require_usage(function: Any, *usages: str) -> None:
    plain = getattr(function, "py_func", function)
    if not inspect.isfunction(plain):
        raise TypeError(f"a function {usages[0]} is needed here, not {function!r}.")
    if plain.__code__.co_argcount not in [usage.count(",") + 1 for usage in usages]:
        wanted = " or ".join(usage[usage.index("(") :] for usage in usages)
        line = plain.__code__.co_firstlineno
        raise TypeError(f"{plain.__name__}, on line {line}, must take {wanted}.")


def _require_options(options: Any) -> None:
    if not isinstance(options, Mapping) or {*map(type, options.values())} - {option}:
        raise TypeError('options and parameters are given by name, as option(20, "what it means").')


def _require_names(kind: str, names: Iterable[str], reserved: Sequence[str] = ()) -> None:
    taken = set(reserved)
    for name in names:
        if not str(name).isidentifier() or name.casefold() in taken:
            raise ValueError(f"{kind} cannot be named {name!r}. Give it a Python name of its own.")
        taken.add(name.casefold())
