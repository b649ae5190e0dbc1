"""Figures and names in everyday words."""

import math

from rollsim.games.america.notation.powers import POWER_NAMES
from rollsim.games.america.rules.options import POWERS
from rollsim.stats.intervals import Estimate

SINGULAR = dict(zip(POWERS, POWER_NAMES, strict=True))


def xs(estimate: Estimate) -> str:
    return f"{estimate.text()} Xs"


def saves_or_costs(saving: Estimate) -> str:
    """'saves 0.40 ± 0.03 Xs', or 'costs ...', or that the games cannot tell."""
    if saving.sign:
        return f"{'saves' if saving.sign > 0 else 'costs'} {xs(saving.scaled(saving.sign))}"
    if math.isnan(saving.margin):
        return "cannot be judged from so few games"
    if saving.margin == 0:
        return "makes no difference"
    # The range is rounded outward, so that it never looks narrower than it is.
    cost, gain = (math.ceil(abs(bound) * 100) / 100 for bound in (saving.low, saving.high))
    return f"has no clear effect (anything from costing {cost:.2f} to saving {gain:.2f} Xs)"
