"""From a user's file to advice, a review or a game in play."""

import json
from pathlib import Path

from rollsim.coach.advice import Advice, say
from rollsim.coach.saving import check_review_folder, write_review_folder
from rollsim.experiment.loading import naming_train_command
from rollsim.games.america.coach import advising
from rollsim.games.america.coach.evaluator import Evaluator
from rollsim.games.america.coach.review_report import print_review, review_data, review_report
from rollsim.games.america.coach.reviewing import Review
from rollsim.games.america.coach.session import Session
from rollsim.games.america.notation.records import read_position, read_record
from rollsim.inputs.node import Node
from rollsim.text.notices import notice


def advise(document: Node) -> Advice:
    situation = read_position(document)
    with naming_train_command(document.file):
        return advising.advise(situation, Evaluator(situation.rules))


def review(document: Node, out: Path | None, as_json: bool) -> None:
    if out is not None:
        check_review_folder(out)
    game = read_record(document)
    with naming_train_command(document.file):
        graded = Review(game, Evaluator(game.rules))
    if as_json:
        print(json.dumps(review_data(graded), indent=2))
    else:
        print_review(graded)
    if out is not None:
        from rollsim.report.render import render_report

        write_review_folder(out, render_report(review_report(graded, Path(document.file).name)))
        (notice if as_json else say)(f"Report: {out / 'report.html'}")


def play(document: Node, path: Path | None, seed: int | None, typed_dice: bool) -> Session:
    with naming_train_command(document.file):
        return Session(document, path, seed, typed_dice)
