"""From an experiment to a finished output folder."""

import os
from functools import partial
from pathlib import Path
from typing import Any

from rollsim.analyses.interface import Analysis
from rollsim.errors import InputError, PolicyError
from rollsim.experiment.model import Experiment
from rollsim.inputs.files import folder_name
from rollsim.plugins.user_code.errors import CodeError
from rollsim.report.content import Report
from rollsim.report.render import render_report
from rollsim.report.tables import as_csv
from rollsim.runner import cluster
from rollsim.runner.checkpoints import Checkpoints
from rollsim.runner.stages import Runner
from rollsim.runner.tasks import Threads
from rollsim.system.checksums import DamagedError, as_json, checksummed_json, reading
from rollsim.system.files import Content
from rollsim.system.trust import code_files, trust
from rollsim.text.notices import notice
from rollsim.text.words import cut_short, listed, quote
from rollsim.version import FORMAT_VERSION
from rollsim.workflows.output import folder as names
from rollsim.workflows.output.earlier import Succession
from rollsim.workflows.output.folder import FINISHED, STARTED, OutputFolder
from rollsim.workflows.output.manifest import Manifest, differences, make_manifest
from rollsim.workflows.output.snapshot import drop_unused_models, read_snapshot, start_snapshot
from rollsim.workflows.output.stored_report import dump_report
from rollsim.workflows.playing import FinishedRun, play_everything, prepare

_MOST_CHANGES = 8


def run_experiment(
    experiment: Experiment,
    out: str | os.PathLike[str] | None,
    threads: int | None,
    scheduler: str | None,
    fresh: bool,
) -> tuple[Report, Path]:
    """The report, and where its page now is."""
    path = Path("reports", folder_name(experiment.name)) if out is None else Path(out)
    folder = OutputFolder(path)
    folder.require_free()
    if scheduler is not None:
        _require_sendable(experiment)
    prepare(experiment)
    manifest = make_manifest(experiment)
    trust(code_files(experiment.sources).values())
    opening = Threads(threads) if scheduler is None else cluster.open_cluster(scheduler, threads)
    with opening as workers, folder.locked():
        analyses = experiment.asked(Analysis)
        folder.require_room([name for each in analyses for name in each.will_write(experiment)])
        succession = Succession(folder, manifest, is_vouched=not _never_reused(experiment))
        succession.set_aside(fresh)
        checkpoints = Checkpoints(folder, () if fresh else folder.earlier())
        if fresh:
            checkpoints.drop_unused()
        else:
            _announce(folder, manifest, experiment)
        snapshot = start_snapshot(folder, experiment, manifest)
        runner = Runner(checkpoints, workers, experiment.subtracts_luck)
        try:
            finished = play_everything(experiment, runner)
            files = finished.make_files(path)
        except (PolicyError, CodeError):
            # A policy or game that fails must yield no figure, even from its earlier games.
            succession.withdraw()
            raise
        stored = finished.stored()
        files |= _result_files(finished, stored, manifest)
        moving = partial(succession.move_results, finished.results.games, stored)
        folder.publish(files | {FINISHED: snapshot}, before_replacing=moving)
        folder.remove(STARTED)
        drop_unused_models(folder, manifest)
        checkpoints.drop_unused()
        succession.move_unfinished()
    return finished.report, path / "report.html"


def _require_sendable(experiment: Experiment) -> None:
    for player in (player for cell in experiment.cells for player in cell.table.players):
        if player.code and player.code.given is not None:
            raise InputError(
                f"the policy {quote(player.name)} is a Python function or object, which cannot be "
                "sent to a cluster. Put it in a .py file, or run without a scheduler."
            )
        if player.needs_terminal and player.code:
            raise InputError(
                f"the policy {quote(player.name)} may stop in a debugger, and a cluster has no "
                "terminal. Run without --scheduler, or without --debug and breakpoints."
            )


def _never_reused(experiment: Experiment) -> list[str]:
    players = (player for cell in experiment.cells for player in cell.table.players)
    return sorted({quote(p.name) for p in players if p.nonce or (p.code and p.code.nonce)})


def _announce(folder: OutputFolder, manifest: Manifest, experiment: Experiment) -> None:
    """Say how this run relates to what the folder holds."""
    try:
        finished, started = read_snapshot(folder, FINISHED), read_snapshot(folder, STARTED)
        earlier = started or finished
        if earlier is None:
            return
        with reading(earlier.path):
            changes = differences(earlier.manifest, manifest)
    except DamagedError:
        notice("The folder's note of its last run is damaged. It will be written again.")
        return
    if changes:
        named = listed(cut_short(changes, _MOST_CHANGES))
        notice(
            f"Changed since the last run in this folder: {named}. "
            "Only games that this cannot affect are reused."
            + (" The old results stay until the new ones are complete." if finished else "")
        )
    elif unsure := _never_reused(experiment):
        notice(f"Playing again the games of {listed(unsure)}: no hash can vouch for that code.")
    elif started:
        notice("Resuming from the checkpoints.")
    else:
        notice("Nothing changed: reusing the games.")


def _result_files(
    finished: FinishedRun, stored: dict[str, Any], manifest: Manifest
) -> dict[str, Content]:
    frames = finished.frames
    files: dict[str, Content] = {f"{name}.csv": as_csv(frame) for name, frame in frames.items()}
    files |= render_report(finished.report)
    files[names.MANIFEST] = as_json(manifest, indent=1)
    files[names.STORED_TABLES] = checksummed_json({"format_version": FORMAT_VERSION} | stored)
    files[names.STORED_REPORT] = dump_report(finished.report)
    return files
