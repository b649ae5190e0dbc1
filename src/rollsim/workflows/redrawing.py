"""Drawing a folder's report again, without simulating and without running stored code."""

from pathlib import Path

from rollsim.analyses.interface import Analysis, Output
from rollsim.errors import InputError, MissingModelError, StoredCodeError
from rollsim.report.content import Report
from rollsim.report.render import render_report
from rollsim.runner.checkpoints import Checkpoints
from rollsim.runner.stages import Runner, UnfinishedError
from rollsim.text.notices import notice
from rollsim.text.words import listed
from rollsim.workflows.composing import compose_report
from rollsim.workflows.output.folder import (
    FINISHED,
    STARTED,
    STORED_REPORT,
    UNFINISHED,
    OutputFolder,
)
from rollsim.workflows.output.snapshot import Snapshot, read_snapshot
from rollsim.workflows.output.stored_report import load_report
from rollsim.workflows.playing import play_experiment


def redraw(path: Path) -> tuple[Report, Path]:
    """The report of the folder's latest run, and where its page now is."""
    folder = OutputFolder(path)
    folder.require_results()
    with folder.locked():
        finished, started = read_snapshot(folder, FINISHED), read_snapshot(folder, STARTED)
        files: dict[str, bytes] = {}
        latest = None
        if finished:
            stored = folder.require(STORED_REPORT)
            report = load_report(stored.read_bytes(), str(stored))
            files, latest = render_report(report), (report, path / "report.html")
        is_newer = started and not (finished and finished.manifest == started.manifest)
        if started and is_newer and (so_far := _so_far(folder, started)):
            # Finished results stay whole until newer ones are complete.
            place = UNFINISHED if finished else ""
            files |= {place + name: data for name, data in render_report(so_far).items()}
            latest = so_far, path / place / "report.html"
        if latest is None:
            raise InputError(
                f"{path}: the run here is unfinished, and there is nothing to draw yet. "
                "Run the experiment again to go on."
            )
        folder.publish(files, replace_all=False)
    return latest


def _so_far(folder: OutputFolder, started: Snapshot) -> Report | None:
    try:
        experiment = started.experiment()
        runner = Runner(Checkpoints(folder), None, experiment.subtracts_luck)
        players = (player for cell in experiment.cells for player in cell.table.players)
        run = play_experiment(experiment, runner, may_play=not any(each.code for each in players))
    except StoredCodeError as error:
        notice(f"The unfinished run here is not drawn: {error}.")
        return None
    except UnfinishedError:
        return None
    played = sum(run.results.outcomes.games(cell.number - 1) for cell in experiment.cells)
    if not played:
        return None
    planned = run.games * len(experiment.cells)
    missing = []
    outputs: list[Output] = []
    is_deciding = run.results.outcomes.widening > 1 and not run.results.is_decided
    if is_deciding and run.results.played < experiment.games:
        missing.append("it was stopped before it had settled all that 'decide' asks for.")
    elif played < planned:
        missing.append(f"{played:,} of its cells' {planned:,} games are played.")
    for analysis in experiment.asked(Analysis):
        try:
            outputs.append(analysis.play(run))
        except (UnfinishedError, StoredCodeError, MissingModelError):
            missing.append(f"{analysis.activity} is not done, so it is left out.")
    if not missing:
        files = [name for each in outputs for name in each.files]
        unwritten = listed([*files, "the CSV files"])
        missing.append(f"its games are all played, but {unwritten} are not written.")
    causes = " Also, ".join(missing)
    warning = f"This run is unfinished: {causes} The same command goes on from here."
    return compose_report(run.results, outputs, [warning])
