from itertools import product

from rollsim.stats.moments import ONE, Moments


def exact(totals):
    """The sums in totals of moments, whose limbs differ with the way that games were split."""
    return {
        name: [moments.product(*pair) for pair in product(range(ONE, len(moments)), repeat=2)]
        for name, moments in zip(totals, map(Moments, totals.values()), strict=True)
    }
