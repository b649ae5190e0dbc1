"""Which models a file calls for."""

from rollsim.coach.records import is_experiment
from rollsim.engine.table import Rules
from rollsim.experiment.equipment import rules_played
from rollsim.games.america.notation.records import read_rules
from rollsim.games.america.policies.expert.model_catalog import widest
from rollsim.games.america.policies.expert.model_file import Coverage
from rollsim.games.america.rules.options import AMERICA_OPTIONS
from rollsim.inputs.node import Node
from rollsim.inputs.options import shown
from rollsim.text.words import quote
from rollsim.workflows.loading import read_experiment


def rules_to_train(document: Node) -> list[Rules]:
    """One set for each model. Rules that differ only in their powers share a model."""
    if not is_experiment(document, ["turns"]):
        return [read_rules(document)[1]]
    experiment = read_experiment(document, document.file)
    families: dict[str, list[Rules]] = {}
    for rules in rules_played(experiment, "expert") or rules_played(experiment):
        families.setdefault(Coverage.needed_for(rules).family, []).append(rules)
    return list(map(widest, families.values()))


def title_of(rules: Rules) -> str:
    """The map, and the other rules where they differ from Rolling America's."""
    changed = [
        f"{option.name}: {shown(rules[option.name])}"
        for option in AMERICA_OPTIONS
        if option.name != "map" and rules[option.name] != option.default
    ]
    title = f"the map {quote(rules['map'].name)}"
    return f"{title} ({', '.join(changed)})" if changed else title
