"""The files that the coach writes. It replaces none but its own."""

import json
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import filelock
import yaml

from rollsim.engine.game import GameRecord
from rollsim.errors import InputError, RollsimError
from rollsim.inputs.files import MAX_FILE_BYTES
from rollsim.system.files import unused_path, write_atomically
from rollsim.system.fingerprint import sha256
from rollsim.system.publishing import PAGE_NAMES, Publisher
from rollsim.text.notices import notice

_HEADING = "# Saved by 'rollsim play', which resumes from this file.\n"
_PATIENCE_SECONDS = 20


class _TurnOnEachLine(yaml.SafeDumper):
    def represent_sequence(self, *arguments: Any, **options: Any) -> yaml.SequenceNode:
        node = super().represent_sequence(*arguments, **options)
        for turn in (item for item in node.value if isinstance(item, yaml.MappingNode)):
            turn.flow_style = True
        return node


def _record_bytes(record: GameRecord, path: Path, heading: str) -> bytes:
    """A record with a turn on each line, or as JSON if the file's name asks for that."""
    if path.suffix.lower() in (".json", ".jsonl"):
        return json.dumps(record).encode() + b"\n"
    text = yaml.dump(
        record,
        Dumper=_TurnOnEachLine,
        default_flow_style=None,
        sort_keys=False,
        allow_unicode=True,
        width=200,
    )
    return (heading + text).encode()


class MovedOnError(RollsimError):
    """Something else has written a game's file since it was read, so nothing was saved."""


class RecordFile:
    """Where a game in play is kept. Make it before reading the file, so no change goes unseen."""

    def __init__(self, path: Path, is_new: bool = False, heading: str = _HEADING) -> None:
        """A new game takes this name, or the next that is free, when it is first saved."""
        self.path, self.is_saved, self._heading = path, not is_new, heading
        self._content = None if is_new else _content_of(path)
        self._as_read: Callable[[], GameRecord] | None = None
        self.original: Path | None = None  # the copy, once it is made

    @property
    def version(self) -> str:
        """Of the file as it was read, or last saved from here."""
        return sha256(self._content or b"")

    def start_from(self, record: Callable[[], GameRecord]) -> None:
        """A file that holds this in other words was written by hand, and will be copied aside."""
        self._as_read = record

    def save(self, record: GameRecord) -> None:
        data = _record_bytes(record, self.path, self._heading)
        with _writing(self.path), _only_writer(self.path):
            if not self.is_saved:
                self.path = unused_path(self.path)
            elif os.path.lexists(self.path) and _content_of(self.path) != self._content:
                raise MovedOnError(f"{self.path}: something else has written this file.")
            elif self._content and self._is_by_hand():
                self.original = copy = unused_path(
                    self.path.with_stem(f"{self.path.stem}-original")
                )
                write_atomically(copy, self._content)
                notice(f"{self.path} will be rewritten as you play. Your version is in {copy}.")
            write_atomically(self.path.resolve(), data)
        self._content, self._as_read, self.is_saved = data, None, True

    def _is_by_hand(self) -> bool:
        as_read = self._as_read and _record_bytes(self._as_read(), self.path, self._heading)
        return bool(as_read and self._content != as_read)


def _content_of(path: Path) -> bytes | None:
    """None for what cannot be read. Whoever reads it as a game says why."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(MAX_FILE_BYTES + 1)
    return None


@contextmanager
def _only_writer(path: Path) -> Iterator[None]:
    """Keep every other server and terminal from saving in this file's folder meanwhile."""
    lock = Path(os.path.realpath(path)).with_name(".rollsim-saving.lock")
    try:
        held = filelock.FileLock(lock, timeout=_PATIENCE_SECONDS).acquire()
    except filelock.Timeout:
        raise RollsimError(f"{path}: not saved, since another program holds {lock}.") from None
    with held:
        try:
            yield
        finally:
            # Whoever waits for the lock sees that its file is gone, and makes another.
            with suppress(OSError):
                lock.unlink()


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
