"""What the reviews of all games say of their mistakes, in words and as data."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from rollsim.coach.advice import interval_data, say_sentences
from rollsim.coach.grading import GRADES, GradedGame, GradedTurn
from rollsim.engine.game import RuleNote
from rollsim.report.content import (
    Block,
    Bullets,
    Chapter,
    Figure,
    Finding,
    Listing,
    Paragraph,
    Report,
    Section,
)
from rollsim.text.words import counted, listed

MOST_DRAWN = 6
NO_MISTAKES = "No move is shown to have cost anything."
UNEXPLAINED = (
    "What is unexplained is not charged to anyone: it is the error of these estimates, and "
    "differences between moves that are too small to measure."
)

Sentence = Callable[[GradedTurn[Any]], str]


def grade_counts(mistakes: list[GradedTurn[Any]]) -> str:
    """Such as '1 blunder and 3 slips'."""
    counts = Counter(turn.grade for turn in mistakes)
    return listed(counted(counts[grade], grade) for grade in GRADES if counts[grade])


def cost_text(turn: GradedTurn[Any]) -> str:
    exactly = "" if turn.rollouts else "exactly "
    return f"{exactly}{turn.scale.interval_text(turn.measured)} {turn.scale.unit}"


def print_mistakes(game: GradedGame[Any], sentence: Sentence) -> None:
    for turn in game.mistakes():
        say_sentences([sentence(turn)], bullet="- ")
        say_sentences((reason.text for reason in turn.reasons), bullet="    ")
    if not game.mistakes():
        say_sentences([NO_MISTAKES])


def mistake_blocks(
    game: GradedGame[Any], sentence: Sentence, draw: Callable[[GradedTurn[Any]], list[Figure]]
) -> list[Block]:
    """Every mistake with its reasons, the costliest first and with pictures."""
    blocks: list[Block] = []
    for rank, turn in enumerate(game.mistakes()):
        blocks.append(Paragraph(sentence(turn)))
        blocks += [Bullets([reason.text for reason in turn.reasons])] if turn.reasons else []
        blocks += draw(turn) if rank < MOST_DRAWN else []
    return blocks or [Paragraph(NO_MISTAKES)]


def rules_section(notes: Iterable[RuleNote], title: str = "Rules") -> Section:
    rows = [[note.option, note.value, note.standing, note.about] for note in notes]
    return Section(title, [Listing(["Option", "Value", "Standing", "Meaning"], rows)])


def method_section(paragraphs: Iterable[str]) -> Section:
    return Section("Method", [Paragraph(text) for text in paragraphs])


def game_report(
    name: str,
    subtitle: str,
    headline: str,
    *,
    findings: Iterable[str],
    sections: list[Section],
    data: dict[str, Any],
    notes: Iterable[RuleNote],
    method: Iterable[str],
) -> Report:
    """The report on the one game in the file `name`. Its warnings are those in `data`."""
    lead: list[Block] = [Paragraph(headline, "answer")]
    listed_findings = [Finding(text) for text in findings]
    return Report(
        title=f"Review of {name}",
        subtitle=subtitle,
        warnings=data["warnings"],
        summary=Listing([], []),
        chapters=[Chapter("review", "Luck and mistakes", listed_findings, sections, lead, data)],
        appendix=[rules_section(notes), method_section(method)],
    )


def turn_data(turn: GradedTurn[Any]) -> dict[str, Any]:
    return {
        "turn": turn.number,
        "played": turn.played.entry,
        "best": turn.best.entry,
        "luck": turn.luck,
        "loss": turn.loss,
        "mistake": turn.cost,
        "grade": turn.grade,
    }


def mistakes_data(
    game: GradedGame[Any], data_of: Callable[[GradedTurn[Any]], dict[str, Any]]
) -> list[dict[str, Any]]:
    """The mistakes, and then the moves that rollouts cleared."""
    cleared = [turn for turn in game.turns if turn.was_checked and not turn.is_mistake]
    return [
        data_of(turn)
        | interval_data(turn.measured, "cost")
        | {
            "rollouts": turn.rollouts,
            "confirmed": turn.is_mistake,
            "grade": turn.grade or ("overturned" if turn.measured.sign else "within noise"),
            "reasons": [reason.text for reason in turn.reasons],
            "kinds": [reason.kind for reason in turn.reasons],
        }
        for turn in game.mistakes() + sorted(cleared, key=lambda turn: -turn.measured.mean)
    ]
