"""From a user's file to advice, a review or a game in play."""

import json
import os
import secrets
from pathlib import Path

from rollsim.coach.advice import Advice
from rollsim.coach.terminal import say
from rollsim.engine.table import Rules
from rollsim.experiment.loading import MAX_SEED, naming_train_command
from rollsim.games.america.coach import advising, reviewing
from rollsim.games.america.coach.describing import waiting_dice
from rollsim.games.america.coach.judge import Judge
from rollsim.games.america.coach.review_text import print_review, review_data
from rollsim.games.america.coach.saving import (
    RecordFile,
    check_review_folder,
    record_bytes,
    write_review_folder,
)
from rollsim.games.america.coach.session import Session, saved_game
from rollsim.games.america.notation.positions import read_position, read_situation
from rollsim.games.america.notation.records import fields_of, read_record
from rollsim.inputs.node import Node
from rollsim.system.files import unused_path
from rollsim.text.notices import notice

_NEW_GAME = Path("my-game.yaml")
_FRESH_SEEDS = 10**9


def advise(document: Node) -> Advice:
    situation = read_position(document)
    return advising.advise(situation, _judge(situation.rules, document))


def review(document: Node, out: Path | None, as_json: bool) -> None:
    if out is not None:
        check_review_folder(out)
    game = read_record(document)
    graded = reviewing.review(game, _judge(game.rules, document))
    if as_json:
        print(json.dumps(review_data(graded), indent=2))
    else:
        print_review(graded)
    if out is not None:
        from rollsim.games.america.coach.review_report import review_report
        from rollsim.report.render import render_report

        write_review_folder(out, render_report(review_report(graded, Path(document.file).name)))
        (notice if as_json else say)(f"Report: {out / 'report.html'}")


def play(document: Node, path: Path | None, seed: int | None, typed_dice: bool) -> Session:
    """A new game, or the one in the file. What the caller chooses overrides the file's dice."""
    path = path or unused_path(_NEW_GAME)
    start, fields = read_situation(document), fields_of(document)
    if start.log is None:
        raise document.error(
            "'play' goes on from a game's turns, and this file has only a sheet. "
            "'rollsim advise' ranks the moves in it."
        )
    stored = fields["seed"].integer(0, MAX_SEED) if "seed" in fields else None
    content = path.read_bytes() if os.path.lexists(path) else None
    as_saved = saved_game(start.game, start.rules, start.log, waiting_dice(start.position), stored)
    file = RecordFile(path, content, by_hand=content != record_bytes(as_saved, path))
    if seed is None and not typed_dice:
        was_typed = "typed_dice" in fields and fields["typed_dice"].boolean()
        if not was_typed:
            seed = secrets.randbelow(_FRESH_SEEDS) if stored is None else stored
    return Session(start, _judge(start.rules, document), seed, file)


def _judge(rules: Rules, document: Node) -> Judge:
    with naming_train_command(document.file):
        return Judge(rules)
