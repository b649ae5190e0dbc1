"""What the folder holds: games, sheets and maps; and the rules that each stands for."""

import os
from functools import lru_cache
from pathlib import Path

from rollsim.coach.lookup import coach_for, games_with
from rollsim.coach.records import is_experiment
from rollsim.engine.game import GameRecord
from rollsim.errors import InputError
from rollsim.games.america.notation.moves import write_record
from rollsim.games.america.notation.records import SHEET_KEYS, fields_of, read_rules, read_situation
from rollsim.games.america.rules.options import MAX_ROUNDS
from rollsim.games.america.rules.position import TURNS_PER_ROUND
from rollsim.games.america.rules.sheet_map import read_map
from rollsim.games.america.rules.stepping import score_of
from rollsim.inputs.documents import from_python
from rollsim.inputs.node import Node
from rollsim.plugins.registry import find_game
from rollsim.web.folder import ServedFolder
from rollsim.web.site import Json

MAX_LISTED = 200


def shelf(folder: ServedFolder, _request: Node) -> Json:
    """The newest files first."""
    files = sorted(((path.stat(), path) for path in folder.files()), key=lambda at: -at[0].st_mtime)
    entries = [_entry(folder, path, _stamp(status)) for status, path in files[:MAX_LISTED]]
    return {
        "folder": str(folder.path),
        "games": [{"game": game.name, "title": game.title} for game in games_with("serve")],
        "files": [entry for entry in entries if entry],
        "unlisted": max(len(files) - MAX_LISTED, 0),
        "most_rounds": MAX_ROUNDS,
    }


def read_game(folder: ServedFolder, path: Path) -> Node:
    """A record or a position of a game that this page plays."""
    document = folder.read(path)
    coach_for(document, "serve")
    return document


def rules_document(folder: ServedFolder, source: Node) -> Node:
    """A game not yet begun, under the rules of a built-in `game`, a `map` or another `file`."""
    fields = source.fields(("game", "map", "rounds", "file"))
    if "file" in fields:
        document = read_game(folder, folder.find(fields["file"]))
    elif "map" in fields:
        rules: Json = {"map": folder.find(fields["map"]).name}
        if "rounds" in fields:
            rules["rounds"] = fields["rounds"].integer(1, MAX_ROUNDS)
        start = {"game": "rolling-america", "rules": rules}
        document = from_python(start, str(folder.shown / rules["map"]), folder.sources())
    else:
        document = from_python({"game": source.fields(["game"], ["game"])["game"]}, source.file)
    return from_python(_without_moves(document), document.file, folder.sources())


def _without_moves(document: Node) -> GameRecord:
    record = write_record(*read_rules(document), [])
    return {key: value for key, value in record.items() if key != "turns"}


def _stamp(status: os.stat_result) -> tuple[int, ...]:
    return status.st_mtime_ns, status.st_size, status.st_ino


def _entry(folder: ServedFolder, path: Path, stamp: tuple[int, ...]) -> Json | None:
    try:
        return _summary(folder, path, stamp)
    except InputError as error:
        return {"file": path.name, "kind": "unreadable", "problem": str(error)}


@lru_cache(maxsize=2 * MAX_LISTED)
def _summary(folder: ServedFolder, path: Path, _stamp: tuple[int, ...]) -> Json | None:
    """Describe a file for the list, or give None if it is about something else."""
    document, entry = folder.read(path), {"file": path.name}
    if document.get("regions"):
        sheet_map = read_map(Node(path.name, document.file, None, folder.sources()))
        rounds = max(len(sheet_map.states) // (2 * TURNS_PER_ROUND), 1)
        return entry | {"kind": "map", "title": sheet_map.name, "rounds": rounds}
    if not document.get("game") or document.get("study") or is_experiment(document, ["turns"]):
        return None
    coach_for(document, "serve")
    found = read_situation(document)
    sheet_map, turns = found.rules["map"], found.rules["rounds"] * TURNS_PER_ROUND
    is_own_map = "map_text" in write_record(found.game, found.rules, [])
    return entry | {
        "kind": "sheet" if any(key in fields_of(document) for key in SHEET_KEYS) else "game",
        "title": sheet_map.name if is_own_map else find_game(found.game).title,
        "played": int(found.position["turn"]),
        "turns": turns,
        "score": score_of(found.position) if found.position["turn"] == turns else None,
    }
