"""The sections on how far to trust the answer: the assumed rules, and the method."""

from collections import defaultdict

from rollsim.analysis import claims, studies
from rollsim.games.bears.rules.options import OPTIONS
from rollsim.games.bears.study import parts, verdicts
from rollsim.games.bears.study.answer import NO_FIGURE
from rollsim.games.bears.study.measurements import (
    FLIPS,
    HOLDS,
    LINES,
    VARIATIONS,
    Flip,
    Judged,
    Measurements,
)
from rollsim.games.bears.study.questions import QUESTIONS, DesignerClaim
from rollsim.report.content import Blocks, Bullets, Listing, Paragraph
from rollsim.text.words import listed


def _change(line: Judged, flip: Flip, names: list[str]) -> str:
    """A flip in words. A claim's figures are given, as it can fail by being merely too strong."""
    before, after = flip.before, flip.after
    text = f"from \u201c{verdicts.phrase(before)}\u201d to \u201c{verdicts.phrase(after)}\u201d"
    if isinstance(line, DesignerClaim) and before.estimate and after.estimate:
        was, now = (f"{100 * each.mean:z.1f}" for each in (before.estimate, after.estimate))
        needed = 100 * line.threshold
        text += f": {was} in 100 becomes {now}, where the claim needs over {needed:g}"
    if before.against:
        return text if len(names) == 2 else f"{before.rule_set} against {before.against}: {text}"
    return text if len(names) == 1 else f"in {before.rule_set}, {text}"


def other_rules(measured: Measurements) -> Blocks:
    yield Paragraph(
        "The rule book is not public, so some rules are our guesses. We changed the main guesses, "
        "one at a time, and played the study again. A verdict holds if it comes "
        "out the same each time, and flips if another clear verdict takes its place."
    )
    assumed = [each.assumed(measured.counts[0]) for each in measured.scope.rule_sets]
    rows = [
        [f"{option.name}: {option.about}", *(each.get(option.name, NO_FIGURE) for each in assumed)]
        for option in OPTIONS
        if any(option.name in each for each in assumed)
    ]
    caption = "To correct one, set its option under 'rules' in the experiment."
    yield Listing(["Assumed rule", *measured.names], rows, caption)
    marks = [(line, mark) for line in LINES if (mark := measured.marks.get(line.key))]
    rows, points = [], []
    for variation in measured.variations:
        topics = defaultdict(list)
        for line, mark in marks:
            if (word := mark.by_variation.get(variation.name)) == FLIPS or mark.is_settled:
                topics[word].append(line.topic)
        others = ("; ".join(topics[word]) or "none" for word in (FLIPS, claims.UNRESOLVED))
        rows.append([variation.name, str(len(topics[HOLDS])), *others])
        if values := variation.options.get("color_values"):
            points.append(f"{variation.name} are {', '.join(map(str, values.values()))}")
    varied = {name for each in VARIATIONS for name in each.options}
    unvaried = [name for name in assumed[0] if name not in varied]
    die_values = f" From green to black, {'; '.join(points)} points." if points else ""
    yield Listing(
        ["With", "Verdicts that hold", "That flip", "That become unresolved"],
        rows,
        "The same bots as above, on fewer games, so a narrow verdict easily becomes unresolved. "
        "Those unresolved from the start are left out. Not varied were the guesses "
        f"{listed(unvaried)}, and those that have no option, which the appendix lists.{die_values}",
    )
    if flips := [(line, flip) for line, mark in marks for flip in mark.flips]:
        yield Listing(
            ["The verdict on", "With", "Changes"],
            [[line.topic, f.variation, _change(line, f, measured.names)] for line, f in flips],
            "Every verdict that flips. A claim and a question can rest on the same games and yet "
            "fare differently, because each has its own threshold.",
        )


def method(measured: Measurements) -> Blocks:
    def size(part: studies.Part) -> str:
        games = f"{part.games(measured.games):,} ({part.multiple:g} \u00d7 games)"
        return games if part.multiple else "not played"

    yield Listing(
        ["Question", "Who played", "What we measured", "The test, fixed before the run"],
        [[each.text, each.played_by, each.metric, each.test_text] for each in QUESTIONS],
        "Fairness is judged at each player count, and the rest on the average over them. Surely "
        "means that the whole 95% interval says so. Anything less is unresolved: either more games "
        "are needed, or the truth lies very near the threshold.",
    )
    played = [part for part in parts.PARTS if part != parts.GUESTS or measured.scope.guests]
    yield Listing(
        ["Part", "Games at each table", "With an assumed rule changed"],
        [[part.title, size(part), size(part.under("any change"))] for part in played],
        "Counts are rounded up so that every player has every seat equally often, and so that "
        "rounds can be shuffled in whole batches. With a rule changed, strategies meet one another "
        "only if one of them has beaten the all-round players.",
    )
    points = [
        "The intervals cover the luck of the dice only. They say nothing of wrong guesses about "
        "the rules, or of how people would play: these are bots.",
        "Each table has dice of its own, and each game counts once in an interval.",
        "Where a verdict looks at several seats or fields, their intervals are widened so that "
        "they hold all at once. So are those that show a flip, since many changes are tried.",
        "Points are never compared between variants, only shares of wins or of points.",
    ]
    yield Bullets(points)
