"""Exact sums over games of several integers and of their products: all that an interval needs."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from rollsim.stats.intervals import Estimate, mean_of

ONE = -1  # the index of a last variable, which is 1 in every game
_LIMB_BITS = 32


def moment_sums(variables: Iterable[np.ndarray]) -> np.ndarray:
    """The sums of variables that have a value for each game. Three limbs hold each sum."""
    values = _exact(np.array(list(variables), np.int64))
    totals = values.sum(axis=1)
    return _limbs(np.block([[values @ values.T, totals[:, None]], [totals, values.shape[1]]]))


def pair_sums(values: np.ndarray, sizes: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """The limbs of only these pairs' products and, last, the games in which each pair differed.

    `values` are by variable and game. Each is a total over `sizes` seats, and differs by its mean.
    """
    values, listed = _exact(values), pairs.tolist()
    means = values if sizes.min() == sizes.max() else values / sizes[:, None]
    products = np.array([values[first] @ values[second] for first, second in listed], values.dtype)
    differing = [np.count_nonzero(means[first] != means[second]) for first, second in listed]
    return np.vstack([_limbs(products), differing])


def _exact(values: np.ndarray) -> np.ndarray:
    """As Python's integers, if sums of their products could overflow numpy's."""
    is_huge = int(max(values.max(), -values.min())) ** 2 * values.shape[1] >= 2**63
    return values.astype(object) if is_huge else values


def _limbs(sums: np.ndarray) -> np.ndarray:
    upper, mask = sums >> _LIMB_BITS, (1 << _LIMB_BITS) - 1
    return np.array([sums & mask, upper & mask, upper >> _LIMB_BITS], np.int64)


def differing_games(values: np.ndarray) -> np.ndarray:
    """Counts of the games in which each two variables differ, from values by variable and game."""
    counts = np.zeros((len(values), len(values)), np.int64)
    for index, own in enumerate(values):
        counts[index, :index] = [np.count_nonzero(row) for row in values[:index] != own]
    return counts + counts.T


@dataclass(frozen=True)
class Moments:
    """Reads the result of `moment_sums`."""

    packed: np.ndarray

    def __len__(self) -> int:
        return len(self.packed[0]) - 1

    @property
    def games(self) -> int:
        return self.product(ONE, ONE)

    def product(self, first: int, second: int) -> int:
        limbs = self.packed[:, first, second].tolist()
        return sum(limb << _LIMB_BITS * place for place, limb in enumerate(limbs))

    def sums(self, variable: int = 0) -> tuple[int, int, int]:
        """The games, a variable's total and the total of its squares."""
        return self.weighted((variable, 1))

    def weighted(self, *terms: tuple[int, int]) -> tuple[int, int, int]:
        """The same for a sum of variables, each given with its weight."""
        total = sum(weight * self.product(variable, ONE) for variable, weight in terms)
        squares = sum(v * w * self.product(a, b) for a, v in terms for b, w in terms)
        return self.games, total, squares

    def variance(self, variable: int) -> float:
        games, total, squares = self.sums(variable)
        return (games * squares - total**2) / games**2

    def per(self, bottom: int, *terms: tuple[int, int]) -> tuple[int, int, int]:
        """What `mean_of` needs to divide a sum of variables by the variable `bottom`."""
        products = sum(weight * self.product(variable, bottom) for variable, weight in terms)
        return self.product(bottom, ONE), products, self.product(bottom, bottom)

    def ratio(self, top: int, bottom: int, family: int = 1) -> Estimate:
        """The ratio of two totals, such as gain over positions, clustered by game."""
        return mean_of(*self.sums(top), family, per=self.per(bottom, (top, 1)))
