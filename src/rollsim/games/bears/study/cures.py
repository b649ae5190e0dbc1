"""Cures for an unfair turn order: a small bonus by place that evens out a round."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from itertools import product
from typing import NamedTuple

import numpy as np

from rollsim.engine.table import Rules, Table
from rollsim.engine.totals import Totals, histogram
from rollsim.games.bears.rules.options import MAX_BONUS, MAX_PLAYERS, MAX_VALUE
from rollsim.games.bears.study import parts
from rollsim.games.bears.study.trials import BalanceTrial, TrialSchedule, among_equals
from rollsim.games.bears.study.verdicts import SHARE_TOLERANCE, fairness
from rollsim.simulation.match import play
from rollsim.stats.fairness import distinct, unfairness
from rollsim.stats.intervals import Estimate
from rollsim.stats.wins import win_shares

_AIM = 0.008  # well within the tolerance, so that a cure passes on other dice too
_NEAR = 0.013  # further off than this, a bonus alone leaves too little margin
_SCORE_BITS = 15  # hold any round's score
_STEPS = 16, 4, 1

Bonus = tuple[int, ...]  # by place


@dataclass(frozen=True)
class Cure:
    rule_set: str
    bonus: Bonus
    rules: Rules
    shares: list[Estimate]  # of rounds by place, on other dice than chose the bonus
    other_change: str = ""  # in words

    @property
    def title(self) -> str:
        return f"{self.rule_set} with {len(self.bonus)} players"

    @property
    def verdict(self) -> str:
        return fairness(self.shares, SHARE_TOLERANCE)

    @property
    def distance(self) -> Estimate:
        return unfairness(self.shares)


def round_sums(table: Table, seed: int, start: int, stop: int) -> Totals:
    """How often each list of points behind the best occurs, packed into one number."""
    scores = play(table, seed, start, stop).scores
    shifts = _SCORE_BITS * np.arange(len(scores))[:, None]
    return {"behind": histogram(((scores.max(axis=0) - scores) << shifts).sum(axis=0))}


def _gaps(scores: np.ndarray, counts: np.ndarray, bonus: Bonus) -> np.ndarray:
    """How far each place's wins are from an equal share."""
    wins = counts @ win_shares(scores + bonus)
    return np.asarray(np.abs(wins / wins.sum() - 1 / len(bonus)))


def smallest_bonus(scores: np.ndarray, counts: np.ndarray) -> Bonus:
    """From scores by round and place. The least that meets the aim, or else the fairest."""
    players = scores.shape[1]
    gaps = cache(partial(_gaps, scores, counts))

    def descend(bonus: Bonus, step: int, loss: Callable[[Bonus], tuple[float, ...]]) -> Bonus:
        near = (np.add(bonus, move) for move in product((0, step), repeat=players))
        lowered = [tuple((each - each.min()).tolist()) for each in near]
        best = min((each for each in lowered if max(each) <= MAX_BONUS), key=loss)
        return bonus if best == bonus else descend(best, step, loss)

    means = counts @ scores / counts.sum()
    bonus = tuple(min(round(means.max() - each), MAX_BONUS) for each in means)
    for step in _STEPS:
        bonus = descend(bonus, step, lambda each: ((gaps(each) ** 2).sum(),))
    return descend(bonus, 1, lambda each: (max(gaps(each).max(), _AIM), sum(each)))


class _Fit(NamedTuple):
    rules: Rules
    bonus: Bonus
    gap: float  # of the farthest place, in the rounds that chose the bonus


def _fit(schedule: TrialSchedule, rules: Rules, players: int) -> _Fit:
    """No bonus changes a move of `heuristic`, so one set of rounds prices every bonus."""
    table = among_equals(rules | {"rounds": 1}, players)
    seen = schedule.add_up(parts.CURE_FIT, round_sums, table)["behind"]
    scores = -(seen["value"][:, None] >> _SCORE_BITS * np.arange(players) & 2**_SCORE_BITS - 1)
    bonus = smallest_bonus(scores, seen["count"])
    return _Fit(rules, bonus, _gaps(scores, seen["count"], bonus).max())


def find_cure(schedule: TrialSchedule, name: str, trial: BalanceTrial) -> Cure:
    players, animal = trial.players, trial.rules["animal_points"]
    rules = trial.rules | {"position_bonus": [0] * MAX_PLAYERS}
    best = _fit(schedule, rules, players)
    # One point of bonus moves a place by about 3 in 100, and two for an animal by half of that.
    for points in animal + 2, animal - 2:
        if best.gap > _NEAR and 0 <= points <= MAX_VALUE:
            other = _fit(schedule, rules | {"animal_points": points}, players)
            best = other if other.gap <= _NEAR else best
    cured = best.rules | {"position_bonus": [*best.bonus, *[0] * (MAX_PLAYERS - players)]}
    check = parts.CURE_CHECK
    games, seed = check.games(schedule.games), schedule.seed_for(check.title)
    outcomes = schedule.runner.play(check.title, [among_equals(cured, players)], games, seed)
    new_worth = cured["animal_points"]
    other_change = f"animals worth {new_worth}" if new_worth != animal else ""
    shares = outcomes.fairness(0, "place", distinct(players))
    return Cure(name, best.bonus, cured, shares, other_change)
