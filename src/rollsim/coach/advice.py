"""What the coach says, as data and on standard output."""

import shutil
import sys
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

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


@dataclass(frozen=True)
class Advice:
    picture: list[str]  # the position, as lines for a terminal
    moves: list[RankedMove]  # best first
    columns: dict[str, list[str]]  # what the table shows of each move, by heading
    explanation: list[str]
    method: str
    rollouts: int  # for each move; 0 where the scores are exact
    policy: str
    warnings: list[str]

    def print(self) -> None:
        ranked = enumerate(zip(self.moves, *self.columns.values(), strict=True), 1)
        rows = [[str(rank), move.text, *cells] for rank, (move, *cells) in ranked]
        say(*self.picture, "")
        terminal.print_listing(content.Listing(["", "Move", *self.columns], rows))
        notes = (f"Note: {warning}" for warning in self.warnings)
        say_sentences(["", *self.explanation, "", self.method, *notes])

    def as_data(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "moves": [_move_data(move) for move in self.moves],
            "explanation": " ".join(self.explanation),
            "method": self.method,
            "policy": self.policy,
            "rollouts": self.rollouts,
            "warnings": self.warnings,
        }


def _move_data(move: RankedMove) -> dict[str, Any]:
    data = {"move": move.move, "text": move.text}
    data |= interval_data(move.expected, "expected") | interval_data(move.gap, "gap", "gap_")
    if move.win_chance is not None:
        data |= interval_data(move.win_chance, "win_chance", "win_")
    return data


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


def say_sentences(sentences: Iterable[str], bullet: str = "") -> None:
    """Wrapped on a terminal; one to a line when piped."""
    width = min(shutil.get_terminal_size().columns, _WIDEST) if sys.stdout.isatty() else sys.maxsize
    for sentence in sentences:
        say(textwrap.fill(bullet + sentence, width, subsequent_indent=" " * len(bullet)))
