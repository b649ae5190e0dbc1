"""Which models a file calls for."""

from dataclasses import dataclass

from rollsim.coach.records import is_experiment
from rollsim.engine.table import Rules, Table
from rollsim.experiment.loading import read_experiment
from rollsim.games.america.notation.records import read_rules
from rollsim.games.america.policies.expert.model_file import Coverage
from rollsim.games.america.rules.options import AMERICA_OPTIONS, POWERS
from rollsim.inputs.node import Node
from rollsim.inputs.options import shown
from rollsim.text.words import quote


@dataclass(frozen=True)
class Need:
    rules: Rules
    covers: Coverage

    @property
    def title(self) -> str:
        """The map, and the other rules where they differ from Rolling America's."""
        changed = [
            f"{option.name}: {shown(self.rules[option.name])}"
            for option in AMERICA_OPTIONS
            if option.name != "map" and self.rules[option.name] != option.default
        ]
        title = f"the map {quote(self.rules['map'].name)}"
        return f"{title} ({', '.join(changed)})" if changed else title


def needs_of(document: Node) -> list[Need]:
    """Rules that differ only in their powers share a model."""
    families: dict[str, Rules] = {}
    for rules in _rule_sets(document):
        widest = families.setdefault(Coverage.needed_for(rules).family, dict(rules))
        widest |= {power: max(widest[power], rules[power]) for power in POWERS}
    return [Need(rules, Coverage.needed_for(rules)) for rules in families.values()]


def _rule_sets(document: Node) -> list[Rules]:
    if not is_experiment(document, ["turns"]):
        return [read_rules(document)[1]]
    experiment = read_experiment(document, document.file)
    tables = [cell.table for cell in experiment.cells]
    with_expert = [] if experiment.studies else [table for table in tables if _has_expert(table)]
    return [table.rules for table in with_expert or tables]


def _has_expert(table: Table) -> bool:
    return any(player.code is None and player.policy == "expert" for player in table.players)
