"""rollsim from Python: run an experiment, simulate one in memory, or load a finished one."""

import io
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from rollsim.analyses.kept.analysis import KEPT
from rollsim.errors import InputError
from rollsim.inputs.documents import from_python
from rollsim.results import Results, make_results
from rollsim.runner.checkpoints import Checkpoints, Memory
from rollsim.runner.stages import Runner
from rollsim.runner.tasks import Threads
from rollsim.system.checksums import reading
from rollsim.system.files import Content
from rollsim.system.threads import MAX_THREADS
from rollsim.workflows.loading import Source, load_experiment
from rollsim.workflows.output.folder import FINISHED, STORED_REPORT, STORED_TABLES, OutputFolder
from rollsim.workflows.output.manifest import make_manifest
from rollsim.workflows.output.snapshot import read_snapshot
from rollsim.workflows.output.stored_report import load_report
from rollsim.workflows.playing import play_everything, prepare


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
    # Imported only now, as it brings matplotlib.
    from rollsim.workflows.running import run_experiment

    threads = _checked(threads)
    checked = load_experiment(experiment, games=games, seed=seed)
    _, page = run_experiment(checked, out, threads, scheduler, fresh)
    return load(page.parent)


def simulate(
    experiment: Source,
    *,
    games: int | str | None = None,
    seed: int | str | None = None,
    threads: int | None = None,
) -> Results:
    """The tables and findings that `run` would give. No folder is written, and nothing drawn."""
    threads = _checked(threads)
    checked = load_experiment(experiment, games=games, seed=seed)
    prepare(checked)
    with Threads(threads) as workers:
        finished = play_everything(
            checked, Runner(Checkpoints(Memory()), workers, checked.subtracts_luck)
        )
        files = finished.make_files(Path(), only=KEPT.values())
    kept = {name: _opener(files[file]) for name, file in KEPT.items() if file in files}
    return make_results(None, finished.stored(), make_manifest(checked), kept, finished.report)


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
        keep = finished.manifest["experiment"].get("keep", ())
        kept = {name: output.opener(KEPT[name]) for name in keep}
        drawn = output.find(STORED_REPORT)
        data = drawn.read_bytes() if drawn else b""
        report = partial(load_report, data, str(output.path / STORED_REPORT))
        stored = output.require_json(STORED_TABLES)
        results = make_results(output.path, stored, finished.manifest, kept, report)
    if (latest := read_snapshot(output, FINISHED)) and latest.manifest != finished.manifest:
        return load(folder)  # another run has published meanwhile
    return results


def _opener(content: Content) -> Callable[[], io.BytesIO]:
    return partial(io.BytesIO, content if isinstance(content, bytes) else b"".join(content))


def _checked(threads: int | None) -> int | None:
    if threads is None:
        return None
    given = from_python({"threads": threads}, "the options").fields(["threads"])
    return given["threads"].integer(1, MAX_THREADS)
