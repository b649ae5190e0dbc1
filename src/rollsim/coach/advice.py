"""What the coach says, as data and on standard output."""

import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from rich.console import Console
from rich.text import Text

from rollsim.coach.reasons import Reason
from rollsim.report import content, terminal
from rollsim.stats.intervals import Estimate
from rollsim.text.words import listed, printable
from rollsim.version import FORMAT_VERSION

_WIDEST = 100


@dataclass(frozen=True)
class RankedMove:
    move: Any  # a turn as a record has it
    text: str
    expected: Estimate
    gap: Estimate  # how far behind the first move it is, in whatever ranks the moves
    win_chance: Estimate | None = None
    chance: Estimate | None = None  # of ending at or below the target
    own: bool = False  # the player asked about it
    reasons: list[Reason] = field(default_factory=list)


@dataclass(frozen=True)
class Advice:
    picture: Sequence[str | Text]  # the position, as lines for a terminal
    moves: list[RankedMove]  # best first
    columns: dict[str, list[str]]  # what the table shows of each move, by heading
    explanation: list[str]
    method: str
    rollouts: int  # for each move; 0 where the scores are exact
    policy: str
    warnings: list[str]
    target: int | None = None

    def print(self) -> None:
        ranked = enumerate(zip(self.moves, *self.columns.values(), strict=True), 1)
        rows = [
            [str(rank), f"{move.text} (yours)" if move.own else move.text, *cells]
            for rank, (move, *cells) in ranked
        ]
        show(*self.picture, "")
        terminal.print_listing(content.Listing(["", "Move", *self.columns], rows))
        say_sentences(["", *self.explanation])
        for rank, move in enumerate(self.moves[1:], 2):
            if move.reasons:
                say("", f"Why move {rank} is worse than move 1:")
                say_sentences((reason.text for reason in move.reasons), "- ")
        say_sentences(["", self.method])
        say_notes(self.warnings)

    def as_data(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "moves": [_move_data(move) for move in self.moves],
            "explanation": " ".join(self.explanation),
            "method": self.method,
            "policy": self.policy,
            "rollouts": self.rollouts,
            "warnings": self.warnings,
        } | ({} if self.target is None else {"target": self.target})


def with_reasons(moves: list[RankedMove], why: Callable[[int], list[Reason]]) -> list[RankedMove]:
    """`why(row)` tells what makes that move worse than the first.

    A move whose gap is within noise gets no reason. The first move is explained by the reasons
    against the best move that has any.
    """
    reasons = [why(row) if move.gap.sign > 0 else [] for row, move in enumerate(moves)]
    row = next((row for row, found in enumerate(reasons) if found), 0)
    reasons[0] = [
        replace(each, text=f"Move {row + 1} is worse: {each.text[0].lower()}{each.text[1:]}")
        for each in reasons[row]
    ]
    return [replace(move, reasons=found) for move, found in zip(moves, reasons, strict=True)]


def _move_data(move: RankedMove) -> dict[str, Any]:
    data = {"move": move.move, "text": move.text}
    data |= interval_data(move.expected, "expected") | interval_data(move.gap, "gap", "gap_")
    if move.win_chance is not None:
        data |= interval_data(move.win_chance, "win_chance", "win_")
    if move.chance is not None:
        data |= interval_data(move.chance, "chance", "chance_")
    return data | {"own": move.own, "reasons": [reason.text for reason in move.reasons]}


def interval_data(estimate: Estimate, name: str, prefix: str = "") -> dict[str, float]:
    return {name: estimate.mean, f"{prefix}ci_low": estimate.low, f"{prefix}ci_high": estimate.high}


def gap_text(gap: Estimate, percent: bool = False) -> str:
    if gap.margin == 0:
        return f"{gap.mean:.1%}" if percent else f"{gap.mean:.2f}"
    return gap.percent() if percent else gap.text()


def tie_sentence(moves: list[RankedMove]) -> str:
    """Which moves the rollouts cannot tell from the first; empty if none."""
    tied = [str(rank) for rank, move in enumerate(moves, 1) if move.gap.sign == 0]
    if len(tied) < 2:
        return ""
    if len(tied) == 2:
        return f"Moves {listed(tied)} cannot be told apart: the gap is within noise."
    return f"Moves {listed(tied[1:])} cannot be told from move 1: their gaps are within noise."


def say(*lines: str) -> None:
    print(printable("\n".join(lines)), flush=True)


def show(*lines: str | Text) -> None:
    """As `say`, but with the lines' colors if the terminal takes them."""
    console = Console(soft_wrap=not _on_terminal(), force_jupyter=False)
    for line in lines:
        if isinstance(line, Text):
            console.print(line)
        else:
            say(line)


def say_sentences(sentences: Iterable[str], bullet: str = "") -> None:
    """Wrapped on a terminal; one to a line when piped."""
    width = min(shutil.get_terminal_size().columns, _WIDEST) if _on_terminal() else sys.maxsize
    for sentence in sentences:
        say(textwrap.fill(bullet + sentence, width, subsequent_indent=" " * len(bullet)))


def say_notes(warnings: Iterable[str]) -> None:
    say_sentences(f"Note: {warning}" for warning in warnings)


def _on_terminal() -> bool:
    return sys.stdout.isatty()
