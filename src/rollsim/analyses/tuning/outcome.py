"""A whole tuning: the search, its winner's check on other dice, and what each setting is worth."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from rollsim.analyses.tuning.goals import Goal, Measured
from rollsim.analyses.tuning.measuring import measure
from rollsim.analyses.tuning.model import Tuning, Values, Varied
from rollsim.analyses.tuning.search import FEWEST_RUNG_GAMES, Search, rung_seed, search
from rollsim.compiled.dice import seed_for
from rollsim.errors import InputError
from rollsim.runner.stages import Runner
from rollsim.stats.intervals import Estimate

# A gain must clear zero by this much of its margin, which luck does once in 200 checks.
_SPARE = 0.32
_MOST_PROBES_IN_FULL = 12


@dataclass(frozen=True)
class Probe:
    """The kept values, with one setting moved."""

    setting: Varied
    value: Any
    is_start: bool
    gain: Estimate  # over the kept values


@dataclass(frozen=True)
class Tuned:
    tuning: Tuning
    goal: Goal
    search: Search
    games: int
    start: Measured
    winner: Measured
    best: Values  # the winning trial's, less those that make no difference
    kept: Values  # the same if its gain was shown; otherwise none
    probes: list[Probe]
    probe_games: int


def play_tuning(tuning: Tuning, games: int, seed: int, runner: Runner) -> Tuned:
    goal = Goal(tuning, runner, games)
    found = search(tuning, goal, games, seed, runner)
    values = _without_idle(tuning, goal, found, seed)
    # The experiment's own dice, which the search never met: tuned.yaml gives these same figures.
    start, winner = measure(tuning, goal, [{}, values], games, seed, "Checking the winner")
    spare = 0 if goal.is_gap else _SPARE * winner.gain.margin  # a gap's interval is already wide
    kept = values if winner.gain.low > spare else {}
    moves = [move for each in tuning.varied for move in _moves(tuning, each, kept)]
    share = games * _MOST_PROBES_IN_FULL // max(len(moves), _MOST_PROBES_IN_FULL) // 2
    probe_games = max(share, min(games, FEWEST_RUNG_GAMES))
    variants = [kept, *(_moved(kept, *move) for move in moves)]
    seed = seed_for(seed, "tuning/settings")
    _, *measured = measure(tuning, goal, variants, probe_games, seed, "Weighing the settings")
    probes = [Probe(*move, each.gain) for move, each in zip(moves, measured, strict=True)]
    return Tuned(tuning, goal, found, games, start, winner, values, kept, probes, probe_games)


def _without_idle(tuning: Tuning, goal: Goal, found: Search, seed: int) -> Values:
    """A setting with no effect ends wherever chance left it, so it is put back."""
    values = found.winner.values

    def changes_nothing(others: Values, rung: int) -> bool:
        [measured] = measure(tuning, goal, [others], found.rungs[rung], rung_seed(seed, rung))
        return measured.value == found.winner.results[rung]

    for setting in (each for each in tuning.varied if each.key in values):
        others = _moved(values, setting, setting.start, True)
        with suppress(InputError):
            # The first rung is a cheap test, but figures can agree by chance.
            if changes_nothing(others, 0) and changes_nothing(others, len(found.rungs) - 1):
                values = others
    return values


def _moves(tuning: Tuning, setting: Varied, kept: Values) -> Iterator[tuple[Varied, Any, bool]]:
    """Back to its start, and to each end of its values."""
    now = kept.get(setting.key, setting.start)
    moves = [(setting, setting.start, True)] if setting.key in kept else []
    moves += [(setting, end, False) for end in setting.ends if end not in (now, setting.start)]
    for move in moves:
        with suppress(InputError):  # another kept value may rule this one out
            tuning.cells_with(_moved(kept, *move))
            yield move


def _moved(kept: Values, setting: Varied, value: Any, is_start: bool) -> Values:
    others = {key: kept[key] for key in kept if key != setting.key}
    return others if is_start else others | {setting.key: value}
