"""Checks that `review` puts the blame where it belongs, over many games.

Luck must average zero for a good player and a bad one, expert's loss must be near zero, and
greedy's loss must match its distance from expert. That distance is measured on other dice.
What is charged as mistakes must come close to the loss.
"""

from dataclasses import dataclass

import numpy as np

from rollsim.coach.lookup import read_history
from rollsim.coach.reviewing import Review
from rollsim.coach.rollouts import mean_over
from rollsim.inputs.documents import from_python
from rollsim.simulation.match import play, records_of_game
from rollsim.stats.intervals import Estimate
from rollsim.workflows.loading import load_experiment

POLICIES = ("expert", "greedy")
PLAIN_GAMES_PER_REVIEW = 20


@dataclass(frozen=True)
class Calibration:
    """Means over one policy's games, in Xs."""

    policy: str
    luck: Estimate
    loss: Estimate
    distance: Estimate  # from expert, in plain games on other dice
    charged: Estimate
    unexplained: Estimate


def calibrate(games: int, seed: int) -> list[Calibration]:
    experiment = load_experiment({"game": "rolling-america", "games": games, "policies": POLICIES})
    tables = [cell.table for cell in experiment.cells]
    stop = games * (1 + PLAIN_GAMES_PER_REVIEW)
    plain = [play(table, seed, games, stop).scores[0] for table in tables]
    found = []
    for policy, table, scores in zip(POLICIES, tables, plain, strict=True):
        records = [records_of_game(table, seed, index)[0] for index in range(games)]
        reviews = [Review(read_history(from_python(each))) for each in records]
        luck, loss = np.sum([[(t.luck, t.loss) for t in each.turns] for each in reviews], axis=1).T
        found.append(
            Calibration(
                policy,
                mean_over(luck),
                mean_over(loss),
                mean_over(scores - plain[0]),
                mean_over(np.array([review.cost() for review in reviews])),
                mean_over(np.array([review.parts(0)["unexplained"] for review in reviews])),
            )
        )
    return found
