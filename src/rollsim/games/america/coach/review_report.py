"""A review told: on the terminal, as data, and as a report with pictures."""

from itertools import accumulate
from typing import Any

import numpy as np

from rollsim.coach.advice import gap_text, interval_data, say_sentences
from rollsim.games.america.coach.evaluator import Choice
from rollsim.games.america.coach.reviewing import LEAST_MISTAKE, Review, TurnReview
from rollsim.games.america.drawing.sketches import sheet_sketch
from rollsim.games.america.notation import moves, records
from rollsim.games.america.rules import options, stepping
from rollsim.report import content, terminal
from rollsim.report.charts import Bars, Curves, Series
from rollsim.report.content import Block, Figure, Listing, Paragraph, Section
from rollsim.text.words import counted
from rollsim.version import FORMAT_VERSION

_EVEN_LUCK = 0.25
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


def headline(review: Review) -> str:
    effect = f"{'cost' if review.luck > 0 else 'saved'} {abs(review.luck):.1f} Xs"
    dice = "were about average" if abs(review.luck) < _EVEN_LUCK else effect
    cost = f"{review.loss:.1f} Xs" if review.loss >= 0.05 else "nothing"
    return (
        f"This game scored {counted(review.score, 'X')}, where expert averages "
        f"{review.expected.mean:.1f}. The dice {dice}, and the play cost {cost}."
    )


def comparisons(review: Review) -> list[str]:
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


def mistake_sentences(review: Review) -> list[str]:
    none = f"The evaluator finds no move that cost as much as {LEAST_MISTAKE} Xs."
    return [mistake_sentence(turn) for turn in review.worst] or [none]


def mistake_sentence(turn: TurnReview) -> str:
    played, best = _with_powers(turn.played), _with_powers(turn.best)
    cost = f"{gap_text(turn.cost)} Xs"
    start = f"Turn {turn.number} ({stepping.turn_name(turn.number - 1)})"
    if not turn.confirmed:
        found = "are within noise" if turn.cost.sign == 0 else "side with the move played"
        return (
            f"{start}, not confirmed: the evaluator prefers {best} to {played} by "
            f"{turn.mistake:.2f}, but rollouts {found} ({cost})."
        )
    exact = f"exactly {counted(int(turn.cost.mean), 'X')}"
    measure = f"{cost} in rollouts" if turn.rollouts else exact
    return f"{start}, a {turn.grade}: {played} cost {measure}. Better was {best}."


def _with_powers(choice: Choice) -> str:
    return f"[{choice.text}]" + (f" (spending {choice.spends})" if choice.spends else "")


def turn_listing(review: Review, with_better: bool) -> Listing:
    flags = {each.number: each.grade for each in review.worst if each.confirmed}
    rows = [
        [
            str(turn.number),
            turn.played.text,
            turn.played.spends,
            f"{turn.luck:+z.2f}",
            f"{turn.mistake:.2f}" if turn.mistake >= 0.005 else "",
            flags.get(turn.number, ""),
            turn.best.text if turn.mistake >= LEAST_MISTAKE else "",
        ]
        for turn in review.turns
    ]
    mistakes = sum(turn.mistake for turn in review.turns)
    rows += [
        ["", "evaluator's revisions", "", "", f"{review.loss - mistakes:z.2f}", "", ""],
        ["", "total", "", f"{review.luck:+z.2f}", f"{review.loss:z.2f}", "", ""],
    ]
    columns = ["Turn", "Played", "Spends", "Luck", "Loss", "Flag", "The evaluator prefers"]
    width = len(columns) - (not with_better)
    caption = (
        "In Xs, so luck above zero is bad luck. Revisions are what the evaluator corrects in its "
        "own figures when it looks a roll further. Only losses confirmed by rollouts are flagged."
    )
    return Listing(columns[:width], [row[:width] for row in rows], caption)


def review_data(review: Review) -> dict[str, Any]:
    scores = review.expert_scores
    return {
        "format_version": FORMAT_VERSION,
        "score": review.score,
        "expected": review.expected.mean,
        "luck": review.luck,
        "loss": review.loss,
        "expert_same_dice": review.expert_score,
        "expert": {
            "games": len(scores),
            **interval_data(review.expected, "mean"),
            "share_better": float((scores < review.score).mean()),
            "share_worse": float((scores > review.score).mean()),
        },
        "mistakes": [
            _turn_data(turn)
            | interval_data(turn.cost, "cost")
            | {"rollouts": turn.rollouts, "confirmed": turn.confirmed, "grade": turn.grade}
            for turn in review.worst
        ],
        "turns": [_turn_data(turn) for turn in review.turns],
        "warnings": options.caveats(review.game.rules),
    }


