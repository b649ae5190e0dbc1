"""A run's output folder: who may write it, and how new results replace old ones in one step."""

import errno
import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import Any

import filelock

from rollsim.errors import InputError
from rollsim.system.files import Content, write_atomically
from rollsim.system.sealed import as_json, check_format
from rollsim.version import FORMAT_VERSION

STATE = "rollsim-state"  # a folder with this inside is a run's own
_CLUTTER = {".DS_Store", ".gitkeep", ".gitignore", "Thumbs.db", "desktop.ini"}


class OutputFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.state = path / STATE
        self.checkpoints = self.state / "checkpoints"
        self._staging = self.state / "staging"
        self._journal = self.state / "journal.json"
        self._listing = self.state / "files.json"

    def require_results(self) -> None:
        self.refuse_newer()
        if not self.state.is_dir():
            cause = (
                f"it holds no run (there is no {STATE}/)"
                if self.path.is_dir()
                else "there is no such folder"
            )
            raise InputError(
                f"{self.path}: {cause}. Name the folder that 'rollsim run' wrote, "
                "such as reports/<name>."
            )
        if self._journal.exists():
            with self.locked():
                pass

    def refuse_newer(self) -> None:
        with suppress(DamagedError):
            self.read_json(self.path / "manifest.json")

    def require_free(self) -> None:
        """Refuse a place that holds anything but a run."""
        try:
            os.fsencode(self.path)
        except UnicodeEncodeError:
            raise InputError(
                f"{self.path}: this system's locale cannot spell the folder's name. "
                "Choose another with --out."
            ) from None
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self.path}: this is a file. Choose a folder with --out.")
        is_foreign = self.path.is_dir() and not self.state.is_dir()
        if is_foreign and any(entry.name not in _CLUTTER for entry in self.path.iterdir()):
            raise InputError(
                f"{self.path}: this folder is not empty, and has no {STATE}/ to show that a run "
                "wrote it, so it is left alone. Choose another with --out, or another 'name'."
            )
        self.refuse_newer()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold the folder. The system frees the lock however the process ends."""
        try:
            self.state.mkdir(parents=True, exist_ok=True)
        except (NotADirectoryError, FileExistsError, PermissionError) as error:
            raise InputError(
                f"{self.path}: cannot write here ({error.strerror}). Choose a folder with --out."
            ) from None
        lock = filelock.FileLock(self.state / "lock", blocking=False)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise InputError(
                f"{self.path}: this folder is in use by another run. "
                "Wait for it to end, or choose another folder with --out."
            ) from None
        try:
            self._finish_publishing()
            yield
        finally:
            lock.release()

    def read_json(self, path: Path) -> dict[str, Any] | None:
        """A stored file, or None if there is none."""
        try:
            data = json.loads(path.read_bytes())
            check_format(data["format_version"], path)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (ValueError, TypeError, KeyError, RecursionError):
            raise self.damaged(path) from None
        return dict(data)

    def require_json(self, path: Path) -> dict[str, Any]:
        data = self.read_json(path)
        if data is None:
            raise self.damaged(path)
        return data

    def damaged(self, path: Path) -> "DamagedError":
        return DamagedError(f"{path}: this file is damaged or missing. Run the experiment again.")

    def publish(self, files: Mapping[str, Content], replace_all: bool) -> None:
        """Write files aside, then move them in; a crash leaves the old set or the new one.

        With `replace_all`, what earlier runs wrote and this one does not is removed.
        """
        try:
            for name, content in files.items():
                write_atomically(self._staging / name, content)
            known = self._published()
            stale = sorted(known - set(files)) if replace_all else []
            names = sorted((known | set(files)) - set(stale))
            listing = as_json({"format_version": FORMAT_VERSION, "files": names})
            write_atomically(self._staging / self._listing.relative_to(self.path), listing)
            journal = {"format_version": FORMAT_VERSION, "stale": stale}
            write_atomically(self._journal, as_json(journal))
        finally:
            self._finish_publishing()

    def _published(self) -> set[str]:
        try:
            return set((self.read_json(self._listing) or {}).get("files", ()))
        except DamagedError:
            return set()

    def _finish_publishing(self) -> None:
        try:
            journal = self.read_json(self._journal)
        except DamagedError:
            # A journal is written only once all is staged, so only its list is lost.
            journal = {"stale": []}
        if journal:
            for staged in sorted(path for path in self._staging.rglob("*") if path.is_file()):
                target = self.path / staged.relative_to(self._staging)
                target.parent.mkdir(parents=True, exist_ok=True)
                _move(staged, target)
            for name in journal.get("stale", ()):
                self._remove(name)
            self._journal.unlink()
        shutil.rmtree(self._staging, ignore_errors=True)

    def _remove(self, name: str) -> None:
        path, root = self.path / PurePosixPath(name), self.path.resolve()
        # The list may come from someone else's folder, so it must not reach outside.
        if path.is_file() and path.parent.resolve().is_relative_to(root):
            path.unlink()
            for folder in path.parent.resolve(), *path.parent.resolve().parents:
                if folder == root or any(folder.iterdir()):
                    break
                folder.rmdir()


def _move(source: Path, target: Path) -> None:
    try:
        source.replace(target)
    except OSError as error:
        if error.errno != errno.EXDEV:  # A link in the folder leads to another disk.
            raise
        write_atomically(target, source.read_bytes())


class DamagedError(InputError):
    """A stored file cannot be read."""
