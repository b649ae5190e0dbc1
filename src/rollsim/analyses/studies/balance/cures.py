"""Cures for an unfair turn order: a bonus by place that evens out a round."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from rollsim.analyses.studies.balance.guide import PlaceBonus, Style
from rollsim.analyses.studies.balance.sums import SCORE_BITS
from rollsim.analyses.studies.balance.trials import Trial, TrialSchedule
from rollsim.analyses.studies.balance.verdicts import UNFAIR, fair_word
from rollsim.analyses.studies.schedule import Part
from rollsim.engine.table import Rules
from rollsim.errors import InputError
from rollsim.stats.wins import win_shares

# These count rounds, not games.
FITTING = Part("Fitting a cure", 5, fewest=2000)
CHECKING = Part("Checking a cure", 6, fewest=2000)
AT_FULL_STRENGTH = Part("Checking a cure at full strength", 1, fewest=100)

_AIM = 0.008  # well within the tolerance, so that a cure passes on other dice too
_NEAR = 0.012  # further off than this, a bonus alone leaves too little margin
_STEPS = 16, 4, 1

Bonus = tuple[int, ...]  # by place


class Fit(NamedTuple):
    gap: float  # of the farthest place, in the rounds that chose the bonus
    bonus: Bonus
    rules: Rules
    nudge: str = ""  # any other change, in words


@dataclass(frozen=True)
class Cure:
    before: Trial
    fit: Fit
    after: Trial  # on other dice than chose the bonus
    among_others: dict[str, Trial]  # by a description of who played
    old_bonus: Bonus  # what the rules gave already, which the cure replaces

    @property
    def verdict(self) -> str:
        return fair_word(self.after.wins("places"))


def smallest_bonus(scores: np.ndarray, counts: np.ndarray, most: int) -> tuple[float, Bonus]:
    """From scores by round and place: the least that meets the aim, or else the fairest."""
    places = scores.shape[1]

    @cache
    def gaps(bonus: Bonus) -> np.ndarray:
        wins = counts @ win_shares(scores + bonus)
        return np.asarray(np.abs(wins / wins.sum() - 1 / places))

    def descend(bonus: Bonus, step: int, loss: Callable[[Bonus], tuple[float, ...]]) -> Bonus:
        near = (np.add(bonus, move) for move in product((0, step), repeat=places))
        lowered = [tuple((each - each.min()).tolist()) for each in near]
        best = min((each for each in lowered if max(each) <= most), key=loss)
        return bonus if best == bonus else descend(best, step, loss)

    means = counts @ scores / counts.sum()
    bonus = tuple(min(round(means.max() - each), most) for each in means)
    for step in _STEPS:
        bonus = descend(bonus, step, lambda each: ((gaps(each) ** 2).sum(),))
    bonus = descend(bonus, 1, lambda each: (max(gaps(each).max(), _AIM), sum(each)))
    return float(gaps(bonus).max()), bonus


def find_cures(schedule: TrialSchedule, trials: Sequence[Trial]) -> list[Cure]:
    if not (allowed := schedule.scope.guide.cure):
        return []
    unfair = [each for each in trials if fair_word(each.wins("places")) == UNFAIR]
    return [_cure(schedule, allowed, trial) for trial in unfair]


def _cure(schedule: TrialSchedule, allowed: PlaceBonus, before: Trial) -> Cure:
    scope = schedule.scope

    def played(part: Part, rules: Rules, style: Style | None = None) -> Trial:
        table = scope.table(rules, before.count, style)
        trial = Trial(before.name, table, scale=before.games / before.rounds)
        schedule.among_equals(part, [trial], keeps_rounds=part == FITTING)
        return trial

    def fit(trial: Trial, nudge: str = "") -> Fit:
        seen, shifts = trial.totals["behind"], SCORE_BITS * np.arange(trial.count)
        scores = -(seen["value"][:, None] >> shifts & 2**SCORE_BITS - 1)
        scores -= trial.rules[allowed.option][: trial.count]
        gap, bonus = smallest_bonus(scores, seen["count"], allowed.most)
        return Fit(gap, bonus, scope.changed(trial.rules, {allowed.option: bonus}), nudge)

    # Strong players respond to a bonus, so it is fitted again in games that have it.
    fits = [fit(played(FITTING, fit(before).rules))]
    for option, step, words in allowed.nudges:
        if min(each.gap for each in fits) > _NEAR:
            with suppress(InputError):  # The step leaves the option's range.
                rules = scope.changed(fits[0].rules, {option: before.rules[option] + step})
                fits.append(fit(played(FITTING, rules), words.format(rules[option])))
    best, others = min(fits, key=lambda each: each.gap), {}
    if scope.stand_in:
        others["weaker"] = played(CHECKING, best.rules, scope.stand_in)
    if strong := scope.guide.strong:
        others["stronger"] = played(AT_FULL_STRENGTH, best.rules, Style(strong.name, strong.policy))
    old_bonus = tuple(before.rules[allowed.option][: before.count])
    return Cure(before, best, played(CHECKING, best.rules), others, old_bonus)
