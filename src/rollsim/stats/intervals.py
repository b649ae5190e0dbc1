"""Estimates with 95% intervals, from exact sums over independent games."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

ALPHA = 0.05
FEWEST_GAMES = 30  # an interval from fewer is too rough to carry a verdict
# If a quarter of all differences are large, this is the chance that one more is not.
_STILL_UNSEEN = 0.75
_FEW_WINS = 3.5  # below this, Wilson's bound is too close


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
        """'8.44 ± 0.02', with further digits if rounding would hide the margin or a clear sign.

        A lopsided interval, as for a share near 100%, is spelled out: '1.00 (0.80 to 1.00)'.
        """
        if math.isnan(self.margin):
            return "n/a" if math.isnan(self.mean) else f"{self.mean:z.{digits}f}{unit}"
        while self._is_blurred(digits) and digits < 6:
            digits += 1
        nearer, margin = sorted((self.high - self.mean, self.mean - self.low))
        if margin > 2 * nearer and margin > 10**-digits:
            mean, low, high = (f"{x:z.{digits}f}{unit}" for x in (self.mean, self.low, self.high))
            return f"{mean} ({low} to {high})"
        return f"{self.mean:z.{digits}f}{unit} ± {margin:.{digits}f}{unit}"

    def _is_blurred(self, digits: int) -> bool:
        size, reach = abs(self.mean), self.reach
        hides_sign = size > reach > 0 and round(size, digits) == round(reach, digits)
        return hides_sign or 0 < self.margin < 0.5 * 10**-digits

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


@cache
def critical_value(games: int, family: int = 1) -> float:
    """Student's t, widened (Bonferroni) so that `family` intervals hold all at once."""
    from scipy.special import stdtrit

    return float(stdtrit(games - 1, 1 - ALPHA / (2 * max(family, 1))))


def mean_of(
    games: int,
    total: int,
    squares: int,
    family: int = 1,
    *,
    unit: int = 1,
    differing: int | None = None,
    spread: float = 0,
    bounds: tuple[float, float] | None = None,
    per: tuple[int, int, int] | None = None,
) -> Estimate:
    """The mean of an integer seen once a game, such as a paired difference, from its sums.

    Every paired interval comes from here. It is Student's t, but where most games agree, the
    sample may have missed the rare ones that do not. So, after Bonett and Price's interval for
    paired shares, the spread gains an imagined game that differs each way.

    `unit` is the integer for one point or one win. The result, `spread` and `bounds` are in units.
    `differing` counts the games whose value is not 0, which tells how large a difference is.
    `spread` is how large one might be, while too few have been seen to tell.
    `bounds` are the least and the most that the mean can be.
    `per` makes it a ratio to a count that varies by game, such as forks. It holds the sums of
    that count, of its product with the value, and of its square.
    """
    n, total, squares = int(games), int(total), int(squares)  # numpy's would overflow
    count, products, count_squares = map(int, per or (n, total, n))
    if not count:
        return UNKNOWN
    mean = total / (count * unit)
    residual = squares * count**2 - 2 * products * total * count + count_squares * total**2
    if n < 2 or (not residual and n < FEWEST_GAMES):
        return Estimate(mean, math.nan, math.nan)
    scatter = residual / (count * unit) ** 2
    least, most = bounds or (-math.inf, math.inf)
    mean = min(max(mean, least), most)  # With luck taken off, it may stray past them.
    step = max(most - mean, mean - least) if bounds else 1
    # Unless 0 is the usual value, only the scatter tells how many games were unusual.
    is_counted = differing is not None and 2 * total**2 <= n * squares
    unusual = int(differing or 0) if is_counted else scatter / step**2
    seen = max(scatter / unusual if unusual else 0, step**2)
    feared = (max(spread, step) * max(count / n, 1)) ** 2
    size = seen + max(feared - seen, 0) * _STILL_UNSEEN ** max(unusual, int(differing or 0))
    scatter += _imagined_games(n, unusual, family) * size
    margin = critical_value(n, family) * math.sqrt(scatter * n / (n - 1)) / count
    return Estimate(mean, max(mean - margin, least), min(mean + margin, most))


def _imagined_games(games: int, unusual: float, family: int) -> float:
    """About two for one interval, more for a family, and none if half the games are unusual."""
    most = critical_value(max(games, FEWEST_GAMES), family) ** 2 / 2
    return most * max(1 - 2 * unusual / games, 0)


def share_of(games: int, total: int, squares: int, unit: int = 1, family: int = 1) -> Estimate:
    """The mean of a share that runs from 0 to `unit` in each game, as a fraction of 1.

    It stays honest when a policy wins nearly always, and when nearly every game is tied.
    """
    n, total, squares = int(games), int(total), int(squares)
    if n < 2:
        return mean_of(n, total, squares, unit=unit)
    return _wilson(total / (n * unit), (n * squares - total**2) / (n * unit**2), n, family)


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
    return _wilson(share, scatter * games**2 / whole**4, games, family)


def _wilson(share: float, scatter: float, games: int, family: int) -> Estimate:
    """Wilson's interval, at the number of all-or-nothing games that would scatter as much.

    Where there are only a few wins or losses, it takes Brown, Cai and DasGupta's Poisson bound.
    """
    from scipy.special import gammaincinv

    step, most = max(share, 1 - share), games * share * (1 - share)
    imagined = _imagined_games(games, scatter / step**2, family) * step**2
    worth = games * most / max(min(scatter + imagined, most), scatter) if most else games
    weight = critical_value(games, family) ** 2 / worth

    def lower(part: float) -> float:
        margin = math.sqrt(weight * part * (1 - part) + weight**2 / 4)
        bound = (part + weight / 2 - margin) / (1 + weight)
        if 0 < part * worth < _FEW_WINS:
            bound = min(bound, float(gammaincinv(part * worth, ALPHA / max(family, 1))) / worth)
        return max(bound, 0) if part else 0

    return Estimate(share, lower(share), 1 - lower(1 - share))
