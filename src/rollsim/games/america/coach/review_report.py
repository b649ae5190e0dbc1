"""A review as a report with pictures."""

from itertools import accumulate

import numpy as np

from rollsim.games.america.coach.review_text import (
    comparisons,
    headline,
    mistake_sentence,
    mistake_sentences,
    review_data,
    turn_listing,
)
from rollsim.games.america.coach.reviewing import CheckedMistake, Review
from rollsim.games.america.drawing.sketches import sheet_sketch
from rollsim.games.america.notation.moves import die_text, filled_states, turn_text
from rollsim.games.america.notation.records import OPTIONS_BY_GAME
from rollsim.games.america.rules.options import caveats, rule_notes
from rollsim.games.america.rules.stepping import score_of
from rollsim.report.charts import Bars, Chart, Curves, Series
from rollsim.report.content import (
    Block,
    Chapter,
    Figure,
    Finding,
    Listing,
    Paragraph,
    Report,
    Section,
)
from rollsim.text.words import counted

_METHOD = (
    "Every figure is a final score to be expected if expert played on. A turn's luck is what its "
    "roll was worth, less the mean over all rolls that could have come. Its loss is how much "
    "worse the move left the sheet than the best move would have. Both come from expert's "
    "evaluator, whose scale is set so that the blank sheet is worth what expert really averages.",
    "The three largest losses are then checked without relying on those figures: expert plays on "
    "from the move made and from the better one, many times, with the same dice for both. The "
    "intervals hold all at once, 95% of the time, and a loss is flagged only if its whole "
    "interval is above zero.",
)


def review_report(review: Review, name: str) -> Report:
    """`name` is what the record's file is called."""
    rules = review.game.rules
    findings = [Finding(text) for text in comparisons(review) + mistake_sentences(review)]
    sections = [_course(review)]
    if confirmed := [checked for checked in review.worst if checked.confirmed]:
        blocks = [block for checked in confirmed for block in _drawn(review, checked)]
        sections.append(Section("The worst mistakes", blocks))
    sections += [_beside_expert(review), Section("Every turn", [turn_listing(review, True)])]
    lead: list[Block] = [Paragraph(headline(review), "answer")]
    notes = rule_notes(OPTIONS_BY_GAME[review.game.game], rules)
    rule_rows = [[note.option, note.value, note.standing, note.about] for note in notes]
    return Report(
        title=f"Review of {name}",
        subtitle=f"One game of {review.game.game.replace('-', ' ').title()}. Fewer Xs are better.",
        warnings=caveats(rules),
        summary=Listing([], []),
        chapters=[
            Chapter("review", "Luck and mistakes", findings, sections, lead, review_data(review))
        ],
        appendix=[
            Section("Rules", [Listing(["Option", "Value", "Standing", "Meaning"], rule_rows)]),
            Section("Method", [Paragraph(text) for text in _METHOD]),
        ],
    )


def _course(review: Review) -> Section:
    start, turns = review.expected.mean, [float(turn) for turn in range(len(review.turns) + 1)]
    luck, loss = [turn.luck for turn in review.turns], [turn.loss for turn in review.turns]
    both = [a + b for a, b in zip(luck, loss, strict=True)]
    series = [
        Series(label, list(accumulate(changes, initial=start)))
        for label, changes in (("luck and loss", both), ("luck alone", luck))
    ]
    chart = Curves(turns, series, "Turns played", "Final Xs to expect", reference=start)
    caption = (
        "The final score to expect as the game went on. The distance between the lines is what "
        "the play had cost so far; the level line is the outlook before the first roll."
    )
    return Section("The course of the game", [Figure("course", caption, [chart])])


def _drawn(review: Review, checked: CheckedMistake) -> list[Block]:
    sheet_map, turn = review.map, checked.turn
    panels: list[Chart] = []
    for title, choice in ("Played", turn.played), ("Better", turn.best):
        # Sorted by die, so that a die has one color in both panels.
        marks = {
            state: die_text(sheet_map, die)
            for die, move in sorted(choice.steps)
            for state in filled_states(move)
        }
        heading = f"{title}: {turn_text(sheet_map, choice.steps)}"
        panels.append(sheet_sketch(sheet_map, choice.sheet, heading, marks))
    caption = f"The sheet after turn {turn.number}, as played and with the better move."
    return [
        Paragraph(mistake_sentence(review, checked)),
        Figure(f"turn-{turn.number}", caption, panels, columns=2),
    ]


def _beside_expert(review: Review) -> Section:
    sheet_map, score, scores = review.map, review.score, review.expert_scores
    low, high = min(int(scores.min()), score), max(int(scores.max()), score)
    shares = (np.bincount(scores, minlength=high + 1) / len(scores))[low:].tolist()
    names = [f"{x}\nthis game" if x == score else str(x) for x in range(low, high + 1)]
    bars = Bars(names, [Series("expert", shares)], "Final Xs", "Share of games", percent=True)
    ends = {"This game": review.game.position, "expert, same dice": review.expert_sheet}
    sheets: list[Chart] = [
        sheet_sketch(sheet_map, sheet, f"{title}: {counted(score_of(sheet), 'X')}")
        for title, sheet in ends.items()
    ]
    same_dice, other_dice = comparisons(review)
    blocks: list[Block] = [
        Figure("final-sheets", f"{same_dice} Blank states count as Xs.", sheets, columns=2),
        Figure("expert-scores", other_dice, [bars]),
    ]
    return Section("Beside expert", blocks)
