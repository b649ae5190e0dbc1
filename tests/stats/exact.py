from itertools import product

from rollsim.stats.moments import ONE, Moments


def exact(tallies):
    """The sums in tallies of moments, whose limbs differ with the way that games were split."""
    return {
        name: [moments.product(*pair) for pair in product(range(ONE, len(moments)), repeat=2)]
        for name, moments in zip(tallies, map(Moments, tallies.values()), strict=True)
    }
