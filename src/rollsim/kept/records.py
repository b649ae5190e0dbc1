"""The lines of records.jsonl, played and checkpointed like any other rows."""

import gzip
from collections.abc import Iterator

from rollsim.engine.table import Table
from rollsim.engine.tallies import Tallies
from rollsim.experiment.model import Experiment
from rollsim.runner.cells import table_records
from rollsim.runner.rows import as_rows
from rollsim.runner.stages import Runner
from rollsim.runner.tasks import Task
from rollsim.system.checksums import as_json


def record_rows(table: Table, seed: int, start: int, stop: int) -> Tallies:
    records = (each for index in range(start, stop) for each in table_records(table, seed, index))
    return as_rows(0, gzip.compress(b"".join(map(as_json, records)), compresslevel=1))


def play_records(experiment: Experiment, games: int, runner: Runner) -> Iterator[bytes]:
    """Plays at once. The lines are read as they are needed, and get their cell only then."""
    if not experiment.records:
        return iter(())
    count = min(experiment.records, games)
    tasks = [Task(record_rows, cell.table, experiment.seed, count) for cell in experiment.cells]
    return (
        b'{"cell": %d, ' % cell.number + line[1:]
        for cell, sums in zip(experiment.cells, runner.stage("Recording", tasks), strict=True)
        for data in runner.rows(sums.pieces, 0)
        for line in gzip.decompress(data).splitlines(keepends=True)
    )
