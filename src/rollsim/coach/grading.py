"""A reviewed game as data, for any game: each move has one figure, and its grade follows from it.

The figure is what the move cost against the better one in paired rollouts. Whatever chose the
better move did not see those dice. A cost that is within noise is not charged.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, TypeVar

from rollsim.coach.reasons import Reason
from rollsim.stats.intervals import UNKNOWN, Estimate

GRADES = "blunder", "mistake", "slip"


@dataclass(frozen=True)
class Scale:
    """What a game's costs are measured in, and where its grades begin."""

    unit: str  # after a figure
    measure: str  # after 'in'
    least: float  # a move that seems to cost less is not looked into
    mistake: float
    blunder: float
    percent: bool = False

    def grade(self, cost: float) -> str:
        """One of GRADES, or nothing. It goes by the cost as it is shown."""
        shown = self.rounded(cost)
        if shown >= self.mistake:
            return "blunder" if shown >= self.blunder else "mistake"
        return "slip" if shown > 0 else ""

    def rounded(self, figure: float) -> float:
        return round(figure, 3 if self.percent else 2)

    def text(self, figure: float, sign: str = "") -> str:
        shown = self.rounded(figure)
        return f"{shown:{sign}z.1%}" if self.percent else f"{shown:{sign}z.2f}"

    def interval_text(self, estimate: Estimate) -> str:
        """Always with the digits of `text`, so that a figure looks the same everywhere."""
        margin = max(estimate.margin, 0.001 if self.percent else 0.01)
        return self.text(estimate.mean) + (f" ± {self.text(margin)}" if estimate.margin else "")

    def adding_up(self, parts: Mapping[str, float], total: float) -> dict[str, float]:
        """The parts as shown, and the rest as 'unexplained', which make the total to the digit."""
        shown = {name: self.rounded(part) for name, part in parts.items()}
        return shown | {"unexplained": self.rounded(total - sum(shown.values()))}

    def as_shown(self, estimate: Estimate) -> Estimate:
        """Round the mean as it is shown, so that data and text agree, and columns add up."""
        mean = self.rounded(estimate.mean)
        below, above = estimate.mean - estimate.low, estimate.high - estimate.mean
        return Estimate(mean, mean - below, mean + above)


class GradableMove(Protocol):
    @property
    def before(self) -> Any:
        """The position in which it is made."""

    @property
    def text(self) -> str: ...

    @property
    def entry(self) -> Any:
        """As a record holds it."""


AnyMove = TypeVar("AnyMove", bound=GradableMove)


@dataclass(frozen=True)
class GradedTurn(Generic[AnyMove]):
    scale: Scale
    number: int  # from 1, through the whole game
    when: str  # such as 'round 2, turn 1'
    played: AnyMove
    best: AnyMove  # shown as the better move only if `is_mistake`
    luck: float  # what the roll before it added to the result to expect
    loss: float  # how much worse the move made that result, errors included; never shown
    seat: int = 0
    measured: Estimate = UNKNOWN  # `played` against `best`, if they were rolled out
    rollouts: int = 0  # none where `measured` is exact
    reasons: Sequence[Reason] = field(default_factory=list)

    @property
    def before(self) -> Any:
        return self.played.before

    @property
    def was_checked(self) -> bool:
        return self.measured is not UNKNOWN

    @property
    def is_mistake(self) -> bool:
        return self.measured.sign > 0

    @property
    def cost(self) -> float:
        """The move's one figure."""
        return self.measured.mean if self.is_mistake else 0.0

    @property
    def grade(self) -> str:
        return self.scale.grade(self.cost)


class GradedGame(Generic[AnyMove]):
    scale: Scale
    players: list[str]  # by seat; a name is empty where the game has one player
    scores: list[int]
    lucks: list[float]
    turns: list[GradedTurn[AnyMove]]

    def mistakes(self, seat: int | None = None) -> list[GradedTurn[AnyMove]]:
        """The costliest first."""
        found = (turn for turn in self.turns if turn.is_mistake and seat in (None, turn.seat))
        return sorted(found, key=lambda turn: -turn.cost)

    def cost(self, seat: int | None = None) -> float:
        return self.scale.rounded(sum((turn.cost for turn in self.mistakes(seat)), 0.0))
