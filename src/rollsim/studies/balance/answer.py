"""The opening of the report: a few sentences, one table, and the designer's claims."""

import math
from collections.abc import Sequence

from rollsim.core.content import Block, Finding, Listing, Paragraph
from rollsim.core.intervals import Estimate
from rollsim.core.words import listed
from rollsim.studies.balance.designer import DESIGNER_CLAIMS, DesignerClaim
from rollsim.studies.balance.questions import QUESTIONS, SEATS, Question, rotation_is_even
from rollsim.studies.balance.results import Results
from rollsim.studies.balance.scope import MAX_GUESTS, MAX_RULE_SETS
from rollsim.studies.balance.sensitivity import Judged
from rollsim.studies.balance.verdicts import (
    FAIR,
    LESS,
    MORE,
    Verdict,
    grouped,
    summary,
    with_players,
)
from rollsim.studies.claims import SUPPORTED, UNRESOLVED

NOT_TESTED = "not tested"
_NO_FIGURE = "\u2013"


def title(results: Results) -> str:
    names = results.names
    return " against ".join(names) if len(names) == 2 else f"The balance of {listed(names)}"


def lead(results: Results) -> list[Block]:
    scope = results.scope
    blocks: list[Block] = [Paragraph(opening(results), "answer")]
    if scope.rule_sets_left_out:
        blocks.append(_left_out(MAX_RULE_SETS, "rule sets", scope.rule_sets_left_out))
    if scope.guests_left_out:
        blocks.append(_left_out(MAX_GUESTS, "own policies", scope.guests_left_out))
    claims = "The designer's claims, tested" + (
        f" (figures are for {_slashed(results.counts)} players):" if results.counts[1:] else ":"
    )
    return [*blocks, _table(results), Paragraph(claims)]


def _left_out(most: int, things: str, left_out: int) -> Paragraph:
    return Paragraph(
        f"The study covers an experiment's first {most} {things}. It leaves out {left_out:,} more.",
        "warning",
    )


def opening(results: Results) -> str:
    sentences, open_topics = [], []
    for question in (each for each in QUESTIONS if each.sentences):
        verdicts = question.verdicts(results.trials)
        for first, place in grouped(verdicts, results.names, results.counts):
            if first.word == UNRESOLVED:
                open_topics.append(question.topic + place)
            elif template := question.sentences.get(MORE if first.word == LESS else first.word):
                low, high = (first.against, first.rule_set)[:: -1 if first.word == LESS else 1]
                rotation = ", as the assumed rotation forces" if is_forced(results) else ""
                sentences.append(
                    template.format(where=place, high=high, low=low, rotation=rotation)
                )
    if open_topics:
        sentences.append(f"Too close to call from these games: {'; '.join(open_topics)}.")
    return " ".join(sentences)


def is_forced(results: Results) -> bool:
    """Whether seats were found fair only where every seat starts equally often."""
    fair = [each for each in SEATS.verdicts(results.trials) if each.word == FAIR]
    return bool(fair) and all(rotation_is_even(results.trials[each.subject]) for each in fair)


def verdict_text(results: Results, question: Question) -> str:
    if verdicts := question.verdicts(results.trials):
        return results.summary(verdicts)
    arises = any(map(question.figure, results.trials.values()))
    return "nothing to compare" if arises else "needs two rounds"


def mark_text(results: Results, line: Judged) -> str:
    mark = results.sensitivity.mark(line)
    return mark.text if mark else _NO_FIGURE


def _slashed(items: Sequence[object]) -> str:
    return " / ".join(map(str, items))


def _rounded(figure: Estimate | None, style: str) -> str:
    if figure is None:
        return _NO_FIGURE
    if style == "count":
        return f"{figure.mean:.1f}"
    return f"{figure.mean:.0%}" if style == "share" else f"{100 * figure.mean:+z.1f}"


def _margin(figures: Sequence[Estimate | None], scale: float) -> str:
    """The widest margin of error among them, rounded up."""
    reaches = [max(each.high - each.mean, each.mean - each.low) for each in figures if each]
    if not reaches or any(map(math.isnan, reaches)):
        return ""
    return f" (±\u00a0{math.ceil(10 * scale * max(reaches)) / 10:.1f})"


def _table(results: Results) -> Listing:
    counts, rows = results.counts, []
    for question in QUESTIONS:
        figures = [list(map(question.figure, results.of(name))) for name in results.names]
        margin = _margin(
            [each for own in figures for each in own], 1 if question.style == "count" else 100
        )
        metric = question.metric[0].upper() + question.metric[1:]
        rows.append(
            [
                f"{question.text} {metric}{margin}",
                *(_slashed([_rounded(each, question.style) for each in own]) for own in figures),
                verdict_text(results, question),
                mark_text(results, question),
            ]
        )
    heads = [f"{name}, {_slashed(counts)} players" for name in results.names]
    varied = with_players([results.sensitivity.players])
    caption = (
        f"An equal share of wins is {_slashed([f'{1 / count:.0%}' for count in counts])}. "
        "The bot heuristic plays every seat, except in the line on skill. These are bots, not "
        "people, and ± covers only the luck of the dice. The last column tells what becomes of "
        f"the verdict {varied} when the assumed rules are changed one at a time."
    )
    columns = ["Question", *heads, "Verdict", "If an assumed rule is wrong"]
    return Listing(columns, rows, caption)


def overall(verdicts: Sequence[Verdict]) -> str:
    """One verdict on a claim that was tested under several rule sets and player counts."""
    words = {each.word for each in verdicts}
    if len(words) <= 1:
        return words.pop() if words else NOT_TESTED
    return f"partly {SUPPORTED}" if SUPPORTED in words else UNRESOLVED


def claim_findings(results: Results) -> list[Finding]:
    return [_claim_finding(results, each) for each in DESIGNER_CLAIMS]


def _claim_finding(results: Results, tested: DesignerClaim) -> Finding:
    verdicts = tested.verdicts(results.trials)
    sentences = [tested.claim.statement]
    if not verdicts:
        sentences.append("The experiment lacks a variant that this test needs.")
        return Finding(" ".join(sentences), verdict=NOT_TESTED)
    names = list(dict.fromkeys(each.rule_set for each in verdicts))
    if len({each.word for each in verdicts}) > 1:
        sentences.append(f"This is {summary(verdicts, names, results.counts)}.")
    sizes = [
        _slashed(
            [f"{100 * v.estimate.mean:z.0f}" for v in verdicts if v.rule_set == name and v.estimate]
        )
        + (f" in {name}" if len(names) > 1 else "")
        for name in names
    ]
    sentences.append(tested.seen.format(listed(sizes)))
    sentences.append(f"If an assumed rule is wrong: {mark_text(results, tested)}.")
    estimate = verdicts[0].estimate if len(verdicts) == 1 else None
    return Finding(" ".join(sentences), estimate, overall(verdicts))
