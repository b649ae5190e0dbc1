"""Reading files as people save them."""

import codecs
import os
import re
import stat
from pathlib import Path

from rollsim.errors import InputError

MAX_FILE_BYTES = 1_000_000

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_ODD_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile("[\ufeff\u200b\u2060\x1a]")


def read_text(path: Path, shown: str | None = None) -> str:
    """A small text file in any usual encoding, with plain spaces and line ends."""
    shown = shown or str(path)
    try:
        mode = path.stat().st_mode
        if stat.S_ISDIR(mode):
            raise InputError(f"{shown}: this is a folder, not a file. Name a file inside it.")
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise InputError(f"{shown}: no such file. Check the name and the folder.") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{shown}: the file cannot be read ({cause}).") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{shown}: the file is too large. The limit is {MAX_FILE_BYTES:,} bytes.")
    text = _decode(data)
    if text is None or "\0" in text:
        raise InputError(f"{shown}: this is not a text file. Save it as plain text in UTF-8.")
    return plain_text(text)


def plain_text(text: str) -> str:
    """Text without the odd spaces and line ends that editors and pasting bring."""
    return _INVISIBLE.sub("", _ODD_SPACES.sub(" ", re.sub(r"\r\r?\n|\r", "\n", text)))


def _decode(data: bytes) -> str | None:
    encodings = [name for mark, name in _MARKS if data.startswith(mark)][:1]
    if not encodings and b"\0" in data[:2]:
        encodings = ["utf-16-be" if data[0] == 0 else "utf-16-le"]
    for encoding in encodings or ["utf-8", "cp1252"]:
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    return None


class Sources:
    """The files that a document names, by paths relative to it.

    Each is read once and kept, so a run can store exactly what it used and read it back later.
    """

    def __init__(self, folder: Path | None, texts: dict[str, str] | None = None) -> None:
        self.folder = folder
        self.texts = dict(texts or {})

    def has(self, name: str) -> bool:
        return name in self.texts or (self.folder is not None and os.path.lexists(self._path(name)))

    def read(self, name: str) -> str:
        if name not in self.texts:
            self.texts[name] = read_text(self._path(name), name)
        return self.texts[name]

    def _path(self, name: str) -> Path:
        if self.folder is None:
            raise InputError(f"{name}: no such file among the stored inputs.")
        # A path typed on Windows works everywhere.
        return self.folder / os.path.expanduser(name.replace("\\", "/"))  # noqa: PTH111
