"""Everyday words and a picture for what a family can see. A card holds only what is said here."""

import cmath
import math
from collections.abc import Iterator

from rollsim.analyses.studies.advice.tips import (
    AVOID,
    FALSE,
    LEAST,
    MOST,
    ONLY,
    Check,
    Tip,
    Tips,
    check,
)
from rollsim.analyses.studies.advice.words import STILL_A_CHOICE
from rollsim.engine.table import Rules
from rollsim.games.america.drawing.sketches import TINTS
from rollsim.report.charts import Label, Shape, Sketch
from rollsim.text.words import listed

MOST_LINES, MOST_WORDS = 6, 20
_FACTS = (
    *("round", "wild", "stuck", "fits", "region_blanks", "guards_left"),
    *("guard", "dupe", "color_change", "kills", "numbers_fit", "same_neighbors", "blocks_other"),
)
ON_THE_MAP = f"{STILL_A_CHOICE}, take a state that shows your number on the map."

# Each has its words, a row of states as `picture` reads them, and a remark on those.
_POWERS = {
    "guard": ("Use a guard", "1 *(6 2", "a circled number\nfits anywhere"),
    "color_change": ("Change color", "#5 > *~5", "the number goes\nto another color"),
    "dupe": ("Use a dupe", "4 *3 *3", "one die,\nwritten twice"),
}
_KILLING = "2 ? !5", "avoid this 5: nothing\nthen fits in between"
_NO_X = Tip(AVOID, check("cross"))
_PLACES = {
    (AVOID, "cross"): ("Take an X only if you must.", "#5 > !X", "write the number\nif you can"),
    (AVOID, "kills > 0"): ("Try not to leave a blank neighbor that no number can fit.", *_KILLING),
    (LEAST, "kills"): (
        "Spoil as few blank neighbors as you can. A state is spoiled once no number fits it.",
        *_KILLING,
    ),
    (LEAST, "numbers_fit"): (
        "Fill the state that the fewest numbers fit. Put an X or guard where no number fits, if "
        "possible.",
        "2 *? 4",
        "only a 3 fits here,\nso fill it first",
    ),
    (MOST, "same_neighbors"): (
        "Write next to as many of the same number as you can.",
        "4 *4 4",
        "",
    ),
    (AVOID, "blocks_other"): (
        "Leave a place for the turn's other die.",
        "#5 > !?",
        "keep this\nfor the other die",
    ),
}
_CONDITIONS = {
    "stuck": "the die would force an X",
    "fits == 0": "the die has no place",
    "fits > 0": "the die has a place",
    "region_blanks == 0": "the die's region is full",
    "wild": "the die is wild",
    "not wild": "the die is not wild",
    "guards_left == 0": "your guards are gone",
    "not guard": "you aren't guarding it",
    "not color_change": "you aren't changing color",
}
_UNGUARDED = {"not guard", "guards_left == 0", "region_blanks == 0", "fits > 0"}
# How a line on places judges the two copies of a dupe.
_WITH_A_DUPE = {
    "kills": "counts both copies",
    "blocks_other": "counts both copies",
    "numbers_fit": "counts only the state that fewer numbers fit",
    "same_neighbors": "counts only the copy with more such neighbors",
}
_INK, _CHOSEN, _AVOIDED = "#1f2430", "#005c94", "#a3141c"


def facts_under(rules: Rules) -> tuple[str, ...]:
    """Where an X is always allowed, a card must be able to advise against it."""
    return (*_FACTS, "cross") if rules["voluntary_x"] else _FACTS


def in_order(powers: Tips) -> Tips:
    return tuple(sorted(powers, key=lambda tip: [*_POWERS].index(tip.head.text)))


def is_easy(tips: Tips, on_map: Tip | None) -> bool:
    """No line may force a second power on the quiet, as a dupe might need a color change.

    So the powers come in a fixed order, and a guard is only for a stuck die, which needs no other.
    """
    powers = tuple(tip for tip in tips if tip.verb == ONLY)
    guards = (case for tip in powers if tip.head.text == "guard" for case in tip.cases)
    return (
        all(in_words(tip, on_map) for tip in with_one_rescue(tips))
        and powers == in_order(powers) == tips[: len(powers)]
        and all(check("stuck") in case for case in guards)
    )


def with_one_rescue(tips: Tips) -> Tips:
    """Nobody would change the color of a die that they guard, so that line makes an exception."""

    def unguarded(case: tuple[Check, ...]) -> tuple[Check, ...]:
        is_clear = any(each.text in _UNGUARDED for each in case)
        return case if is_clear else (*case, check("guard", FALSE))

    if not any(tip.head.text == "guard" and tip.cases for tip in tips):
        return tips
    return tuple(
        tip._replace(cases=tuple(map(unguarded, tip.cases)))
        if tip.head.text == "color_change"
        else tip
        for tip in tips
    )


