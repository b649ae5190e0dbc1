"""One game of a stored run, move by move: from its kept records, or else played again."""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from rollsim.analyses.records.analysis import RECORDS, records_of
from rollsim.engine.game import GameRecord
from rollsim.engine.table import GIVEN_LABEL
from rollsim.errors import InputError, StoredCodeError
from rollsim.experiment.model import Experiment
from rollsim.plugins.authored.records import narrate
from rollsim.system import checksums, threads
from rollsim.system.trust import code_files, is_trusted, trust
from rollsim.text.notices import notice
from rollsim.text.words import listed, quote
from rollsim.version import __version__
from rollsim.workflows.output.folder import FINISHED, STARTED, OutputFolder
from rollsim.workflows.output.snapshot import Snapshot, read_snapshot


def replay(
    path: Path, number: int, cell_number: int, ask: Callable[[list[str]], None]
) -> tuple[list[GameRecord], list[str]]:
    """The records, and lines that tell them.

    `ask` gets the stored files that must run and that this user never has. It raises to refuse.
    """
    folder = OutputFolder(path)
    folder.require_results()
    finished = read_snapshot(folder, FINISHED)
    snapshot = finished or read_snapshot(folder, STARTED)
    if snapshot is None:
        raise InputError(f"{path}: no run has finished here. Run the experiment first.")
    with checksums.reading(snapshot.path):
        manifest = snapshot.manifest
        cells, version = len(manifest["cells"]), manifest["rollsim_version"]
        games = folder.games_played() if finished else int(manifest["experiment"]["games"])
        is_kept = finished and number <= manifest["experiment"]["records"]
    if not 1 <= cell_number <= cells:
        raise InputError(f"there is no cell {cell_number}. This run's cells are 1 to {cells}.")
    if not 1 <= number <= games:
        raise InputError(f"there is no game {number}. This run's games are 1 to {games:,}.")
    heading = f"Game {number:,} of cell {cell_number}"
    records = _kept(folder, cell_number, number) if is_kept else []
    if not records and version != __version__:
        notice(
            f"rollsim {version} made this run. The dice are the same in {__version__}, "
            "but the stronger policies may now choose other moves."
        )

    def told(experiment: Experiment) -> tuple[list[GameRecord], list[str]]:
        with checksums.reading(snapshot.path):
            cell = experiment.cells[cell_number - 1]
        game, players = (cell, experiment.seed, number), cell.table.players
        if not records and (given := [p for p in players if p.policy.startswith(GIVEN_LABEL)]):
            raise InputError(
                f"game {number:,} cannot be replayed: the policy {quote(given[0].name)} was given "
                "as a Python function or object, which a folder cannot store. Run the experiment "
                f"with 'records: {number}' or more, or put the policy in a .py file."
            )
        is_plain = any(player.is_plain for player in players)
        play = records_of if is_plain else partial(threads.watched, cell.label, records_of)
        played = records or play(*game)
        lines = [f"{heading}: {cell.label}"]
        with checksums.reading(path / RECORDS):
            for record in played:
                lines += ["", *experiment.game.notation.narrate(cell.table, record)]
        return played, lines

    with suppress(StoredCodeError):
        return told(snapshot.experiment())
    if records:  # of a stored game
        with checksums.reading(path / RECORDS):
            return records, [heading, "", *narrate(records[0])]
    with checksums.reading(snapshot.path):
        files = _files_run(snapshot, cell_number)
        unknown = [name for name, code in files.items() if not is_trusted(code)]
    notice(f"This game has no kept record, so it needs the stored {listed(map(quote, files))}.")
    if unknown:
        ask(unknown)
        trust(files.values())
    return told(snapshot.experiment(may_run=True))


def _files_run(snapshot: Snapshot, cell: int) -> dict[str, str]:
    """Their texts, by name."""
    try:
        players = snapshot.experiment().cells[cell - 1].table.players
    except StoredCodeError:
        # A stored game must run before its cells are known.
        return code_files(snapshot.sources)
    files = {}
    for code in (player.code for player in players if player.code):
        files[code.file] = code.source
        files |= {code.path_of(helper): text for helper, text in code.helpers.items()}
    return files


def _kept(folder: OutputFolder, cell: int, number: int) -> list[GameRecord]:
    path = folder.find(RECORDS)
    if path is None:
        return []
    start = b'{"cell": %d, "number": %d,' % (cell, number)
    with checksums.reading(path), path.open("rb") as lines:
        return [json.loads(line) for line in lines if line.startswith(start)]
