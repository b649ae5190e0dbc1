"""Which models a file calls for."""

from rollsim.coach.records import is_experiment
from rollsim.engine.table import Rules, Table
from rollsim.experiment.loading import read_experiment
from rollsim.games.america.notation.records import read_rules
from rollsim.games.america.policies.expert.model_file import Coverage
from rollsim.games.america.rules.options import AMERICA_OPTIONS, POWERS
from rollsim.inputs.node import Node
from rollsim.inputs.options import shown
from rollsim.text.words import quote


def rules_to_train(document: Node) -> list[Rules]:
    """One set for each model. Rules that differ only in their powers share a model."""
    if not is_experiment(document, ["turns"]):
        return [read_rules(document)[1]]
    experiment = read_experiment(document, document.file)
    tables = [cell.table for cell in experiment.cells]
    with_expert = [] if experiment.studies else [table for table in tables if _has_expert(table)]
    families: dict[str, Rules] = {}
    for table in with_expert or tables:
        widest = families.setdefault(Coverage.needed_for(table.rules).family, dict(table.rules))
        widest |= {power: max(widest[power], table.rules[power]) for power in POWERS}
    return list(families.values())


def title_of(rules: Rules) -> str:
    """The map, and the other rules where they differ from Rolling America's."""
    changed = [
        f"{option.name}: {shown(rules[option.name])}"
        for option in AMERICA_OPTIONS
        if option.name != "map" and rules[option.name] != option.default
    ]
    title = f"the map {quote(rules['map'].name)}"
    return f"{title} ({', '.join(changed)})" if changed else title


def _has_expert(table: Table) -> bool:
    return any(player.code is None and player.policy == "expert" for player in table.players)
