"""The tables of results: as pandas frames, as CSV files, and as stored."""

import math
from typing import Any

import numpy as np
import pandas as pd

_FIGURES = "mean", "sd", "ci_low", "ci_high", "win_rate", "win_ci_low", "win_ci_high", "diff"
_DIGITS = 12


def as_csv(frame: pd.DataFrame) -> bytes:
    frame = frame.apply(lambda column: pd.Series(map(_csv_value, column), dtype=object))
    return frame.rename(columns=_csv_value).to_csv(index=False, lineterminator="\n").encode()


def _csv_value(value: Any) -> Any:
    # A spreadsheet would run such text as a formula.
    if isinstance(value, str) and value.startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return str(value).lower() if isinstance(value, bool) else value


def as_stored(frame: pd.DataFrame) -> dict[str, Any]:
    values = frame.to_numpy(object, copy=True)
    values[pd.isna(values)] = None
    return {"columns": list(frame), "rows": values.tolist()}


def from_stored(stored: dict[str, Any]) -> pd.DataFrame:
    rows, columns = stored["rows"], stored["columns"]
    if not rows:
        return pd.DataFrame({c: np.empty(0, float if c in _FIGURES else object) for c in columns})
    return pd.DataFrame(_with_figures(rows, columns), columns=columns)


def frame_of(rows: list[list[Any]], columns: list[str]) -> pd.DataFrame:
    """Settings keep their own types, so that a swept 1 does not become 1.0 beside a 2.5."""
    return pd.DataFrame(_with_figures(rows, columns), columns=columns, dtype=object)


def _with_figures(rows: list[list[Any]], columns: list[str]) -> list[list[Any]]:
    """Figures as floats of twelve digits. pandas takes milliseconds for this, however few."""

    def figure(value: float | None) -> float:
        return math.nan if value is None else float(f"{value:z.{_DIGITS}g}")

    is_figure = [column in _FIGURES for column in columns]
    return [[figure(v) if f else v for v, f in zip(row, is_figure, strict=True)] for row in rows]
