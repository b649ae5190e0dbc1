"""A review in words, on the terminal and as JSON data."""

from collections import Counter
from typing import Any

from rollsim.coach.advice_text import interval_data
from rollsim.coach.grading import GRADES
from rollsim.coach.reviewing import GradedTurn, Review
from rollsim.coach.terminal import say, say_notes, say_sentences
from rollsim.report import terminal
from rollsim.report.content import Listing
from rollsim.text.words import counted, listed
from rollsim.version import FORMAT_VERSION

NO_MISTAKES = "No move is shown to have cost anything."
UNEXPLAINED = (
    "What is unexplained is not charged to anyone: it is rounding, the error of any estimates, and "
    "differences between moves that are too small to measure."
)
PARTS = {
    "expected": "At the start",
    "luck": "Luck",
    "mistakes": "Own mistakes",
    "gifts": "Others' mistakes",
    "unexplained": "Unexplained",
}


def grade_counts(mistakes: list[GradedTurn]) -> str:
    """Such as '1 blunder and 3 slips'."""
    counts = Counter(turn.verdict.grade for turn in mistakes)
    return listed(counted(counts[grade], grade) for grade in GRADES if counts[grade])


def headline(review: Review) -> str:
    history, scale = review.history, review.scale
    if not review.setting.is_solo:
        winners = listed(history.seat_name(seat) for seat in review.seats if review.results[seat])
        return (
            f"S{winners[1:]} {'won' if max(review.results) == 1 else 'shared the win'}. "
            f"In order of seats, the game ended {' to '.join(map(str, history.scores))}."
        )
    luck, sign = review.lucks[0], review.setting.sign
    effect = "cost" if sign * luck < 0 else ("added" if sign > 0 else "saved")
    dice = f"{effect} {scale.text(abs(luck))} {scale.unit}"
    play = "no mistake was found"
    if mistakes := review.mistakes():
        play = f"the play cost {scale.text(review.cost())} {scale.unit}: {grade_counts(mistakes)}"
    dice = "were about average" if abs(luck) < scale.mistake else dice
    has_dice = any(step.is_chance for step in history.steps)
    course = f"The dice {dice}, and {play}" if has_dice else f"{play[0].upper()}{play[1:]}"
    return (
        f"This game scored {review.setting.score_text(history.scores[0])}, where "
        f"{review.judge.player.policy} averages {scale.text(review.expected[0].mean)}. {course}."
    )


def findings(review: Review) -> list[str]:
    """Each seat's mistakes or, in solo play, the score beside the strong player's."""
    if not review.setting.is_solo:
        return [_seat_sentence(review, seat) for seat in review.seats]
    return [*filter(None, [same_dice_sentence(review)]), other_dice_sentence(review)]


def _seat_sentence(review: Review, seat: int) -> str:
    name, scale = review.history.seat_name(seat), review.scale
    if not (mistakes := review.mistakes(seat)):
        return f"No mistake was found in the play of {name}."
    cost = f"{scale.text(review.cost(seat))} {scale.unit}"
    return f"The play of {name} cost it {cost}: {grade_counts(mistakes)}."


def same_dice_sentence(review: Review) -> str:
    if not review.rival:
        return ""
    score = review.rival.scores[0]
    is_worse = review.setting.sign * (score - review.history.scores[0]) < 0
    remark = ": a weaker move can turn out lucky" if is_worse else ""
    return f"On the same dice, {review.judge.player.policy} scores {score}{remark}."


def other_dice_sentence(review: Review) -> str:
    score, scores = review.history.scores[0], review.judge.own_games.scores.ravel()
    as_bad = int((review.setting.sign * (scores - score) <= 0).sum())
    share = min(max(as_bad / len(scores), 0.001), 0.999)
    some = f"{share:.{0 if 0.01 <= share <= 0.99 else 1}%}"
    return (
        f"Of {len(scores):,} games by {review.judge.player.policy} on other dice, "
        f"{ {0: 'none', len(scores): 'all'}.get(as_bad, some) } ended with {score} or "
        f"{'less' if review.setting.sign > 0 else 'more'}. "
        f"It averages {review.scale.interval_text(review.expected[0])}."
    )


def mistake_sentence(review: Review, turn: GradedTurn) -> str:
    verdict = turn.verdict
    played, best = (
        f"[{choice.text}]" + (f" (spending {choice.spends})" if choice.spends else "")
        for choice in (verdict.played, verdict.best)
    )
    when = f" ({verdict.played.when})" if verdict.played.when else ""
    who = "" if review.setting.is_solo else f" by seat {turn.seat + 1}"
    return (
        f"{turn_noun(review)} {turn.number}{when}, a {verdict.grade}{who}: {played} cost "
        f"{verdict.cost_text}. Better was {best}."
    )


def turn_noun(review: Review) -> str:
    return "Turn" if review.history.has_whole_turns else "Move"


def luck_sentence(review: Review) -> str:
    luck = "good" if review.setting.sign > 0 else "bad"
    return f"Luck and cost are in {review.scale.measure}, so luck above zero is {luck} luck."


def turn_listing(review: Review) -> Listing:
    text = review.scale.text
    rows = [
        {
            turn_noun(review): str(turn.number),
            "Round": str(turn.verdict.played.details.get("round", "")),
            "Seat": "" if review.setting.is_solo else str(turn.seat + 1),
            "Played": turn.verdict.played.text,
            "Luck": text(turn.luck, "+") if turn.luck else "",
            "Cost": text(turn.verdict.cost) if turn.verdict.cost else "",
            "Grade": turn.verdict.grade,
            "Spends": turn.verdict.played.spends,
        }
        for turn in review.turns
    ]
    headings = [name for name in (rows[0] if rows else ()) if any(row[name] for row in rows)]
    caption = (
        f"{luck_sentence(review)} A move's luck is that of the dice before it, and its cost is "
        "shown only if it is beyond noise. Any dice that end the game count toward the last move."
    )
    return Listing(headings, [[row[name] for name in headings] for row in rows], caption)


