"""Reading files as people save them."""

import os
import re
import sys
from pathlib import Path

from rollsim.errors import InputError

MAX_FILE_BYTES = 1_000_000

_ENCODINGS = ["utf8", "utf16", "utf_16le", "utf_16be", "utf32", "utf_32le", "utf_32be", "cp1252"]
_ODD_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile("[\ufeff\u200b\u2060\x1a]")


def read_text(path: Path, shown: str | None = None) -> str:
    """A small text file in any usual encoding, with plain spaces and line ends."""
    shown = shown or str(path)
    try:
        if path.is_dir():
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
    return normalized_text(text)


def normalized_text(text: str) -> str:
    """Text without the odd spaces and line ends that editors and pasting bring."""
    return _INVISIBLE.sub("", _ODD_SPACES.sub(" ", re.sub(r"\r\r?\n|\r", "\n", text)))


def _decode(data: bytes) -> str | None:
    from charset_normalizer import from_bytes

    # Symbols look like noise to its scores. So no decoding is dropped for its score, and UTF-8 goes
    # first: by score, a short file with a euro sign would be Windows-1252.
    decodings = from_bytes(data, threshold=1e9, cp_isolation=_ENCODINGS, preemptive_behaviour=False)
    best = min(decodings, key=lambda it: it.encoding != "utf_8" or "\0" in str(it), default=None)
    return None if best is None else str(best)


def folder_name(name: str) -> str:
    """The name itself, or on Windows the nearest that a folder may have."""
    if sys.platform != "win32":
        return name
    from pathvalidate import sanitize_filename

    return sanitize_filename(name, "_", platform="windows")


class Sources:
    """The files that a document names, by paths relative to it.

    Each is read once and kept, so a run can store exactly what it used and read it back later.
    """

    def __init__(self, folder: Path | None, texts: dict[str, str] | None = None) -> None:
        self.folder = folder
        self.texts = dict(texts or {})
        self.may_run = True
        self.is_debugging = False  # users' policies all run as ordinary Python
        # For a stored run: each policy file's parameters, so that it need not run until it plays.
        self.stored_params: dict[str, dict[str, object]] | None = None

    @property
    def is_stored(self) -> bool:
        """Whether the document was kept by rollsim, and so was once accepted."""
        return self.folder is None

    def has(self, name: str) -> bool:
        return name in self.texts or (self.folder is not None and os.path.lexists(self.path(name)))

    def read(self, name: str) -> str:
        if name not in self.texts:
            self.texts[name] = read_text(self.path(name), name)
        return self.texts[name]

    def path(self, name: str) -> Path:
        if self.folder is None:
            raise InputError(f"{name}: no such file among the stored inputs.")
        # A path typed on Windows works everywhere.
        return self.folder / os.path.expanduser(name.replace("\\", "/"))  # noqa: PTH111
