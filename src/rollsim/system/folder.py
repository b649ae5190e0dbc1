"""The one owner of a folder that rollsim shares with its user. All writes and deletions go here.

The folder may be anyone's, so nothing in it is trusted. A file is changed only if its name is one
that rollsim uses and no link leads to it. It is never written in place, so its hard links keep
their content.
"""

import os
import re
import stat
from collections.abc import Container, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import filelock

from rollsim.errors import InputError
from rollsim.system.files import PARTIAL_NAME, Content, naming, require_writable, write_atomically

CHOOSE_ANOTHER = "Move it away, or give --out a new folder."
_LEADS_AWAY = 0x20000000  # the bit by which Windows marks links of every kind, junctions too
_NO_PLAIN_NAME = re.compile(r"^\.\./?$|\\")


class Folder:
    """Files are named by their POSIX paths from the folder, which may itself be a link."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def place(self, name: str) -> Path:
        """Where `name` may be written. It ends in a slash if it is to be a folder."""
        if obstacle := self._obstacle(name):
            raise InputError(
                f"{obstacle}: rollsim needs this name, but it is taken by a link or by something "
                f"else that rollsim did not write. {CHOOSE_ANOTHER}"
            )
        return self.path / name

    def make_place(self, name: str) -> Path:
        (path := self.place(name)).parent.mkdir(parents=True, exist_ok=True)
        return path

    def holds(self, name: str) -> bool:
        """Whether there is a regular file or folder of this name, with no link on the way."""
        return not self._obstacle(name) and (self.path / name).exists()

    def open(self, name: str) -> IO[bytes]:
        return (self.path / name).open("rb")

    def read(self, name: str) -> bytes:
        return (self.path / name).read_bytes()

    def write(self, name: str, content: Content) -> None:
        write_atomically(self.place(name), content)

    def copy(self, source: str, name: str) -> None:
        """Make a hard link, which takes no time or room, or else a true copy."""
        with naming(self.path / source):
            (path := self.make_place(name)).unlink(missing_ok=True)
            try:
                path.hardlink_to(self.place(source))
            except (OSError, NotImplementedError):
                with self.open(source) as file:
                    self.write(name, iter(lambda: file.read(1 << 20), b""))

    def remove(self, name: str) -> None:
        if self.holds(name):
            (self.path / name).unlink()
            self.prune(name)

    def names(self, folder: str, pattern: str) -> list[str]:
        """The regular files under `folder` whose paths from there match."""
        found = (name.removeprefix(folder) for name in self._walk(folder))
        return sorted(name for name in found if re.fullmatch(pattern, name))

    def clear(self, folder: str, pattern: str, keep: Container[str] = ()) -> None:
        """Remove the files that match, any half-written files, and folders that are then empty."""
        for name in self.names(folder, rf"{pattern}|(.*/)?{PARTIAL_NAME}"):
            if name not in keep:
                self.remove(folder + name)

    def prune(self, name: str) -> None:
        """Remove the folders that `name` was in, if they are now empty."""
        with suppress(OSError):
            for parent in Path(name).parents[:-1]:
                (self.path / parent).rmdir()

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        """Hold the folder. The system frees the lock however the process ends."""
        try:
            path = self.place(name)
            # On Windows, the lock of a protected folder would only seem to be taken.
            require_writable(path.parent)
            # Locking may empty the file, which must not happen to a hard link's other names.
            if path.exists() and path.stat().st_nlink > 1:
                path.unlink()
            held = filelock.FileLock(path, blocking=False).acquire()
        except filelock.Timeout:
            raise InputError(
                f"{self.path}: this folder is in use by another run. "
                "Wait for it to end, or choose another folder with --out."
            ) from None
        except OSError as error:
            cause = f"cannot write here ({error.strerror})"
            raise InputError(f"{self.path}: {cause}. Use another folder.") from None
        with held:
            yield

    def _obstacle(self, name: str) -> Path | None:
        """The first thing on the way to `name` that is not the regular folder or file expected."""
        # A run asks this hundreds of times, and texts are quicker to join than paths.
        path = os.fspath(self.path).removesuffix(os.sep) + os.sep
        for part in re.findall("[^/]+/?", name):
            path += part
            try:
                found = os.lstat(path.removesuffix("/"))
            except (OSError, ValueError):
                return None
            is_right_kind = stat.S_ISDIR if part.endswith("/") else stat.S_ISREG
            is_link = getattr(found, "st_reparse_tag", 0) & _LEADS_AWAY
            if is_link or _NO_PLAIN_NAME.search(part) or not is_right_kind(found.st_mode):
                return Path(path)
        return None

    def _walk(self, folder: str) -> Iterator[str]:
        for entry in list(os.scandir(self.path / folder)) if self.holds(folder) else ():
            if entry.is_dir(follow_symlinks=False):
                yield from self._walk(f"{folder}{entry.name}/")
            elif entry.is_file(follow_symlinks=False):
                yield folder + entry.name
