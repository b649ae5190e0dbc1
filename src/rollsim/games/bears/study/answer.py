"""The opening of the report: a few sentences, one table, and the designer's claims."""

import math
from collections.abc import Sequence

from rollsim.analysis.claims import SUPPORTED, UNRESOLVED
from rollsim.games.bears.study.designer import DESIGNER_CLAIMS, DesignerClaim
from rollsim.games.bears.study.questions import (
    QUESTIONS,
    SEATS,
    Question,
    Reading,
    rotation_is_even,
)
from rollsim.games.bears.study.results import Results
from rollsim.games.bears.study.scope import MAX_GUESTS, MAX_RULE_SETS
from rollsim.games.bears.study.sensitivity import FLIPS, HOLDS, Judged
from rollsim.games.bears.study.verdicts import (
    FAIR,
    IN_ALL,
    IN_BOTH,
    LESS,
    MORE,
    Verdict,
    grouped,
    summary,
)
from rollsim.report.content import Block, Finding, Listing, Paragraph
from rollsim.stats.intervals import UNKNOWN
from rollsim.text.words import listed

NOT_TESTED = "not tested"
NO_FIGURE = "\u2013"
_FORCED = ", which is bound to happen if, as we assume, players take turns to start"
_SURVIVAL = {
    HOLDS: "The verdict {} under our other guesses at the rules.",
    FLIPS: "The verdict {}.",
    UNRESOLVED: "The verdict becomes {}.",
}


def title(results: Results) -> str:
    names = results.names
    return " against ".join(names) if len(names) == 2 else f"The balance of {listed(names)}"


def lead(results: Results) -> list[Block]:
    scope = results.scope
    blocks: list[Block] = [Paragraph(opening(results), "answer"), *_doubts(results)]
    if scope.rule_sets_left_out:
        blocks.append(_left_out(MAX_RULE_SETS, "rule sets", scope.rule_sets_left_out))
    if scope.guests_left_out:
        blocks.append(_left_out(MAX_GUESTS, "own policies", scope.guests_left_out))
    return [*blocks, _table(results), Paragraph("The designer's claims, put to the test:")]


def _doubts(results: Results) -> list[Block]:
    """Which of the opening's clear verdicts do not survive every other guess at the rules."""
    shaky = [
        question.topic
        for question in QUESTIONS
        if question.sentences
        and (mark := results.sensitivity.mark(question))
        and mark.is_settled
        and mark.word != HOLDS
    ]
    text = (
        f"What this says about {listed(shaky)} may depend on rules that we had to guess: see the "
        "last column. There, \u201cflips\u201d means that another guess gives another verdict, and "
        "\u201cunresolved\u201d that it leaves the games too close to call."
    )
    return [Paragraph(text)] if shaky else []


def _left_out(most: int, things: str, left_out: int) -> Paragraph:
    return Paragraph(
        f"The study covers an experiment's first {most} {things}. It leaves out {left_out:,} more.",
        "warning",
    )


def opening(results: Results, asked: Sequence[Question] = QUESTIONS) -> str:
    """The verdicts on these questions, as sentences."""
    sentences, open_topics = [], []
    for question in (each for each in asked if each.sentences):
        for verdict, place in grouped(question.verdicts(results.trials), results.names):
            if verdict.word == UNRESOLVED:
                open_topics.append(question.topic + ("" if place == IN_BOTH else place))
            else:
                sentences.append(_sentence(results, question, verdict, place))
    if open_topics:
        sentences.append(f"Too close to call on these games: {'; '.join(open_topics)}.")
    return " ".join(filter(None, sentences))


def in_short(results: Results, *asked: Question) -> list[Block]:
    """What a section opens with."""
    text = opening(results, asked)
    return [Paragraph(f"In short: {text}")] if text else []


def _sentence(results: Results, question: Question, verdict: Verdict, place: str) -> str:
    word, high, low = verdict.word, verdict.rule_set, verdict.against
    if word == LESS:
        word, high, low = MORE, low, high
    if word == MORE and (players := question.widest_at(results.trials[high], results.trials[low])):
        place = f", most of all with {players} players"
    return question.sentences.get(word, "").format(
        high=high,
        low=low,
        where=place,
        nowhere={IN_BOTH: " in either", IN_ALL: " in any"}.get(place, place),
        rotation=_FORCED if _is_forced(results) else "",
        last=": whoever moves last wins least" if _last_is_worst(results) else "",
    )


