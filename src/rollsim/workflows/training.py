"""`rollsim train`: from a user's file to stored models, with progress and checkpoints."""

import math
import time
from collections.abc import Iterator
from pathlib import Path

from rollsim.coach.records import is_experiment
from rollsim.inputs.node import Node
from rollsim.players.learner.store import SUFFIX
from rollsim.players.learner.trainer import JOBS_PER_STEP, Trainer
from rollsim.players.training import Course, Training
from rollsim.plugins.registry import read_game
from rollsim.report import charts, content
from rollsim.report.plotting.figures import draw_figure
from rollsim.system import files, places
from rollsim.system.threads import ThreadPool, watched
from rollsim.text.notices import milestones, notice
from rollsim.text.suggesting import command_for
from rollsim.text.words import counted
from rollsim.workflows.settings import read_game_or_file, read_settings
from rollsim.workflows.strength import how_strong, which_plays

_CHECKPOINT_SECONDS = 5


def courses_of(document: Node) -> list[Course]:
    """One for each model that the file calls for."""
    named = document.get("game")
    if named and not read_game(named).offered(Training) and not is_experiment(document):
        return []
    settings = read_settings(document, "expert")
    tools = settings.game.offered(Training)
    return tools[0].courses(settings.game, settings.played) if tools else []


def train_file(path: Path, minutes: float, threads: int | None, fresh: bool) -> Iterator[str]:
    """Train each model that the file needs, and yield lines that say what was done."""
    courses = courses_of(read_game_or_file(path))
    if not courses:
        yield "Nothing to train: this game has its own 'expert', which needs no model."
    for number, course in enumerate(courses, 1):
        target = places.writable_model_folder() / f"{course.stem}{SUFFIX}"
        checkpoint = target.with_suffix(".checkpoint")
        if not fresh and not checkpoint.exists() and (found := course.strongest_first()):
            yield f"A model for {course.title} exists: {found[0].path}. To train anew, add --fresh."
            continue
        target.parent.mkdir(parents=True, exist_ok=True)
        place = f" ({number} of {len(courses)})" if len(courses) > 1 else ""
        notice(f"Training a model{place} for {course.title}, for {minutes:g} min.")
        with course.game.blaming(), ThreadPool(threads) as pool:
            trainer = Trainer(watched(course.game.title, course.learner))
            if checkpoint.exists() and not fresh:
                _resume(trainer, checkpoint)
            if (trained := trainer.seconds / 60) > minutes:
                notice("That is more than the time asked for, so the model is stored as it stands.")
            _run(course, trainer, pool, 60 * minutes, checkpoint)
            options = (
                "--fresh",
                "--minutes",
                f"{max(minutes, round(trained, 2)):g}",
                "--threads",
                pool.size,
            )
            data = course.pack(trainer, command_for("train", path.name, *options))
        target = files.unused_path(target)  # The model that is there may be the stronger one.
        files.write_atomically(target, data)
        checkpoint.unlink(missing_ok=True)
        yield f"Trained for {course.title} on {counted(trainer.games, 'game')}."
        yield f"Model: {target}"
        yield f"Learning curve: {_draw_curve(course, trainer, target.with_suffix('.png'))}"
        yield which_plays(course, target)
        for other, remark in course.also_served():
            yield f"{which_plays(other, target)} {remark}"
        yield from how_strong(course, target, threads)


def _resume(trainer: Trainer, checkpoint: Path) -> None:
    if trainer.restore(checkpoint.read_bytes()):
        notice(f"Resuming after {counted(trainer.games, 'game')} ({trainer.seconds / 60:.1f} min).")
    else:
        notice(f"{checkpoint} is damaged or no longer fits, so training starts over.")


def _run(
    course: Course, trainer: Trainer, pool: ThreadPool, seconds: float, checkpoint: Path
) -> None:
    def step() -> None:
        jobs = JOBS_PER_STEP * math.ceil(pool.size / 3)
        trainer.step(pool, trainer.seconds / seconds, seconds, jobs)

    def news() -> str:
        games, score = counted(trainer.games, "game"), trainer.learning_curve()[trainer.games].mean
        is_telling = course.seats == 1 and not math.isnan(score)
        return f"{games}, {score:.2f} {course.game.score_unit}" if is_telling else games

    # The first two steps may compile, which is not training time.
    for _ in range(2):
        step()
    saved = trainer.seconds - _CHECKPOINT_SECONDS
    with milestones("Training", seconds, trainer.seconds) as reach:
        while trainer.seconds < seconds:
            started = time.monotonic()
            step()
            trainer.seconds += time.monotonic() - started
            if trainer.seconds >= saved + _CHECKPOINT_SECONDS:
                files.write_atomically(checkpoint, trainer.checkpoint())
                saved = trainer.seconds
            reach(trainer.seconds, news)


def _draw_curve(course: Course, trainer: Trainer, path: Path) -> Path:
    curve, game = trainer.learning_curve(), course.game
    measure = f"Mean {game.score_unit}"
    if course.seats == 1:
        measure += " (fewer is better)" if game.lower_is_better else " (more is better)"
    labels = "Games played in training", measure, f"For {course.title}"
    chart = charts.Curves(list(curve), [charts.series_of("expert", curve.values())], *labels)
    caption = "The mean score in training, with 95% intervals."
    files.write_atomically(path, draw_figure(content.Figure("learning-curve", caption, [chart])))
    return path
