"""From a user's file to stored models, with progress and checkpoints on the way."""

import sys
import time
from collections.abc import Iterator
from pathlib import Path

from rollsim.compiled.jit import Struct
from rollsim.games.america.policies.expert.model_catalog import (
    SUFFIX,
    find_model,
    network_for,
    shipped_models,
)
from rollsim.games.america.policies.expert.model_file import Coverage, Header, pack_model
from rollsim.games.america.training.curve import latest_score, learning_curve
from rollsim.games.america.training.trainer import Trainer
from rollsim.games.america.training.wanted_models import Need, needs_of
from rollsim.inputs.node import Node
from rollsim.report.figures import draw_figure
from rollsim.system.files import write_atomically
from rollsim.system.places import writable_model_folder
from rollsim.system.threads import ThreadPool
from rollsim.text.notices import notice
from rollsim.text.progress import progress_bar
from rollsim.text.words import counted, shell_command

_CHECKPOINT_SECONDS = 5
_NOTICES = 10  # in a run, where no progress bar shows


def train(document: Node, minutes: float, threads: int | None, fresh: bool) -> Iterator[str]:
    """Train each model that the file needs, and yield lines that say what was done."""
    needs = needs_of(document)
    for number, need in enumerate(needs, 1):
        path = writable_model_folder() / f"{need.covers.stem}{SUFFIX}"
        checkpoint = path.with_suffix(".checkpoint")
        if not fresh and not checkpoint.exists() and (stored := find_model(need.covers)):
            yield f"A model for {need.title} exists: {stored.path}. To train anew, add --fresh."
            continue
        path.parent.mkdir(parents=True, exist_ok=True)
        trainer = Trainer(need.rules, need.covers, _starting_network(need.covers))
        place = f" ({number} of {len(needs)})" if len(needs) > 1 else ""
        notice(f"Training a model{place} for {need.title}, for {minutes:g} min.")
        if checkpoint.exists() and not fresh:
            _resume(trainer, checkpoint)
        with ThreadPool(threads) as pool:
            _run(trainer, pool, 60 * minutes, checkpoint)
        command = [
            "rollsim",
            "train",
            Path(document.file).name,
            "--fresh",
            "--minutes",
            f"{minutes:g}",
        ]
        yield from _store(trainer, need, path, shell_command(*command, "--threads", pool.size))
        checkpoint.unlink(missing_ok=True)


def _starting_network(covers: Coverage) -> Struct | None:
    """Most of what a model knows holds on any map, so training starts from a shipped one.

    The shipped models come from this rule too: America's from nothing, and Japan's from it.
    """
    elders = []
    for stored in shipped_models():
        if stored.header.covers == covers:
            break
        elders.append(stored)
    if not elders:
        return None
    nearest = max(elders, key=lambda each: each.header.covers.map_shape == covers.map_shape)
    return network_for(nearest.model, covers.map_shape)


def _resume(trainer: Trainer, checkpoint: Path) -> None:
    if trainer.restore(checkpoint.read_bytes()):
        notice(f"Resuming after {counted(trainer.games, 'game')} ({trainer.seconds / 60:.1f} min).")
    else:
        notice(f"{checkpoint} is damaged or from another release, so training starts over.")


def _run(trainer: Trainer, pool: ThreadPool, seconds: float, checkpoint: Path) -> None:
    # The first two steps may compile, which is not training time.
    for _ in range(2):
        trainer.step(pool, seconds)
    saved = trainer.seconds - _CHECKPOINT_SECONDS
    with progress_bar("Training", seconds, trainer.seconds, unit="") as advance:
        while (before := trainer.seconds) < seconds:
            started = time.monotonic()
            trainer.step(pool, seconds)
            trainer.seconds += time.monotonic() - started
            advance(trainer.seconds - before)
            if trainer.seconds >= saved + _CHECKPOINT_SECONDS:
                write_atomically(checkpoint, trainer.checkpoint())
                saved = trainer.seconds
            mark = min(int(_NOTICES * trainer.seconds / seconds), _NOTICES)
            if mark > int(_NOTICES * before / seconds) and not sys.stderr.isatty():
                score = latest_score(trainer.history).mean
                notice(f"{mark / _NOTICES:.0%}: {counted(trainer.games, 'game')}, {score:.2f} Xs")


def _store(trainer: Trainer, need: Need, path: Path, command: str) -> Iterator[str]:
    header = Header(need.covers, need.rules["map"].name, trainer.games, command)
    write_atomically(path, pack_model(header, trainer.network()))
    picture = path.with_suffix(".png")
    write_atomically(picture, draw_figure(learning_curve(trainer.history, f"On {need.title}")))
    last = latest_score(trainer.history)
    yield (
        f"Trained for {need.title} on {counted(trainer.games, 'game')}. "
        f"The last of them averaged {last.mean:.2f} Xs, give or take {last.margin:.2f}."
    )
    yield f"Model: {path}"
    if any(stored.header.covers == need.covers for stored in shipped_models()):
        yield "It replaces the shipped model, which may be stronger. Delete it to undo that."
    yield f"Learning curve: {picture}"
