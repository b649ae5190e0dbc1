"""What `advise`, `review` and `play` call."""

import json
from pathlib import Path

from rollsim.coach.advice import say
from rollsim.coach.saving import check_review_folder, write_review_folder
from rollsim.games.america.coach.advising import advise
from rollsim.games.america.coach.evaluator import Evaluator
from rollsim.games.america.coach.review_report import print_review, review_data, review_report
from rollsim.games.america.coach.reviewing import Review
from rollsim.games.america.coach.session import Session as play
from rollsim.games.america.notation.records import read_record
from rollsim.inputs.node import Node
from rollsim.text.notices import notice

__all__ = ["advise", "play", "review"]


def review(document: Node, out: Path | None, as_json: bool) -> None:
    if out is not None:
        check_review_folder(out)
    game = read_record(document)
    graded = Review(game, Evaluator(game.rules, document.file))
    if as_json:
        print(json.dumps(review_data(graded), indent=2))
    else:
        print_review(graded)
    if out is not None:
        from rollsim.report.render import render_report

        write_review_folder(out, render_report(review_report(graded, Path(document.file).name)))
        (notice if as_json else say)(f"Report: {out / 'report.html'}")
