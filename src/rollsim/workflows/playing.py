"""Playing all that an experiment asks for, whether into a folder or in memory."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import pandas as pd

from rollsim.analyses.habits import habits_chapter
from rollsim.analyses.questions import chapter
from rollsim.analyses.tuning.chapter import trials_frame, tuning_chapter
from rollsim.analyses.tuning.outcome import Tuned, play_tuning
from rollsim.experiment.failures import cell_place, naming_values
from rollsim.experiment.loading import naming_train_command
from rollsim.experiment.model import Experiment
from rollsim.experiment.studies import studies_of
from rollsim.kept.tables import KeptTable, announce_large_tables, play_kept_games, play_kept_moves
from rollsim.report.compose import compose_report
from rollsim.report.content import Chapter, Report
from rollsim.report.results import RunResults
from rollsim.report.stored import findings_data
from rollsim.runner import cells
from rollsim.runner.stages import Runner
from rollsim.stats.comparisons import compare
from rollsim.stats.tables import as_stored, make_frames, questions_frame


@dataclass(frozen=True)
class Harvest:
    """All that a run found. Nothing is drawn yet."""

    results: RunResults
    report: Report
    frames: dict[str, pd.DataFrame]  # each becomes <name>.csv, and a table of `Results`
    tuned: Tuned | None
    kept: dict[str, KeptTable]

    def stored(self) -> dict[str, Any]:
        """The tables and the findings, as JSON data."""
        tables = {name: as_stored(frame) for name, frame in self.frames.items()}
        return tables | {"findings": findings_data(self.report)}


@dataclass(frozen=True)
class Analyses:
    """What an experiment asks for beyond its cells. Each part is played when it is first needed."""

    experiment: Experiment
    games: int
    runner: Runner

    @cached_property
    def answers(self) -> chapter.Answers:
        return chapter.play_questions(self.experiment, self.games, self.runner)

    @cached_property
    def tuned(self) -> Tuned | None:
        return play_tuning(self.experiment, self.games, self.runner)

    def parts(self, may_play: bool = True) -> dict[str, Callable[[], list[Chapter]]]:
        """What gives each part's chapters, in the report's order, by the part's name in words."""
        experiment = self.experiment
        return {
            "tuning": lambda: tuning_chapter(self.tuned),
            "answering the questions": lambda: chapter.questions_chapter(
                experiment, self.answers, may_play
            ),
            **{f"the study '{name}'": partial(self._study, name) for name in experiment.studies},
            "counting the habits": partial(habits_chapter, experiment, self.games, self.runner),
        }

    def _study(self, name: str) -> list[Chapter]:
        study = studies_of(self.experiment.game)[name]
        return [study.run(self.experiment, self.games, self.runner)]


def prepare(experiment: Experiment) -> None:
    """Refuse what cannot be played, before anything is."""
    with naming_train_command(experiment.file):
        for name in experiment.studies:
            studies_of(experiment.game)[name].prepare(experiment)


def play_everything(experiment: Experiment, runner: Runner) -> Harvest:
    with naming_values(partial(cell_place, experiment.cells)):
        return _harvest(experiment, runner)


def _harvest(experiment: Experiment, runner: Runner) -> Harvest:
    announce_large_tables(experiment)
    results, kept = play_experiment(experiment, runner)
    kept |= play_kept_moves(experiment, results.games, runner)
    analyses = Analyses(experiment, results.games, runner)
    answers, tuned = analyses.answers, analyses.tuned
    chapters = [each for part in analyses.parts().values() for each in part()]
    frames = make_frames(experiment, results.outcomes, results.comparisons)
    if answers:
        frames["questions"] = questions_frame(chapter.table_rows(answers))
    if tuned:
        frames["trials"] = trials_frame(tuned)
    return Harvest(results, compose_report(results, chapters), frames, tuned, kept)


def play_experiment(
    experiment: Experiment, runner: Runner
) -> tuple[RunResults, dict[str, KeptTable]]:
    """The cells, with the table of their games if that is kept."""
    games = cells.planned_games(experiment, runner)
    kept, head_starts = play_kept_games(experiment, games, runner)
    outcomes = cells.play_cells(experiment, runner, games, head_starts)
    return RunResults(experiment, games, outcomes, compare(experiment, outcomes)), kept
