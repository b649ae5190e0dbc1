"""Checks that `review` puts the blame where it belongs, over many games.

Luck must average zero for a good player and a bad one, expert's loss must be near zero, and
greedy's loss must match its distance from expert. That distance is measured on other dice.
What is charged as mistakes must come close to the loss; fewer games are graded in full for that.
"""

from dataclasses import dataclass

import numpy as np
from rollsim.games.america.coach.reviewing import SheetReview, expert_games, review_turns

from rollsim.coach.rollouts import mean_over
from rollsim.games.america.coach.evaluator import ExpertEvaluator
from rollsim.games.america.notation.records import read_record
from rollsim.inputs.documents import from_python
from rollsim.simulation.match import play, records_of_game
from rollsim.stats.intervals import Estimate
from rollsim.workflows.loading import load_experiment

POLICIES = ("expert", "greedy")
PLAIN_GAMES_PER_REVIEW = 20
REVIEWS_PER_GRADED = 10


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
    evaluator = ExpertEvaluator(tables[0].rules)
    by_expert = expert_games(evaluator)
    expected = by_expert[1].mean
    stop = games * (1 + PLAIN_GAMES_PER_REVIEW)
    plain = [play(table, seed, games, stop).scores[0] for table in tables]
    found = []
    for policy, table, scores in zip(POLICIES, tables, plain, strict=True):
        records = [records_of_game(table, seed, index)[0] for index in range(games)]
        played = [read_record(from_python(each)) for each in records]
        reviews = [review_turns(evaluator, each.log, expected) for each in played]
        graded = [SheetReview(each, evaluator, by_expert) for each in played[::REVIEWS_PER_GRADED]]
        luck, loss = np.sum([[(t.luck, t.loss) for t in turns] for turns in reviews], axis=1).T
        found.append(
            Calibration(
                policy,
                mean_over(luck),
                mean_over(loss),
                mean_over(scores - plain[0]),
                mean_over(np.array([review.cost() for review in graded])),
                mean_over(np.array([review.unexplained for review in graded])),
            )
        )
    return found
