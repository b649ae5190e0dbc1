"""The `sweep` and `cases` of an experiment: which settings vary, and over what."""

import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from rollsim.engine.game import Game
from rollsim.experiment.players import Entry
from rollsim.inputs.node import Node
from rollsim.text.words import fold, match, quote, suggest

MAX_CELLS = 10_000


@dataclass(frozen=True)
class Setting:
    """The player count, a rule option, or a parameter of the policy named `policy`."""

    name: str
    is_rule: bool = False
    policy: str = ""

    @property
    def key(self) -> str:
        owner = "rules" if self.is_rule else self.policy
        return f"{owner}.{self.name}" if owner else self.name


PLAYERS = Setting("players")
Changes = dict[Setting, Node]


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
    settings = {PLAYERS.key: PLAYERS}
    for name, entry in entries.items():
        parameters = (Setting(option.name, policy=name) for option in entry.options)
        settings.update((setting.key, setting) for setting in parameters)
    settings.update((f"rules.{each.name}", Setting(each.name, True)) for each in game.options)
    by_fold = {fold(key): setting for key, setting in settings.items()}

    def read_changes(node: Node) -> Changes:
        changes: Changes = {}
        for word, value in _flattened(node, entries):
            setting = settings.get(word) or by_fold.get(fold(word))
            if setting is None:
                raise value.error(f"unknown setting {quote(word)}. {_remedy(word, settings)}")
            if setting in changes:
                raise value.repeats(changes[setting], setting.key)
            if setting == PLAYERS and "tables" in fields:
                raise value.error(
                    "'players' cannot vary, because 'tables' sets the player count. "
                    "List a table of each size instead."
                )
            if setting.policy and setting.policy not in seated:
                raise value.error(
                    f"{quote(word)} would change nothing: {quote(setting.policy)} is at no table."
                )
            changes[setting] = value
        return changes

    swept = read_changes(fields["sweep"]) if "sweep" in fields else {}
    for setting, values in swept.items():
        if not values.items():
            raise values.error(f"the sweep over {quote(setting.key)} is empty. List its values.")
    cases: dict[str, Changes] = {}
    for name_node, node in fields["cases"].pairs() if "cases" in fields else ():
        if name_node.name() in cases:
            raise name_node.error(f"two cases are named {quote(name_node.name())}. Rename one.")
        changes = cases[name_node.name()] = read_changes(node)
        for setting in (each for each in changes if each in swept):
            raise changes[setting].error(
                f"{quote(setting.key)} is set both by this case and by the sweep. Keep one."
            )
    return Variations({setting: values.items() for setting, values in swept.items()}, cases)


def _flattened(node: Node, entries: Mapping[str, Entry]) -> Iterator[tuple[str, Node]]:
    """Dotted keys and their values; `rules: {guards: 1}` means `rules.guards: 1`."""
    for key, value in node.pairs():
        if value.is_mapping and match(key.text(), ("rules", *entries)):
            yield from ((f"{key.text()}.{inner.text()}", item) for inner, item in value.pairs())
        else:
            yield key.text(), value


def _remedy(word: str, settings: Mapping[str, Setting]) -> str:
    same_name = [key for key, setting in settings.items() if fold(setting.name) == fold(word)]
    nearest = f"Did you mean {quote(same_name[0])}?" if same_name else suggest(word, settings)
    return f"{nearest} A setting is players, rules.<option> or <policy name>.<parameter>.".strip()