def parts_listing(review: Review) -> Listing:
    """How each seat's result came about."""
    parts, text = [review.parts(seat) for seat in review.seats], review.scale.text
    rows = [
        [PARTS[name], *(text(each[name], "" if name == "expected" else "+") for each in parts)]
        for name in parts[0]
    ]
    rows.append(["Result", *map(text, review.results)])
    if review.setting.is_solo:
        return Listing(["The score", review.scale.unit], rows, UNEXPLAINED)
    caption = f"Costs can add up to over 100%, as luck and rivals give chances back. {UNEXPLAINED}"
    return Listing(["Chance to win", *map(review.history.seat_name, review.seats)], rows, caption)


def method(review: Review) -> list[str]:
    scale, policy, is_solo = review.scale, review.judge.player.policy, review.setting.is_solo
    figure = "the final score to expect" if is_solo else "a chance to win"
    basis = f"Every figure is {figure} if {policy} played on{'' if is_solo else ' in every seat'}."
    costs = (
        f"Where an instant estimate prefers another move by {scale.text(scale.least)} or more, "
        f"{policy} plays on from both many times, on other dice that are the same for both. The "
        "difference is the move's cost, which is charged only if its whole 95% interval is above "
        "zero."
    )
    if review.judge.rollout_count(review.history.start) == 1:
        costs = (
            "The game is solved, so a move's cost is exactly how much worse it is than the best."
        )
    return [
        f"{basis} The luck of a roll is that figure after it, less the figure before it.",
        f"{costs} A mistake costs at least {scale.text(scale.mistake)} {scale.unit}, and a blunder "
        f"{scale.text(scale.blunder)}. Anything less is a slip.",
    ]


def warnings(review: Review) -> list[str]:
    return [*review.history.warnings, *review.judge.notes]


def print_review(review: Review) -> None:
    for listing in turn_listing(review), parts_listing(review):
        if listing.rows:
            terminal.print_listing(listing)
            say("")
    say_sentences([headline(review), *findings(review), ""])
    for turn in review.mistakes():
        say_sentences([mistake_sentence(review, turn)], bullet="- ")
        say_sentences((reason.text for reason in turn.verdict.reasons), bullet="    ")
    say_sentences([*([] if review.mistakes() else [NO_MISTAKES]), "", method(review)[0]])
    say_notes(warnings(review))


def review_data(review: Review) -> dict[str, Any]:
    checked = [turn for turn in review.turns if turn.verdict.rollouts or turn.verdict.cost]
    checked.sort(key=lambda turn: (-turn.verdict.cost, -turn.verdict.gap.mean))
    return {
        "format_version": FORMAT_VERSION,
        **(_solo_data(review) if review.setting.is_solo else _table_data(review)),
        "mistakes": [_turn_data(review, turn) | _cost_data(turn) for turn in checked],
        "turns": [_turn_data(review, turn) for turn in review.turns],
        "policy": review.judge.player.policy,
        "warnings": warnings(review),
    }


def _solo_data(review: Review) -> dict[str, Any]:
    score, scores, sign = (
        review.history.scores[0],
        review.judge.own_games.scores,
        review.setting.sign,
    )
    expected, luck = review.expected[0], review.lucks[0]
    return {
        "score": score,
        "expected": expected.mean,
        "luck": luck,
        "loss": sign * (expected.mean + luck - score),
        "cost": review.cost(),
        "unexplained": score - expected.mean - luck + sign * review.cost(),
        **({"expert_same_dice": review.rival.scores[0]} if review.rival else {}),
        "expert": {
            "games": scores.size,
            **interval_data(expected, "mean"),
            "share_better": float((sign * scores > sign * score).mean()),
            "share_worse": float((sign * scores < sign * score).mean()),
        },
    }


def _table_data(review: Review) -> dict[str, Any]:
    scores = review.history.scores
    seats = [
        {"seat": seat + 1, "name": review.player(seat), "score": scores[seat]}
        | {"result": review.results[seat], "cost": review.cost(seat)}
        | {name: part for name, part in review.parts(seat).items() if name != "mistakes"}
        for seat in review.seats
    ]
    return {"scores": scores, "seats": seats}


def _turn_data(review: Review, turn: GradedTurn) -> dict[str, Any]:
    verdict = turn.verdict
    return {
        "turn": turn.number,
        **({} if review.setting.is_solo else {"seat": turn.seat + 1}),
        "played": verdict.played.entry,
        "best": verdict.best.entry,
        "luck": turn.luck,
        "loss": turn.loss,
        "mistake": verdict.cost,
        "grade": verdict.grade,
    } | verdict.played.details


def _cost_data(turn: GradedTurn) -> dict[str, Any]:
    verdict = turn.verdict
    return interval_data(verdict.gap, "cost") | {
        "rollouts": verdict.rollouts,
        "confirmed": verdict.is_mistake,
        "grade": verdict.grade or ("overturned" if verdict.gap.sign else "within noise"),
        "reasons": [reason.text for reason in verdict.reasons],
        "kinds": [reason.kind for reason in verdict.reasons],
    }
