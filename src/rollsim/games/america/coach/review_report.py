"""A review told: on the terminal, as data, and as a report with pictures."""

from itertools import accumulate
from typing import Any

import numpy as np

from rollsim.coach import review_text
from rollsim.coach.advice import interval_data, say_sentences
from rollsim.games.america.coach.evaluator import TurnChoice
from rollsim.games.america.coach.reviewing import SCALE, SheetReview, Turn
from rollsim.games.america.drawing.sketches import sheet_sketch
from rollsim.games.america.notation import moves, records
from rollsim.games.america.rules import options, stepping
from rollsim.plugins.registry import find_game
from rollsim.report import content, terminal
from rollsim.report.charts import Bars, Curves, Series
from rollsim.report.content import Block, Figure, Listing, Paragraph, Section
from rollsim.text.words import counted
from rollsim.version import FORMAT_VERSION

_EVEN_LUCK = 0.25
_METHOD = (
    "Every figure is a final score to be expected if expert played on. A turn's luck is what its "
    "roll was worth, less the mean over all rolls that could have come. It comes from expert's "
    "evaluator, whose scale is set so that the blank sheet is worth what expert really averages.",
    f"Where the evaluator prefers another move by {SCALE.least} Xs or more, expert plays on from "
    "both many times, with the same dice for both. The difference is the move's cost, which is "
    "charged only if its whole 95% interval is above zero. A mistake costs at least "
    f"{SCALE.mistake} Xs and a blunder {SCALE.blunder}; less is a slip.",
)


def headline(review: SheetReview) -> str:
    effect = f"{'cost' if review.luck > 0 else 'saved'} {SCALE.text(abs(review.luck))} Xs"
    dice = "were about average" if abs(review.luck) < _EVEN_LUCK else effect
    play = "no mistake was found"
    if mistakes := review.mistakes():
        play = f"the play cost {SCALE.text(review.cost())} Xs: {review_text.grade_counts(mistakes)}"
    return (
        f"This game scored {counted(review.score, 'X')}, where expert averages "
        f"{SCALE.text(review.expected.mean)}. The dice {dice}, and {play}."
    )


def score_parts(review: SheetReview) -> dict[str, float]:
    """The parts are rounded as they are shown, so that they add up exactly to the score."""
    parts = {"expected": review.expected.mean, "luck": review.luck, "mistakes": review.cost()}
    parts = {name: SCALE.rounded(part) for name, part in parts.items()}
    return parts | {"unexplained": SCALE.rounded(review.score - sum(parts.values()))}


def _sum_sentence(review: SheetReview) -> str:
    terms = (
        f"{'-' if part < 0 else '+'} {SCALE.text(abs(part))} {name}"
        for name, part in score_parts(review).items()
    )
    total = " ".join(terms).removeprefix("+ ")
    return f"In all: {total} = {review.score}. {review_text.UNEXPLAINED}"


def comparisons(review: SheetReview) -> list[str]:
    """The score beside `expert`'s, on the same dice and on others."""
    score, scores = review.score, review.expert_scores
    as_bad = int((scores >= score).sum())
    share = min(max(as_bad / len(scores), 0.001), 0.999)
    some = f"{share:.{0 if 0.01 <= share <= 0.99 else 1}%}"
    how_many = {0: "none", len(scores): "all"}.get(as_bad, some)
    remark = ": a weaker move can turn out lucky" if review.expert_score > score else ""
    return [
        f"On the same dice, expert scores {review.expert_score}{remark}.",
        f"Of {len(scores):,} games by expert on other dice, {how_many} ended with {score} or more. "
        f"It averages {review.expected.text()}.",
    ]


def mistake_sentence(turn: Turn) -> str:
    return (
        f"Turn {turn.number} ({turn.when}), a {turn.grade}: {_with_powers(turn.played)} cost "
        f"{review_text.cost_text(turn)}. Better was {_with_powers(turn.best)}."
    )


def _with_powers(choice: TurnChoice) -> str:
    return f"[{choice.text}]" + (f" (spending {choice.spends})" if choice.spends else "")


def _turn_listing(review: SheetReview) -> Listing:
    rows = [
        [
            str(turn.number),
            turn.played.text,
            SCALE.text(turn.luck, "+"),
            SCALE.text(turn.cost) if turn.is_mistake else "",
            turn.grade,
            turn.played.spends,
        ]
        for turn in review.turns
    ]
    rows.append(["", "total", SCALE.text(review.luck, "+"), SCALE.text(review.cost()), "", ""])
    caption = "In Xs, so luck above zero is bad luck. A cost is shown only if it is beyond noise."
    return Listing(["Turn", "Played", "Luck", "Cost", "Grade", "Spends"], rows, caption)


