"""`rollsim review`, for one record or several of any game."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rollsim.coach.review_input import NamedGame, finished_games, read_documents
from rollsim.coach.review_report import review_report
from rollsim.coach.review_text import print_review, review_data
from rollsim.coach.reviewing import Review
from rollsim.coach.saving import check_review_folder, write_review_folder
from rollsim.coach.terminal import say
from rollsim.coach.trend_report import Overview
from rollsim.coach.trends import Graded
from rollsim.report.content import Report
from rollsim.text.notices import notice, progress_bar


def review_records(paths: Sequence[str], out: Path | None, as_json: bool) -> None:
    records = read_documents(paths)
    games, left_out = finished_games(records)
    if out is not None:
        check_review_folder(out)
    told = _Single(games[0]) if len(records) == 1 else Overview(_graded(games), left_out)
    if as_json:
        print(json.dumps(told.as_data(), indent=2))
    else:
        told.print()
    if out is not None:
        from rollsim.report.render import render_report

        write_review_folder(out, render_report(told.report()))
        (notice if as_json else say)(f"Report: {out / 'report.html'}")


class _Single:
    def __init__(self, record: NamedGame) -> None:
        self._name, self._review = Path(record.name).name, Review(record.history)

    def print(self) -> None:
        print_review(self._review)

    def as_data(self) -> dict[str, Any]:
        return review_data(self._review)

    def report(self) -> Report:
        return review_report(self._review, self._name)


def _graded(games: list[NamedGame]) -> list[Graded]:
    graded: list[Graded] = []
    with progress_bar("Reviewing", len(games), unit="") as advance:
        for each in games:
            graded.append((each.name, Review(each.history)))
            advance(1)
    return graded
