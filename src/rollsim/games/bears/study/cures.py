"""Cures for an unfair turn order: the smallest bonus by place that evens out a round."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np

from rollsim.engine.match import play
from rollsim.engine.table import Rules, Table
from rollsim.engine.tallies import Tallies, histogram
from rollsim.games.bears.rules.options import MAX_BONUS, MAX_PLAYERS
from rollsim.games.bears.study import parts
from rollsim.games.bears.study.trials import Trials, TrialSchedule, among_equals
from rollsim.games.bears.study.verdicts import SHARE_TOLERANCE, fairness
from rollsim.stats.fairness import distinct, unfairness
from rollsim.stats.groups import win_shares
from rollsim.stats.intervals import Estimate

_AIM = 0.008  # well within the tolerance, so that a cure passes on other dice too
_SCORE_BITS = 15  # hold any round's score
_STEPS = 16, 4, 1

Bonus = tuple[int, ...]  # by place


@dataclass(frozen=True)
class Cure:
    rule_set: str
    bonus: Bonus
    rules: Rules
    shares: list[Estimate]  # of rounds by place, on other dice than chose the bonus

    @property
    def title(self) -> str:
        return f"{self.rule_set} with {len(self.bonus)} players"

    @property
    def verdict(self) -> str:
        return fairness(self.shares, SHARE_TOLERANCE)

    @property
    def distance(self) -> Estimate:
        return unfairness(self.shares)


def round_sums(table: Table, seed: int, start: int, stop: int) -> Tallies:
    """How often each list of points behind the best occurs, packed into one number."""
    scores = play(table, seed, start, stop).scores
    shifts = _SCORE_BITS * np.arange(len(scores))[:, None]
    return {"behind": histogram(((scores.max(axis=0) - scores) << shifts).sum(axis=0))}


def smallest_bonus(scores: np.ndarray, counts: np.ndarray) -> Bonus:
    """From scores by round and place. The least that meets the aim, or else the fairest."""
    players = scores.shape[1]

    @cache
    def gaps(bonus: Bonus) -> np.ndarray:
        wins = counts @ win_shares(scores + bonus)
        return np.abs(wins / wins.sum() - 1 / players)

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


def find_cures(schedule: TrialSchedule, trials: Trials) -> list[Cure]:
    """No bonus changes a move of `heuristic`, so one set of rounds prices every bonus."""
    found = [
        (name, trial.players, {k: v for k, v in trial.rules.items() if k != "position_bonus"})
        for name, own in trials.items()
        for trial in own
    ]
    rounds = {i: among_equals(rules | {"rounds": 1}, n) for i, (_, n, rules) in enumerate(found)}
    sums, cures = schedule.tally_each(parts.CURE_FIT, round_sums, rounds), []
    check = parts.CURE_CHECK
    games, seed = check.games(schedule.games), schedule.seed_for(check.title)
    for index, (name, players, rules) in enumerate(found):
        seen = sums[index]["behind"]
        behind = seen["value"][:, None] >> _SCORE_BITS * np.arange(players) & 2**_SCORE_BITS - 1
        bonus = smallest_bonus(-behind, seen["count"])
        cured = rules | {"position_bonus": [*bonus, *[0] * (MAX_PLAYERS - players)]}
        outcomes = schedule.runner.play(check.title, [among_equals(cured, players)], games, seed)
        cures.append(Cure(name, bonus, cured, outcomes.fairness(0, "place", distinct(players))))
    return cures
