"""Estimates with 95% intervals, from exact sums over independent games."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

ALPHA = 0.05
FEWEST_GAMES = 30  # an interval from fewer is too rough to carry a verdict


@dataclass(frozen=True)
class Estimate:
    """A value and its interval. The bounds are NaN where there are too few games to tell."""

    mean: float
    low: float
    high: float

    @property
    def margin(self) -> float:
        return (self.high - self.low) / 2

    @property
    def reach(self) -> float:
        """The distance to the farther bound."""
        return max(self.high - self.mean, self.mean - self.low)

    @property
    def sign(self) -> int:
        """1 or -1 if the whole interval is on that side of zero; 0 if it is within noise."""
        return int(self.low > 0) - int(self.high < 0)

    def scaled(self, factor: float) -> "Estimate":
        low, high = (self.low, self.high) if factor >= 0 else (self.high, self.low)
        return Estimate(self.mean * factor, low * factor, high * factor)

    def shifted(self, amount: float) -> "Estimate":
        return Estimate(self.mean + amount, self.low + amount, self.high + amount)

    def complement(self) -> "Estimate":
        return self.scaled(-1).shifted(1)

    def trusted(self, games: int) -> "Estimate":
        """For a verdict. With no interval if the games are few, as they can agree by chance."""
        return self if games >= FEWEST_GAMES else Estimate(self.mean, math.nan, math.nan)

    def text(self, digits: int = 2, unit: str = "") -> str:
        """'8.44 ± 0.02', with further digits if the margin would round to nothing.

        A lopsided interval, as for a share near 100%, is spelled out: '1.00 (0.80 to 1.00)'.
        """
        if math.isnan(self.margin):
            return "n/a" if math.isnan(self.mean) else f"{self.mean:z.{digits}f}{unit}"
        while 0 < self.margin < 0.5 * 10**-digits and digits < 6:
            digits += 1
        nearer, margin = sorted((self.high - self.mean, self.mean - self.low))
        if margin > 2 * nearer and margin > 10**-digits:
            mean, low, high = (f"{x:z.{digits}f}{unit}" for x in (self.mean, self.low, self.high))
            return f"{mean} ({low} to {high})"
        return f"{self.mean:z.{digits}f}{unit} ± {margin:.{digits}f}{unit}"

    def percent(self, digits: int = 1) -> str:
        return self.scaled(100).text(digits, "%")

    def as_data(self) -> dict[str, float | None]:
        values = {"mean": self.mean, "ci_low": self.low, "ci_high": self.high}
        return {name: None if math.isnan(value) else value for name, value in values.items()}


UNKNOWN, ZERO = Estimate(math.nan, math.nan, math.nan), Estimate(0, 0, 0)


def _total(parts: Sequence[Estimate]) -> Estimate:
    """The sum of estimates from unrelated dice. Each side's errors add in squares (Newcombe)."""
    mean = math.fsum(each.mean for each in parts)
    below = math.hypot(*(each.mean - each.low for each in parts))
    above = math.hypot(*(each.high - each.mean for each in parts))
    return Estimate(mean, mean - below, mean + above)


def difference(first: Estimate, second: Estimate) -> Estimate:
    """Of estimates from unrelated dice, as is `average`."""
    return _total([first, second.scaled(-1)])


def cautious_difference(first: Estimate, second: Estimate) -> Estimate:
    """Its interval holds whenever both of theirs do, however the two are correlated."""
    return Estimate(first.mean - second.mean, first.low - second.high, first.high - second.low)


def average(parts: Sequence[Estimate]) -> Estimate:
    return _total(parts).scaled(1 / len(parts))


def leaders(estimates: Sequence[Estimate]) -> list[int]:
    """The indexes of the highest and of those that cannot be told from it."""
    best = max(estimates, key=lambda each: each.mean)
    return [index for index, each in enumerate(estimates) if not each.high < best.low]


@cache
def critical_value(games: int, family: int = 1) -> float:
    """Student's t, widened (Bonferroni) so that `family` intervals hold all at once."""
    from scipy.special import stdtrit

    return float(stdtrit(games - 1, 1 - ALPHA / (2 * max(family, 1))))


def with_margin(mean: float, games: int, scatter: int, scale: int, family: int) -> Estimate:
    """A mean whose variance is `scatter / scale` over one less than the games."""
    if not scatter:
        return Estimate(mean, mean, mean).trusted(games)
    margin = critical_value(games, family) * math.sqrt(scatter / (scale * (games - 1)))
    return Estimate(mean, mean - margin, mean + margin)


def mean_of(games: int, total: int, squares: int, family: int = 1) -> Estimate:
    """The mean of an integer seen once a game, from its sum and the sum of its squares."""
    n, total, squares = int(games), int(total), int(squares)  # numpy's would overflow
    return with_margin(total / n, n, n * squares - total**2, n * n, family) if n else UNKNOWN


def share_of(games: int, total: int, squares: int, unit: int = 1, family: int = 1) -> Estimate:
    """The mean of a share that runs from 0 to `unit` in each game, as a fraction of 1.

    This is Wilson's interval at the number of all-or-nothing games that would vary as much,
    so it stays honest when a policy wins nearly always.
    """
    n, total, squares = int(games), int(total), int(squares)
    if n < 2:
        return mean_of(n, total, squares).scaled(1 / unit)
    share = total / (n * unit)
    variance = (n * squares - total**2) / (n * unit) ** 2
    worth = n * share * (1 - share) / variance if variance else n
    return _wilson(share, critical_value(n, family) ** 2 / worth)


def part_of(
    games: int, part: int, whole: int, products: tuple[int, int, int], family: int = 1
) -> Estimate:
    """A share of a whole whose size varies by game, from both totals, in the same way.

    The products are the sums over games of the part squared, of the two, and of the whole squared.
    """
    share = part / whole
    if games < 2:
        return Estimate(share, math.nan, math.nan)
    scatter = products[0] * whole**2 - 2 * products[1] * part * whole + products[2] * part**2
    worth = part * (whole - part) * whole**2 / scatter if scatter else games
    return _wilson(share, critical_value(games, family) ** 2 / worth)


def _wilson(share: float, weight: float) -> Estimate:
    center = (share + weight / 2) / (1 + weight)
    margin = math.sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    return Estimate(share, max(min(center - margin, share), 0), min(max(center + margin, share), 1))
