"""A review in words, and as data."""

from typing import Any

from rollsim.coach.advice import gap_text, interval_data
from rollsim.coach.terminal import say, say_sentences
from rollsim.games.america.coach.reviewing import LEAST_MISTAKE, CheckedMistake, Review, TurnReview
from rollsim.games.america.notation.moves import move_text, turn_text
from rollsim.games.america.notation.narration import powers_spent
from rollsim.games.america.rules.options import POWERS, caveats
from rollsim.games.america.rules.stepping import turn_name
from rollsim.report.content import Listing
from rollsim.report.terminal import print_listing
from rollsim.text.words import counted
from rollsim.version import FORMAT_VERSION

_EVEN_LUCK = 0.25


def headline(review: Review) -> str:
    accounts = review.accounts
    if abs(accounts.luck) < _EVEN_LUCK:
        dice = "The dice were about average"
    else:
        dice = f"The dice {'cost' if accounts.luck > 0 else 'saved'} {abs(accounts.luck):.1f} Xs"
    play = (
        f"the play cost {accounts.loss:.1f} Xs"
        if accounts.loss >= 0.05
        else "the play cost nothing"
    )
    return (
        f"This game scored {counted(accounts.score, 'X')}, where expert averages "
        f"{accounts.expected:.1f}. {dice}, and {play}."
    )


def comparisons(review: Review) -> list[str]:
    """The score beside `expert`'s, on the same dice and on others."""
    score, scores = review.accounts.score, review.expert_games.scores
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
        f"It averages {review.expert_games.mean.text()}.",
    ]


def mistake_sentences(review: Review) -> list[str]:
    if not review.worst:
        return [f"The evaluator finds no move that cost as much as {LEAST_MISTAKE} Xs."]
    return [mistake_sentence(review, checked) for checked in review.worst]


def mistake_sentence(review: Review, checked: CheckedMistake) -> str:
    turn, cost = checked.turn, f"{gap_text(checked.cost)} Xs"
    played, best = (_with_powers(review, turn, better) for better in (False, True))
    start = f"Turn {turn.number} ({turn_name(turn.number - 1)})"
    if not checked.confirmed:
        found = "are within noise" if checked.cost.sign == 0 else "side with the move played"
        return (
            f"{start}, not confirmed: the evaluator prefers {best} to {played} by "
            f"{turn.mistake:.2f}, but rollouts {found} ({cost})."
        )
    measure = (
        f"{cost} in rollouts"
        if checked.rollouts
        else f"exactly {counted(int(checked.cost.mean), 'X')}"
    )
    return f"{start}, a {checked.grade}: {played} cost {measure}. Better was {best}."


def _with_powers(review: Review, turn: TurnReview, better: bool) -> str:
    choice = turn.best if better else turn.played
    spent = powers_spent(turn.position, choice.sheet)
    text = f"[{turn_text(review.game.rules['map'], choice.steps)}]"
    return f"{text} (spending {spent})" if spent else text


def turn_listing(review: Review, with_better: bool) -> Listing:
    sheet_map, accounts = review.game.rules["map"], review.accounts
    flags = {each.turn.number: each.grade for each in review.worst if each.confirmed}
    rows = [
        [
            str(turn.number),
            turn_text(sheet_map, turn.played.steps),
            powers_spent(turn.position, turn.played.sheet),
            f"{turn.luck:+z.2f}",
            f"{turn.mistake:.2f}" if turn.mistake >= 0.005 else "",
            flags.get(turn.number, ""),
            turn_text(sheet_map, turn.best.steps) if turn.mistake >= LEAST_MISTAKE else "",
        ]
        for turn in accounts.turns
    ]
    rows += [
        ["", "evaluator's revisions", "", "", f"{accounts.loss - accounts.mistakes:z.2f}", "", ""],
        ["", "total", "", f"{accounts.luck:+z.2f}", f"{accounts.loss:z.2f}", "", ""],
    ]
    columns = ["Turn", "Played", "Spends", "Luck", "Loss", "Flag", "The evaluator prefers"]
    width = len(columns) - (not with_better)
    caption = (
        "In Xs, so luck above zero is bad luck. Revisions are what the evaluator corrects in its "
        "own figures when it looks a roll further. Only losses confirmed by rollouts are flagged."
    )
    return Listing(columns[:width], [row[:width] for row in rows], caption)


def review_data(review: Review) -> dict[str, Any]:
    accounts, scores = review.accounts, review.expert_games.scores
    return {
        "format_version": FORMAT_VERSION,
        "score": accounts.score,
        "expected": accounts.expected,
        "luck": accounts.luck,
        "loss": accounts.loss,
        "expert_same_dice": review.expert_score,
        "expert": {
            "games": len(scores),
            **interval_data(review.expert_games.mean, "mean"),
            "share_better": float((scores < accounts.score).mean()),
            "share_worse": float((scores > accounts.score).mean()),
        },
        "mistakes": [
            _turn_data(review, checked.turn)
            | interval_data(checked.cost, "cost")
            | {"rollouts": checked.rollouts, "confirmed": checked.confirmed, "grade": checked.grade}
            for checked in review.worst
        ],
        "turns": [_turn_data(review, turn) for turn in accounts.turns],
        "warnings": caveats(review.game.rules),
    }


def _turn_data(review: Review, turn: TurnReview) -> dict[str, Any]:
    sheet_map = review.game.rules["map"]
    spent = turn.position["left"] - turn.played.sheet["left"]
    return {
        "turn": turn.number,
        "played": [move_text(sheet_map, *step) for step in turn.played.steps],
        "spent": dict(zip(POWERS, spent.tolist(), strict=True)),
        "best": [move_text(sheet_map, *step) for step in turn.best.steps],
        "luck": turn.luck,
        "loss": turn.loss,
        "mistake": turn.mistake,
    }


def print_review(review: Review) -> None:
    print_listing(turn_listing(review, with_better=False))
    say()
    say_sentences([headline(review), *comparisons(review)])
    say()
    say_sentences(mistake_sentences(review), bullet="- " if review.worst else "")
    say_sentences(f"Note: {warning}" for warning in caveats(review.game.rules))
