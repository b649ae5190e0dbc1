"""What stands below the scorecard: the cure, the designer's claims, and the assumed rules."""

from collections import Counter

from rollsim.analyses.studies.balance import claims, verdicts
from rollsim.analyses.studies.balance.cures import Cure
from rollsim.analyses.studies.balance.evidence import Change, Evidence
from rollsim.analyses.studies.balance.guide import Assumption
from rollsim.analyses.studies.balance.verdicts import BETTER, FAIR, UNFAIR
from rollsim.analyses.studies.balance.words import capital, percents, setting, statements
from rollsim.report.content import Blocks, Bullets, Listing, Paragraph, Tone
from rollsim.stats.fairness import unfairness
from rollsim.text.words import listed

_CLAIM_WORDS = {
    claims.SUPPORTED: "effect found",
    claims.CONTRADICTED: "opposite found",
    verdicts.UNRESOLVED: "unclear",
}
TONES: dict[str, Tone] = {"effect found": "yes", "opposite found": "no", FAIR: "yes", UNFAIR: "no"}


def cure(evidence: Evidence) -> Blocks:
    if not (cures := evidence.cures):
        return
    unit = evidence.scope.game.score_unit
    yield Paragraph(
        f"Add these {unit} to each round's score. Every list runs from the first to move in the "
        "round to the last."
    )
    rows = [
        [
            setting(each.before, evidence),
            ", ".join(map(str, each.fit.bonus)) + (each.fit.nudge and f"; {each.fit.nudge}"),
            *(percents(trial.wins("places")) for trial in (each.before, each.after)),
            "unclear" if each.verdict == verdicts.UNRESOLVED else each.verdict,
        ]
        for each in cures
    ]
    caption = "Each cure was checked among strong bots, on other dice than chose it."
    if any(each.fit.nudge for each in cures):
        caption += f" Where whole {unit} were too coarse, a second small change is listed."
    columns = ["Table", "Bonus", "Rounds won now", "With the cure", "Verdict"]
    yield Listing(columns, rows, caption)
    yield Paragraph(_shape(cures, evidence))
    yield Paragraph(_limits(cures, evidence))


def _shape(cures: list[Cure], evidence: Evidence) -> str:
    def trailing(cure: Cure) -> list[float]:
        given = cure.before.rules[evidence.scope.guide.cure.option]  # type: ignore[union-attr]
        points = cure.before.totals["by_place"][0] / cure.before.rounds - given[: cure.before.count]
        return list(points.max() - points)

    unit, largest = evidence.scope.game.score_unit, max(cures, key=lambda c: max(c.fit.bonus))
    off = max(abs(a - b) for c in cures for a, b in zip(trailing(c), c.fit.bonus, strict=True))
    turns = largest.before.totals["by_place"][1] / largest.before.rounds
    return (
        f"Why this shape? Each bonus repays, to within {off:.1f} {unit}, what its place scores "
        f"less than the best place in an average round. The largest is for "
        f"{setting(largest.before, evidence)}: there the places get "
        f"{listed(f'{each:.1f}' for each in turns)} turns a round, and trail by "
        f"{listed(f'{each:.1f}' for each in trailing(largest))} {unit}."
    )


def _limits(cures: list[Cure], evidence: Evidence) -> str:
    parts = []
    for who in cures[0].among_others:
        gaps = [(unfairness(c.among_others[who].wins("places")), c.before) for c in cures]
        gap, trial = max(gaps, key=lambda each: each[0].mean)
        parts.append(f"{gap.scaled(100).text(1)} among {who} bots ({setting(trial, evidence)})")
    text = "A cure fits these rules and this level of play."
    if parts:
        text += (
            f" In rounds won per 100, the farthest place misses an equal share by {listed(parts)}."
        )
    if all(evidence.scope.game.drawings.order_note(each.before.table) for each in cures):
        text += (
            " While each seat starts equally often, everyone collects the same bonus in the end. "
            "It then evens out each round, but adds nothing to anyone's final lead."
        )
    return text


def designer_claims(evidence: Evidence) -> Blocks:
    rows = [
        [f"“{each.claim.statement}”", _CLAIM_WORDS[each.verdict], each.sentence]
        for each in claims.tested_claims(evidence)
        if each.sizes
    ]
    if rows:
        caption = (
            "A verdict says only whether an effect is there. Judge from its size whether it earns "
            "the designer's words. The bot that gives up a tactic is a weaker one, among copies "
            "that keep it. The truth lies within the ± about 19 times in 20."
        )
        yield Listing(["Claim", "Verdict", "What we measured"], rows, caption)


def assumed_rules(evidence: Evidence) -> Blocks:
    if not evidence.assumptions:
        return
    flipping: dict[str, list[Change]] = {}
    # The rule that changes the ranking, or else the most verdicts, comes first.
    for change in sorted(
        evidence.changes, key=lambda x: ((BETTER, "") not in x.flips, -len(x.flips))
    ):
        if change.flips:
            flipping.setdefault(change.question, []).append(change)
    who = ", with a weaker but quicker bot" if evidence.scope.stand_in else ""
    text = f"We changed one assumed rule at a time and played again{who}."
    if flipping:
        yield Paragraph(f"{text} These changed a verdict, so look them up first:")
        yield Bullets([f"{asked} {_effects(evidence, own)}" for asked, own in flipping.items()])
    else:
        yield Paragraph(f"{text} None clearly changed a verdict.")
    if evidence.drawn and (BETTER, "") in evidence.margins:
        tally = Counter(verdicts.sure_word(book[BETTER, ""]) for book in evidence.drawn)
        counts = [f"{name} in {tally[name]}" for name in evidence.sets if tally[name]]
        outcome = f"The better balanced was {listed(counts)}; in the rest, none was clearly ahead."
        yield Paragraph(
            f"We also guessed all these rules afresh, {len(evidence.drawn)} times. "
            + (outcome if counts else "No rule set was clearly better balanced in any of them.")
        )


def _effects(evidence: Evidence, changes: list[Change]) -> str:
    """Readings with the same effects share a sentence."""
    grouped: dict[str, list[str]] = {}
    for change in changes:
        effect = listed(statements(change.flips, list(evidence.sets)))
        grouped.setdefault(effect, []).append(f"“{change.reading}”")
    return " ".join(f"If {listed(own, 'or')}, {text}." for text, own in grouped.items())
