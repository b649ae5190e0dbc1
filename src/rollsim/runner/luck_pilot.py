"""Whether subtracting luck pays: it must shrink the variance by more than it slows the games.

A pilot on dice of its own measures the first, and the second is counted, never timed. So the
choice is fixed before the games are seen, and is the same for every seed and on every machine.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rollsim.compiled.dice import seed_for
from rollsim.engine.table import Player, Table
from rollsim.engine.totals import Totals
from rollsim.plugins.registry import game_of
from rollsim.runner.tasks import Task
from rollsim.simulation.luck import Luck, luck_at
from rollsim.simulation.match import matches
from rollsim.stats.intervals import FEWEST_GAMES
from rollsim.stats.moments import Moments, moment_sums

LUCK_NOTE = (
    "Before games were compared, the luck of their dice was estimated and taken off the results. "
    "Good and bad luck cancel on average, so that favors nobody, and it narrows the intervals."
)
# Why luck may stay in.
NO_MODEL = "rollsim has no way to judge the rolls in these games"
NO_PROFIT = "playing more games is quicker here than judging their rolls"
PILOT_GAMES = 100
_PILOT_TABLES = 3
_LARGEST_SCORE = 1 << 40  # leaves room to cut a point into parts
# Roughly the nanoseconds that a player takes from one roll to the next, as a meter counts them.
_QUICK, _NETWORK, _SLOW, _SEARCH = 50, 2000, 20_000, 500_000


def _work_of(player: Player, table: Table) -> int:
    game = game_of(table)
    if game.playout_of(player):
        return _SEARCH
    if player.is_plain or (player.model and not game.code):
        return _SLOW
    return _NETWORK if player.model else _QUICK


def _work_at(table: Table) -> float:
    return sum(_work_of(player, table) for player in table.seats) / len(table.seats)


class LuckPilot(NamedTuple):
    luck: Luck
    playing_work: float  # for each roll, over all the tables
    task: Task

    def pays(self, totals: Totals) -> bool:
        """It goes by the differences between tables, where enough games differ to judge them."""
        rolls, work, parted, too_large = totals["counts"].tolist()
        kind = "gaps" if parted >= FEWEST_GAMES else "results"
        played, fair = (Moments(totals[f"{name} {kind}"]) for name in ("played", "fair"))
        before, after = (sum(map(each.variance, range(len(each)))) for each in (played, fair))
        slowing = 1 + work / max(rolls, 1) / self.playing_work
        return bool(not too_large and before > after * slowing)


def luck_pilot(tables: Sequence[Table]) -> LuckPilot | str:
    """Or the reason why luck plainly cannot be subtracted, or would cost more than it saves."""
    work = sum(map(_work_at, tables)) / len(tables)
    if any(player.needs_terminal for table in tables for player in table.players):
        return "a policy may stop in a debugger"
    if not (luck := luck_at(tables)):
        return NO_MODEL
    if work <= _QUICK and not luck.is_exact:
        return NO_PROFIT
    places = np.unique(np.linspace(0, len(tables) - 1, _PILOT_TABLES).astype(int))
    inputs = tuple(tables[place] for place in places), luck
    return LuckPilot(luck, work, Task(pilot_sums, inputs, seed_for(0, "luck"), PILOT_GAMES))


def pilot_sums(inputs: tuple[Sequence[Table], Luck], seed: int, start: int, stop: int) -> Totals:
    """Of the first seat at each table, as played and without luck."""
    tables, luck = inputs
    results = np.zeros((2, len(tables), stop - start), np.int64)
    rolls = work = too_large = 0
    for index, table in enumerate(tables):
        match = next(matches(table, seed, luck))
        played = match.play(start, stop)
        assert match.meter and played.luck is not None
        rolls, work = rolls + match.meter.struct["rolls"], work + match.meter.struct["work"]
        too_large += int(np.count_nonzero(np.abs(played.scores) > _LARGEST_SCORE))
        for kind, each in enumerate([replace(played, luck=0 * played.luck), played]):
            results[kind, index] = luck.fair_results(each, start)[0]
    gaps = results - results[:, :1]
    summed = {"counts": np.array([rolls, work, np.count_nonzero(gaps[1]), too_large])}
    for kind, name in enumerate(["played", "fair"]):
        summed[f"{name} results"] = moment_sums(results[kind])
        summed[f"{name} gaps"] = moment_sums(gaps[kind])
    return summed
