"""Which values to try next. TPE or CMA-ES proposes them, and nothing is tried twice."""

import math
import random
from collections.abc import Sequence

import cmaes
import numpy as np
import optuna
from optuna.distributions import BaseDistribution, CategoricalDistribution, IntDistribution

from rollsim.analyses.tuning.ranges import Range, ValueList

Levels = tuple[int, ...]  # one for each setting
Space = Sequence[ValueList | Range]

# On noisy bowls, TPE does as well as CMA-ES up to six settings, and far worse at eighteen.
_FEWEST_FOR_CMA = 7
_COARSE = 50  # values
_FIRST_STEP, _GOOD_TRIALS = 20, 8
_FIRST_SPREAD = 1 / 6  # of each setting's range


class _Tpe:
    method = "Optuna's TPE sampler"

    def __init__(self, space: Space, seed: int) -> None:
        optuna.logging.set_verbosity(optuna.logging.WARNING)
        sampler = optuna.samplers.TPESampler(multivariate=True, seed=seed)
        self._study = optuna.create_study(sampler=sampler)
        self._distributions = {str(index): _distribution(each) for index, each in enumerate(space)}

    def ask(self) -> Levels:
        trial = self._study.ask(self._distributions)
        # What is tried may be something else, so `tell` adds a trial of its own.
        self._study.tell(trial, state=optuna.trial.TrialState.FAIL)
        return tuple(trial.params[name] for name in self._distributions)

    def tell(self, levels: Levels, loss: float) -> None:
        params = dict(zip(self._distributions, levels, strict=True))
        self._study.add_trial(
            optuna.create_trial(params=params, distributions=self._distributions, value=loss)
        )


class _Cma:
    """It works in a unit cube, in which each level of a setting has an equal slice."""

    method = "CMA-ES"

    def __init__(self, space: Space, seed: int, first: Levels | None) -> None:
        self._sizes = np.array([each.size for each in space], float)
        mean = self._middle_of(first) if first else np.full(len(space), 0.5)
        bounds = np.tile([0.0, 1.0], (len(space), 1))
        self._cma = cmaes.CMA(mean, _FIRST_SPREAD, bounds, 10 * len(space), seed)
        self._generation: list[tuple[np.ndarray, float]] = []
        self._asked: dict[Levels, np.ndarray] = {}

    def ask(self) -> Levels:
        point = self._cma.ask()
        levels = tuple(map(int, np.minimum(point * self._sizes, self._sizes - 1)))
        self._asked = {levels: point}
        return levels

    def tell(self, levels: Levels, loss: float) -> None:
        self._generation.append((self._asked.get(levels, self._middle_of(levels)), loss))
        if len(self._generation) == self._cma.population_size:
            self._cma.tell(self._generation)
            self._generation = []

    def _middle_of(self, levels: Levels) -> np.ndarray:
        return np.asarray((np.array(levels) + 0.5) / self._sizes)


class Proposals:
    """On one machine, the same seed and the same losses give the same proposals."""

    def __init__(self, space: Space, seed: int, first: Levels | None) -> None:
        self._space, self._first, self._random = space, first, random.Random(seed)
        self._losses: dict[Levels, float] = {}
        self.size = math.prod(each.size for each in space)
        uses_cma = len(space) >= _FEWEST_FOR_CMA and all(each.is_ordered for each in space)
        self._sampler = _Cma(space, seed % 2**32, first) if uses_cma else _Tpe(space, seed % 2**32)
        self.method = self._sampler.method

    def ask(self) -> Levels:
        """There must be something left to try."""
        done = len(self._losses)
        if self._first and not done:
            return self._first
        if isinstance(self._sampler, _Tpe) and done >= _FIRST_STEP and done % 2:
            levels = self._step_from_best()
        else:
            levels = self._sampler.ask()
        return self._nearest_untried(levels) if levels in self._losses else levels

    def tell(self, levels: Levels, loss: float) -> None:
        """Lower is better. The levels need not be those that were proposed."""
        self._sampler.tell(levels, loss)
        self._losses[levels] = loss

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


def _distribution(values: ValueList | Range) -> BaseDistribution:
    if values.is_ordered:
        return IntDistribution(0, values.size - 1)
    return CategoricalDistribution(range(values.size))
