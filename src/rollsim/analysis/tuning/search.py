"""The search: each trial plays more games only while it stays among the best."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from rollsim.analysis.tuning.goals import Goal
from rollsim.compiled.dice import seed_for
from rollsim.experiment.tuning.model import Tuning, Values
from rollsim.stats.intervals import Estimate
from rollsim.text.notices import milestones

# Successive halving (Li and others, 2020): a third of the trials go on to three times the games.
_GROWTH = 3
_MOST_HEATS = 4
FEWEST_HEAT_GAMES = 200
_FINALISTS = 5
_MOST_GOING_ON = 12  # from the first heat, and half as many from each next


@dataclass
class Trial:
    number: int  # from 1
    values: Values  # only those that differ from the experiment as written
    results: list[Estimate] = field(default_factory=list)  # the goal's figure in each heat played


@dataclass(frozen=True)
class Search:
    method: str
    heats: list[int]  # the games of each, for one cell; the last is the final
    trials: list[Trial]
    winner: Trial
    is_exhaustive: bool  # every combination of the values was tried

    def games_of(self, trial: Trial) -> int:
        return sum(self.heats[: len(trial.results)])

    def standing(self, trial: Trial) -> str:
        if trial is self.winner:
            return "winner"
        return "finalist" if len(trial.results) == len(self.heats) else "stopped"


def heat_seed(seed: int, heat: int) -> int:
    return seed_for(seed, f"tuning/{heat}")


class _Race:
    """All trials meet the same dice in a heat, and each heat has dice of its own."""

    def __init__(self, goal: Goal, games: int, seed: int) -> None:
        sizes = (games // _GROWTH**step for step in range(_MOST_HEATS - 1, 0, -1))
        self.heats = [*(size for size in sizes if size >= FEWEST_HEAT_GAMES), games, games]
        self.trials: list[Trial] = []
        self._goal, self._seed = goal, seed

    def enter(self, values: Values) -> float:
        """Play a trial as far as it gets, and give its loss."""
        self.trials.append(trial := Trial(len(self.trials) + 1, values))
        for heat in range(len(self.heats) - 1):
            self._play([trial], heat)
            losses = [self._loss(each, heat) for each in self.trials if len(each.results) > heat]
            # A tie counts against it, or settings with no effect would all play in full.
            place = sum(loss <= losses[-1] for loss in losses)
            if place > min(math.ceil(len(losses) / _GROWTH), _MOST_GOING_ON >> heat):
                break
        # Heats differ in their luck, which comparing with the leader takes out.
        leader = self.ranked()[0]
        return self._loss(leader, -1) + self._loss(trial, heat) - self._loss(leader, heat)

    def ranked(self) -> list[Trial]:
        return sorted(self.trials, key=lambda each: (-len(each.results), self._loss(each, -1)))

    def final(self) -> Trial:
        finalists = sorted(self.ranked()[:_FINALISTS], key=lambda each: each.number)
        for heat in range(len(self.heats)):
            self._play([each for each in finalists if len(each.results) == heat], heat)
        return min(finalists, key=lambda each: self._loss(each, -2) + self._loss(each, -1))

    def _play(self, trials: Sequence[Trial], heat: int) -> None:
        seed = heat_seed(self._seed, heat)
        for trial in trials:
            [measured] = self._goal.measure([trial.values], self.heats[heat], seed)
            trial.results.append(measured.value)

    def _loss(self, trial: Trial, heat: int) -> float:
        return -self._goal.sign * trial.results[heat].mean


def search(tuning: Tuning, goal: Goal, games: int, seed: int) -> Search:
    from rollsim.analysis.tuning.proposals import Proposals  # Optuna is slow to import

    starts = [each.values.level_of(each.start) for each in tuning.varied]
    first = None if None in starts else tuple(level or 0 for level in starts)
    proposals = Proposals([each.values for each in tuning.varied], seed_for(seed, "tuning"), first)
    race, count = _Race(goal, games, seed), min(tuning.trials, proposals.size)

    def news() -> str:
        return f"{len(race.trials):,} of {count:,} trials; trial {race.ranked()[0].number} leads"

    may_stop = any(entry.player.needs_terminal for entry in tuning.plan.entries.values())
    with milestones("Tuning", count, unit="trials", has_terminal=not may_stop) as reach:
        for done in range(1, count + 1):
            named = zip(tuning.varied, proposals.ask(), starts, strict=True)
            values = {s.key: s.values.value(level) for s, level, start in named if level != start}
            proposals.tell(race.enter(values))
            reach(done, news)
        winner = race.final()
    return Search(proposals.method, race.heats, race.trials, winner, count == proposals.size)
