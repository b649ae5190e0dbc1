"""What all studies share: their parts, and the dice of each."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from rollsim.analyses.questions.answers import Answer, Asked, question_sums, with_luck
from rollsim.compiled.dice import seed_for
from rollsim.engine.table import Table
from rollsim.engine.totals import Totals
from rollsim.runner.outcomes import Outcomes, Row
from rollsim.runner.stages import Runner
from rollsim.runner.tasks import Kernel, Task
from rollsim.stats.intervals import ZERO, Estimate
from rollsim.stats.standings import Standings

_Key = TypeVar("_Key")

TRAINING_GAMES = 200_000  # for a strong player, if a game has none


@dataclass(frozen=True)
class Part:
    title: str
    multiple: float  # of the experiment's `games`
    each: str = ""  # what plays that many games
    fewest: int = 0
    most: float = math.inf

    def games(self, games: int) -> int:
        return int(min(max(math.ceil(round(self.multiple * games, 6)), self.fewest), self.most))


@dataclass(frozen=True)
class Field:
    """The first player's scores under named settings, on the same dice. Lower is better."""

    outcomes: Outcomes
    rows: dict[Any, Row]

    def score(self, setting: Any) -> Estimate:
        return self.outcomes.estimate(self.rows[setting])

    def counts(self, setting: Any) -> dict[int, int]:
        """How many games ended on each score."""
        return dict(self.outcomes.counts(self.rows[setting]).tolist())

    def saving(self, setting: Any, against: Any, family: int = 1) -> Estimate:
        if setting == against:
            return ZERO
        return self.outcomes.difference(self.rows[against], self.rows[setting], family=family)

    def behind_best(self, settings: Iterable[Any]) -> dict[Any, Estimate]:
        """Best first. The intervals hold for every pair at once."""
        standings = Standings(settings, self._utility, self.saving)
        return {each: standings.lead(standings.best, each) for each in standings.ranked}

    def _utility(self, setting: Any) -> float:
        return -self.outcomes.fair_estimate(self.rows[setting]).mean


@dataclass(frozen=True)
class Schedule:
    """Each part has dice of its own, so that no choice is tested on the games that made it."""

    study: str
    runner: Runner
    games: int
    seed: int

    def seed_for(self, label: str) -> int:
        return seed_for(self.seed, f"{self.study}/{label}")

    def task(self, part: Part, kernel: Kernel, inputs: Any) -> Task:
        return Task(kernel, inputs, self.seed_for(part.title), part.games(self.games))

    def add_up(self, part: Part, kernel: Kernel, inputs: Any) -> Totals:
        return self.add_up_each(part, kernel, {0: inputs})[0]

    def add_up_each(
        self, part: Part, kernel: Kernel, inputs: Mapping[_Key, Any]
    ) -> dict[_Key, Totals]:
        tasks = [self.task(part, kernel, each) for each in inputs.values()]
        sums = self.runner.stage(part.title, tasks)
        return {key: each.totals for key, each in zip(inputs, sums, strict=True)}

    def ask(self, part: Part, questions: Mapping[_Key, Asked]) -> dict[_Key, Answer]:
        fair = with_luck(list(questions.values()), part.games(self.games), self.runner)
        questions = dict(zip(questions, fair, strict=True))
        sums = self.add_up_each(part, question_sums, questions)
        return {key: Answer(asked, sums[key]) for key, asked in questions.items()}

    def play(self, part: Part, tables: Mapping[Any, Table]) -> Field:
        rows = {name: Row(n, tables[name].seats[0].name) for n, name in enumerate(tables)}
        title = f"{part.title}, {next(iter(rows.values())).policy}"
        games, seed = part.games(self.games), self.seed_for(part.title)
        return Field(self.runner.play(title, list(tables.values()), games, seed), rows)
