"""What a game's coach hands to `review` for one record."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, Protocol

from rollsim.coach.grading import GradedGame, GradedTurn
from rollsim.engine.game import RuleNote
from rollsim.engine.table import Rules
from rollsim.errors import InputError
from rollsim.report.content import Report


class UnfinishedGameError(InputError):
    """A legal record that stops before the end."""


class Teller(Protocol):
    """How a game tells its review."""

    def print_review(self, review: Any) -> None: ...

    def review_data(self, review: Any) -> dict[str, Any]: ...

    def review_report(self, review: Any, name: str) -> Report: ...

    def mistake_sentence(self, turn: GradedTurn[Any]) -> str: ...


@dataclass(frozen=True)
class FinishedGame:
    """What a game's coach makes of a record."""

    rules: Rules
    moves: Hashable  # the moves and dice, by which a repeated record is known
    notes: list[RuleNote]
    warnings: list[str]
    # It is given a review under the same rules, if there is one, and may reuse its work.
    grade: Callable[[Any], GradedGame[Any]]
    teller: Teller