def in_words(tip: Tip, on_map: Tip | None) -> str:
    """Empty if a family could not follow the line."""
    if tip == on_map:
        return ON_THE_MAP
    if tip.verb != ONLY:
        return "" if tip.cases else _PLACES.get((tip.verb, tip.head.text), ("",))[0]
    action, cases = _POWERS.get(tip.head.text, ("",))[0], [*map(_occasion, tip.cases)]
    if not (action and all(cases)):
        return ""
    words = f"{action} {'; also '.join(cases)}." if cases else f"Never {action.lower()}."
    if len(cases) == 1 and not cases[0].startswith("whenever"):
        start, whenever = cases[0].split(", ", 1)
        words = f"{start.capitalize()}, {action.lower()} {whenever}."
    return words if len(words.split()) <= MOST_WORDS else ""


def line(tip: Tip, on_map: Tip | None) -> str:
    """Its words, and the answer to the doubt that they raise, if there is room for that."""
    words = in_words(tip, on_map)
    longer = f"{words} {_doubt(tip)}".strip()
    return longer if len(longer.split()) <= MOST_WORDS else words


def _doubt(tip: Tip) -> str:
    if tip.head.text == "color_change" and check("fits", "==", 0) in tip.checks:
        return "Full regions count too."
    if tip.head.text == "dupe" and tip.cases:
        return "Never change color just to make one possible."
    return ""


def notes(tips: Tips, on_map: Tip | None, rules: Rules) -> Iterator[str]:
    """What the lines do in the cases that they have no room for."""
    numbered = dict(enumerate(tips, 1))
    for number, tip in numbered.items():
        if not line(tip, on_map).endswith(_doubt(tip)):
            yield f"Line {number}: {_doubt(tip)}"
    places = {n: tip for n, tip in numbered.items() if tip.verb != ONLY and tip != _NO_X}
    spent = {tip.head.text: tip for tip in tips if tip.verb == ONLY and tip.cases}
    if places:
        what = "an X or a guarded number" if "guard" in spent else "an X"
        which = f"line{'s' * (len(places) > 1)} {listed(map(str, places))}"
        yield f"Place {what} by {which} too: it never spoils a neighbor."
    if rules["voluntary_x"]:
        yield "An X is among your moves even if the die fits."
    yield "If moves still tie, take any."
    if "dupe" not in spent:
        return
    cases = ({each.text for each in case} for case in spent["dupe"].cases)
    if "guard" in spent and any(case.isdisjoint(_UNGUARDED) for case in cases):
        cost = (
            "one guard covers both copies" if rules["guard_covers_dupe"] else "it takes two guards"
        )
        yield f"Line {tips.index(spent['dupe']) + 1} holds for a guarded die too: {cost}."
    judged = (
        f"line {number} {_WITH_A_DUPE.get(tip.head.fact, 'needs just one copy to match')}"
        for number, tip in places.items()
    )
    if places:
        yield f"With a dupe, {'; '.join(judged)}."


def _occasion(case: tuple[Check, ...]) -> str:
    """'from round 7, whenever the die is wild', or nothing if a check has no everyday words."""
    rounds = [each for each in case if each.text.startswith(("round >= ", "round == "))][:1]
    others = [each.text for each in case if each not in rounds]
    clauses = [words for text, words in _CONDITIONS.items() if text in others]
    starts = [f"{'from' if each.relation == '>=' else 'in'} round {each.value}" for each in rounds]
    whenever = f"whenever {listed(clauses) if clauses else 'you can'}"
    return ", ".join([*starts, whenever]) if len(clauses) == len(others) else ""


def picture(tip: Tip) -> Sketch:
    """A state is chosen (*), to avoid (!), circled (() or of another color (~); # is a die."""
    found = _POWERS.get(tip.head.text) or _PLACES.get((tip.verb, tip.head.text))
    _, row, remark = found or ("", "#6 > *1,6", "a 6 goes where\nthe map shows a 6")
    shapes, labels, marks = [], [Label(1.5, 1.42, remark, 0.3, _INK)], []
    for x, cell in enumerate(row.split()):
        text, inset = cell.lstrip("*!(~#"), 0.16 if "#" in cell else 0
        left, right, top, bottom = x + inset, x + 1 - inset, inset, 1 - inset
        box = [[left, top], [right, top], [right, bottom], [left, bottom]]
        if text != ">":
            shapes.append(Shape(box, TINTS["blue" if "~" in cell else "yellow"], _INK, 1.5))
        if cell[0] in "*!":
            marks.append(Shape(box, edge=_CHOSEN if cell[0] == "*" else _AVOIDED, line_width=6))
        if "(" in cell:
            ring = (complex(x + 0.5, 0.5) + cmath.rect(0.38, math.tau * n / 32) for n in range(32))
            shapes.append(Shape([[round(z.real, 3), round(z.imag, 3)] for z in ring], "#ffffff"))
        ink = _AVOIDED if "!" in cell else _INK
        labels.append(
            Label(x + 0.5, 0.5, text.replace(">", "\u2192"), 0.55, ink, True, max_width=0.8)
        )
    return Sketch(3, 1.8, shapes + marks, labels)
