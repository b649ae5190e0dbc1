"""The `sweep` and `cases` of an experiment: which settings vary, and over what."""

import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from rollsim.engine.game import Game
from rollsim.experiment.players import Entry
from rollsim.experiment.round_robin import is_round_robin
from rollsim.experiment.settings import PLAYERS, Changes, Setting, Settings
from rollsim.inputs.node import Node
from rollsim.text.words import match, quote

MAX_CELLS = 10_000


@dataclass(frozen=True)
class Variations:
    sweep: dict[Setting, list[Node]]
    cases: dict[str, Changes]

    @property
    def count(self) -> int:
        return max(len(self.cases), 1) * math.prod(map(len, self.sweep.values()))

    def __iter__(self) -> Iterator[tuple[str, Changes]]:
        """Each case at each sweep point; the last swept key moves fastest."""
        for case, changes in (self.cases or {"": {}}).items():
            for values in itertools.product(*self.sweep.values()):
                yield case, changes | dict(zip(self.sweep, values, strict=True))


def read_variations(
    game: Game, fields: Mapping[str, Node], entries: Mapping[str, Entry], seated: set[str]
) -> Variations:
    settings = Settings(game, entries)

    def read_changes(node: Node, is_sweep: bool = False) -> Changes:
        changes: Changes = {}
        named = ((settings.find(key, value), value) for key, value in flattened(node, entries))
        for setting, value in (part for each in named for part in _nested(*each, is_sweep)):
            if setting in changes:
                raise value.repeats(changes[setting], setting.key)
            if setting == PLAYERS and "tables" in fields and not is_round_robin(fields, entries):
                raise value.error(
                    "'players' cannot vary, because 'tables' sets the player count. "
                    "List a table of each size instead, or write 'tables: round-robin'."
                )
            if setting.policy and setting.policy not in seated:
                raise value.error(
                    f"{quote(setting.key)} would change nothing: "
                    f"{quote(setting.policy)} is at no table."
                )
            changes[setting] = value
        return changes

    swept = read_changes(fields["sweep"], is_sweep=True) if "sweep" in fields else {}
    for setting, values in swept.items():
        if not values.items():
            raise values.error(f"the sweep over {quote(setting.key)} is empty. List its values.")
    cases: dict[str, Changes] = {}
    for name_node, node in fields["cases"].pairs() if "cases" in fields else ():
        if name_node.name() in cases:
            raise name_node.error(f"two cases are named {quote(name_node.name())}. Rename one.")
        changes = cases[name_node.name()] = read_changes(node)
        for setting, value in changes.items():
            if setting in swept:
                raise value.error(
                    f"{quote(setting.key)} is set both by this case and by the sweep. Keep one."
                )
    return Variations({setting: values.items() for setting, values in swept.items()}, cases)


def flattened(
    node: Node, entries: Mapping[str, Entry], prefix: str = ""
) -> Iterator[tuple[str, Node]]:
    """Dotted keys and their values; `rules: {rounds: 1}` means `rules.rounds: 1`."""
    for key, value in node.pairs():
        name = prefix + key.text()
        if value.is_mapping and match(key.text(), ["rules"] if prefix else ["rules", *entries]):
            yield from flattened(value, entries, f"{name}.")
        else:
            yield name, value


def _nested(setting: Setting, node: Node, is_sweep: bool) -> Iterator[tuple[Setting, Node]]:
    """A mapping is the setting's whole value, unless it can only be a way to name its parts."""
    pairs = node.pairs() if node.is_mapping else []
    if is_sweep and is_range(node):
        raise node.error("a sweep lists its values, as in [0, 1, 2]. Only 'tune' takes a range.")
    by_place = isinstance(setting.default, list) and all(key.text().isdigit() for key, _ in pairs)
    if setting.option and pairs and (by_place or (is_sweep and _holds_list(node))):
        for key, value in pairs:
            yield from _nested(setting.inner(key.text()), value, is_sweep)
    else:
        yield setting, node


def _holds_list(node: Node) -> bool:
    return node.is_list or (node.is_mapping and any(_holds_list(item) for _, item in node.pairs()))


def is_range(node: Node) -> bool:
    return node.is_mapping and bool(node.get("from") or node.get("to"))
