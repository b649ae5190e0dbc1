"""A review as a report with pictures."""

from collections.abc import Iterable
from itertools import accumulate

import numpy as np

from rollsim.coach import review_text
from rollsim.coach.reviewing import Review
from rollsim.engine.game import RuleNote
from rollsim.report import content
from rollsim.report.charts import Bars, Curves, Series
from rollsim.report.content import Block, Bullets, Figure, Listing, Paragraph, Section

_MOST_DRAWN = 6
_MOST_BARS = 20


def review_report(review: Review, name: str) -> content.Report:
    """`name` is what the record's file is called."""
    game = review.setting.game
    sections = [
        Section("The course of the game", [_course(review), review_text.parts_listing(review)]),
        Section("The mistakes", _mistakes(review)),
        *([_beside_strong_player(review)] if review.setting.is_solo else []),
        Section(
            f"Every {review_text.turn_noun(review).lower()}", [review_text.turn_listing(review)]
        ),
    ]
    lead: list[Block] = [Paragraph(review_text.headline(review), "answer")]
    findings = [content.Finding(text) for text in review_text.findings(review)]
    data = review_text.review_data(review)
    better = "Fewer" if game.lower_is_better else "More"
    return content.Report(
        title=f"Review of {name}",
        subtitle=f"One game of {game.title}. {better} {game.score_unit} are better.",
        warnings=data["warnings"],
        summary=Listing([], []),
        chapters=[content.Chapter("review", "Luck and mistakes", findings, sections, lead, data)],
        appendix=[rules_section(review.setting.notes), method_section(review_text.method(review))],
    )


def rules_section(notes: Iterable[RuleNote], title: str = "Rules") -> Section:
    rows = [[note.option, note.value, note.standing, note.about] for note in notes]
    listing = Listing(["Option", "Value", "Standing", "Meaning"], rows)
    return Section(title, [listing if rows else Paragraph("The game has no options.")])


def method_section(paragraphs: Iterable[str]) -> Section:
    return Section("Method", [Paragraph(text) for text in paragraphs])


def _mistakes(review: Review) -> list[Block]:
    blocks: list[Block] = []
    for rank, turn in enumerate(review.mistakes()):
        verdict = turn.verdict
        blocks.append(Paragraph(review_text.mistake_sentence(review, turn)))
        blocks += [Bullets([reason.text for reason in verdict.reasons])] if verdict.reasons else []
        if rank < _MOST_DRAWN:
            blocks += verdict.played.drawn_beside(verdict.best, turn.number)
    return blocks or [Paragraph(review_text.NO_MISTAKES)]


def _course(review: Review) -> Figure:
    made = [float(number) for number in range(len(review.course))]
    across = f"{review_text.turn_noun(review)}s played"
    if not review.setting.is_solo:
        series = [
            Series(review.history.seat_name(seat), chances.tolist(), look="line")
            for seat, chances in enumerate(review.course.T)
        ]
        chart = Curves(made, series, across, "Chance to win", percent=True)
        caption = "Each seat's chance to win after every move."
        return Figure("course", caption, [chart], is_narrow=True)
    start, sign = review.expected[0].mean, review.setting.sign
    both = accumulate((t.luck - sign * t.verdict.cost for t in review.turns), initial=start)
    luck = accumulate((turn.luck for turn in review.turns), initial=start)
    series = [Series("luck and mistakes", list(both)), Series("luck alone", list(luck))]
    chart = Curves(made, series, across, f"Final {review.scale.unit} to expect", reference=start)
    caption = (
        "The final score to expect as the game went on, but for what is unexplained. The distance "
        "between the lines is what mistakes had cost so far; the level line is the outlook before "
        "the first roll."
    )
    return Figure("course", caption, [chart], is_narrow=True)


def _beside_strong_player(review: Review) -> Section:
    policy, score = review.judge.player.policy, review.history.scores[0]
    scores = review.judge.own_games.scores.ravel()
    low, high = min(int(scores.min()), score), max(int(scores.max()), score)
    width = (high - low) // _MOST_BARS + 1
    counts = np.bincount((scores - low) // width, minlength=(high - low) // width + 1)
    names = [
        f"{first}\nthis game" if first <= score < first + width else str(first)
        for first in range(low, high + 1, width)
    ]
    across = f"Final {review.scale.unit}" + (f", in steps of {width}" if width > 1 else "")
    shares = [Series(policy, (counts / len(scores)).tolist())]
    bars = Bars(names, shares, across, "Share of games", percent=True)
    figures = [
        review.history.final_figure(review_text.same_dice_sentence(review)),
        Figure("expert-scores", review_text.other_dice_sentence(review), [bars], is_narrow=True),
    ]
    return Section(f"Beside {policy}", [figure for figure in figures if figure])
