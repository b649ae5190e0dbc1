"""From a user's file to stored models, with progress and checkpoints on the way."""

import time
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from rollsim.compiled.jit import Struct
from rollsim.engine.table import Rules
from rollsim.games.america.policies.expert import model_catalog as models
from rollsim.games.america.policies.expert import strength
from rollsim.games.america.policies.expert.model_file import (
    USUAL_POWERS,
    Coverage,
    Header,
    pack_model,
)
from rollsim.games.america.rules.options import POWERS
from rollsim.games.america.rules.sheet_map import SheetMap
from rollsim.games.america.training.trainer import Trainer
from rollsim.games.america.training.wanted_models import rules_to_train, title_of
from rollsim.inputs.node import Node
from rollsim.players.training import Training
from rollsim.report import charts, content
from rollsim.report.plotting.figures import draw_figure
from rollsim.system import files, places
from rollsim.system.threads import ThreadPool
from rollsim.text.notices import milestones, notice
from rollsim.text.suggesting import command_for
from rollsim.text.words import counted

_CHECKPOINT_SECONDS = 5


def train(document: Node, minutes: float, threads: int | None, fresh: bool) -> Iterator[str]:
    """Train each model that the file needs, and yield lines that say what was done."""
    wanted = rules_to_train(document)
    for number, rules in enumerate(wanted, 1):
        covers, title = Coverage.needed_for(rules), title_of(rules)
        path = places.writable_model_folder() / f"{covers.stem}{models.SUFFIX}"
        checkpoint = path.with_suffix(".checkpoint")
        if not fresh and not checkpoint.exists() and (found := models.strongest_first(rules)):
            yield f"A model for {title} exists: {found[0].path}. To train anew, add --fresh."
            continue
        path.parent.mkdir(parents=True, exist_ok=True)
        trainer = Trainer(rules, _starting_network(covers, rules["map"]))
        place = f" ({number} of {len(wanted)})" if len(wanted) > 1 else ""
        notice(f"Training a model{place} for {title}, for {minutes:g} min.")
        if checkpoint.exists() and not fresh:
            _resume(trainer, checkpoint)
        with ThreadPool(threads) as pool:
            _run(trainer, pool, 60 * minutes, checkpoint)
        options = "--fresh", "--minutes", f"{minutes:g}", "--threads", pool.size
        command = command_for("train", Path(document.file).name, *options)
        header = Header(covers, rules["map"].name, trainer.games, command)
        path = files.unused_path(path)  # The model that is there may be the stronger one.
        yield from _store(trainer, header, title, path)
        checkpoint.unlink(missing_ok=True)
        yield _verdict(path, rules)
        usual = rules | {power: min(rules[power], USUAL_POWERS) for power in POWERS}
        if usual != rules:
            yield _verdict(path, usual)
            yield "An experiment that has both numbers of powers is played by one model throughout."


def _starting_network(covers: Coverage, sheet_map: SheetMap) -> Struct | None:
    """Most of what a model knows holds on any map, so training starts from a shipped one.

    The shipped models come from this rule too: America's from nothing, and Japan's from it.
    """
    elders = list(takewhile(lambda each: each.header.covers != covers, models.shipped_models()))
    if not elders:
        return None
    return models.network_for(models.nearest_model(covers, elders).model, sheet_map)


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

    def news() -> str:
        score = trainer.learning_curve()[trainer.games].mean
        return f"{counted(trainer.games, 'game')}, {score:.2f} Xs"

    with milestones("Training", seconds, trainer.seconds) as reach:
        while trainer.seconds < seconds:
            started = time.monotonic()
            trainer.step(pool, seconds)
            trainer.seconds += time.monotonic() - started
            if trainer.seconds >= saved + _CHECKPOINT_SECONDS:
                files.write_atomically(checkpoint, trainer.checkpoint())
                saved = trainer.seconds
            reach(trainer.seconds, news)


def _store(trainer: Trainer, header: Header, title: str, path: Path) -> Iterator[str]:
    files.write_atomically(path, pack_model(header, trainer.network()))
    curve, picture = trainer.learning_curve(), path.with_suffix(".png")
    labels = "Games played in training", "Mean Xs (fewer is better)", f"On {title}"
    chart = charts.Curves(list(curve), [charts.series_of("expert", curve.values())], *labels)
    caption = "The mean score in training, with 95% intervals."
    files.write_atomically(picture, draw_figure(content.Figure("learning-curve", caption, [chart])))
    last = curve[trainer.games]
    yield (
        f"Trained for {title} on {counted(trainer.games, 'game')}. "
        f"The last of them averaged {last.mean:.2f} Xs, give or take {last.margin:.2f}."
    )
    yield f"Model: {path}"
    yield f"Learning curve: {picture}"


def _verdict(path: Path, rules: Rules) -> str:
    """Which model plays under these rules: the new one at `path`, or another."""
    ranked = models.strongest_first(rules)
    if len(ranked) < 2:
        return f"On {title_of(rules)}, the new model plays."
    new = next(each for each in ranked if each.path == path)
    rival = next(each for each in ranked if each is not new)
    name = "the shipped model" if rival.is_shipped else f"your earlier model {rival.path.name}"
    own, other = (strength.mean_score(each.model, rules) for each in (new, rival))
    outcome = (
        "The new model plays."
        if ranked[0] is new
        else f"The new model is kept, but has not proved stronger, so {name} plays."
    )
    return (
        f"In {counted(strength.games_in_test(rules), 'test game')} on {title_of(rules)}, the new "
        f"model averaged {own:.2f} Xs, and {name} {other:.2f}. {outcome}"
    )


TRAINING = Training(train)
