"""Writing a file so that nothing is lost."""

import os
import uuid
from collections.abc import Iterable
from itertools import count
from pathlib import Path

Content = bytes | Iterable[bytes]
PARTIAL_NAME = r"\.[0-9a-f]{32}\.partial"  # what a write leaves if the process is killed


def write_atomically(path: Path, data: Content) -> None:
    """Replace a file in one step: a reader, or a crash, finds the old one or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("wb") as file:
            file.writelines([data] if isinstance(data, bytes) else data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def unused_path(path: Path) -> Path:
    """The path, or else the first of name-2, name-3... that is free."""
    others = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(p for p in others if not os.path.lexists(p)) if os.path.lexists(path) else path
