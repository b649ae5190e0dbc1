"""How far a game has got, guessed from the marks on its sheet."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from rollsim.games.america.rules.position import TURNS_PER_ROUND, WILD

_DICE_PER_ROUND = 2 * TURNS_PER_ROUND


class Progress(NamedTuple):
    round: int
    used: int  # dice, in this round
    dupes: int  # spent


def likely_progress(
    marks: int, rounds: Sequence[int], used: Sequence[int], dupes: Sequence[int]
) -> Progress:
    """Choose the allowed values that best explain the marks, with the fewest dupes."""

    def misfit(at: Progress) -> tuple[bool, int, int]:
        dice = (at.round - 1) * _DICE_PER_ROUND + at.used
        # A die may have been skipped, but no mark can come from nowhere.
        unexplained = marks - dice - at.dupes
        return at.dupes > dice, 2 * abs(unexplained) + (unexplained > 0), at.dupes

    return min((Progress(r, u, d) for r in rounds for u in used for d in dupes), key=misfit)


def possible_used(waiting: int) -> range:
    """A lone die may be half a turn, or may still lack its partner."""
    return range(0, _DICE_PER_ROUND, 2 if waiting >= 2 else 1)


def likely_colors(
    regions: Iterable[int], progress: Progress, waiting: Collection[int]
) -> list[int]:
    """Guess this round's used dice: those whose regions are ahead, and the wild for any excess."""
    counts, finished = Counter(regions), progress.round - 1
    ahead = [counts[color] - finished for color in range(WILD)]
    ahead.append(sum(max(each - 1, 0) for each in ahead) - finished - progress.dupes)
    free = (color for color in range(WILD + 1) if color not in waiting)
    return sorted(sorted(free, key=lambda color: -ahead[color])[: progress.used])
