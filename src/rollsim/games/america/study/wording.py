"""Figures and names in everyday words."""

import math
from collections.abc import Sequence

from rollsim.analyses.studies.claims import UNRESOLVED
from rollsim.games.america.notation.powers import POWER_NAMES
from rollsim.games.america.rules.options import POWERS
from rollsim.report.content import Finding
from rollsim.stats.intervals import Estimate
from rollsim.text.words import listed

SINGULAR = dict(zip(POWERS, POWER_NAMES, strict=True))
MATTERS = 0.05  # in Xs: the least effect that is worth a player's attention
ORDINALS = {1: "first", 2: "second", 3: "third"}


def plural(power: str) -> str:
    return f"{SINGULAR[power]}s"


def xs(estimate: Estimate) -> str:
    return f"{estimate.text()} Xs"


def saves_or_costs(saving: Estimate, when: str = "") -> str:
    """'saves 0.40 ± 0.03 Xs a game', or 'costs ...', or that the games cannot tell."""
    suffix = f" {when}" if when else ""
    if saving.sign:
        return f"{'saves' if saving.sign > 0 else 'costs'} {xs(saving.scaled(saving.sign))}{suffix}"
    if math.isnan(saving.margin):
        return "cannot be judged from so few games"
    if saving.margin == 0:
        return "makes no difference"
    # Rounded outward, so that the range never looks narrower than it is.
    cost, gain = (math.ceil(abs(bound) * 100) / 100 for bound in (saving.low, saving.high))
    return f"has no clear effect (anything from costing {cost:.2f} to saving {gain:.2f} Xs{suffix})"


def rounds_text(rounds: Sequence[int]) -> str:
    """'round 3', 'rounds 3 to 6', 'rounds 1, 2 and 8'."""
    if len(rounds) > 2 and list(rounds) == list(range(rounds[0], rounds[-1] + 1)):
        return f"rounds {rounds[0]} to {rounds[-1]}"
    return f"{'rounds' if len(rounds) > 1 else 'round'} {listed(map(str, rounds))}"


def finding(text: str, estimate: Estimate) -> Finding:
    is_settled = estimate.sign or (estimate.low > -MATTERS and estimate.high < MATTERS)
    return Finding(text, estimate, "" if is_settled else UNRESOLVED)
