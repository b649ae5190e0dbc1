"""One game of a stored run, move by move."""

import json
from pathlib import Path

from rollsim.engine.game import GameRecord
from rollsim.errors import InputError
from rollsim.experiment.model import Cell
from rollsim.runner.cells import records_of
from rollsim.runner.folder import FINISHED, RECORDS, STARTED, STORED_TABLES, OutputFolder
from rollsim.runner.snapshot import read_snapshot
from rollsim.system.sealed import reading
from rollsim.text.notices import notice
from rollsim.version import __version__


def replay(path: Path, number: int, cell_number: int) -> tuple[Cell, list[GameRecord]]:
    folder = OutputFolder(path)
    folder.require_results()
    finished = read_snapshot(folder, FINISHED)
    snapshot = finished or read_snapshot(folder, STARTED)
    if snapshot is None:
        raise InputError(f"{path}: no run has finished here. Run the experiment first.")
    experiment = snapshot.experiment()
    if not 1 <= cell_number <= len(experiment.cells):
        raise InputError(
            f"there is no cell {cell_number}. This run's cells are 1 to {len(experiment.cells)}."
        )
    games = _games_played(folder) if finished else experiment.games
    if not 1 <= number <= games:
        raise InputError(f"there is no game {number}. This run's games are 1 to {games:,}.")
    cell, version = experiment.cells[cell_number - 1], snapshot.manifest["rollsim_version"]
    if version != __version__:
        if number <= experiment.records and (kept := _kept(folder, cell_number, number)):
            return cell, kept
        notice(
            f"rollsim {version} made this run. The dice are the same in {__version__}, "
            "but 'heuristic' and 'expert' may now choose other moves."
        )
    return cell, records_of(cell, experiment.seed, number)


def _games_played(folder: OutputFolder) -> int:
    summary = folder.require_json(STORED_TABLES)["summary"]
    return int(summary["rows"][0][summary["columns"].index("games")])


def _kept(folder: OutputFolder, cell: int, number: int) -> list[GameRecord]:
    path = folder.find(RECORDS)
    if path is None:
        return []
    with reading(path), path.open("rb") as lines:
        records = map(json.loads, lines)
        return [each for each in records if (each["cell"], each["number"]) == (cell, number)]
