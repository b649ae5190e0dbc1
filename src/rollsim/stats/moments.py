"""Exact sums over games of several integers and of their products: all that an interval needs."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from rollsim.stats.intervals import UNKNOWN, Estimate, with_margin

ONE = -1  # the index of a last variable, which is 1 in every game
_LIMB_BITS = 32


def moment_sums(variables: Iterable[np.ndarray]) -> np.ndarray:
    """A tally of variables that have a value for each game. Three limbs hold each sum."""
    values = np.array(list(variables), np.int64)
    games = values.shape[1]
    if int(max(values.max(), -values.min())) ** 2 * games >= 2**63:
        values = values.astype(object)
    totals, mask = values.sum(axis=1), (1 << _LIMB_BITS) - 1
    sums = np.block([[values @ values.T, totals[:, None]], [totals, games]])
    upper = sums >> _LIMB_BITS
    return np.array([sums & mask, upper & mask, upper >> _LIMB_BITS], np.int64)


@dataclass(frozen=True)
class Moments:
    """Reads a tally of `moment_sums`."""

    tally: np.ndarray

    def __len__(self) -> int:
        return len(self.tally[0]) - 1

    @property
    def games(self) -> int:
        return self.product(ONE, ONE)

    def product(self, first: int, second: int) -> int:
        limbs = self.tally[:, first, second].tolist()
        return sum(limb << _LIMB_BITS * place for place, limb in enumerate(limbs))

    def sums(self, variable: int = 0) -> tuple[int, int, int]:
        """The games, a variable's total and the total of its squares."""
        return self.weighted((variable, 1))

    def weighted(self, *terms: tuple[int, int]) -> tuple[int, int, int]:
        """The same for a sum of variables, each given with its weight."""
        total = sum(weight * self.product(variable, ONE) for variable, weight in terms)
        squares = sum(v * w * self.product(a, b) for a, v in terms for b, w in terms)
        return self.games, total, squares

    def ratio(self, top: int, bottom: int, family: int = 1) -> Estimate:
        """The ratio of two totals, such as gain over positions, clustered by game."""
        n, y, x = self.games, self.product(top, ONE), self.product(bottom, ONE)
        if not x:
            return UNKNOWN
        *_, residual = self.weighted((top, x), (bottom, -y))
        return with_margin(y / x, n, residual * n, x**4, family)
