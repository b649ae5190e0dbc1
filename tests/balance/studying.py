"""Shared by the tests of the balance study."""

from pathlib import Path

import rollsim

EXAMPLES = Path(__file__).parents[2] / "examples"
PICKS = Path(__file__).with_name("picks.py")


def study(out, game, games, threads=1, **keys):
    experiment = {"game": str(game), "policies": ["random"], "studies": ["balance"], **keys}
    return rollsim.run(experiment, out=out, games=games, threads=threads).findings["balance"]


def covers(estimate, truth):
    """At about 99.9%, since these tests check a dozen intervals."""
    return abs(estimate["mean"] - truth) <= 0.85 * (estimate["ci_high"] - estimate["ci_low"])


def verdicts(found):
    return {topic: line["verdict"] for topic, line in found["table"].items() if line["verdict"]}
