"""Questions as a table: each rule set's figure, and the verdict."""

import math
from collections.abc import Sequence

from rollsim.games.bears.study import questions, verdicts
from rollsim.games.bears.study.measurements import Measurements
from rollsim.games.bears.study.questions import Question
from rollsim.games.bears.study.readings import Reading
from rollsim.report.content import Listing

NO_FIGURE = "\u2013"


def verdict_text(measured: Measurements, question: Question) -> str:
    if found := measured.verdicts.get(question.key):
        return verdicts.summary(found, measured.names)
    if question is questions.COLUMNS:
        return "needs Hollandica"
    if question.agreeing or any(map(question.reading, measured.trials.values())):
        return "nothing to compare"
    if any("target_score" in trial.rules for _, trial in measured.by_count):
        return "needs two or more rounds" + ", fixed in number" * (question is questions.MOMENTUM)
    return "needs two rounds"


def _cell(reading: Reading | None, style: str) -> str:
    if reading is None or math.isnan(reading.figure.mean):
        return NO_FIGURE
    figure = reading.figure.scaled(1 if style == "count" else 100)
    return f"{reading.label}\n{figure.text(1, '%' * (style == 'share'))}".strip()


def verdict_table(measured: Measurements, asked: Sequence[Question], caption: str = "") -> Listing:
    rows = [
        [
            f"{question.text}\n({question.metric})",
            *(_cell(question.reading(own), question.style) for own in measured.trials.values()),
            verdict_text(measured, question),
        ]
        for question in asked
    ]
    return Listing(["Question", *measured.names, "Verdict"], rows, caption)
