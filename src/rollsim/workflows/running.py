"""From an experiment to a finished output folder."""

import json
import os
from pathlib import Path

from rollsim.analysis.habits import habits_chapter
from rollsim.analysis.questions import chapter
from rollsim.analysis.questions.chapter import Answers
from rollsim.analysis.studies import find_study
from rollsim.engine.user_code.errors import CodeError
from rollsim.errors import PolicyError
from rollsim.experiment.loading import naming_train_command
from rollsim.experiment.manifest import Manifest, differences, make_manifest
from rollsim.experiment.model import Experiment
from rollsim.inputs.files import folder_name
from rollsim.report.compose import compose_report
from rollsim.report.content import Report
from rollsim.report.render import render_report
from rollsim.report.results import RunResults
from rollsim.report.stored import dump_report
from rollsim.runner import cells, cluster
from rollsim.runner import folder as names
from rollsim.runner.checkpoints import Checkpoints
from rollsim.runner.folder import FINISHED, QUESTIONS, RECORDS, STARTED, OutputFolder
from rollsim.runner.snapshot import drop_unused_models, read_snapshot, start_snapshot
from rollsim.runner.stages import Runner
from rollsim.runner.tasks import Threads
from rollsim.stats.comparisons import compare
from rollsim.stats.tables import as_csv, as_stored, make_frames, questions_frame
from rollsim.system.files import Content
from rollsim.system.sealed import DamagedError, as_json, reading, seal_json
from rollsim.text.notices import notice
from rollsim.text.words import cut_short, listed
from rollsim.version import FORMAT_VERSION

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
    studies = [find_study(experiment.game, name) for name in experiment.studies]
    with naming_train_command(experiment.file):
        for study in studies:
            study.prepare(experiment)
    manifest = make_manifest(experiment)
    opening = Threads(threads) if scheduler is None else cluster.open_cluster(scheduler, threads)
    with opening as workers, folder.locked():
        wanted = {RECORDS: experiment.records, QUESTIONS: experiment.questions}
        folder.require_room([name for name in wanted if wanted[name]])
        checkpoints = Checkpoints(folder)
        if fresh:
            checkpoints.drop_unused()
        else:
            _announce(folder, manifest)
        snapshot = start_snapshot(folder, experiment, manifest)
        runner = Runner(checkpoints, workers)
        try:
            results = play_experiment(experiment, runner)
            answers = chapter.play_questions(experiment, results.games, runner)
            chapters = chapter.questions_chapter(experiment, answers)
            chapters += [study.run_study(experiment, results.games, runner) for study in studies]
            chapters += habits_chapter(experiment, results.games, runner)
        except (PolicyError, CodeError):
            # A policy or game that fails must yield no figure, even from its earlier games.
            folder.remove(STARTED)
            raise
        report = compose_report(results, chapters)
        files = _result_files(results, answers, report, manifest, threads)
        folder.publish(files | {FINISHED: snapshot})
        folder.remove(STARTED)
        drop_unused_models(folder, manifest)
        checkpoints.drop_unused()
    return report, path / "report.html"


def play_experiment(experiment: Experiment, runner: Runner) -> RunResults:
    games = cells.planned_games(experiment, runner)
    outcomes = cells.play_cells(experiment, runner, games)
    return RunResults(experiment, games, outcomes, compare(experiment, outcomes))


def _announce(folder: OutputFolder, manifest: Manifest) -> None:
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
    elif started:
        notice("Resuming from the checkpoints.")
    else:
        notice("Nothing changed: reusing the games.")


def _result_files(
    results: RunResults, answers: Answers, report: Report, manifest: Manifest, threads: int | None
) -> dict[str, Content]:
    experiment = results.experiment
    frames = make_frames(experiment, results.outcomes, results.comparisons)
    if answers:
        frames["questions"] = questions_frame(chapter.table_rows(answers))
    files: dict[str, Content] = {f"{name}.csv": as_csv(frame) for name, frame in frames.items()}
    files |= (pages := render_report(report))
    files[names.MANIFEST] = as_json(manifest, indent=1)
    if experiment.records:
        files[RECORDS] = cells.record_lines(experiment, results.games, threads)
    stored = {name: as_stored(frame) for name, frame in frames.items()}
    stored["findings"] = json.loads(pages["findings.json"])
    files[names.STORED_TABLES] = seal_json({"format_version": FORMAT_VERSION} | stored)
    files[names.STORED_REPORT] = dump_report(report)
    return files
