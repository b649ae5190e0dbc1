"""Questions as a table: each rule set's figure, and the verdict."""

import math
from collections.abc import Sequence

from rollsim.games.bears.study import questions, verdicts
from rollsim.games.bears.study.measurements import Measurements
from rollsim.games.bears.study.questions import BalanceQuestion
from rollsim.games.bears.study.rule_set_results import RuleSetResult
from rollsim.report.content import Listing

NO_FIGURE = "\u2013"


def verdict_text(measured: Measurements, question: BalanceQuestion) -> str:
    if found := measured.verdicts.get(question.key):
        return verdicts.summary(found, measured.names)
    if question is questions.COLUMNS:
        return "needs Hollandica"
    if question.agreeing or any(map(question.measure, measured.trials.values())):
        return "nothing to compare"
    if any("target_score" in trial.rules for _, trial in measured.by_count):
        fixed = ", fixed in number" if question is questions.MOMENTUM else ""
        return f"needs two or more rounds{fixed}"
    return "needs two rounds"


def _cell(result: RuleSetResult | None, style: str) -> str:
    if result is None or math.isnan(result.figure.mean):
        return NO_FIGURE
    figure = result.figure.scaled(1 if style == "count" else 100)
    return f"{result.label}\n{figure.text(1, '%' if style == 'share' else '')}".strip()


def verdict_table(
    measured: Measurements, asked: Sequence[BalanceQuestion], caption: str = ""
) -> Listing:
    rows = [
        [
            f"{question.text}\n({question.metric})",
            *(_cell(question.measure(own), question.style) for own in measured.trials.values()),
            verdict_text(measured, question),
        ]
        for question in asked
    ]
    return Listing(["Question", *measured.names, "Verdict"], rows, caption)
