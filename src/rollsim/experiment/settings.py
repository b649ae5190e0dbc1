"""What an experiment may vary: the player count, an option, or one part of an option."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any

from rollsim.engine.game import Game
from rollsim.experiment.players import Entry
from rollsim.inputs.documents import MAX_DEPTH, from_python
from rollsim.inputs.node import Node
from rollsim.inputs.options import Option, as_data, parts_of, shown
from rollsim.text.words import fold, match, quote, suggest


@dataclass(frozen=True)
class Setting:
    """The player count, a rule option, or a parameter of the policy named `policy`."""

    name: str
    is_rule: bool = False
    policy: str = ""
    part: tuple[str, ...] = ()  # the way into the option, by key or by place from 1
    option: Option | None = field(default=None, compare=False)

    @property
    def key(self) -> str:
        owner = "rules" if self.is_rule else self.policy
        return ".".join(filter(None, [owner, self.name, *self.part]))

    @property
    def root(self) -> "Setting":
        """The option that it is a part of, or else itself."""
        return replace(self, part=())

    @property
    def default(self) -> Any:
        """Its default as JSON data, or None if it has none."""
        return part_at(as_data(self.option.default), self.part) if self.option else None

    def inner(self, word: str) -> "Setting":
        return replace(self, part=(*self.part, match(word, parts_of(self.default)) or word))


PLAYERS = Setting("players")
Changes = dict[Setting, Node]


class Settings:
    """Every setting of one experiment, by key. Parts are found from their roots."""

    def __init__(self, game: Game, entries: Mapping[str, Entry]) -> None:
        self.all = [PLAYERS]
        for name, entry in entries.items():
            self.all += [Setting(each.name, policy=name, option=each) for each in entry.options]
        self.all += [
            Setting(each.name, is_rule=True, option=each) for each in game.rulebook.options
        ]
        self._by_key = {setting.key: setting for setting in self.all}
        self._by_fold = {fold(key): setting for key, setting in self._by_key.items()}
        self._longest = max(key.count(".") for key in self._by_key) + 1

    def find(self, key: str, place: Node) -> Setting:
        """A policy's name may hold dots too, so the longest known start of the key counts."""
        words = key.split(".", self._longest + MAX_DEPTH)
        for count in range(self._longest, 0, -1):
            start = ".".join(words[:count])
            setting = self._by_key.get(start) or self._by_fold.get(fold(start))
            if setting and (setting.option or not words[count:]):
                return reduce(Setting.inner, words[count:], setting)
        alike = [each.key for each in self.all if fold(each.name) == fold(words[0])]
        hint = f"Did you mean {quote('.'.join([alike[0], *words[1:]]))}?" if alike else ""
        if handicap := self._by_fold.get(fold(".".join([*words[:-1], "rules", words[-1]]))):
            hint = f"Did you mean {quote(handicap.key)}?"
        raise place.error(
            f"unknown setting {quote(key)}. {hint or suggest(key, self._by_key)}".strip()
            + " A setting is players, rules.<option> or <policy name>.<parameter>."
        )


def part_at(data: Any, part: tuple[str, ...]) -> Any:
    return reduce(lambda holder, word: parts_of(holder).get(word), part, data)


def with_parts(value: Any, parts: Changes) -> Node:
    """An option's value with some of its parts replaced, as if it had been typed so."""
    data = as_data(value)
    for setting in sorted(parts, key=lambda each: len(each.part)):
        data = _replaced(data, setting.part, setting, parts[setting])
    last, node = list(parts.items())[-1]
    return replace(from_python(data, node.file, node.sources, node.line), key=last.name)


def _replaced(data: Any, way: tuple[str, ...], setting: Setting, node: Node) -> Any:
    if not way:
        return node
    parts = parts_of(data)
    if not isinstance(data, dict) and way[0] not in parts:
        what = f"Its parts are numbered from 1 to {len(parts)}." if parts else "Set it as a whole."
        raise node.error(f"in {quote(setting.key)}: {quote(shown(data))} has no such part. {what}")
    parts[way[0]] = _replaced(parts.get(way[0], {}), way[1:], setting, node)
    return parts if isinstance(data, dict) else list(parts.values())


def checked_part(setting: Setting, value: Any, parts: Changes) -> Any:
    """What one of the parts given to `with_parts` means, as JSON data."""

    def outcome(changes: Changes) -> Any:
        assert setting.option
        return as_data(setting.option.parse(with_parts(value, changes)))

    wanted = outcome(parts)
    holder = part_at(wanted, setting.part[:-1])
    in_place = part_at(holder, setting.part[-1:])
    # An option may sort its list, and so move the item.
    for item in (in_place, *holder) if isinstance(holder, list) else ():
        if outcome(parts | {setting: from_python(item, sources=parts[setting].sources)}) == wanted:
            return item
    return in_place
