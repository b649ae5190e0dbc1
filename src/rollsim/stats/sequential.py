"""Playing until a difference is settled, with intervals that stay valid.

These are Jennison and Turnbull's repeated confidence intervals. The results are looked at only at
fixed counts of games, and each look has a share of the 5% risk. The shares add up to less than the
whole (Bonferroni), so all the intervals hold at once, whichever look ends the run.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Literal

from rollsim.stats.intervals import Estimate

Decision = Literal["better", "worse", "equal", "undecided"]

# Before the first look, rare games have had some chance to show.
_FIRST_DECADE = 500, 700, 1000, 1500, 2000, 3000
# So many looks share half of the risk. Each look after them gets ever less of the rest.
_EARLY_LOOKS = 16
# Looks before this take even less, because rare games skew a small sample the most.
_ROUGH_GAMES = 1000
# With twice the games that bring a gap to its margin, it shows about four times in five.
_POWER = 2
_SMALLEST_GAP = 0.1  # of the margin; the size of a smaller one is mere noise


@dataclass(frozen=True)
class Look:
    """A count of games at which the results may stop the run."""

    games: int
    widening: int = 1  # An interval's `family` is multiplied by this.


def looks(most: int, parts: int = 1) -> Iterator[Look]:
    """Up to `most` games, which is the last. So many `parts` of a run share the risk equally."""
    for index in count():
        decade, step = divmod(index, len(_FIRST_DECADE))
        games, place = _FIRST_DECADE[step] * 10**decade, _EARLY_LOOKS + index
        widening = place * (place + 1) / _EARLY_LOOKS * max(_ROUGH_GAMES / games, 1) ** 2
        yield Look(min(games, most), parts * math.ceil(widening))
        if games >= most:
            return


def decision(gain: Estimate, threshold: float | None) -> Decision:
    """A higher gain is better. Without a threshold, nothing but an exact zero is equal."""
    if -(threshold or 0) <= gain.low <= gain.high <= (threshold or 0):
        return "equal"
    return "better" if gain.sign > 0 else "worse" if gain.sign else "undecided"


def is_settled(gap: Estimate, threshold: float | None) -> bool:
    return decision(gap, threshold) != "undecided"


def clear_sign(gain: Estimate, threshold: float | None) -> int:
    """1 if it is better and -1 if it is worse. A gap that is too small to matter has no sign."""
    return 0 if decision(gain, threshold) == "equal" else gain.sign


def gap_to_show(gap: Estimate) -> float:
    """The size that a gap seems to have."""
    return max(abs(gap.mean), _SMALLEST_GAP * gap.margin)


def games_to_settle(gap: Estimate, games: int, threshold: float | None = None) -> int:
    """About how many games in all would settle it, if it is as large as it seems."""
    room = max(gap_to_show(gap), (threshold or 0) - abs(gap.mean))
    return round(float(f"{_POWER * games * max(gap.margin / room, 1) ** 2:.2g}"))
