"""rollsim from Python: run an experiment, or load a finished one, as pandas tables."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from rollsim.errors import InputError
from rollsim.experiment.loading import Source, load_experiment
from rollsim.inputs.documents import from_python
from rollsim.runner.folder import FINISHED, STORED_TABLES, OutputFolder
from rollsim.runner.snapshot import read_snapshot
from rollsim.stats.tables import fairness_frame, from_stored, questions_frame, ranking_frame
from rollsim.system.sealed import reading
from rollsim.system.threads import MAX_THREADS
from rollsim.workflows.running import run_experiment

_TABLES = "summary", "distribution", "comparisons", "questions", "fairness", "ranking", "trials"


@dataclass(frozen=True, eq=False)
class Results:
    """The tables have the columns of the CSV files of the same names."""

    folder: Path
    summary: pd.DataFrame
    distribution: pd.DataFrame = field(repr=False)
    comparisons: pd.DataFrame = field(repr=False)
    findings: dict[str, Any] = field(repr=False)
    manifest: dict[str, Any] = field(repr=False)
    questions: pd.DataFrame = field(default_factory=lambda: questions_frame([]), repr=False)
    fairness: pd.DataFrame = field(default_factory=lambda: fairness_frame([]), repr=False)
    ranking: pd.DataFrame = field(default_factory=lambda: ranking_frame([]), repr=False)
    trials: pd.DataFrame = field(default_factory=pd.DataFrame, repr=False)

    @property
    def report(self) -> Path:
        return self.folder / "report.html"

    def _repr_html_(self) -> str:
        return self.summary.to_html(index=False, max_rows=60)


def run(
    experiment: Source,
    *,
    out: str | os.PathLike[str] | None = None,
    games: int | str | None = None,
    seed: int | str | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    fresh: bool = False,
) -> Results:
    """Do what `rollsim run` does, for a file's path or a dict with the same keys."""
    if threads is not None:
        given = from_python({"threads": threads}, "the options").fields(["threads"])
        threads = given["threads"].integer(1, MAX_THREADS)
    checked = load_experiment(experiment, games=games, seed=seed)
    _, page = run_experiment(checked, out, threads, scheduler, fresh)
    return load(page.parent)


def load(folder: str | os.PathLike[str]) -> Results:
    """The results in an output folder. Nothing is simulated, and no code in it is run."""
    output = OutputFolder(Path(folder))
    output.require_results()
    finished = read_snapshot(output, FINISHED)
    if finished is None:
        raise InputError(
            f"{folder}: the run here is unfinished. Run the experiment again to go on."
        )
    with reading(output.path / STORED_TABLES):
        stored = output.require_json(STORED_TABLES)
        frames = {name: from_stored(stored[name]) for name in _TABLES if name in stored}
        findings = dict(stored["findings"])
    if (latest := read_snapshot(output, FINISHED)) and latest.manifest != finished.manifest:
        return load(folder)  # another run has published meanwhile
    return Results(output.path, **frames, findings=findings, manifest=finished.manifest)
