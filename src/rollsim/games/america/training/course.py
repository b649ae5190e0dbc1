"""Which models a file calls for, and how they are stored and ranked."""

from dataclasses import replace
from itertools import takewhile

from rollsim.compiled.jit import Struct
from rollsim.engine.game import Game
from rollsim.engine.table import Rules
from rollsim.games.america.notation.records import read_rules
from rollsim.games.america.policies.expert import model_catalog as models
from rollsim.games.america.policies.expert import model_file, strength
from rollsim.games.america.policies.expert.model_file import USUAL_POWERS, Coverage, Header
from rollsim.games.america.rules.options import AMERICA_OPTIONS, POWERS
from rollsim.games.america.training.learner import SheetLearner
from rollsim.inputs.options import shown
from rollsim.players.learner.store import StoredModel
from rollsim.players.learner.trainer import Trainer
from rollsim.players.training import Course, Training
from rollsim.text.words import quote


class MapCourse(Course):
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

    @property
    def stem(self) -> str:
        return Coverage.needed_for(self.rules).stem

    def learner(self) -> SheetLearner:
        return SheetLearner(self.rules, _starting_network(self.rules))

    def pack(self, trainer: Trainer, command: str) -> bytes:
        covers, name = Coverage.needed_for(self.rules), self.rules["map"].name
        return model_file.pack_model(
            Header(covers, name, trainer.games, command), trainer.network()
        )

    def strongest_first(self) -> list[StoredModel]:
        return models.strongest_first(self.rules)

    def compare(self, one: StoredModel, other: StoredModel) -> tuple[int, float, float]:
        own, others = (strength.mean_score(each.model, self.rules) for each in (one, other))
        return strength.games_in_test(self.rules), own, others

    def also_served(self) -> list[tuple[Course, str]]:
        usual = self.rules | {power: min(self.rules[power], USUAL_POWERS) for power in POWERS}
        remark = "An experiment that has both numbers of powers is played by one model throughout."
        return [] if usual == self.rules else [(replace(self, rules=usual), remark)]


def _starting_network(rules: Rules) -> Struct | None:
    """Most of what a model knows holds on any map, so training starts from a shipped one.

    The shipped models come from this rule too: America's from nothing, and Japan's from it.
    """
    covers = Coverage.needed_for(rules)
    earlier = list(takewhile(lambda each: each.header.covers != covers, models.shipped_models()))
    if not earlier:
        return None
    return models.network_for(models.nearest_model(covers, earlier).model, rules["map"])


def _courses(game: Game, tables: list[tuple[Rules, int]]) -> list[Course]:
    """Rules that differ only in their powers share a model."""
    families: dict[str, list[Rules]] = {}
    for rules, _ in tables:
        families.setdefault(Coverage.needed_for(rules).family, []).append(rules)
    return [MapCourse(game, models.widest(each), 1) for each in families.values()]


TRAINING = Training(_courses, lambda record: read_rules(record)[1])
