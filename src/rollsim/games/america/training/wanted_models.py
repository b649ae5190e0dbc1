"""Which models a file calls for."""

from dataclasses import dataclass
from pathlib import Path

from rollsim.engine.registry import game_names
from rollsim.engine.table import Rules, Table
from rollsim.experiment.loading import read_experiment
from rollsim.games.america.notation.records import OPTIONS_BY_GAME, read_game_file, read_rules
from rollsim.games.america.policies.expert.model_file import Coverage
from rollsim.games.america.rules.options import AMERICA_OPTIONS, POWERS
from rollsim.inputs.documents import read_document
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


def needs_of(file: str) -> list[Need]:
    """Rules that differ only in their powers share a model. Empty for a game that needs none."""
    families: dict[str, Rules] = {}
    for rules in _rule_sets(file):
        widest = families.setdefault(Coverage.needed_for(rules).family, dict(rules))
        widest |= {power: max(widest[power], rules[power]) for power in POWERS}
    return [Need(rules, Coverage.needed_for(rules)) for rules in families.values()]


def _rule_sets(file: str) -> list[Rules]:
    path = Path(file)
    document = read_game_file(path) if path.suffix == ".jsonl" else read_document(path)
    # A generated record names its `policies` too.
    if document.get("policies") is None or document.get("number") or document.get("turns"):
        return [] if _is_of_another_game(document) else [read_rules(document)[1]]
    experiment = read_experiment(document, file)
    if experiment.game.name not in OPTIONS_BY_GAME:
        return []
    tables = [cell.table for cell in experiment.cells]
    with_expert = [] if experiment.studies else [table for table in tables if _has_expert(table)]
    return [table.rules for table in with_expert or tables]


def _is_of_another_game(document: Node) -> bool:
    game = document.get("game")
    return game is not None and game.choice(game_names()) not in OPTIONS_BY_GAME


def _has_expert(table: Table) -> bool:
    return any(player.code is None and player.policy == "expert" for player in table.players)
