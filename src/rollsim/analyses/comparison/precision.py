"""How many games `precision` takes, and whether `precision` or `decide` was met."""

import math

from rollsim.analyses.cells.results import CellResults
from rollsim.compiled.dice import seed_for
from rollsim.experiment.model import Experiment
from rollsim.report.content import Finding
from rollsim.runner.groups import Grouping
from rollsim.runner.stages import Runner
from rollsim.text.words import counted

PILOT_GAMES = 1000
_FEWEST_GAMES = 100
# The pilot's spread is itself uncertain, by about 2.5%.
_PILOT_ALLOWANCE = 1.1


def planned_games(experiment: Experiment, runner: Runner) -> int:
    """Games for each cell: fewer than `games` if a pilot on other dice shows that will do."""
    if experiment.precision is None or experiment.games <= _FEWEST_GAMES:
        return experiment.games
    tables = [cell.table for cell in experiment.cells]
    pilot = runner.play_groups(
        "Pilot", Grouping(tables, {}, ()), PILOT_GAMES, seed_for(experiment.seed, "pilot")
    )
    rows = [row for index in range(len(tables)) for row in pilot.rows(index)]
    widest = max(pilot.estimate(row).margin for row in rows)
    needed = math.ceil(PILOT_GAMES * (_PILOT_ALLOWANCE * widest / experiment.precision) ** 2)
    return min(max(needed, _FEWEST_GAMES), experiment.games)


def precision_finding(results: CellResults, wanted: float) -> tuple[Finding, dict[str, object]]:
    rows = results.rows(results.experiment.cells)
    margins = [results.outcomes.estimate(row).trusted(results.games).margin for row in rows]
    is_met, widest = all(margin <= wanted for margin in margins), max(margins)
    text = f"The precision asked for, ± {wanted:g}, was {'met' if is_met else 'not met'}"
    if widest >= 0:
        text += f": the widest interval of a mean is ± {widest:.3g}"
    if results.games < results.experiment.games:
        text += f". A pilot of {PILOT_GAMES:,} other games set the run at {results.games:,} games."
    else:
        text += f". The run played the most that 'games' allows, {results.games:,}."
    data = {"target": wanted, "met": is_met, "games": results.games}
    return Finding(text, verdict="met" if is_met else "not met"), dict(data)


def decide_finding(results: CellResults) -> Finding:
    """For a run that is decided."""
    games = counted(results.games, "game")
    settled = ["every question that arose"] if results.experiment.resolved.get("questions") else []
    settled += ["every comparison with the baseline"] if results.comparisons else []
    text = f"The run stopped after {games}, which settled {' and '.join(settled)}."
    return Finding(text, verdict="met")


def undecided_warnings(results: CellResults) -> list[str]:
    """A run that was stopped short of its limit has a warning of its own."""
    limit = results.experiment.games
    if results.outcomes.widening == 1 or results.is_decided or results.played < limit:
        return []
    return [
        f"The run reached its limit of {counted(limit, 'game')} with something still undecided. "
        "Raise 'games' to play on."
    ]
