"""A run's output folder: the names in it, and whether a place is or may become one."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from rollsim.analyses.comparison.analysis import ComparisonAnalysis
from rollsim.analyses.registry import ANALYSES
from rollsim.errors import InputError
from rollsim.report.content import HANDOUT
from rollsim.runner.checkpoints import CHECKPOINTS, STATE
from rollsim.system.checksums import DamagedError, read_stored_json, reading
from rollsim.system.publishing import PAGE_NAMES, Publisher

FINISHED = f"{STATE}finished.json"
STARTED = f"{STATE}started.json"  # present from a run's start until its results are in place
STORED_REPORT = f"{STATE}report.json"
STORED_TABLES = f"{STATE}sheets.json"
MODELS = f"{STATE}models/"
LEAVING = f"{STATE}leaving/"  # of runs that a new one, not yet finished, may replace
EARLIER = "earlier/"  # the runs that were replaced, each in a numbered folder
MANIFEST = "manifest.json"
UNFINISHED = "unfinished/"  # a stopped run's report, beside older results

_OWN_FILES = MANIFEST, FINISHED, STARTED, STORED_REPORT, STORED_TABLES
_FILES = (
    *_OWN_FILES,
    *(f"{table}.csv" for kind in ANALYSES for table in kind.tables),
    *(name for kind in ANALYSES for name in kind.files),
)
_PAGES = f"{PAGE_NAMES}|{re.escape(HANDOUT)}"
_NAMES = "|".join([f"({UNFINISHED})?({_PAGES})", *map(re.escape, _FILES)])
_CLUTTER = {".DS_Store", ".gitkeep", ".gitignore", "Thumbs.db", "desktop.ini"}


class OutputFolder(Publisher):
    def __init__(self, path: Path) -> None:
        super().__init__(path, _NAMES, STATE, f"{STATE}files.json")

    def require(self, name: str) -> Path:
        if (path := self.find(name)) is None:
            raise DamagedError(self.path / name)
        return path

    def require_json(self, name: str) -> dict[str, Any]:
        return read_stored_json(self.require(name))

    def earlier(self) -> list[str]:
        """The folders of the runs that were here before, oldest first."""
        names = (
            [each.name for each in (self.path / EARLIER).iterdir()] if self.holds(EARLIER) else []
        )
        numbers = sorted(int(name) for name in names if re.fullmatch("[1-9][0-9]{0,8}", name))
        return [f"{EARLIER}{n}/" for n in numbers if self.holds(f"{EARLIER}{n}/{STATE}")]

    def games_played(self) -> int:
        """In each cell of the finished run."""
        with reading(self.path / STORED_TABLES):
            summary = self.require_json(STORED_TABLES)["summary"]
            return int(summary["rows"][0][summary["columns"].index("games")])

    def require_results(self) -> None:
        self._refuse_newer()
        if not (self.path / STATE).is_dir():
            exists = self.path.is_dir()
            cause = (
                f"it holds no run (there is no {STATE})" if exists else "there is no such folder"
            )
            raise InputError(
                f"{self.path}: {cause}. Name the folder that 'rollsim run' wrote, "
                "such as reports/<name>."
            )

    def require_free(self) -> None:
        """Refuse a place that holds anything but a run."""
        try:
            os.fsencode(self.path)
        except UnicodeEncodeError:
            raise InputError(
                f"{self.path}: this system's locale cannot spell the folder's name. "
                "Choose another with --out."
            ) from None
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self.path}: this is a file. Choose a folder with --out.")
        is_foreign = self.path.is_dir() and not (self.path / STATE).is_dir()
        if is_foreign and any(entry.name not in _CLUTTER for entry in self.path.iterdir()):
            raise InputError(
                f"{self.path}: this folder is not empty, and has no {STATE} to show that a run "
                "wrote it, so it is left alone. Choose another with --out, or another 'name'."
            )
        self._refuse_newer()
        # Publishing would find these too, but only after all the games.
        tables = (f"{table}.csv" for table in ComparisonAnalysis.tables)
        pages = "plots/", "report.html", "report.md", "findings.json"
        for name in CHECKPOINTS, *pages, *tables, *_OWN_FILES:
            self.place(name)

    def _refuse_newer(self) -> None:
        with suppress(DamagedError):
            self.require_json(MANIFEST)
