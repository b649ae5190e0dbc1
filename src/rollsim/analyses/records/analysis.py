"""The lines of records.jsonl, played and checkpointed like any other rows."""

import gzip
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rollsim.analyses.interface import Analysis, Fields, Output, Run
from rollsim.engine.game import GameRecord
from rollsim.engine.table import Table
from rollsim.engine.totals import Totals
from rollsim.experiment.cells import Plan
from rollsim.experiment.loading import MAX_GAMES
from rollsim.experiment.model import Cell, Experiment
from rollsim.runner.rows import as_rows
from rollsim.runner.stages import Runner
from rollsim.runner.tasks import Task
from rollsim.simulation.match import records_of_game
from rollsim.system.checksums import as_json

RECORDS = "records.jsonl"
MAX_RECORDS = 1_000_000  # over all cells


@dataclass(frozen=True)
class RecordsAnalysis(Analysis):
    count: int  # for each cell

    keys = ("records",)
    files = (RECORDS,)

    @classmethod
    def read(cls, fields: Fields, plan: Plan, experiment: Experiment) -> Experiment:
        count = fields["records"].integer(0, MAX_GAMES) if "records" in fields else 0
        if min(count, experiment.games) * len(experiment.cells) > MAX_RECORDS:
            raise fields["records"].error(
                f"'records' would keep more than {MAX_RECORDS:,} games over all cells. Lower it; "
                "'rollsim replay' shows any game without a record."
            )
        return (
            experiment.adding(cls(count), records=count) if count else experiment.adding(records=0)
        )

    def play(self, run: Run) -> Output:
        count = min(self.count, run.games)
        return Output(files={RECORDS: lambda _folder: _lines(run.experiment, count, run.runner)})

    @classmethod
    def take_counts(cls, settings: dict[str, Any], games: int) -> dict[str, int]:
        return {"records": min(settings.pop("records"), games)}


def records_of(cell: Cell, seed: int, number: int) -> list[GameRecord]:
    """Game `number`, from 1, with where it was played and who sat in each seat."""
    return [{"cell": cell.number} | each for each in table_records(cell.table, seed, number - 1)]


def table_records(table: Table, seed: int, index: int) -> list[GameRecord]:
    names = [table.players[player].name for player in table.seating(index)]
    place = {"number": index + 1, "policies": names}
    return [place | record for record in records_of_game(table, seed, index)]


def record_rows(table: Table, seed: int, start: int, stop: int) -> Totals:
    records = (each for index in range(start, stop) for each in table_records(table, seed, index))
    return as_rows(0, gzip.compress(b"".join(map(as_json, records)), compresslevel=1))


def _lines(experiment: Experiment, count: int, runner: Runner) -> Iterator[bytes]:
    """Plays at once. The lines are read as they are needed, and get their cell only then."""
    tasks = [Task(record_rows, cell.table, experiment.seed, count) for cell in experiment.cells]
    return (
        b'{"cell": %d, ' % cell.number + line[1:]
        for cell, sums in zip(experiment.cells, runner.stage("Recording", tasks), strict=True)
        for data in runner.rows(sums.pieces, 0)
        for line in gzip.decompress(data).splitlines(keepends=True)
    )
