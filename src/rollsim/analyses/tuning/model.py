"""A checked `tune`, and the experiment that any values of its settings give."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from rollsim.analyses.tuning.ranges import Range, ValueList
from rollsim.experiment.cells import Plan, expand
from rollsim.experiment.model import Cell
from rollsim.experiment.settings import Setting, with_parts
from rollsim.inputs.documents import from_python
from rollsim.inputs.node import Node

GOALS = "score", "win_rate", "even", "fair_order"
_MOST_RULE_SETS_CHECKED = 100

Values = Mapping[str, Any]  # JSON data, by a setting's key; one that is left out keeps its start


@dataclass(frozen=True)
class Varied:
    setting: Setting
    values: ValueList | Range
    place: Node
    root_value: Any  # the option that it is a part of, as written
    starts: list[Any]  # its distinct values in the cells as written

    @property
    def key(self) -> str:
        return self.setting.key

    @property
    def start(self) -> Any:
        """None where it differs between cells, as a default that follows the variant does."""
        return self.starts[0] if len(self.starts) == 1 else None

    @property
    def ends(self) -> tuple[Any, Any]:
        return self.values.value(0), self.values.value(self.values.size - 1)

    def node(self, value: Any) -> Node:
        typed = from_python(value, self.place.file, self.place.sources, self.place.line)
        return replace(typed, key=self.key)


@dataclass(frozen=True)
class Tuning:
    goal: str
    player: str  # may be empty for `fair_order`
    trials: int
    varied: tuple[Varied, ...]
    plan: Plan

    def plan_with(self, values: Values) -> Plan:
        """The experiment as if these values, and the other settings' starts, were written in it.

        Left unwritten, a start that is a default could follow another setting, unreported.
        """
        starts = {each.key: each.start for each in self.varied if each.start is not None}
        values = starts | dict(values)
        given = [each for each in self.varied if each.key in values]
        changes = {each.setting: each.node(values[each.key]) for each in given}
        rules, entries = dict(self.plan.rules), dict(self.plan.entries)
        for each in given:
            setting, node = each.setting, changes[each.setting]
            if setting.part:
                parts = {part: changes[part] for part in changes if part.root == setting.root}
                node = with_parts(each.root_value, parts)
            if setting.is_rule:
                rules[setting.name] = node
            else:
                entry = entries[setting.policy]
                entries[setting.policy] = replace(entry, player=entry.varied({setting.name: node}))
        return replace(self.plan, rules=rules, entries=entries)

    def cells_with(self, values: Values) -> list[Cell]:
        """Those that the goal counts. Their players are not yet equipped."""
        return list(filter(self.counts, expand(self.plan_with(values))[0]))

    def counts(self, cell: Cell) -> bool:
        names = [player.name for player in cell.table.players]
        if self.player and self.player not in names:
            return False
        if self.goal == "fair_order":
            return len(cell.table.seats) > 1
        return self.goal == "score" or len(names) > 1

    def cells_to_check(self) -> list[Cell]:
        """At every listed value and every end of a range, each with all the other settings set.

        Also under every set of rules, if those are few: each may need a model of its own.
        """
        firsts = {each.key: each.ends[0] for each in self.varied}
        cells = self.cells_with(firsts)
        for each in self.varied:
            values = each.values.values if isinstance(each.values, ValueList) else each.ends
            for value in values[1:]:
                cells += self.cells_with(firsts | {each.key: value})
        rules = {each.key: each.values for each in self.varied if each.setting.is_rule}
        if math.prod(each.size for each in rules.values()) <= _MOST_RULE_SETS_CHECKED:
            for chosen in product(*(map(each.value, range(each.size)) for each in rules.values())):
                cells += self.cells_with(firsts | dict(zip(rules, chosen, strict=True)))
        return cells

    def as_setting(self) -> dict[str, Any]:
        vary = {each.key: each.values.as_setting() for each in self.varied}
        who = {"player": self.player} if self.player else {}
        return {"goal": self.goal, **who, "trials": self.trials, "vary": vary}
