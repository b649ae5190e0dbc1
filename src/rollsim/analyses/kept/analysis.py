"""The kept tables. They need pyarrow, which is slow to import, so `tables` is imported late."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from rollsim.analyses.interface import Analysis, Fields, Output, Run
from rollsim.analyses.kept.counts import MAX_ROWS, Keep, kept_games, read_keep
from rollsim.experiment.cells import Plan
from rollsim.experiment.model import Experiment
from rollsim.runner.checkpoints import Sums
from rollsim.runner.stages import Runner
from rollsim.system.files import Content

KEPT = {table: f"{table}.parquet" for table in MAX_ROWS}


@dataclass(frozen=True)
class KeptAnalysis(Analysis):
    keep: Keep

    keys = ("keep",)
    files = tuple(KEPT.values())

    @classmethod
    def read(cls, fields: Fields, plan: Plan, experiment: Experiment) -> Experiment:
        keep = read_keep(fields.get("keep"), experiment.games, experiment.cells)
        return experiment.adding(cls(keep), keep=keep) if keep else experiment

    def prepare(self, experiment: Experiment) -> None:
        from rollsim.analyses.kept.tables import announce_large_tables

        announce_large_tables(experiment, self.keep)

    def play_first_games(self, experiment: Experiment, games: int, runner: Runner) -> list[Sums]:
        from rollsim.analyses.kept.tables import play_kept_games

        count = kept_games(self.keep, "games", games)
        return play_kept_games(experiment, count, runner) if count else []

    def play(self, run: Run) -> Output:
        from rollsim.analyses.kept.tables import table_file

        def content(name: str, _folder: Path) -> Content:
            return table_file(run, name, kept_games(self.keep, name, run.games))

        return Output(files={KEPT[name]: partial(content, name) for name in self.keep})

    def will_write(self, experiment: Experiment) -> list[str]:
        return [KEPT[name] for name in self.keep]

    @classmethod
    def take_counts(cls, settings: dict[str, Any], games: int) -> dict[str, int]:
        keep = settings.pop("keep", {})
        return {KEPT[table]: kept_games(keep, table, games) for table in keep}
