"""A study: a deeper analysis that a game offers by name."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from rollsim.analyses.interface import Analysis, Fields, Output, Run
from rollsim.analyses.studies.advice import study as advice
from rollsim.analyses.studies.balance import study as balance
from rollsim.engine.game import Game
from rollsim.experiment.cells import Plan
from rollsim.experiment.model import Experiment
from rollsim.inputs.node import Node
from rollsim.plugins.registry import own_games
from rollsim.report.content import HANDOUT, Chapter
from rollsim.runner.stages import Runner
from rollsim.text.words import listed, match, quote


@dataclass(frozen=True)
class Study:
    """One of a game's `tools`."""

    name: str
    run: Callable[[Experiment, int, Runner], Chapter]  # The integer is the run's games.
    # It runs before anything is written, and raises if the experiment cannot be studied.
    prepare: Callable[[Experiment], None] = lambda _experiment: None
    has_handout: bool = False


def studies_of(game: Game) -> dict[str, Study]:
    shared = [
        Study("advice", advice.run_study, advice.prepare, has_handout=True),
        Study("balance", balance.run_study, balance.prepare),
    ]
    return {study.name: study for study in (*shared, *game.offered(Study))}


@dataclass(frozen=True)
class StudyAnalysis(Analysis):
    study: Study

    keys = ("studies",)
    files = (HANDOUT,)

    @classmethod
    def read(cls, fields: Fields, plan: Plan, experiment: Experiment) -> Experiment:
        names = _read_names(plan.game, fields.get("studies"))
        asked = (cls(studies_of(plan.game)[name]) for name in names)
        experiment = experiment.adding(*asked, studies=list(names))
        return replace(experiment, seats_any_policy=True) if names else experiment

    def prepare(self, experiment: Experiment) -> None:
        self.study.prepare(experiment)

    def play(self, run: Run) -> Output:
        chapter = self.study.run(run.experiment, run.games, run.runner)
        # Its parts play different numbers of games, which its method gives.
        return Output([chapter], size="studied by simulated games")

    @property
    def activity(self) -> str:
        return f"the study '{self.study.name}'"

    def will_write(self, experiment: Experiment) -> list[str]:
        return [HANDOUT] if self.study.has_handout else []


def _read_names(game: Game, node: Node | None) -> tuple[str, ...]:
    studies = []
    for item in node.items() if node else ():
        study = match(item.text(), studies_of(game)) or item.choice(
            [*dict.fromkeys(name for each in own_games() for name in studies_of(each))], "study"
        )
        if study not in studies_of(game):
            raise item.error(
                f"the study {quote(study)} does not apply to {game.title}, "
                f"which has {listed(map(quote, studies_of(game))) or 'none'}."
            )
        studies.append(study)
    return tuple(dict.fromkeys(studies))
