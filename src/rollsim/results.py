"""What Python callers get: a run's tables in pandas, its findings, and its charts."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import pandas as pd

from rollsim.analyses.registry import ANALYSES
from rollsim.errors import InputError
from rollsim.report.content import Report
from rollsim.report.inline import render_inline
from rollsim.report.tables import from_stored

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_COLUMNS = {name: columns for kind in ANALYSES for name, columns in kind.tables.items()}
_WHO = "cell", "game", "seat", "policy"

Openers = Mapping[str, Callable[[], IO[bytes]]]  # of the kept tables' Parquet files, by name


@dataclass(frozen=True, eq=False)
class Results:
    """Each CSV file is also an attribute, such as `comparisons`. One not asked for is empty."""

    folder: Path | None  # None after `simulate`
    summary: pd.DataFrame
    findings: dict[str, Any] = field(repr=False)
    manifest: dict[str, Any] = field(repr=False)
    _tables: Mapping[str, pd.DataFrame] = field(repr=False, kw_only=True)
    _kept: Openers = field(repr=False, kw_only=True)
    _report: Report | Callable[[], Report] = field(repr=False, kw_only=True)

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name not in _COLUMNS:
            raise AttributeError(f"'Results' object has no attribute {name!r}", name=name, obj=self)
        return self._tables[name]

    def __dir__(self) -> list[str]:
        return list({*super().__dir__(), *_COLUMNS})

    @property
    def report(self) -> Path:
        if self.folder is None:
            raise InputError("rollsim.simulate writes no report. For one, use rollsim.run.")
        return self.folder / "report.html"

    @cached_property
    def games(self) -> pd.DataFrame:
        """A row for each seat in each game that `keep` asked for. Read when first used."""
        return self._read("games", "score", "win")

    @cached_property
    def rounds(self) -> pd.DataFrame:
        """A row for each seat in each round."""
        return self._read("rounds", "round", "points")

    @cached_property
    def turns(self) -> pd.DataFrame:
        """A row for each decision, with every fact."""
        return self._read("turns", "decision", "move")

    @cached_property
    def figures(self) -> "Mapping[str, Figure]":
        """The report's charts by name, each made into a matplotlib figure when it is first used."""
        from rollsim.report.gallery import Gallery

        return Gallery(self._content)

    @cached_property
    def _content(self) -> Report:
        return self._report() if callable(self._report) else self._report

    def _read(self, name: str, *columns: str) -> pd.DataFrame:
        if name not in self._kept:
            remedy = f"Add 'keep: {{{name}: all}}' to the experiment."
            warnings.warn(f"This run kept no {name}, so the table is empty. {remedy}", stacklevel=4)
            return pd.DataFrame(columns=[*_WHO, *columns])
        with self._kept[name]() as file:
            return pd.read_parquet(file, engine="pyarrow")

    def _repr_html_(self) -> str:
        return render_inline(self._content, self.summary.to_html(index=False, max_rows=60))


def make_results(
    folder: Path | None,
    stored: Mapping[str, Any],
    manifest: dict[str, Any],
    kept: Openers,
    report: Report | Callable[[], Report],
) -> Results:
    """From tables as a folder stores them, so that they are the same with a folder and without."""
    tables = {
        name: from_stored(stored.get(name, {"columns": columns, "rows": []}))
        for name, columns in _COLUMNS.items()
    }
    findings, summary = dict(stored["findings"]), tables["summary"]
    return Results(folder, summary, findings, manifest, _tables=tables, _kept=kept, _report=report)
