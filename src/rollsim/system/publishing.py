"""Replacing a set of files in a folder as one, and reading the set whole.

New files are staged, a journal marks that all are there, and then they move in. If one cannot,
the old ones are put back. After a crash, readers see the new set and the next writer completes it.
"""

import copy
import hashlib
import re
import shutil
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any

from rollsim.errors import InputError, RollsimError
from rollsim.system.checksums import DamagedError, as_json, read_stored_json, reading
from rollsim.system.files import NO_ROOM, Content, naming, unused_path
from rollsim.system.folder import CHOOSE_ANOTHER, Folder
from rollsim.text.notices import notice
from rollsim.version import FORMAT_VERSION

PAGE_NAMES = r"report\.html|report\.md|findings\.json|plots/[\w-]+\.png"
_RETRY_SECONDS = (0.1, 0.2, 0.4, 0.8)


class Publisher(Folder):
    """`pattern` matches every name that may be published, and `listing` names those that were.

    Names that start with `prefix` are rollsim's own working files.
    """

    def __init__(self, path: Path, pattern: str, prefix: str, listing: str) -> None:
        super().__init__(path)
        self._pattern = f"{pattern}|{re.escape(listing)}"
        self._prefix, self._listing = prefix, listing
        self._staging, self._replaced = f"{prefix}staging/", f"{prefix}replaced/"
        self._journal = f"{prefix}journal.json"

    def _newest(self, name: str) -> str:
        """The staged file counts if a crash came after the journal and before it moved in."""
        is_staged = self.holds(self._journal) and self.holds(self._staging + name)
        return self._staging + name if is_staged else name

    def find(self, name: str) -> Path | None:
        """Where to read a file, if there is one. Reading changes nothing."""
        path = self.path / self._newest(name)
        if path.exists() and not path.is_file():
            raise DamagedError(path)
        return path if path.exists() else None

    def opener(self, name: str) -> Callable[[], IO[bytes]]:
        """A function that opens the file later, but refuses if it has changed meanwhile."""
        digest = self._listed(self._newest(self._listing)).get(name)
        absolute = copy.copy(self)  # The working folder may change meanwhile too.
        absolute.path = self.path.absolute()
        return partial(absolute._open_unchanged, name, digest)

    def _open_unchanged(self, name: str, digest: str | None) -> IO[bytes]:
        with ExitStack() as stack:
            path = self.find(name)
            file = stack.enter_context(path.open("rb")) if path else None
            if file is None or hashlib.file_digest(file, "sha256").hexdigest() != digest:
                raise InputError(
                    f"{self.path / name}: this is no longer the file that these results came with. "
                    "If a later run has used the folder, load these results from its 'earlier' "
                    "folder. Otherwise run the experiment again."
                )
            stack.pop_all()
        file.seek(0)
        return file

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold the folder, and first complete what a crash cut short."""
        self.require_room([self._staging, self._replaced, self._journal, self._listing])
        with self.lock(f"{self._prefix}lock"):
            if self.holds(self._journal):
                self._move_in(*self._prepare())
            self._tidy()
            yield

    def require_room(self, names: Iterable[str]) -> None:
        """Refuse to go on if writing these would replace anything that rollsim did not write."""
        own = self._listed(self._listing)
        for name in names:
            is_own = name in own or name == self._listing or name.startswith(self._prefix)
            if not self.place(name).is_file() or is_own:
                continue
            # A file that is the very same as its successor cannot be lost.
            if self.hash(name) != self.hash(self._staging + name):
                cause = (
                    f"{self._listing} is damaged, so rollsim cannot tell if it wrote this file"
                    if not own and self.holds(self._listing)
                    else "rollsim has no note of writing this file"
                )
                raise InputError(
                    f"{self.path / name}: {cause}, and will not replace it. {CHOOSE_ANOTHER}"
                )

    def published(self) -> list[str]:
        """The files of the present set, and their list."""
        return list(filter(self.holds, [*self._listed(self._listing), self._listing]))

    def publish(
        self,
        files: Mapping[str, Content],
        replace_all: bool = True,
        before_replacing: Callable[[], None] = lambda: None,
    ) -> None:
        """With `replace_all`, what was published before and is not now is removed."""
        try:
            self._stage(files, {} if replace_all else self._listed(self._listing))
            moving, stale = self._prepare()
            for name in filter(self.holds, [*moving, *stale]):
                with naming(self.path / name):
                    backup = self.make_place(self._replaced + name)
                _patiently(self.path / name, shutil.copy2, self.path / name, backup)
            before_replacing()
            self.write(self._journal, as_json({"format_version": FORMAT_VERSION}))
            try:
                self._move_in(moving, stale)
            except (RollsimError, KeyboardInterrupt):
                self._put_back(moving, stale)
                raise
        finally:
            self._tidy()

    def _stage(self, files: Mapping[str, Content], kept: dict[str, str]) -> None:
        hashes = {name: digest or self.hash(name) for name, digest in kept.items()}
        for name, content in files.items():
            if not re.fullmatch(self._pattern, name):
                raise ValueError(f"{name!r} is not among the names of this folder")
            with naming(self.path / name):
                self.write(self._staging + name, content)
            hashes[name] = self.hash(self._staging + name)
        listing = {"format_version": FORMAT_VERSION, "files": sorted(hashes), "sha256": hashes}
        with naming(self.path / self._listing):
            self.write(self._staging + self._listing, as_json(listing))

    def _prepare(self) -> tuple[list[str], list[str]]:
        """The staged names, and the stale ones that may go. Nothing of the user's will be lost."""
        # The listing moves last, so that until then it tells whose the old files are.
        moving = sorted(self.names(self._staging, self._pattern), key=self._listing.__eq__)
        self.require_room(moving)
        own = self._listed(self._listing)
        edited = {
            name
            for name, digest in own.items()
            if digest and not name.startswith(self._prefix)
            if self.hash(name) not in ("", digest, self.hash(self._staging + name))
        }
        for name in sorted(edited.intersection(moving)):
            path = self.path / name
            with naming(saved := unused_path(path.with_stem(f"{path.stem}-edited"))):
                shutil.copy2(path, saved)
            notice(f"{path} has changed since rollsim wrote it. That version is now in {saved}.")
        current = {*moving, *(self._listed(self._staging + self._listing) or own)}
        for name in sorted(edited - current):
            notice(f"{self.path / name} was edited, so it stays, but it shows the old results.")
        return moving, [name for name in own if name not in edited | current and self.holds(name)]

    def _move_in(self, moving: list[str], stale: list[str]) -> None:
        for name in stale:
            _patiently(self.path / name, self.remove, name)
        for name in moving:
            self.move(self._staging + name, name)
        self.remove(self._journal)

    def _put_back(self, moving: list[str], stale: list[str]) -> None:
        """Undo `_move_in` step by step, so that the journal holds good throughout."""
        for name in reversed(moving):
            if not self.holds(self._staging + name):
                self.move(name, self._staging + name)
                if self.holds(self._replaced + name):
                    self.move(self._replaced + name, name)
        for name in stale:
            if not self.holds(name):
                self.move(self._replaced + name, name)
        self.remove(self._journal)

    def move(self, source: str, target: str) -> None:
        """Rename a file or, if the names end in a slash, a folder."""
        _patiently(self.path / target, lambda: self.place(source).replace(self.make_place(target)))
        self.prune(source)

    def _tidy(self) -> None:
        if not self.holds(self._journal):
            for folder in self._staging, self._replaced:
                self.clear(folder, self._pattern)

    def _listed(self, listing: str) -> dict[str, str]:
        """The published names, with their hashes unless release 1.0.0 wrote the list."""
        with suppress(DamagedError), reading(listing):
            if self.holds(listing):
                data = read_stored_json(self.path / listing)
                hashes = data.get("sha256") or dict.fromkeys(data["files"], "")
                names = (name for name in data["files"] if re.fullmatch(self._pattern, name))
                return {name: str(hashes[name]) for name in names if name in hashes}
        return {}

    def hash(self, name: str) -> str:
        """A file's SHA-256, or an empty text if there is no such regular file."""

        def digest(path: Path) -> str:
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()

        return _patiently(self.path / name, digest, self.path / name) if self.holds(name) else ""


def _patiently(path: Path, action: Callable[..., Any], *arguments: object) -> Any:
    """On Windows, a file is out of reach while a spreadsheet or a virus scanner has it open."""
    for seconds in *_RETRY_SECONDS, 0:
        try:
            return action(*arguments)
        except OSError as error:
            cause = error.strerror or error
            if error.errno in NO_ROOM:
                raise RollsimError(
                    f"{path}: this file cannot be written ({cause}). "
                    "Make room, and run the same command."
                ) from None
            time.sleep(seconds)
    raise RollsimError(
        f"{path}: this file cannot be replaced ({cause}). "
        "Close any program that has it open, and run the same command."
    )
