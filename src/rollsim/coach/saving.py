"""The files that the coach writes. It replaces none but its own."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import yaml

from rollsim.engine.game import GameRecord
from rollsim.errors import InputError, RollsimError
from rollsim.system.files import unused_path, write_atomically
from rollsim.system.publishing import PAGE_NAMES, Publisher
from rollsim.text.notices import notice

_HEADING = "# Saved by 'rollsim play', which resumes from this file.\n"


def _record_bytes(record: GameRecord, path: Path, heading: str = _HEADING) -> bytes:
    """A record with a turn on each line, or as JSON if the file's name asks for that."""
    if path.suffix.lower() in (".json", ".jsonl"):
        return json.dumps(record).encode() + b"\n"
    text = yaml.safe_dump(
        record, default_flow_style=None, sort_keys=False, allow_unicode=True, width=200
    )
    return (heading + text).encode()


class RecordFile:
    """Where a game in play is kept."""

    def __init__(self, path: Path | None, start: GameRecord) -> None:
        """A file that holds `start` in other words was written by hand, and is copied aside."""
        self.path = path or unused_path(Path("my-game.yaml"))
        self._content = self.path.read_bytes() if os.path.lexists(self.path) else None
        self._by_hand = self._content != _record_bytes(start, self.path)
        self.original: Path | None = None  # the copy, once it is made

    def save(self, record: GameRecord) -> None:
        data = _record_bytes(record, self.path)
        with _writing(self.path):
            if os.path.lexists(self.path) and self.path.read_bytes() != self._content:
                taken, self.path = self.path, unused_path(self.path)
                notice(f"Something else has written {taken}, so this game goes on in {self.path}.")
            elif self._by_hand and self._content is not None:
                self.original = copy = unused_path(
                    self.path.with_stem(f"{self.path.stem}-original")
                )
                write_atomically(copy, self._content)
                notice(f"{self.path} will be rewritten as you play. Your version is in {copy}.")
            write_atomically(self.path.resolve(), data)
        self._content, self._by_hand = data, False


def save_position(path: Path, position: GameRecord) -> None:
    with _writing(path):
        write_atomically(
            path, _record_bytes(position, path, "# A position for 'rollsim advise'.\n")
        )


def check_review_folder(folder: Path) -> None:
    """Refuse a folder in which a review would replace what no review wrote."""
    for place in (folder, *folder.parents):
        if os.path.lexists(place) and not place.is_dir():
            raise InputError(f"{place}: this is a file, not a folder. Give --out a new folder.")
    _review_folder(folder).require_room(["plots/", "report.html", "report.md", "findings.json"])


def write_review_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    with _writing(folder), (publisher := _review_folder(folder)).locked():
        publisher.publish(files)


def _review_folder(folder: Path) -> Publisher:
    return Publisher(folder, PAGE_NAMES, ".rollsim-review-", ".rollsim-review.json")


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RollsimError(f"{path}: cannot write here ({error.strerror or error}).") from None
