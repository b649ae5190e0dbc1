"""A review in words, and as data."""

from typing import Any

from rollsim.coach.advice import gap_text, interval_data
from rollsim.coach.terminal import say_sentences
from rollsim.games.america.coach.evaluator import Choice
from rollsim.games.america.coach.reviewing import LEAST_MISTAKE, CheckedMistake, Review, TurnReview
from rollsim.games.america.notation.moves import move_text, turn_text
from rollsim.games.america.rules.options import POWERS, caveats
from rollsim.games.america.rules.stepping import turn_name
from rollsim.report.content import Listing
from rollsim.report.terminal import print_listing
from rollsim.text.words import counted
from rollsim.version import FORMAT_VERSION

_EVEN_LUCK = 0.25


def headline(review: Review) -> str:
    if abs(review.luck) < _EVEN_LUCK:
        dice = "The dice were about average"
    else:
        dice = f"The dice {'cost' if review.luck > 0 else 'saved'} {abs(review.luck):.1f} Xs"
    cost = f"{review.loss:.1f} Xs" if review.loss >= 0.05 else "nothing"
    return (
        f"This game scored {counted(review.score, 'X')}, where expert averages "
        f"{review.expected.mean:.1f}. {dice}, and the play cost {cost}."
    )


def comparisons(review: Review) -> list[str]:
    """The score beside `expert`'s, on the same dice and on others."""
    score, scores = review.score, review.expert_scores
    as_bad = int((scores >= score).sum())
    if as_bad in (0, len(scores)):
        place = f"{'none' if as_bad == 0 else 'all'} ended with {score} or more"
    else:
        share = min(max(as_bad / len(scores), 0.001), 0.999)
        place = f"{share:.{0 if 0.01 <= share <= 0.99 else 1}%} ended with {score} or more"
    return [
        f"On the same dice, expert scores {review.expert_score}"
        + (": a weaker move can turn out lucky." if review.expert_score > score else "."),
        f"Of {len(scores):,} games by expert on other dice, {place}. "
        f"It averages {review.expected.text()}.",
    ]


def mistake_sentences(review: Review) -> list[str]:
    if not review.worst:
        return [f"The evaluator finds no move that cost as much as {LEAST_MISTAKE} Xs."]
    return [mistake_sentence(review, checked) for checked in review.worst]


def mistake_sentence(review: Review, checked: CheckedMistake) -> str:
    turn, cost = checked.turn, f"{gap_text(checked.cost)} Xs"
    played, best = _with_powers(review, turn.played), _with_powers(review, turn.best)
    start = f"Turn {turn.number} ({turn_name(turn.number - 1)})"
    if not checked.confirmed:
        found = "are within noise" if checked.cost.sign == 0 else "side with the move played"
        return (
            f"{start}, not confirmed: the evaluator prefers {best} to {played} by "
            f"{turn.mistake:.2f}, but rollouts {found} ({cost})."
        )
    exact = f"exactly {counted(int(checked.cost.mean), 'X')}"
    measure = f"{cost} in rollouts" if checked.rollouts else exact
    return f"{start}, a {checked.grade}: {played} cost {measure}. Better was {best}."


def _with_powers(review: Review, choice: Choice) -> str:
    text = f"[{turn_text(review.map, choice.steps)}]"
    return f"{text} (spending {choice.spends})" if choice.spends else text


def turn_listing(review: Review, with_better: bool) -> Listing:
    flags = {each.turn.number: each.grade for each in review.worst if each.confirmed}
    rows = [
        [
            str(turn.number),
            turn_text(review.map, turn.played.steps),
            turn.played.spends,
            f"{turn.luck:+z.2f}",
            f"{turn.mistake:.2f}" if turn.mistake >= 0.005 else "",
            flags.get(turn.number, ""),
            turn_text(review.map, turn.best.steps) if turn.mistake >= LEAST_MISTAKE else "",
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
            _turn_data(review, checked.turn)
            | interval_data(checked.cost, "cost")
            | {"rollouts": checked.rollouts, "confirmed": checked.confirmed, "grade": checked.grade}
            for checked in review.worst
        ],
        "turns": [_turn_data(review, turn) for turn in review.turns],
        "warnings": caveats(review.game.rules),
    }


def _turn_data(review: Review, turn: TurnReview) -> dict[str, Any]:
    spent = turn.played.before["left"] - turn.played.sheet["left"]
    return {
        "turn": turn.number,
        "played": [move_text(review.map, *step) for step in turn.played.steps],
        "spent": dict(zip(POWERS, spent.tolist(), strict=True)),
        "best": [move_text(review.map, *step) for step in turn.best.steps],
        "luck": turn.luck,
        "loss": turn.loss,
        "mistake": turn.mistake,
    }


def print_review(review: Review) -> None:
    print_listing(turn_listing(review, with_better=False))
    say_sentences(["", headline(review), *comparisons(review), ""])
    say_sentences(mistake_sentences(review), bullet="- " if review.worst else "")
    say_sentences(f"Note: {warning}" for warning in caveats(review.game.rules))
