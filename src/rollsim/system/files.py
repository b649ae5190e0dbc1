"""Writing a file so that nothing is lost."""

import errno
import os
import re
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

Content = bytes | Iterable[bytes]
PARTIAL_NAME = r"\.[0-9a-f]{32}\.partial"  # what a write leaves if the process is killed
NO_ROOM = errno.ENOSPC, errno.EDQUOT, errno.EFBIG


def write_atomically(path: Path, data: Content) -> None:
    """Replace a file in one step: a reader, or a crash, finds the old one or the new one."""
    partial = _partial_in(path.parent)
    with naming(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                file.writelines([data] if isinstance(data, bytes) else data)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


@contextmanager
def naming(path: Path | str) -> Iterator[None]:
    """A failed write names this file. The system would name none, or a temporary one."""
    try:
        yield
    except OSError as error:
        is_nameless = not error.filename or re.search(PARTIAL_NAME, str(error.filename))
        if error.errno and (is_nameless or error.errno in NO_ROOM):
            error.filename = str(path)
            del error.filename2
        raise


def require_writable(folder: Path) -> None:
    """Make the folder if it is missing, and raise OSError unless it takes a new file."""
    # On Windows, `tempfile` answers a refusal by trying other names, for hours.
    with naming(folder):
        folder.mkdir(parents=True, exist_ok=True)
        probe = _partial_in(folder)
        probe.open("xb").close()
        probe.unlink(missing_ok=True)


def _partial_in(folder: Path) -> Path:
    return folder / f".{uuid.uuid4().hex}.partial"


def unused_path(path: Path) -> Path:
    """The path, or else the first of name-2, name-3... that is free."""
    others = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(p for p in others if not os.path.lexists(p)) if os.path.lexists(path) else path
