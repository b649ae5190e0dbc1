"""`expert` for a game file: it plays by a model that `rollsim train` has made for its rules."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

import numpy as np

from rollsim.compiled.structs import Bot
from rollsim.engine.game import Game, Policy
from rollsim.engine.table import Player, Rules, Table
from rollsim.errors import MissingModelError
from rollsim.inputs.options import as_data, shown
from rollsim.players.learner import planning, store
from rollsim.players.learner.contest import Contest
from rollsim.players.learner.general import GeneralLearner
from rollsim.players.learner.model import Description, pack_learned, planner_of, unpack_learned
from rollsim.players.learner.store import StoredModel
from rollsim.players.learner.trainer import Trainer
from rollsim.players.solver.problem import Problem
from rollsim.players.training import Course, Training
from rollsim.system.fingerprint import fingerprint, module_fingerprint
from rollsim.text.words import counted

# A move at random frees a player that goes round in circles, as it can if positions come back.
_RARELY, _OFTEN = 2.0**-15, 2.0**-5
_TRIAL_GAMES, _TRIAL_STEPS = 500, 50_000


class GameHashes(Protocol):
    @property
    def rules(self) -> str: ...

    @property
    def facts(self) -> dict[str, str]: ...


@dataclass(frozen=True)
class FileCourse(Course):
    hashes: GameHashes

    @property
    def title(self) -> str:
        defaults = {option.name: option.default for option in self.game.rulebook.options}
        details = [f"{n}: {shown(v)}" for n, v in self.rules.items() if v != defaults[n]]
        if len(set(self.game.player_range)) > 1:
            details.insert(0, counted(self.seats, "player"))
        return f"{self.game.title} ({', '.join(details)})" if details else self.game.title

    @property
    def stem(self) -> str:
        return f"{fingerprint([self.hashes.rules, as_data(self.rules)])[:20]}-{self.seats}p"

    def learner(self) -> GeneralLearner:
        Problem(self.game, self.rules, self.seats).check_tallies_at_random()
        learner = GeneralLearner(self.game, self.rules, self.seats)
        # This name keeps a checkpoint from being used once one of its facts has changed.
        facts = [self.hashes.facts[name] for name in learner.encoding.facts]
        learner.state[fingerprint(facts)] = np.zeros(0)
        return learner

    def pack(self, trainer: Trainer, command: str) -> bytes:
        learner, network = trainer.learner, trainer.network()
        assert isinstance(learner, GeneralLearner)
        test_games = learner.games_in_test(network)
        trial = Contest(self.game, self.rules, self.seats, lambda: learner.planner(network).bot())
        is_stuck = trial.play(min(test_games, _TRIAL_GAMES), 1, most_steps=_TRIAL_STEPS).is_endless
        description = Description(
            game=self.game.title,
            rules=as_data(self.rules),
            players=self.seats,
            facts={name: self.hashes.facts[name] for name in learner.encoding.facts},
            games=trainer.games,
            command=command,
            test_games=test_games,
            wandering=_OFTEN if is_stuck else _RARELY if learner.can_repeat else 0,
            encoding=learner.encoding,
        )
        return pack_learned(description, network)

    def strongest_first(self) -> list[StoredModel]:
        """Each model in turn meets the best so far, and goes first if it wins."""
        ranked: list[StoredModel] = []
        for each in store.trained_models(self.stem, unpack_learned):
            if each.header.facts.items() <= self.hashes.facts.items():
                ranked.insert(0 if ranked and self._beats(each, ranked[0]) else len(ranked), each)
        return ranked

    def compare(self, one: StoredModel, other: StoredModel) -> tuple[int, float, float]:
        games = int(min(one.header.test_games, other.header.test_games))
        games -= games % self.seats
        return games, self._result([one, other], games), self._result([other, one], games)

    def _beats(self, one: StoredModel, other: StoredModel) -> bool:
        _, own, others = self.compare(one, other)
        is_better = own < others if self.game.lower_is_better and self.seats == 1 else own > others
        return is_better or (math.isnan(others) and not math.isnan(own))

    def _result(self, models: list[StoredModel], games: int) -> float:
        """The first model plays alone, or at a table where the second has the other seats."""
        setting = self.game, self.rules, self.seats
        playing = [each.model for each in models[: self.seats]]

        def measure() -> float:
            bots = [lambda model=model: planner_of(model, *setting).bot() for model in playing]
            outcome = Contest(*setting, *bots).play(games)
            return math.nan if outcome.is_endless else outcome.estimate.mean

        test = self.stem, playing, games, module_fingerprint(planning.__name__)
        return store.remembered(test, measure)


def file_training(hashes: GameHashes) -> Training:
    return Training(lambda game, tables: [FileCourse(game, *table, hashes) for table in tables])


def _equip(hashes: GameHashes, game: Game, player: Player, rules: Rules, seats: int) -> Player:
    course = FileCourse(game, rules, seats, hashes)
    if found := course.strongest_first():
        return replace(player, model=found[0].model)
    if store.trained_models(course.stem, unpack_learned):
        cause = f"The model of 'expert' for {course.title} reads a fact that has since changed."
        raise MissingModelError(cause)
    raise MissingModelError(
        f"The policy 'expert' has no model trained for {course.title}, as its rules stand now."
    )


def _bot(game: Game, player: Player, table: Table) -> Bot:
    assert player.model
    return planner_of(player.model, game, table.rules, len(table.seats)).bot()


def file_expert(hashes: GameHashes) -> Policy:
    about = "plays by values that 'rollsim train' learns for the game"
    return Policy(about, _bot, equip=partial(_equip, hashes), takes_habits=True)
