"""The best of several candidates, and those that cannot be told from it."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Generic, TypeVar

from rollsim.stats.intervals import Estimate, cautious_difference
from rollsim.stats.sequential import clear_sign

_Item = TypeVar("_Item")


class Standings(Generic[_Item]):
    """Candidates from the highest `utility` down. Equal ones keep their order.

    `difference(first, second, family)` is the first's lead, with an interval so wide that `family`
    of them hold at once. The best is picked after the fact, so the family is every pair, in each of
    `repeats` such standings. A lead that is surely within the `threshold` is a tie.
    """

    def __init__(
        self,
        candidates: Iterable[_Item],
        utility: Callable[[_Item], float],
        difference: Callable[[_Item, _Item, int], Estimate],
        repeats: int = 1,
        threshold: float | None = None,
    ) -> None:
        self._threshold = threshold
        self.ranked = sorted(candidates, key=lambda each: -utility(each))
        self._difference, self._family = difference, math.comb(len(self.ranked), 2) * repeats

    @property
    def best(self) -> _Item:
        return self.ranked[0]

    @property
    def tied(self) -> list[_Item]:
        """The others that cannot be told from the best, in the order of rank."""
        return [other for other in self.ranked[1:] if self.sign(self.best, other) <= 0]

    def tied_with(self, candidate: _Item) -> list[_Item]:
        others = (other for other in self.ranked if other != candidate)
        return [other for other in others if not self.sign(candidate, other)]

    def sign(self, candidate: _Item, other: _Item) -> int:
        return clear_sign(self.lead(candidate, other), self._threshold)

    def lead(self, candidate: _Item, other: _Item) -> Estimate:
        return self._difference(candidate, other, self._family)


def leaders(estimates: Sequence[Estimate]) -> list[int]:
    """The indexes of the highest and of those whose intervals reach its own, in rising order."""
    standings = Standings(
        range(len(estimates)),
        lambda index: estimates[index].mean,
        lambda first, second, _family: cautious_difference(estimates[first], estimates[second]),
    )
    return sorted([standings.best, *standings.tied])
