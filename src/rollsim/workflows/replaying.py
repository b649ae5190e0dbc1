"""One game of a stored run, move by move: from its kept records, or else played again."""

import json
from collections.abc import Callable
from pathlib import Path

from rollsim.engine.authored.records import narrate
from rollsim.engine.game import GameRecord
from rollsim.errors import InputError
from rollsim.runner.cells import records_of
from rollsim.runner.folder import FINISHED, RECORDS, STARTED, STORED_TABLES, OutputFolder
from rollsim.runner.snapshot import Snapshot, read_snapshot
from rollsim.system.sealed import reading
from rollsim.text.notices import notice
from rollsim.version import __version__


def replay(
    path: Path, number: int, cell_number: int, before_running: Callable[[list[str]], None]
) -> tuple[list[GameRecord], list[str]]:
    """The records, and lines that tell them. `before_running` may raise to refuse stored files."""
    folder = OutputFolder(path)
    folder.require_results()
    finished = read_snapshot(folder, FINISHED)
    snapshot = finished or read_snapshot(folder, STARTED)
    if snapshot is None:
        raise InputError(f"{path}: no run has finished here. Run the experiment first.")
    with reading(snapshot.path):
        manifest = snapshot.manifest
        cells, version = len(manifest["cells"]), manifest["rollsim_version"]
        games = _games_played(folder) if finished else int(manifest["experiment"]["games"])
        is_kept = finished and number <= manifest["experiment"]["records"]
    if not 1 <= cell_number <= cells:
        raise InputError(f"there is no cell {cell_number}. This run's cells are 1 to {cells}.")
    if not 1 <= number <= games:
        raise InputError(f"there is no game {number}. This run's games are 1 to {games:,}.")
    heading = f"Game {number:,} of cell {cell_number}"
    records = _kept(folder, cell_number, number) if is_kept else []
    if records and snapshot.game_file:
        with reading(path / RECORDS):
            return records, [heading, "", *narrate(records[0])]
    may_run = not records and _needs_stored_code(snapshot, cell_number)
    if may_run:
        # Reading the experiment runs all of its files, whichever cell is wanted.
        before_running([name for name in snapshot.sources if name.lower().endswith(".py")])
    experiment = snapshot.experiment(may_run)
    with reading(snapshot.path):
        cell = experiment.cells[cell_number - 1]
    if not records and version != __version__:
        notice(
            f"rollsim {version} made this run. The dice are the same in {__version__}, "
            "but 'heuristic' and 'expert' may now choose other moves."
        )
    records = records or records_of(cell, experiment.seed, number)
    lines = [f"{heading}: {cell.label}"]
    with reading(path / RECORDS):
        for record in records:
            lines += ["", *experiment.game.narrate(cell.table, record)]
    return records, lines


def _needs_stored_code(snapshot: Snapshot, cell_number: int) -> bool:
    with reading(snapshot.path):
        return bool(snapshot.game_file) or any(
            player.code for player in snapshot.experiment().cells[cell_number - 1].table.players
        )


def _games_played(folder: OutputFolder) -> int:
    with reading(folder.path / STORED_TABLES):
        summary = folder.require_json(STORED_TABLES)["summary"]
        return int(summary["rows"][0][summary["columns"].index("games")])


def _kept(folder: OutputFolder, cell: int, number: int) -> list[GameRecord]:
    path = folder.find(RECORDS)
    if path is None:
        return []
    start = b'{"cell": %d, "number": %d,' % (cell, number)
    with reading(path), path.open("rb") as lines:
        return [json.loads(line) for line in lines if line.startswith(start)]
