"""The files that the coach writes. It replaces none but its own."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import yaml

from rollsim.engine.game import GameRecord
from rollsim.errors import InputError, RollsimError
from rollsim.system.files import write_atomically
from rollsim.text.notices import notice
from rollsim.version import FORMAT_VERSION

_HEADING = "# Saved by 'rollsim play', which resumes from this file.\n"
_LIST_OF_FILES = ".rollsim-review.json"
_PAGES = ("report.html", "report.md", "findings.json")
_PICTURE = re.compile(r"plots/[\w-]+\.png")


def record_bytes(record: GameRecord, path: Path) -> bytes:
    """A record with a turn on each line, or as JSON if the file's name asks for that."""
    if path.suffix.lower() in (".json", ".jsonl"):
        return json.dumps(record).encode() + b"\n"
    text = yaml.safe_dump(
        record, default_flow_style=None, sort_keys=False, allow_unicode=True, width=200
    )
    return (_HEADING + text).encode()


def unused_path(path: Path) -> Path:
    """The path, or else the first of name-2, name-3... that is free."""
    others = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(p for p in others if not os.path.lexists(p)) if os.path.lexists(path) else path


class RecordFile:
    """Where a game in play is kept."""

    def __init__(self, path: Path, content: bytes | None = None, by_hand: bool = False) -> None:
        """`content` is what the file held when it was read; `by_hand` has it copied aside once."""
        self.path = path
        self._content = content
        self._by_hand = by_hand

    def save(self, record: GameRecord) -> None:
        data = record_bytes(record, self.path)
        with _writing(self.path):
            if os.path.lexists(self.path) and self.path.read_bytes() != self._content:
                taken, self.path = self.path, unused_path(self.path)
                notice(f"Something else has written {taken}, so this game goes on in {self.path}.")
            elif self._by_hand and self._content is not None:
                copy = unused_path(self.path.with_stem(f"{self.path.stem}-original"))
                write_atomically(copy, self._content)
                notice(f"{self.path} will be rewritten as you play. Your version is in {copy}.")
            write_atomically(self.path.resolve(), data)
        self._content, self._by_hand = data, False


def check_review_folder(folder: Path, names: tuple[str, ...] = _PAGES) -> None:
    """Refuse a folder in which a review would replace what no review wrote."""
    for place in (folder / "plots", folder, *folder.parents):
        if os.path.lexists(place) and not place.is_dir():
            raise InputError(f"{place}: this is a file, not a folder. Give --out a new folder.")
    own = _own_files(folder)
    for name in names:
        if name not in own and os.path.lexists(folder / name):
            raise InputError(
                f"{folder / name}: 'rollsim review' did not write this file, and will not "
                "replace it. Give --out a new folder."
            )


def write_review_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    check_review_folder(folder, tuple(files))
    stale = _own_files(folder) - set(files)
    with _writing(folder):
        # Listed first, so that an interrupted review still knows its own files.
        _list_files(folder, stale | set(files))
        for name, data in files.items():
            write_atomically(folder / name, data)
        for name in stale:
            (folder / name).unlink(missing_ok=True)
        _list_files(folder, set(files))


def _own_files(folder: Path) -> set[str]:
    try:
        names = json.loads((folder / _LIST_OF_FILES).read_bytes())["files"]
        return {name for name in names if name in _PAGES or _PICTURE.fullmatch(name)}
    except (OSError, ValueError, LookupError, TypeError):
        return set()


def _list_files(folder: Path, names: set[str]) -> None:
    listing = {"format_version": FORMAT_VERSION, "files": sorted(names)}
    write_atomically(folder / _LIST_OF_FILES, json.dumps(listing).encode())


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RollsimError(f"{path}: cannot write here ({error.strerror or error}).") from None
