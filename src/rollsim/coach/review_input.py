"""The records that `review` is given, read and checked before any is graded."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from rollsim.coach.history import History, UnfinishedGameError
from rollsim.coach.lookup import read_history
from rollsim.coach.records import one_on_each_line, read_game_file
from rollsim.errors import InputError, MissingModelError
from rollsim.inputs import documents, files
from rollsim.inputs.node import Node

MAX_RECORDS = 100
_FEWER = (
    "Name fewer; from a run's records.jsonl, save the lines that you want as a file of their own."
)


@dataclass(frozen=True)
class NamedGame:
    name: str  # its file as typed, with the line if that holds several
    history: History


def read_documents(paths: Sequence[str]) -> list[tuple[str, Node]]:
    """Each record with its name."""
    found: list[tuple[str, Node]] = []
    for path in paths:
        for named in _documents_in(Path(path)):
            if len(found) == MAX_RECORDS:
                raise InputError(f"{path}: a review takes at most {MAX_RECORDS} records. {_FEWER}")
            found.append(named)
    return found


def _documents_in(path: Path) -> Iterator[tuple[str, Node]]:
    if path.suffix == ".jsonl" and path.is_file() and path.stat().st_size > files.MAX_FILE_BYTES:
        raise InputError(
            f"{path}: the limit for a file is {files.MAX_FILE_BYTES:,} bytes. {_FEWER}"
        )
    lines = one_on_each_line(files.read_text(path))
    if not lines:
        yield str(path), read_game_file(path)
    for number, line in lines.items():
        # Blank lines go first, so that an error names the record's line in the file.
        text, sources = "\n" * (number - 1) + line, files.Sources(path.parent)
        yield f"{path}, line {number}", documents.parse_document(text, str(path), sources)


def finished_games(records: list[tuple[str, Node]]) -> tuple[list[NamedGame], list[str]]:
    """The distinct finished games in order, and a sentence for each record that is left out."""
    kept: dict[tuple[str, Hashable], NamedGame] = {}
    left_out, unfinished = [], []
    untrained: dict[str, str] = {}  # one message for each thing that no model covers
    for name, document in records:
        history = read_history(document)
        try:
            history.require_finished()
            history.judge()
        except UnfinishedGameError as error:
            unfinished.append(error)
            left_out.append(f"{name} is left out: the game is not finished.")
            continue
        except MissingModelError as error:
            untrained.setdefault(str(error).partition("\n")[0], str(error))
            continue
        named, key_of = NamedGame(name, history), history.choice_type.key_of
        course = tuple(key_of(step.after) for step in history.steps)
        # A game counted twice would make a trend look surer than it is.
        if (first := kept.setdefault((history.setting.key, course), named)) is not named:
            again = "given twice" if first.name == name else f"the same game as {first.name}"
            left_out.append(f"{name} is {again}, and counts once.")
    if untrained:
        raise MissingModelError("\n".join(untrained.values()))
    if not kept:
        raise unfinished[0]
    return list(kept.values()), left_out
