"""A report as JSON, so that it can be drawn again without simulating. Loading executes no code."""

import dataclasses
import json
import math
import types
import typing
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from rollsim.errors import InputError
from rollsim.report.content import Report
from rollsim.stats.intervals import Estimate
from rollsim.system.fingerprint import fingerprint
from rollsim.system.sealed import check_format
from rollsim.version import FORMAT_VERSION

_NOT_FINITE = ("nan", "inf", "-inf")  # JSON has no such numbers, so they are stored as text


def dump_report(report: Report) -> bytes:
    content = _encode(report, Report)
    stored = {"format_version": FORMAT_VERSION, "sha256": fingerprint(content), "report": content}
    return json.dumps(stored, separators=(",", ":"), allow_nan=False).encode() + b"\n"


def load_report(data: bytes, file: str = "the stored report") -> Report:
    """The report that `dump_report` stored. `file` names it in messages."""
    try:
        stored = json.loads(data)
        check_format(stored["format_version"], file)
        if fingerprint(stored["report"]) != stored["sha256"]:
            raise ValueError("the content has changed")
        return typing.cast(Report, _decode(stored["report"], Report))
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        raise InputError(
            f"{file}: the file is damaged or was edited. Run the experiment again to rewrite it."
        ) from None


def strict_data(value: Any) -> Any:
    """Findings as strict JSON data, in which an unknown or infinite number is null."""
    if isinstance(value, Estimate):
        value = value.as_data()
    elif isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): strict_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [strict_data(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


@cache
def _fields(kind: Any) -> dict[str, Any]:
    return typing.get_type_hints(kind)


def _choices(kind: Any) -> tuple[Any, ...]:
    return typing.get_args(kind) if isinstance(kind, types.UnionType) else (kind,)


def _encode(value: Any, kind: Any) -> Any:
    if typing.get_origin(kind) is dict:
        return strict_data(value)
    if dataclasses.is_dataclass(value):
        kind = type(value)
        content = {
            name: _encode(getattr(value, name), each) for name, each in _fields(kind).items()
        }
        return {"type": kind.__name__, **content}
    if value is None:
        return None
    if kind == list[float] | list[str]:
        named = any(isinstance(item, str) for item in value)
        return {"names": list(map(str, value))} if named else _encode(value, list[float])
    if typing.get_origin(kind) is list:
        return [_encode(item, typing.get_args(kind)[0]) for item in value]
    if float in _choices(kind):
        return float(value) if math.isfinite(value) else str(float(value))
    return kind(value)


def _decode(value: Any, kind: Any) -> Any:
    choices = _choices(kind)
    if kind == list[float] | list[str]:
        named = isinstance(value, dict)
        return _decode(value["names"], list[str]) if named else _decode(value, list[float])
    if typing.get_origin(kind) is list and isinstance(value, list):
        return [_decode(item, typing.get_args(kind)[0]) for item in value]
    if typing.get_origin(kind) is dict and isinstance(value, dict):
        return value
    if isinstance(value, dict):
        classes: Any = filter(dataclasses.is_dataclass, choices)
        chosen = {each.__name__: each for each in classes}[value["type"]]
        # A field that a later release added is passed over; one that is absent takes its default.
        fields = _fields(chosen).items()
        return chosen(
            **{name: _decode(value[name], each) for name, each in fields if name in value}
        )
    if float in choices and value in _NOT_FINITE:
        return float(value)
    if type(value) not in choices:
        raise TypeError(f"expected {kind}")
    return value
