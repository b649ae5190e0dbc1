"""What a move cost, and its grade. Every screen shows a move's one `Verdict`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from rollsim.coach.choices import Choice
from rollsim.coach.reasons import Reason
from rollsim.stats.intervals import Estimate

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


WIN_SCALE = Scale("of the chance to win", "chance to win", 0.01, 0.04, 0.1, percent=True)


def score_scale(unit: str, spread: float) -> Scale:
    """For a solo game, in parts of the standard deviation of its strong player's scores."""
    mistake = max(float(f"{spread / 8:.1g}"), 0.05)
    return Scale(unit, unit, mistake / 5, mistake, round(3 * mistake, 2))


@dataclass(frozen=True)
class Verdict:
    """A choice beside the best one known. Its cost is charged only if it is beyond noise."""

    scale: Scale
    played: Choice
    best: Choice  # shown as the better move only if `is_mistake`
    gap: Estimate  # how much worse `played` is, rounded as it is shown
    is_estimate: bool
    rollouts: int = 0  # of each move; none for an exact figure or an estimate
    gifts: Sequence[float] = ()  # by seat, what the others gain from it

    @property
    def is_mistake(self) -> bool:
        return self.gap.sign > 0 and not (self.is_estimate and self.gap.mean < self.scale.least)

    @property
    def cost(self) -> float:
        return self.gap.mean if self.is_mistake else 0.0

    @property
    def grade(self) -> str:
        return self.scale.grade(self.cost)

    @cached_property
    def reasons(self) -> list[Reason]:
        return self.played.reasons(self.best) if self.is_mistake else []

    @property
    def figure(self) -> str:
        """The gap, with what it rests on: 'about 0.40', '0.41 ± 0.05' or 'exactly 0.41'."""
        if self.is_estimate:
            return f"about {self.scale.text(max(self.gap.mean, 0))}"
        return ("" if self.rollouts else "exactly ") + self.scale.interval_text(self.gap)

    @property
    def cost_text(self) -> str:
        return f"{self.figure} {self.scale.unit}"