def _last_is_worst(results: Results) -> bool:
    """Whether, at every table, the last to move surely wins fewer rounds than anyone else."""
    tables = (trial.course.positions for _, trial in results.by_count())
    return all(last.high < other.low for *others, last in tables for other in others)


def _is_forced(results: Results) -> bool:
    """Whether seats were found fair only where every seat starts equally often."""
    fair = [each.rule_set for each in SEATS.verdicts(results.trials) if each.word == FAIR]
    return all(rotation_is_even(trial) for name in fair for trial in results.trials[name])


def verdict_text(results: Results, question: Question) -> str:
    if verdicts := question.verdicts(results.trials):
        return summary(verdicts, results.names)
    arises = any(map(question.reading, results.trials.values()))
    return "nothing to compare" if arises else "needs two rounds"


def _mark_text(results: Results, line: Judged) -> str:
    mark = results.sensitivity.mark(line)
    return mark.text if mark else NO_FIGURE


def _cell(reading: Reading | None, style: str) -> str:
    if reading is None or math.isnan(reading.figure.mean):
        return NO_FIGURE
    figure = reading.figure.scaled(1 if style == "count" else 100)
    reach = max(figure.high - figure.mean, figure.mean - figure.low)
    digits = 0 if reach >= 2 else 1
    sign, unit = {"share": ("", "%"), "gap": ("+", ""), "count": ("", "")}[style]
    text = f"{figure.mean:{sign}z.{digits}f}{unit}"
    if not math.isnan(reach):
        text += f" ± {max(reach, 0.1):.{digits}f}{unit}"
    return f"{reading.label}\n{text}".strip()


def _table(results: Results) -> Listing:
    rows = [
        [
            f"{question.text}\n({question.metric})",
            *(_cell(question.reading(own), question.style) for own in results.trials.values()),
            verdict_text(results, question),
            _mark_text(results, question),
        ]
        for question in QUESTIONS
    ]
    counts = f"{listed(map(str, results.counts))} players"
    over = f"Figures are for {counts}."
    if len(results.counts) > 1:
        over = f"Figures are averages over {counts}; the two on fairness show the worst case."
    equal = listed(f"{1 / players:.0%} with {players}" for players in results.counts)
    caption = (
        f"{over} An equal share is {equal}, and extra wins are those beyond it. The players are "
        "bots, not people: expert is our strongest, greedy just takes the most points on offer, "
        "and heuristic, which lies between them, plays all but the first line. The margin of error "
        "(±) covers only the luck of the dice. \u201cAlike\u201d means that any gap is too small "
        "to matter. For the last column we changed our guesses about the rules, one at a time."
    )
    columns = ["Question", *results.names, "Verdict", "If an assumed rule is wrong"]
    return Listing(columns, rows, caption)


def overall(verdicts: Sequence[Verdict]) -> str:
    """One verdict on a claim that was tested under several rule sets."""
    words = {each.word for each in verdicts}
    if len(words) <= 1:
        return words.pop() if words else NOT_TESTED
    return f"partly {SUPPORTED}" if SUPPORTED in words else UNRESOLVED


def claim_findings(results: Results) -> list[Finding]:
    return [_claim_finding(results, each) for each in DESIGNER_CLAIMS]


def _claim_finding(results: Results, tested: DesignerClaim) -> Finding:
    verdicts, statement = tested.verdicts(results.trials), tested.claim.statement
    if not verdicts:
        text = f"\u201c{statement}\u201d This test needs a variant not played here."
        return Finding(text, None, NOT_TESTED)
    is_split = len({each.word for each in verdicts}) > 1
    sizes = [
        f"{100 * (each.estimate or UNKNOWN).mean:z.1f}"
        + (" wins in 100 games" if each is verdicts[0] else "")
        + (f" in {each.rule_set}" if len(verdicts) > 1 else "")
        + (f" ({each.word})" if is_split else "")
        for each in verdicts
    ]
    sentences = [f"\u201c{statement}\u201d", tested.seen.format(listed(sizes))]
    if overall(verdicts) != SUPPORTED:
        needed = f"{100 * tested.claim.threshold:g}"
        sentences.append(f"Our test asks for clearly more than {needed} in 100.")
    if (mark := results.sensitivity.mark(tested)) and (mark.is_settled or mark.flips):
        sentences.append(_SURVIVAL[mark.word].format(mark.text))
    estimate = verdicts[0].estimate if len(verdicts) == 1 else None
    return Finding(" ".join(sentences), estimate, overall(verdicts))
