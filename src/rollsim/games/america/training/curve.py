"""The learning curve: how the games that training played under the exact rules came out."""

import numpy as np

from rollsim.report.charts import Curves, series_of
from rollsim.report.content import Figure
from rollsim.stats.intervals import Estimate, mean_of

_POINTS = 25


def stretches(history: list[list[int]]) -> dict[int, Estimate]:
    """The mean score in equal parts of a trainer's history, by the games played at their ends."""
    parts = np.array_split(np.array(history), min(_POINTS, len(history)))
    return {int(part[-1, 0]): mean_of(*part[:, 1:].sum(axis=0)) for part in parts}


def latest_score(history: list[list[int]]) -> Estimate:
    return stretches(history)[history[-1][0]]


def learning_curve(history: list[list[int]], title: str) -> Figure:
    points = stretches(history)
    scores = series_of("expert", points.values())
    games = [float(count) for count in points]
    chart = Curves(games, [scores], "Games played in training", "Mean Xs (fewer is better)", title)
    return Figure("learning-curve", "The mean score in training, with 95% intervals.", [chart])
