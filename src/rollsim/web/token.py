"""The secret in a page's address. It is kept, so that an open page outlives a restart."""

import os
import re
import secrets
from contextlib import suppress
from pathlib import Path

import filelock

from rollsim.system import files, places
from rollsim.system.fingerprint import sha256

_BYTES, _SHAPE = 16, rb"[\w-]{22}"


def token_file(folder: Path) -> Path:
    """Each served folder has a token, kept outside it so that it is not shared or copied."""
    return places.data_folder() / f"token-{sha256(os.fsencode(folder))[:16]}"


def kept_token(path: Path) -> str:
    """A token is replaced if it is damaged, or if another user could have read it."""
    with files.naming(path), filelock.FileLock(path.with_name("tokens.lock")):
        with suppress(FileNotFoundError):
            if _is_private(path) and re.fullmatch(_SHAPE, kept := path.read_bytes()):
                return kept.decode()
            path.unlink()
        token = secrets.token_urlsafe(_BYTES)
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            file.write(token.encode())
        return token


def _is_private(path: Path) -> bool:
    """Windows has no such modes, and keeps other users out of the whole data folder."""
    status = path.lstat()
    return not hasattr(os, "getuid") or (status.st_uid == os.getuid() and not status.st_mode & 0o77)
