"""Stored data that shows whether it is whole, and which format it has.

Whatever finds data damaged raises ValueError, so that the caller can name the file and the remedy.
"""

import hashlib
import io
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar
from zipfile import BadZipFile

import numpy as np

from rollsim.errors import InputError, RollsimError
from rollsim.system.files import write_atomically
from rollsim.version import FORMAT_VERSION

_CHECKSUM_BYTES = 32
_Data = TypeVar("_Data", bytes, memoryview)


class DamagedError(InputError):
    def __str__(self) -> str:
        return f"{self.args[0]}: this file is damaged or missing. Run the experiment again."


@contextmanager
def reading(file: object) -> Iterator[None]:
    """Wrap all use of a stored file's content: anyone may have put anything there."""
    try:
        yield
    except (RollsimError, OSError, MemoryError):
        raise
    except Exception as error:
        raise DamagedError(file) from error


def checksummed(data: bytes, label: str = "") -> bytes:
    """The data and then its checksum, which holds only under the same `label`."""
    return data + checksum(data, label)


def verified(checked: _Data, label: str = "") -> _Data:
    data = checked[:-_CHECKSUM_BYTES]
    if checked[-_CHECKSUM_BYTES:] != checksum(data, label):
        raise ValueError("the checksum does not match")
    return data


def computed_once(path: Path, compute: Callable[[], Any]) -> Any:
    """JSON data that is kept in this file, and computed if the file is missing or damaged."""
    with suppress(OSError, ValueError):
        return json.loads(verified(path.read_bytes()))
    result = compute()
    with suppress(OSError):  # A full disk only costs the next run some time.
        write_atomically(path, checksummed(json.dumps(result).encode()))
    return result


def checksummed_json(data: dict[str, Any]) -> bytes:
    """The checksum is a last key, so that the file is still JSON."""
    return as_json(data | {"checksum": checksum(as_json(data)).hex()})


def checksum(data: bytes | memoryview, label: str = "") -> bytes:
    digest = hashlib.sha256(label.encode())
    digest.update(data)
    return digest.digest()


def check_format(version: object, place: object) -> None:
    """Refuse what a later release stored, before what is new in it looks like damage."""
    if not isinstance(version, int):
        raise ValueError("the format version is not a whole number")
    if version > FORMAT_VERSION:
        raise InputError(
            f"{place}: format version {version} is newer than this rollsim reads "
            f"({FORMAT_VERSION}). Upgrade rollsim."
        )


def read_stored_json(path: Path, needs_checksum: bool = False) -> dict[str, Any]:
    data = stored_json(path.read_bytes(), path)
    if data.pop("checksum", None) is None and needs_checksum:
        raise DamagedError(path)
    return data


def stored_json(content: bytes, file: object) -> dict[str, Any]:
    """A stored file's data, checked against its checksum if it has one."""
    with reading(file):
        data: dict[str, Any] = json.loads(content)
        check_format(data["format_version"], file)
        if "checksum" in data:
            rest = {key: value for key, value in data.items() if key != "checksum"}
            verified(as_json(rest) + bytes.fromhex(data["checksum"]))
        return data


def as_json(data: Any, indent: int | None = None) -> bytes:
    text = json.dumps(data, indent=indent, ensure_ascii=False, allow_nan=False)
    # A file's name may hold a lone surrogate, which this turns into JSON's own escape.
    return text.encode(errors="backslashreplace") + b"\n"


def pack_arrays(arrays: Mapping[str, Any]) -> bytes:
    file = io.BytesIO()
    # Before 2.2, numpy would store an `allow_pickle` argument as one more array.
    np.savez(file, **arrays)
    return file.getvalue()


def unpack_arrays(data: bytes) -> dict[str, np.ndarray]:
    try:
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            return dict(arrays)
    except (OSError, EOFError, TypeError, RuntimeError, MemoryError, BadZipFile) as error:
        raise ValueError("these are not stored arrays") from error
