"""Rows: what a task keeps of each game, beside its sums. They are bytes, joined in game order."""

import io
from collections.abc import Iterator, Sequence
from typing import IO
from zipfile import ZipFile

import numpy as np

from rollsim.engine.totals import Totals

_PREFIX = "rows/"


def as_rows(name: object, data: bytes) -> Totals:
    """For a kernel to give among its totals."""
    return {f"{_PREFIX}{name}": np.frombuffer(data, np.uint8)}


def parted(totals: Totals) -> tuple[Totals, Totals]:
    """The sums, and the rows."""
    rows = {name: data for name, data in totals.items() if name.startswith(_PREFIX)}
    return {name: sums for name, sums in totals.items() if name not in rows}, rows


def joined(parts: Sequence[Totals]) -> Totals:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def pack_rows(jobs: Sequence[Totals]) -> bytes:
    """One file, from which the rows of one name can be read alone."""
    file = io.BytesIO()
    with ZipFile(file, "w") as archive:
        for number, rows in enumerate(jobs):
            for name, data in rows.items():
                archive.writestr(f"{name}/{number}", data.tobytes())
    return file.getvalue()


def unpack_rows(file: IO[bytes], name: object) -> Iterator[bytes]:
    """What each job gave."""
    with ZipFile(file) as archive:
        for member in archive.namelist():
            if member.startswith(f"{_PREFIX}{name}/"):
                yield archive.read(member)
