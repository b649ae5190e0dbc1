"""Which values to try next. Optuna proposes them, and nothing is tried twice."""

import math
import random
import warnings
from collections.abc import Sequence

import optuna
from optuna.distributions import BaseDistribution, CategoricalDistribution, IntDistribution

from rollsim.experiment.tuning.ranges import Choices, Range

Levels = tuple[int, ...]  # one for each setting

# On noisy bowls, TPE does as well as CMA-ES up to six settings, and far worse at eighteen.
_FEWEST_FOR_CMA = 7
_COARSE = 50  # values
_FIRST_STEP, _GOOD_TRIALS = 20, 8


class Proposals:
    """The same seed and the same losses give the same proposals, which is how a search resumes."""

    def __init__(self, space: Sequence[Choices | Range], seed: int, first: Levels | None) -> None:
        self._space, self._random = space, random.Random(seed)
        self._losses: dict[Levels, float] = {}
        self._distributions = {str(index): _distribution(each) for index, each in enumerate(space)}
        self.size = math.prod(each.size for each in space)
        uses_cma = len(space) >= _FEWEST_FOR_CMA and all(each.is_ordered for each in space)
        self.method = "CMA-ES" if uses_cma else "TPE"
        optuna.logging.set_verbosity(optuna.logging.WARNING)
        sampler: optuna.samplers.BaseSampler
        with warnings.catch_warnings(action="ignore"):  # that the API is new, or soon to change
            if uses_cma:
                center = first and self._params(first)
                sampler = optuna.samplers.CmaEsSampler(x0=center or None, seed=seed % 2**32)
            else:
                sampler = optuna.samplers.TPESampler(multivariate=True, seed=seed % 2**32)
        self._study = optuna.create_study(sampler=sampler)
        if first:
            self._study.enqueue_trial(self._params(first))

    def ask(self) -> Levels:
        """There must be something left to try."""
        done = len(self._losses)
        if self.method == "TPE" and done >= _FIRST_STEP and done % 2:
            levels = self._ask_for(self._step_from_best())
        else:
            levels = self._ask_for(None)
        if levels in self._losses:
            self._study.tell(self._trial, state=optuna.trial.TrialState.FAIL)
            levels = self._ask_for(self._nearest_untried(levels))
        self._latest = levels
        return levels

    def tell(self, loss: float) -> None:
        """Of the last proposal; lower is better."""
        self._study.tell(self._trial, loss)
        self._losses[self._latest] = loss

    def _ask_for(self, levels: Levels | None) -> Levels:
        if levels:
            self._study.enqueue_trial(self._params(levels))
        self._trial = self._study.ask(self._distributions)
        return tuple(self._trial.params[name] for name in self._distributions)

    def _step_from_best(self) -> Levels:
        """TPE closes in slowly. Half the way between two good trials is a step of the right size,
        and along any ridge (differential evolution: Storn and Price, 1997)."""
        best, *_ = good = sorted(self._losses, key=self._losses.__getitem__)[:_GOOD_TRIALS]
        one, other = self._random.sample(good, 2)
        # Where a step of one is a large one, the best's untried neighbors need their turns too.
        if max(each.size for each in self._space) <= _COARSE and self._random.random() < 0.5:
            return best
        return tuple(
            min(max(round(level + (a - b) / 2), 0), values.size - 1) if values.is_ordered else level
            for level, a, b, values in zip(best, one, other, self._space, strict=True)
        )

    def _params(self, levels: Levels) -> dict[str, int]:
        return dict(zip(self._distributions, levels, strict=True))

    def _nearest_untried(self, levels: Levels) -> Levels:
        """A sampler that repeats itself has settled, so the values around there deserve a turn."""
        ring, seen = {levels}, {levels}
        while not (untried := ring - self._losses.keys()):
            ring = {near for each in ring for near in self._neighbors(each)} - seen
            seen |= ring
        return self._random.choice(sorted(untried))

    def _neighbors(self, levels: Levels) -> list[Levels]:
        return [
            (*levels[:index], near, *levels[index + 1 :])
            for index, (level, values) in enumerate(zip(levels, self._space, strict=True))
            for near in ((level - 1, level + 1) if values.is_ordered else range(values.size))
            if 0 <= near < values.size
        ]


def _distribution(values: Choices | Range) -> BaseDistribution:
    if values.is_ordered:
        return IntDistribution(0, values.size - 1)
    return CategoricalDistribution(range(values.size))