def review_data(review: SheetReview) -> dict[str, Any]:
    scores = review.expert_scores
    return {
        "format_version": FORMAT_VERSION,
        "score": review.score,
        "expected": review.expected.mean,
        "luck": review.luck,
        "loss": review.loss,
        "cost": review.cost(),
        "unexplained": review.unexplained,
        "expert_same_dice": review.expert_score,
        "expert": {
            "games": len(scores),
            **interval_data(review.expected, "mean"),
            "share_better": float((scores < review.score).mean()),
            "share_worse": float((scores > review.score).mean()),
        },
        "mistakes": review_text.mistakes_data(review, _turn_data),
        "turns": [_turn_data(turn) for turn in review.turns],
        "warnings": options.caveats(review.game.rules),
    }


def _turn_data(turn: Turn) -> dict[str, Any]:
    spent = (turn.before["left"] - turn.played.sheet["left"]).tolist()
    return review_text.turn_data(turn) | {"spent": dict(zip(options.POWERS, spent, strict=True))}


def print_review(review: SheetReview) -> None:
    terminal.print_listing(_turn_listing(review))
    say_sentences(["", headline(review), *comparisons(review), _sum_sentence(review), ""])
    review_text.print_mistakes(review, mistake_sentence)
    say_sentences(f"Note: {warning}" for warning in options.caveats(review.game.rules))


def review_report(review: SheetReview, name: str) -> content.Report:
    """`name` is what the record's file is called."""
    rules = review.game.rules
    findings = [content.Finding(text) for text in [*comparisons(review), _sum_sentence(review)]]
    sections = [
        Section("The mistakes", review_text.mistake_blocks(review, mistake_sentence, _drawn)),
        _course(review),
        _beside_expert(review),
        Section("Every turn", [_turn_listing(review)]),
    ]
    lead: list[Block] = [Paragraph(headline(review), "answer")]
    data = review_data(review)
    notes = options.rule_notes(records.OPTIONS_BY_GAME[review.game.game], rules)
    return content.Report(
        title=f"Review of {name}",
        subtitle=f"One game of {find_game(review.game.game).title}. Fewer Xs are better.",
        warnings=options.caveats(rules),
        summary=Listing([], []),
        chapters=[content.Chapter("review", "Luck and mistakes", findings, sections, lead, data)],
        appendix=[review_text.rules_section(notes), review_text.method_section(_METHOD)],
    )


def _course(review: SheetReview) -> Section:
    start, turns = review.expected.mean, [float(turn) for turn in range(len(review.turns) + 1)]
    both = accumulate((turn.luck + turn.cost for turn in review.turns), initial=start)
    luck = accumulate((turn.luck for turn in review.turns), initial=start)
    series = [Series("luck and mistakes", list(both)), Series("luck alone", list(luck))]
    chart = Curves(turns, series, "Turns played", "Final Xs to expect", reference=start)
    caption = (
        "The final score to expect as the game went on, but for what is unexplained. The distance "
        "between the lines is what mistakes had cost so far; the level line is the outlook before "
        "the first roll."
    )
    return Section("The course of the game", [Figure("course", caption, [chart], is_narrow=True)])


def _drawn(turn: Turn) -> list[Figure]:
    panels = []
    for title, choice in ("Played", turn.played), ("Better", turn.best):
        # The steps are sorted by die, so that a die has one color in both panels.
        marks = {
            state: moves.die_text(choice.map, die)
            for die, move in sorted(choice.steps)
            for state in moves.filled_states(move)
        }
        heading = f"{title}: {choice.text}"
        panels.append(sheet_sketch(choice.map, choice.sheet, heading, marks, is_narrow=True))
    caption = f"The sheet after turn {turn.number}, as played and with the better move."
    return [Figure(f"turn-{turn.number}", caption, panels, is_narrow=True)]


def _beside_expert(review: SheetReview) -> Section:
    sheet_map, score, scores = review.game.rules["map"], review.score, review.expert_scores
    low, high = min(int(scores.min()), score), max(int(scores.max()), score)
    shares = (np.bincount(scores, minlength=high + 1) / len(scores))[low:].tolist()
    names = [f"{x}\nthis game" if x == score else str(x) for x in range(low, high + 1)]
    bars = Bars(names, [Series("expert", shares)], "Final Xs", "Share of games", percent=True)
    ends = {"This game": review.game.position, "expert, same dice": review.expert_sheet}
    sheets = [
        sheet_sketch(
            sheet_map, sheet, f"{title}: {counted(stepping.score_of(sheet), 'X')}", is_narrow=True
        )
        for title, sheet in ends.items()
    ]
    same_dice, other_dice = comparisons(review)
    final = Figure("final-sheets", f"{same_dice} Blank states count as Xs.", sheets, is_narrow=True)
    spread = Figure("expert-scores", other_dice, [bars], is_narrow=True)
    return Section("Beside expert", [final, spread])
