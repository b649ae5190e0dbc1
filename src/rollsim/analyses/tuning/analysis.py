"""The key `tune`."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar

from rollsim.analyses.interface import Analysis, Fields, Output, Run
from rollsim.analyses.tuning.chapter import trials_table, tuning_chapter
from rollsim.analyses.tuning.model import Tuning
from rollsim.analyses.tuning.outcome import play_tuning
from rollsim.analyses.tuning.reading import read_tuning
from rollsim.analyses.tuning.tuned_file import tuned_file
from rollsim.experiment.cells import Plan
from rollsim.experiment.model import Experiment
from rollsim.experiment.notes import never_of_use
from rollsim.inputs.options import as_data

TUNED = "tuned.yaml"


@dataclass(frozen=True)
class TuningAnalysis(Analysis):
    tuning: Tuning

    keys = ("tune",)
    tables: ClassVar = {"trials": []}
    files = files_with_paths = (TUNED,)

    @classmethod
    def read(cls, fields: Fields, plan: Plan, experiment: Experiment) -> Experiment:
        if "tune" not in fields:
            return experiment
        tuning = read_tuning(fields["tune"], plan, experiment.cells)
        tried = tuning.cells_to_check()
        notes = never_of_use((each.setting for each in tuning.varied), tried)
        return replace(
            # If it were spelt out, a default that follows a tuned rule would no longer follow it.
            experiment.adding(cls(tuning), tune=as_data(tuning), rules=plan.written_rules),
            other_cells=(*experiment.other_cells, *tried),
            notes=(*experiment.notes, *notes),
        )

    def play(self, run: Run) -> Output:
        # The experiment's game equips the trials with the same models as the cells.
        tuning = replace(self.tuning, plan=replace(self.tuning.plan, game=run.experiment.game))
        tuned = play_tuning(tuning, run.games, run.experiment.seed, run.runner)
        return Output(
            [tuning_chapter(tuned)],
            tables={"trials": trials_table(tuned)},
            files={TUNED: partial(tuned_file, run.experiment, tuning, tuned.kept)},
        )

    @property
    def activity(self) -> str:
        return "tuning"

    @classmethod
    def take_counts(cls, settings: dict[str, Any], games: int) -> dict[str, int]:
        settings["tune"] = dict(settings.get("tune", {}))
        return {"trials": settings["tune"].pop("trials", 0)}