def _turn_data(turn: TurnReview) -> dict[str, Any]:
    spent = turn.played.before["left"] - turn.played.sheet["left"]
    return {
        "turn": turn.number,
        "played": turn.played.entry,
        "spent": dict(zip(options.POWERS, spent.tolist(), strict=True)),
        "best": turn.best.entry,
        "luck": turn.luck,
        "loss": turn.loss,
        "mistake": turn.mistake,
    }


def print_review(review: Review) -> None:
    terminal.print_listing(turn_listing(review, with_better=False))
    say_sentences(["", headline(review), *comparisons(review), ""])
    say_sentences(mistake_sentences(review), bullet="- " if review.worst else "")
    say_sentences(f"Note: {warning}" for warning in options.caveats(review.game.rules))


def review_report(review: Review, name: str) -> content.Report:
    """`name` is what the record's file is called."""
    rules = review.game.rules
    findings = [content.Finding(text) for text in comparisons(review) + mistake_sentences(review)]
    sections = [_course(review)]
    if blocks := [block for turn in review.worst if turn.confirmed for block in _drawn(turn)]:
        sections.append(Section("The worst mistakes", blocks))
    sections += [_beside_expert(review), Section("Every turn", [turn_listing(review, True)])]
    lead: list[Block] = [Paragraph(headline(review), "answer")]
    data = review_data(review)
    notes = options.rule_notes(records.OPTIONS_BY_GAME[review.game.game], rules)
    rule_rows = [[note.option, note.value, note.standing, note.about] for note in notes]
    return content.Report(
        title=f"Review of {name}",
        subtitle=f"One game of {review.game.game.replace('-', ' ').title()}. Fewer Xs are better.",
        warnings=options.caveats(rules),
        summary=Listing([], []),
        chapters=[content.Chapter("review", "Luck and mistakes", findings, sections, lead, data)],
        appendix=[
            Section("Rules", [Listing(["Option", "Value", "Standing", "Meaning"], rule_rows)]),
            Section("Method", [Paragraph(text) for text in _METHOD]),
        ],
    )


def _course(review: Review) -> Section:
    start, turns = review.expected.mean, [float(turn) for turn in range(len(review.turns) + 1)]
    both = accumulate((turn.luck + turn.loss for turn in review.turns), initial=start)
    luck = accumulate((turn.luck for turn in review.turns), initial=start)
    series = [Series("luck and loss", list(both)), Series("luck alone", list(luck))]
    chart = Curves(turns, series, "Turns played", "Final Xs to expect", reference=start)
    caption = (
        "The final score to expect as the game went on. The distance between the lines is what "
        "the play had cost so far; the level line is the outlook before the first roll."
    )
    return Section("The course of the game", [Figure("course", caption, [chart])])


def _drawn(turn: TurnReview) -> list[Block]:
    panels = []
    for title, choice in ("Played", turn.played), ("Better", turn.best):
        # Sorted by die, so that a die has one color in both panels.
        marks = {
            state: moves.die_text(choice.map, die)
            for die, move in sorted(choice.steps)
            for state in moves.filled_states(move)
        }
        panels.append(sheet_sketch(choice.map, choice.sheet, f"{title}: {choice.text}", marks))
    caption = f"The sheet after turn {turn.number}, as played and with the better move."
    figure = Figure(f"turn-{turn.number}", caption, panels, columns=2)
    return [Paragraph(mistake_sentence(turn)), figure]


def _beside_expert(review: Review) -> Section:
    sheet_map, score, scores = review.game.rules["map"], review.score, review.expert_scores
    low, high = min(int(scores.min()), score), max(int(scores.max()), score)
    shares = (np.bincount(scores, minlength=high + 1) / len(scores))[low:].tolist()
    names = [f"{x}\nthis game" if x == score else str(x) for x in range(low, high + 1)]
    bars = Bars(names, [Series("expert", shares)], "Final Xs", "Share of games", percent=True)
    ends = {"This game": review.game.position, "expert, same dice": review.expert_sheet}
    sheets = [
        sheet_sketch(sheet_map, sheet, f"{title}: {counted(stepping.score_of(sheet), 'X')}")
        for title, sheet in ends.items()
    ]
    same_dice, other_dice = comparisons(review)
    final = Figure("final-sheets", f"{same_dice} Blank states count as Xs.", sheets, columns=2)
    return Section("Beside expert", [final, Figure("expert-scores", other_dice, [bars])])
