"""Hashes that change whenever inputs or code do."""

import dataclasses
import hashlib
import json
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

_PACKAGE = Path(__file__).parent.parent
_IMPORT = re.compile(r"^\s*from (rollsim[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def sha256(data: bytes | str) -> str:
    return hashlib.sha256(data.encode() if isinstance(data, str) else data).hexdigest()


def fingerprint(value: Any) -> str:
    """A hash of JSON data, arrays and dataclasses. Fields with `compare=False` do not count."""
    return sha256(json.dumps(value, default=_as_json, sort_keys=True))


def _as_json(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        fields = dataclasses.fields(value)
        return {field.name: getattr(value, field.name) for field in fields if field.compare}
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, np.ndarray | np.generic):
        return [str(value.dtype), value.shape, sha256(value.tobytes())]
    if isinstance(value, bytes):
        return sha256(value)
    raise TypeError(f"cannot fingerprint {type(value).__name__}")


@cache
def package_fingerprint(package: str = "rollsim", leaving_out: tuple[str, ...] = ()) -> str:
    """A hash of a package's code. Two installs that share rollsim's give the same results."""
    folder = _PACKAGE.joinpath(*package.split(".")[1:])
    names = (path.relative_to(folder) for path in folder.rglob("*.py"))
    counted = (name for name in names if name.parts[0] not in leaving_out)
    return fingerprint({name.as_posix(): (folder / name).read_text("utf-8") for name in counted})


@cache
def module_fingerprint(module: str, leaving_out: tuple[str, ...] = ()) -> str:
    """A hash of a rollsim module and of all that it imports from rollsim, however indirectly.

    Imports from the packages in `leaving_out` are not followed.
    """
    texts: dict[str, str] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if any(f"{name}.".startswith(f"{package}.") for package in leaving_out):
            continue
        if name not in texts and (text := _source(name)) is not None:
            texts[name] = text
            for parent, names in _IMPORT.findall(text):
                waiting += [parent, *(f"{parent}.{word}" for word in re.findall(r"\w+", names))]
    return fingerprint(texts)


@cache
def _source(module: str) -> str | None:
    stem = _PACKAGE.joinpath(*module.split(".")[1:])
    paths = stem / "__init__.py", stem.with_suffix(".py")
    return next((path.read_text("utf-8") for path in paths if path.is_file()), None)
