"""The opening of the report: a few sentences, the measures of skill, the cures and the claims."""

from collections.abc import Iterator

from rollsim.analyses.studies.claims import CONTRADICTED, SUPPORTED, UNRESOLVED
from rollsim.games.bears.study import questions, scope, verdicts
from rollsim.games.bears.study.claims import DESIGNER_CLAIMS, DesignerClaim
from rollsim.games.bears.study.measurements import Measurements
from rollsim.games.bears.study.questions import HEADLINE, BalanceQuestion
from rollsim.games.bears.study.verdicts import LESS, MORE
from rollsim.report.content import Blocks, Bullets, Finding, Listing, Paragraph
from rollsim.stats.intervals import UNKNOWN, Estimate, difference
from rollsim.text.words import counted, listed

_MOST_BOOKS = 0.75  # as a share


def lead(measured: Measurements) -> Blocks:
    yield Paragraph(" ".join(_skill_in_short(measured)), "answer")
    if points := list(_points(measured)):
        yield Bullets(points)
    yield Paragraph(
        f"Bots played these games, with {listed(map(str, measured.counts))} players. Fairness is "
        "judged at each count, and the rest on average. Some rules are guesses, so we also played "
        f"{len(measured.books)} rule books drawn from all the guesses at once."
    )
    rows: dict[str, list[str]] = {}
    for question in (*HEADLINE, questions.ORDER):
        text = " ".join(sentences(measured, question, brief=True))
        if text and (count := measured.book_counts.get(question.key)):
            span = f"{count.surely_holds} to {count.books - count.surely_fails}"
            rows[text] = [text, f"{count.holds} of {count.books}", span]
    if rows:
        yield Listing(["Finding", "Holds in", "Allowing for noise"], list(rows.values()))
    for covered, more in (
        (f"{scope.MAX_RULE_SETS} rule sets", measured.scope.rule_sets_left_out),
        (f"{scope.MAX_GUESTS} own policies", measured.scope.guests_left_out),
    ):
        if more:
            text = f"The study covers an experiment's first {covered}. It leaves out {more:,} more."
            yield Paragraph(text, "warning")
    yield Paragraph("The designer's claims, put to the test:")


def opening(measured: Measurements) -> str:
    return " ".join([*_skill_in_short(measured), *_points(measured)])


def _skill_in_short(measured: Measurements) -> Iterator[str]:
    for question in questions.SKILL_HEADLINE:
        yield from _told(measured, question, brief=True)


def _points(measured: Measurements) -> Iterator[str]:
    for verdict in measured.verdicts.get(questions.SKILL_AGREED.key, []):
        yield _skill_gaps(measured, *_high_and_low(verdict))
    for question in HEADLINE:
        if question not in questions.SKILL_HEADLINE and (told := _told(measured, question)):
            yield " ".join(told)
    if any(each.word == verdicts.UNFAIR for each in measured.verdicts[questions.POSITIONS.key]):
        yield _cures_in_short(measured)


def _told(measured: Measurements, question: BalanceQuestion, brief: bool = False) -> list[str]:
    own = list(sentences(measured, question, brief))
    return own and [*own, *_caveat(measured, question)]


def _caveat(measured: Measurements, question: BalanceQuestion) -> Iterator[str]:
    """For a finding that may rest on the guesses."""
    count = measured.book_counts.get(question.key)
    if count and count.holds < _MOST_BOOKS * count.books:
        found = f"{count.holds} of {count.books} other readings of the unpublished rules"
        order = measured.book_counts.get(questions.ORDER.key)
        if question is questions.POSITIONS and order and order.holds > count.holds:
            found += f"; leaving aside which place suffers, in {order.holds}"
        yield f"(That showed in only {found}.)"


def sentences(
    measured: Measurements, question: BalanceQuestion, brief: bool = False
) -> Iterator[str]:
    found = measured.verdicts.get(question.key, [])
    for verdict, place in verdicts.grouped(found, measured.names):
        high, low = _high_and_low(verdict)
        figures = ""
        if low and not brief:
            figures = ": " + " against ".join(
                f"{x.mean:.1f}" for x in _pair(measured, question, high, low)
            )
        if text := question.sentences.get(MORE if verdict.word == LESS else verdict.word):
            names = {"high": high, "low": low, "where": place}
            yield text.format(**names, direction=verdict.direction, figures=figures)


def _high_and_low(verdict: verdicts.BalanceVerdict) -> tuple[str, str]:
    pair = verdict.rule_set, verdict.against
    return pair[::-1] if verdict.word == LESS else pair


def _pair(measured: Measurements, question: BalanceQuestion, *names: str) -> list[Estimate]:
    return [x.figure for name in names if (x := question.measure(measured.trials[name]))]


def _skill_gaps(measured: Measurements, high: str, low: str) -> str:
    gaps = (
        f"{difference(*_pair(measured, each, high, low)).scaled(100).text(1)} "
        + each.text.removeprefix("Skill ")
        for each in questions.MEASURES
    )
    counts = ", averaged over player counts" if len(measured.counts) > 1 else ""
    return f"In wins per 100 games{counts}, {high}'s lead over {low} is {listed(gaps)}."


def _cures_in_short(measured: Measurements) -> str:
    most = counted(max(max(each.bonus) for each in measured.cures), "point")
    cure = f"bonus by place of at most {most}"
    if also := [f"{x.other_change} in {x.title}" for x in measured.cures if x.other_change]:
        cure += f" (and {listed(also)})"
    doubts = []
    for word, outcome in (verdicts.UNFAIR, "failed"), (UNRESOLVED, "is too close to call"):
        if some := [x.title for x in measured.cures if x.verdict == word]:
            doubts.append(f"{outcome} for {listed(some)}")
    if doubts:
        return f"We tried a {cure}. Its check {listed(doubts)}."
    return f"A {cure} makes a round fair among heuristic players."


def claim_findings(measured: Measurements, are_forced: bool) -> list[Finding]:
    """Those that the dice force, or the rest."""
    found = ((each, _claim_finding(measured, each)) for each in DESIGNER_CLAIMS)
    return [x for claim, x in found if (claim.is_forced and x.verdict == SUPPORTED) == are_forced]


def _claim_finding(measured: Measurements, tested: DesignerClaim) -> Finding:
    found, quoted = measured.verdicts.get(tested.key), f"\u201c{tested.statement}\u201d"
    if not found:
        text = f"{quoted} This test needs a variant not played here."
        return Finding(text, None, verdicts.NOT_TESTED)
    is_split = len({each.word for each in found}) > 1
    sizes = [
        (each.estimate or UNKNOWN).scaled(100).text(1)
        + (" wins in 100 games" if each is found[0] else "")
        + (f" in {each.rule_set}" if len(found) > 1 else "")
        + (f" ({each.word})" if is_split else "")
        for each in found
    ]
    told, word = [quoted, tested.seen.format(listed(sizes))], verdicts.overall(found)
    if word == CONTRADICTED and all((each.estimate or UNKNOWN).sign > 0 for each in found):
        told.append("So there is such an effect, but a smaller one.")
    if word != SUPPORTED:
        others = ", and for the other measures to agree" if len(tested.effects) > 1 else ""
        told.append(f"Our test asks for clearly more than {100 * tested.threshold:g}{others}.")
    if count := measured.book_counts.get(tested.key):
        holds = f"{count.holds} of {count.books} rule books, and surely in {count.surely_holds}"
        told.append(f"This verdict holds in {holds}.")
    return Finding(" ".join(told), found[0].estimate if len(found) == 1 else None, word)
