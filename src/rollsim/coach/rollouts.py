"""Playing on from several moves with the same dice, and the statistics of such paired rollouts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from rollsim.coach.threads import in_threads
from rollsim.compiled.dice import seed_for
from rollsim.engine.game import Played
from rollsim.engine.stepping import Stepper
from rollsim.engine.table import Table
from rollsim.simulation.luck import Luck
from rollsim.simulation.match import Match
from rollsim.stats.intervals import ZERO, Estimate, critical_value, mean_of, share_of
from rollsim.stats.moments import Moments, moment_sums
from rollsim.stats.wins import WIN_UNIT, win_shares

_JOBS = 8  # enough to keep a few threads busy; the rollouts do not depend on how they are cut
_UNIT = 2**20  # intervals are made from integers, so a point is cut into this many parts


@dataclass(frozen=True)
class Rollouts:
    """Both arrays are by start, rollout and seat. A single rollout stands for an exact figure."""

    scores: np.ndarray
    # What the players play for: the score in solo play, and else the share of the win.
    outcomes: np.ndarray
    endings: int = 0  # if the rollouts stop early, how many samples of the rest they all share
    is_fair: bool = False  # luck has been taken off the outcomes, so a share may pass 0 or 1

    @property
    def count(self) -> int:
        return int(self.outcomes.shape[1])

    def mean(self, figures: np.ndarray, spread: float) -> Estimate:
        """Of one start's figures. `spread` bounds their standard deviation over the endings."""
        found = mean_over(figures)
        shared = critical_value(self.endings) * spread / self.endings**0.5 if self.endings else 0
        margin = math.hypot(found.margin, shared)
        return Estimate(found.mean, found.mean - margin, found.mean + margin)


def fresh(state: Stepper) -> Stepper:
    """Without its count of the dice so far, so that equal positions get equal figures."""
    copy = state.copy()
    for name in state.mechanics.CHANCE_FIELDS:
        copy.position[name] = 0
    return copy


def play_on(
    table: Table, starts: Sequence[Stepper], count: int, purpose: str, luck: Luck | None = None
) -> Rollouts:
    """To the end of the game. The purpose picks the dice, which are the same for every start."""
    seeds = [seed_for(0, f"coach/{purpose}/{use}") for use in ("dice", "policy")]

    def play(job: tuple[Stepper, int]) -> Played:
        start, first = job
        match = Match(table, *seeds, luck=luck)
        return match.play(first, min(first + size, count), fresh(start).position)

    def joined(name: str) -> np.ndarray:
        rows = np.concatenate([getattr(part, name).T for part in parts])
        return rows.reshape(len(starts), count, -1)

    size = -(-count // max(_JOBS // len(starts), 1))
    parts = in_threads(play, product(starts, range(0, count, size)))
    scores, is_solo = joined("scores"), len(table.seats) == 1
    outcomes = scores * 1.0 if is_solo else win_shares(joined("utilities")) / WIN_UNIT
    return Rollouts(scores, outcomes - joined("luck") if luck else outcomes, is_fair=bool(luck))


def mean_over(rollouts: np.ndarray, family: int = 1, spread: float = 0) -> Estimate:
    """The mean of one figure from each rollout. A single figure is taken as exact."""
    count, mean = len(rollouts), float(rollouts.mean())
    if count == 1:
        return Estimate(mean, mean, mean)
    # Figures are taken from their median, which is the usual one if most rollouts agree.
    median = float(np.median(rollouts))
    values = np.rint((rollouts - median) * _UNIT)
    sums, differing = Moments(moment_sums([values])).sums(), int(np.count_nonzero(values))
    found = mean_of(*sums, family, unit=_UNIT, differing=differing, spread=spread)
    return Estimate(mean, mean - found.margin, mean + found.margin)


def share_over(rollouts: np.ndarray) -> Estimate:
    """The share of rollouts in which something happened. A single one is taken as exact."""
    count, total = len(rollouts), int(rollouts.sum())
    return share_of(count, total, total) if count > 1 else mean_over(rollouts)


def gap_between(outcomes: np.ndarray, move: int, other: int, family: int = 0) -> Estimate:
    """One row less another, rollout by rollout. A `family` of such intervals holds at once.

    By default that is all pairs of rows, because the same rollouts chose the best move.
    """
    if move == other:
        return ZERO
    spread = math.sqrt(outcomes[move].var() + outcomes[other].var())
    # Moves that a solution values alike may differ by a rounding error.
    differences = np.round(outcomes[move] - outcomes[other], 9)
    gap = mean_over(differences, family or math.comb(len(outcomes), 2), spread)
    if outcomes.min() >= 0 and outcomes.max() <= 1:  # as shares of a win are
        return Estimate(gap.mean, max(gap.low, -1), min(gap.high, 1))
    return gap
