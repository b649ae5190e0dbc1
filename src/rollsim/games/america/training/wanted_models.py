"""Which models a file calls for."""

from rollsim.coach.records import is_experiment
from rollsim.engine.table import Rules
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
    cells = [*experiment.cells, *(experiment.tuning.cells_to_check() if experiment.tuning else ())]
    seated = [(p, c.table.rules | p.rules) for c in cells for p in c.table.players]
    of_experts = [rules for p, rules in seated if p.policy == "expert" and not experiment.studies]
    families: dict[str, Rules] = {}
    for rules in of_experts or [rules for _, rules in seated]:
        widest = families.setdefault(Coverage.needed_for(rules).family, rules)
        widest |= {power: max(widest[power], rules[power]) for power in POWERS}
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
