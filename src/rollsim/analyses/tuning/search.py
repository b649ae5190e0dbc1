"""The search: each trial plays more games only while it stays among the best."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from rollsim.analyses.tuning.goals import Goal
from rollsim.analyses.tuning.measuring import measure
from rollsim.analyses.tuning.model import Tuning, Values
from rollsim.compiled.dice import seed_for
from rollsim.experiment.equipment import equipped
from rollsim.runner.checkpoints import Sums
from rollsim.runner.stages import Runner
from rollsim.stats.intervals import Estimate
from rollsim.system.fingerprint import fingerprint, package_fingerprint
from rollsim.text.notices import milestones

# Successive halving (Li and others, 2020): a third of the trials go on to three times the games.
# Each such step is a rung, which the report and the manual call a heat.
_GROWTH = 3
_MOST_RUNGS = 4
FEWEST_RUNG_GAMES = 200
_FINALISTS = 5
_MOST_GOING_ON = 12  # from the first rung, and half as many from each next


@dataclass
class Trial:
    number: int  # from 1
    values: Values  # only those that differ from the experiment as written
    results: list[Estimate] = field(default_factory=list)  # the goal's figure in each rung played


@dataclass(frozen=True)
class Search:
    method: str
    rungs: list[int]  # the games of each, for one cell; the last is the final
    trials: list[Trial]
    winner: Trial
    is_exhaustive: bool  # every combination of the values was tried

    def games_of(self, trial: Trial) -> int:
        return sum(self.rungs[: len(trial.results)])

    def standing(self, trial: Trial) -> str:
        if trial is self.winner:
            return "winner"
        return "finalist" if len(trial.results) == len(self.rungs) else "stopped"


def rung_seed(seed: int, rung: int) -> int:
    return seed_for(seed, f"tuning/{rung}")


class _Race:
    """All trials meet the same dice in a rung, and each rung has dice of its own."""

    def __init__(self, tuning: Tuning, goal: Goal, games: int, seed: int) -> None:
        sizes = (games // _GROWTH**step for step in range(_MOST_RUNGS - 1, 0, -1))
        self.rungs = [*(size for size in sizes if size >= FEWEST_RUNG_GAMES), games, games]
        self.trials: list[Trial] = []
        self._tuning, self._goal, self._seed = tuning, goal, seed

    def enter(self, values: Values) -> float:
        """Play a trial as far as it gets, and give its loss."""
        self.trials.append(trial := Trial(len(self.trials) + 1, values))
        for rung in range(len(self.rungs) - 1):
            self._play([trial], rung)
            losses = [self._loss(each, rung) for each in self.trials if len(each.results) > rung]
            # A tie counts against it, or settings with no effect would all play in full.
            place = sum(loss <= losses[-1] for loss in losses)
            if place > _going_on(len(losses), rung):
                break
        # Rungs differ in their luck, which comparing with the leader takes out.
        leader = self.ranked()[0]
        return self._loss(leader, -1) + self._loss(trial, rung) - self._loss(leader, rung)

    def ranked(self) -> list[Trial]:
        return sorted(self.trials, key=lambda each: (-len(each.results), self._loss(each, -1)))

    def final(self) -> Trial:
        finalists = sorted(self.ranked()[:_FINALISTS], key=lambda each: each.number)
        for rung in range(len(self.rungs)):
            self._play([each for each in finalists if len(each.results) == rung], rung)
        return min(finalists, key=lambda each: self._loss(each, -2) + self._loss(each, -1))

    def share_done(self, trials: int) -> float:
        """Of the games that this many trials are likely to play. Early trials cost most."""
        entered = [
            float(sum(len(trial.results) > rung for trial in self.trials))
            for rung in range(len(self.rungs) - 1)
        ]
        done = sum(count * games for count, games in zip(entered, self.rungs, strict=False))
        left = float(_FINALISTS * self.rungs[-1])
        for _ in range(len(self.trials), trials):
            chance = 1.0
            for rung in range(len(entered)):
                left += chance * self.rungs[rung]
                entered[rung] += chance
                chance *= min(_going_on(entered[rung], rung) / entered[rung], 1)
        return done / (done + left)

    def _play(self, trials: Sequence[Trial], rung: int) -> None:
        seed = rung_seed(self._seed, rung)
        for trial in trials:
            [measured] = measure(
                self._tuning, self._goal, [trial.values], self.rungs[rung], seed, trial=trial.number
            )
            trial.results.append(measured.value)

    def _loss(self, trial: Trial, rung: int) -> float:
        return -self._goal.sign * trial.results[rung].mean


def _going_on(entered: float, rung: int) -> int:
    return min(math.ceil(entered / _GROWTH), _MOST_GOING_ON >> rung)


def _search_key(tuning: Tuning, goal: Goal, games: int, seed: int) -> str:
    """The same for two searches only if their trials would meet the same losses."""
    tables = [cell.table for cell in equipped(tuning.plan.game, tuning.cells_to_check())]
    settings = tuning.as_setting() | {"trials": None}
    return fingerprint([settings, tables, goal.luck, games, seed, package_fingerprint()])[:32]


def search(tuning: Tuning, goal: Goal, games: int, seed: int, runner: Runner) -> Search:
    from rollsim.analyses.tuning.proposals import Proposals  # Optuna is slow to import

    starts = [each.values.level_of(each.start) for each in tuning.varied]
    first = None if None in starts else tuple(level or 0 for level in starts)
    proposals = Proposals([each.values for each in tuning.varied], seed_for(seed, "tuning"), first)
    race, count = _Race(tuning, goal, games, seed), min(tuning.trials, proposals.size)
    # Samplers compute in floating point, and so may propose other values on another processor.
    key = _search_key(tuning, goal, games, seed)
    tried = list(map(tuple, runner.recall(key).totals.get("levels", np.empty(0)).tolist()))

    def news() -> str:
        return f"{len(race.trials):,} of {count:,} trials; trial {race.ranked()[0].number} leads"

    may_stop = any(entry.player.needs_terminal for entry in tuning.plan.entries.values())
    with milestones("Tuning", 1, has_terminal=not may_stop) as reach:
        for index in range(count):
            # It is asked even where the answer is stored, which keeps its random numbers in step.
            proposed = proposals.ask()
            if index == len(tried):
                tried.append(proposed)
                runner.remember(key, Sums(len(tried), {"levels": np.array(tried)}), index)
            named = zip(tuning.varied, tried[index], starts, strict=True)
            values = {s.key: s.values.value(level) for s, level, start in named if level != start}
            proposals.tell(tried[index], race.enter(values))
            reach(race.share_done(count), news)
        winner = race.final()
        reach(1, news)
    return Search(proposals.method, race.rungs, race.trials, winner, count == proposals.size)
