"""What stands below the scorecard: the cure, the designer's claims, and the assumed rules."""

from collections.abc import Iterator

from rollsim.analyses.studies.balance import claims, verdicts
from rollsim.analyses.studies.balance.cures import Cure
from rollsim.analyses.studies.balance.evidence import Change, Evidence
from rollsim.analyses.studies.balance.verdicts import BETTER, FAIR, UNFAIR
from rollsim.analyses.studies.balance.words import (
    books,
    ordinal,
    percents,
    rotates,
    setting,
    statements,
    winners,
)
from rollsim.report.charts import Bars, series_of
from rollsim.report.content import Blocks, Bullets, Figure, Listing, Paragraph, Tone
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
    instead = ", instead of the present bonus" if any(any(c.old_bonus) for c in cures) else ""
    yield Paragraph(
        f"Add these {unit} to the scores in every round{instead}. Each list runs from the round's "
        "first player to its last."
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
    caption = "We chose each bonus on one set of dice rolls, and checked it on another."
    if any(each.fit.nudge for each in cures):
        caption += f" Where whole {unit} were too coarse, a second small change is listed."
    yield Listing(["Game", "Bonus", "Rounds won now", "With the cure", "Verdict"], rows, caption)
    yield _picture(cures, evidence)
    yield Paragraph(_shape(cures, evidence))
    yield Paragraph(" ".join(_limits(cures, evidence)))


def _picture(cures: list[Cure], evidence: Evidence) -> Figure:
    panels = [
        Bars(
            [f"{ordinal(n)}\n+{points}" for n, points in enumerate(each.fit.bonus)],
            [
                series_of("now", each.before.wins("places")),
                series_of("with the cure", each.after.wins("places")),
            ],
            "",
            "Rounds won",
            setting(each.before, evidence),
            percent=True,
            reference=1 / each.before.count,
        )
        for each in sorted(cures, key=lambda each: each.before.count)
    ]
    caption = "Under each place in the turn order is its bonus. The dashed line is an equal share."
    return Figure("balance-position-fairness", caption, panels, columns=min(len(panels), 2))


def _shape(cures: list[Cure], evidence: Evidence) -> str:
    def trailing(cure: Cure) -> list[float]:
        points = cure.before.totals["by_place"][0] / cure.before.rounds - cure.old_bonus
        return list(points.max() - points)

    unit, largest = evidence.scope.game.score_unit, max(cures, key=lambda c: max(c.fit.bonus))
    off = max(abs(a - b) for c in cures for a, b in zip(trailing(c), c.fit.bonus, strict=True))
    turns = largest.before.totals["by_place"][1] / largest.before.rounds
    return (
        f"Why these numbers? Each bonus repays, to within {off + 0.05:.1f} {unit}, how far its "
        f"place trails the best one. For {setting(largest.before, evidence)}, in an average "
        f"round the places get {listed(f'{each:.1f}' for each in turns)} turns, and end "
        f"{listed(f'{each:.1f}' for each in trailing(largest))} {unit} behind the best place."
    )


def _limits(cures: list[Cure], evidence: Evidence) -> Iterator[str]:
    yield "The cure is fitted to our strong bot, so other players may need other numbers."
    misses = []
    for who in cures[0].among_others:
        gaps = (unfairness(each.among_others[who].wins("places")) for each in cures)
        worst = max(gaps, key=lambda each: each.mean)
        misses.append(f"{worst.scaled(100).text(1)} rounds in 100 for one {who} bot")
    if misses:
        yield f"Its worst miss of an equal share is {listed(misses)}."
    if rotates((each.before for each in cures), evidence):
        yield (
            "If each player starts equally often, everyone collects the same bonus over a game, "
            "so it adds nothing to anyone's final lead."
        )


def designer_claims(evidence: Evidence) -> Blocks:
    rows = [
        [each.claim.statement, _CLAIM_WORDS[each.verdict], each.sentence]
        for each in claims.tested_claims(evidence)
        if each.sizes
    ]
    if rows:
        caption = (
            "The claims are in our words. Judge from an effect's size whether it earns a word "
            "like “far” or “key”. A tactic is tested by one weaker bot that drops it, among "
            "copies that keep it."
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
    who = ", with weaker bots" if evidence.scope.stand_in else ""
    text = f"We changed one assumed rule at a time and played again{who}."
    if (BETTER, "") in evidence.margins:
        text = f"{_lead(evidence)} {text}"
    if flipping:
        yield Paragraph(f"{text} These changed a verdict, so look them up first, in this order:")
        yield Bullets([f"{asked} {_effects(evidence, own)}" for asked, own in flipping.items()])
    else:
        yield Paragraph(f"{text} None clearly changed a verdict.")
    if evidence.drawn and (BETTER, "") in evidence.margins:
        yield Paragraph(
            f"We also made up {books(evidence)}, each with a fresh guess at every rule that we "
            f"varied. {winners(evidence)}. That shows how much the rules matter, not what is "
            "likely."
        )


def _lead(evidence: Evidence) -> str:
    text = "“Ahead” means better balanced on average, and not much worse at any player count."
    if best := evidence.retested.get((BETTER, "")):
        text += f" {best} is ahead under the rules that we assume"
        if evidence.is_ranking_fragile:
            text += ", but not under most others, so we name no winner"
        text += "."
    return text


def _effects(evidence: Evidence, changes: list[Change]) -> str:
    """Readings with the same effects share a sentence."""
    grouped: dict[str, list[str]] = {}
    for change in changes:
        effect = listed(statements(change.flips, list(evidence.sets)))
        grouped.setdefault(effect, []).append(f"“{change.reading}”")
    return " ".join(f"If {listed(own, 'or')}, {text}." for text, own in grouped.items())
