"""What to say of a gap that is not clear of zero: how large it may be, and what would show it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import ROUND_UP, Context, Decimal

from rollsim.runner.outcomes import Metric
from rollsim.stats.intervals import Estimate
from rollsim.stats.sequential import decision, games_to_settle, gap_to_show
from rollsim.text.words import listed


@dataclass(frozen=True)
class GapWords:
    """For gaps in one metric, after so many games."""

    metric: Metric
    score_unit: str
    games: int
    threshold: float | None = None  # the smallest difference that matters, if one was given

    def is_equal(self, gap: Estimate) -> bool:
        return decision(gap, self.threshold) == "equal"

    def verdict(self, *gaps: Estimate) -> str:
        return "equal" if all(map(self.is_equal, gaps)) else "undecided"

    def outlook(self, gap: Estimate, *pair: str) -> str:
        """A sentence about a gap that has an interval, and that is equal or undecided.

        `pair` names the two, where the sentence before leaves open which are meant.
        """
        they, between = listed(pair) or "They", f" between {listed(pair)}" if pair else ""
        if not gap.margin:
            return f"{they} play alike, so no number of games would tell them apart."
        if self.threshold and self.is_equal(gap):
            limit = self._size(self.threshold, Context(12))
            return f"{they} are equal for your purposes: any gap is within {limit}."
        bound = self._size(max(gap.high, -gap.low), Context(2, ROUND_UP))
        games = games_to_settle(gap, self.games, self.threshold)
        text, would = f"Any gap{between} is at most {bound}", f"about {games:,} games would"
        if self.threshold:
            return f"{text}, and {would} settle it."
        if gap_to_show(gap) > abs(gap.mean):
            return f"{text}, and {would} show one a tenth of that size."
        return f"{text}. If the gap seen so far is real, {would} show it."

    def caution(self, gap: Estimate) -> str:
        """For a gap that is clear: a sentence if it seems to be under the threshold, else none."""
        if not self.threshold or abs(gap.mean) >= self.threshold:
            return ""
        limit = self._size(self.threshold, Context(12))
        return f"That may be too small to matter, as it seems to be under your {limit}."

    def nearest(self, gaps: Mapping[tuple[str, str], Estimate], is_named: bool = False) -> str:
        """The outlook of the pair that the fewest games would settle, if any is undecided."""

        def games(pair: tuple[str, str]) -> float:
            gap = gaps[pair]
            return (
                math.inf if self.is_equal(gap) else games_to_settle(gap, self.games, self.threshold)
            )

        pair = min(gaps, key=games)
        return self.outlook(gaps[pair], *(pair if is_named or len(gaps) > 1 else ()))

    def _size(self, size: float, rounding: Context) -> str:
        is_score = self.metric == "score"
        figure = rounding.normalize(Decimal(str(size)) * (1 if is_score else 100))
        return f"{figure:f} {self.score_unit if is_score else 'percentage points'}"
