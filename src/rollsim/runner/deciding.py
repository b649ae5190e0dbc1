"""Playing some tables until the comparisons among them are settled, as a study may."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from rollsim.engine.table import Table
from rollsim.runner.outcomes import Outcomes
from rollsim.runner.stages import Runner
from rollsim.stats.intervals import Estimate
from rollsim.stats.sequential import is_settled, looks


def play_until_decided(
    runner: Runner,
    title: str,
    tables: Sequence[Table],
    most: int,
    seed: int,
    gaps: Callable[[Outcomes], Iterable[Estimate]],
    threshold: float,
    partners: Mapping[int, Iterable[int]] | None = None,
) -> Outcomes:
    """As `Runner.play`, until each of the `gaps` is clear of zero or within the threshold.

    Every interval of the outcomes allows for the stopping. To make several gaps hold at once,
    give each its `family`, as usual.
    """
    for look in looks(most):
        outcomes = runner.play(title, tables, look.games, seed, partners).widened(look.widening)
        if all(is_settled(gap, threshold) for gap in gaps(outcomes)):
            break
    return outcomes
