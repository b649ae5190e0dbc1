"""Models on disk: a line of JSON, the weights, and a checksum. They hold no code."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from rollsim.engine.table import Model
from rollsim.errors import InputError
from rollsim.system import places
from rollsim.system.checksums import check_format, checksummed, computed_once, verified
from rollsim.system.fingerprint import fingerprint, sha256
from rollsim.version import FORMAT_VERSION

SUFFIX = ".model"

_MAGIC = b"rollsim model\n"
_MAX_BYTES = 1 << 30
_Parts = TypeVar("_Parts")
Unpacker = Callable[[bytes, str], tuple[Any, Any]]  # (data, name) -> its header and its weights


@dataclass(frozen=True)
class StoredModel:
    path: Path
    header: Any
    model: Model
    is_shipped: bool


def pack(header: dict[str, Any], weights: bytes) -> bytes:
    line = json.dumps({"format_version": FORMAT_VERSION} | header)
    return checksummed(_MAGIC + line.encode() + b"\n" + weights)


def unpack(data: bytes, name: str, read: Callable[[dict[str, Any], bytes], _Parts]) -> _Parts:
    """What `read` makes of the header and the weights. `name` is for messages."""
    try:
        header = json.loads(data.removeprefix(_MAGIC).partition(b"\n")[0])
        check_format(header.pop("format_version"), name)
        return read(header, verified(data).removeprefix(_MAGIC).partition(b"\n")[2])
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError):
        raise damaged(name) from None


def damaged(name: str) -> InputError:
    return InputError(
        f"{name}: this model is damaged. Delete it and run 'rollsim train' again; "
        "if it came with rollsim, reinstall."
    )


def trained_models(prefix: str, unpacker: Unpacker) -> list[StoredModel]:
    """The user's models whose names have this prefix, the oldest first in each folder."""
    found = (folder.glob(f"{prefix}*{SUFFIX}") for folder in places.model_folders())
    # A later model of the same name has a number added to it.
    ordered = (sorted(paths, key=lambda path: (len(path.name), path.name)) for paths in found)
    return [open_model(path, unpacker) for paths in ordered for path in paths]


def open_model(path: Path, unpacker: Unpacker, is_shipped: bool = False) -> StoredModel:
    try:
        status = path.stat()
        version = status.st_mtime_ns, status.st_size, status.st_ino
        return StoredModel(path, *_read(path, unpacker, version), is_shipped)
    except OSError as error:
        raise InputError(f"{path}: the model cannot be read ({error.strerror}).") from None


@lru_cache(maxsize=64)
def _read(path: Path, unpacker: Unpacker, version: tuple[int, int, int]) -> tuple[Any, Model]:
    with path.open("rb") as file:
        data = file.read(min(version[1], _MAX_BYTES))
    return unpacker(data, str(path))[0], Model(path.name, sha256(data), data)


def remembered(test: object, measure: Callable[[], float]) -> float:
    """A model's result in a test that always gives the same, measured only the first time."""
    path = places.cache_folder() / "strengths" / fingerprint(["mean", test])
    return float(computed_once(path, lambda: float(measure())))
