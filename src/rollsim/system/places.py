"""Where rollsim keeps compiled code and the user's own data, even with no writable home."""

import atexit
import os
import shutil
import tempfile
import uuid
from functools import cache
from pathlib import Path

import platformdirs

from rollsim.system.files import require_writable


@cache
def cache_folder() -> Path:
    """A writable folder for what can be made again."""
    chosen = os.environ.get("ROLLSIM_CACHE_DIR") or platformdirs.user_cache_dir("rollsim")
    return Path(chosen) if _writable(Path(chosen)) else _private_temporary_folder()


def data_folder() -> Path:
    """A writable folder for what rollsim remembers of this user."""
    folder = platformdirs.user_data_path("rollsim")
    return folder if _writable(folder) else cache_folder()


def model_folders() -> list[Path]:
    """Where trained models are looked for, in order."""
    if chosen := os.environ.get("ROLLSIM_MODEL_DIR"):
        return [Path(chosen)]
    return [platformdirs.user_data_path("rollsim") / "models", cache_folder() / "models"]


def writable_model_folder() -> Path:
    """Where a newly trained model goes."""
    folders = model_folders()
    return next((folder for folder in folders if _writable(folder)), folders[0])


def _writable(folder: Path) -> bool:
    try:
        require_writable(folder)
    except OSError:
        return False
    return True


def _private_temporary_folder() -> Path:
    # The cache holds machine code, so a folder that anyone else can write must not serve.
    if hasattr(os, "getuid"):
        folder = Path(tempfile.gettempdir()) / f"rollsim-{os.getuid()}"
        if not os.path.lexists(folder):
            folder.mkdir(mode=0o700, exist_ok=True)
        status = folder.lstat()
        if status.st_uid == os.getuid() and not status.st_mode & 0o077 and _writable(folder):
            return folder
    # On Windows, `mkdtemp` answers a refusal by trying other names, for hours.
    folder = Path(tempfile.gettempdir()) / f"rollsim-{uuid.uuid4().hex}"
    folder.mkdir(mode=0o700)
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
