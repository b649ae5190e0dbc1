"""The opening of the report: a few sentences, one table, and the designer's claims."""

import math
from collections.abc import Sequence

from rollsim.analysis.claims import SUPPORTED, UNRESOLVED
from rollsim.games.bears.rules.options import has_target
from rollsim.games.bears.study import scope, verdicts
from rollsim.games.bears.study.measurements import FLIPS, HOLDS, Measurements
from rollsim.games.bears.study.questions import (
    MOMENTUM,
    QUESTIONS,
    SEATS,
    DesignerClaim,
    Question,
    Reading,
)
from rollsim.games.bears.study.verdicts import LESS, MORE, Verdict
from rollsim.report.content import Blocks, Finding, Listing, Paragraph
from rollsim.stats.intervals import UNKNOWN
from rollsim.text.words import listed

NO_FIGURE = "\u2013"
_FORCED = ", which is bound to happen if, as we assume, players take turns to start"
_SURVIVAL = {
    HOLDS: "The verdict {} under our other guesses at the rules.",
    FLIPS: "The verdict {}.",
    UNRESOLVED: "The verdict becomes {}.",
}


def lead(measured: Measurements) -> Blocks:
    yield Paragraph(opening(measured), "answer")
    marks = ((each.topic, measured.marks.get(each.key)) for each in QUESTIONS if each.sentences)
    if shaky := [topic for topic, mark in marks if mark and mark.is_settled and mark.word != HOLDS]:
        yield Paragraph(
            f"What this says about {listed(shaky)} may depend on rules that we had to guess: see "
            "the last column. There, “flips” means that another guess gives another verdict, and "
            "“unresolved” that it leaves the games too close to call."
        )
    for covered, more in (
        (f"{scope.MAX_RULE_SETS} rule sets", measured.scope.rule_sets_left_out),
        (f"{scope.MAX_GUESTS} own policies", measured.scope.guests_left_out),
    ):
        if more:
            text = f"The study covers an experiment's first {covered}. It leaves out {more:,} more."
            yield Paragraph(text, "warning")
    yield _table(measured)
    yield Paragraph("The designer's claims, put to the test:")


def opening(measured: Measurements, asked: Sequence[Question] = QUESTIONS) -> str:
    """The verdicts on these questions, as sentences."""
    sentences, open_topics = [], []
    for question in (each for each in asked if each.sentences):
        for verdict, place in verdicts.grouped(question.verdicts(measured.trials), measured.names):
            if verdict.word == UNRESOLVED:
                open_topics.append(question.topic + ("" if place == verdicts.IN_BOTH else place))
            else:
                sentences.append(_sentence(measured, question, verdict, place))
    if open_topics:
        sentences.append(f"Too close to call on these games: {'; '.join(open_topics)}.")
    return " ".join(filter(None, sentences))


def in_short(measured: Measurements, *asked: Question) -> Blocks:
    """What a section opens with."""
    if text := opening(measured, asked):
        yield Paragraph(f"In short: {text}")


def _sentence(measured: Measurements, question: Question, verdict: Verdict, place: str) -> str:
    trials, word, high, low = measured.trials, verdict.word, verdict.rule_set, verdict.against
    if word == LESS:
        word, high, low = MORE, low, high
    if word == MORE and (players := question.widest_at(trials[high], trials[low])):
        place = f", most of all with {players} players"
    fair = [trials[each.rule_set] for each in SEATS.verdicts(trials) if each.word == verdicts.FAIR]
    is_forced = all(trial.rotation_is_even for own in fair for trial in own)
    tables = (trial.equals.positions for _, trial in measured.by_count)
    last_is_worst = all(last.high < other.low for *others, last in tables for other in others)
    return question.sentences.get(word, "").format(
        high=high,
        low=low,
        where=place,
        nowhere={verdicts.IN_BOTH: " in either", verdicts.IN_ALL: " in any"}.get(place, place),
        rotation=_FORCED if is_forced else "",
        last=": whoever moves last wins least" if last_is_worst else "",
    )


def verdict_text(measured: Measurements, question: Question) -> str:
    if found := question.verdicts(measured.trials):
        return verdicts.summary(found, measured.names)
    arises = any(map(question.reading, measured.trials.values()))
    if not arises and any(has_target(trial.rules) for _, trial in measured.by_count):
        return "needs two or more rounds" + ", fixed in number" * (question is MOMENTUM)
    return "nothing to compare" if arises else "needs two rounds"


def _cell(reading: Reading | None, style: str) -> str:
    if reading is None or math.isnan(reading.figure.mean):
        return NO_FIGURE
    figure = reading.figure.scaled(1 if style == "count" else 100)
    digits = 0 if figure.reach >= 2 else 1
    sign, unit = {"share": ("", "%"), "gap": ("+", ""), "count": ("", "")}[style]
    text = f"{figure.mean:{sign}z.{digits}f}{unit}"
    if not math.isnan(figure.reach):
        text += f" ± {max(figure.reach, 0.1):.{digits}f}{unit}"
    return f"{reading.label}\n{text}".strip()


def _table(measured: Measurements) -> Listing:
    rows = [
        [
            f"{question.text}\n({question.metric})",
            *(_cell(question.reading(own), question.style) for own in measured.trials.values()),
            verdict_text(measured, question),
            mark.text if (mark := measured.marks.get(question.key)) else NO_FIGURE,
        ]
        for question in QUESTIONS
    ]
    counts = f"{listed(map(str, measured.counts))} players"
    over = f"Figures are for {counts}."
    if len(measured.counts) > 1:
        over = f"Figures are averages over {counts}; the two on fairness show the worst case."
    equal = listed(f"{1 / players:.0%} with {players}" for players in measured.counts)
    caption = (
        f"{over} An equal share is {equal}, and extra wins are those beyond it. The players are "
        "bots, not people: expert is our strongest, greedy just takes the most points on offer, "
        "and heuristic, which lies between them, plays all but the first line. The margin of error "
        "(±) covers only the luck of the dice. \u201cAlike\u201d means that any gap is too small "
        "to matter. For the last column we changed our guesses about the rules, one at a time."
    )
    columns = ["Question", *measured.names, "Verdict", "If an assumed rule is wrong"]
    return Listing(columns, rows, caption)


def claim_finding(measured: Measurements, tested: DesignerClaim) -> Finding:
    found, statement = tested.verdicts(measured.trials), tested.statement
    if not found:
        text = f"\u201c{statement}\u201d This test needs a variant not played here."
        return Finding(text, None, verdicts.NOT_TESTED)
    is_split = len({each.word for each in found}) > 1
    sizes = [
        f"{100 * (each.estimate or UNKNOWN).mean:z.1f}"
        + (" wins in 100 games" if each is found[0] else "")
        + (f" in {each.rule_set}" if len(found) > 1 else "")
        + (f" ({each.word})" if is_split else "")
        for each in found
    ]
    sentences = [f"\u201c{statement}\u201d", tested.seen.format(listed(sizes))]
    if verdicts.overall(found) != SUPPORTED:
        needed = f"{100 * tested.threshold:g}"
        sentences.append(f"Our test asks for clearly more than {needed} in 100.")
    if (mark := measured.marks.get(tested.key)) and (mark.is_settled or mark.flips):
        sentences.append(_SURVIVAL[mark.word].format(mark.text))
    estimate = found[0].estimate if len(found) == 1 else None
    return Finding(" ".join(sentences), estimate, verdicts.overall(found))
