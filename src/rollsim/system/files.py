"""Writing a file so that a crash loses nothing."""

import os
import uuid
from collections.abc import Iterable
from pathlib import Path

Content = bytes | Iterable[bytes]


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
