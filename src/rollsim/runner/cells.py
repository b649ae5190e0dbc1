"""Playing an experiment's own cells: the pilot, the run and the records."""

import math
from collections import defaultdict
from collections.abc import Sequence

from rollsim.compiled.dice import seed_for
from rollsim.engine.game import GameRecord
from rollsim.engine.table import Table
from rollsim.experiment.model import Cell, Experiment
from rollsim.runner.checkpoints import Sums
from rollsim.runner.stages import Runner
from rollsim.simulation.match import records_of_game
from rollsim.stats.comparisons import pairings
from rollsim.stats.groups import Grouping
from rollsim.stats.outcomes import Outcomes

PILOT_GAMES = 1000
_FEWEST_GAMES = 100
# The pilot's spread is itself uncertain, by about 2.5%.
_PILOT_ALLOWANCE = 1.1
_FEATURED_CELLS = 6
_DETAILED_CELLS = 500


def planned_games(experiment: Experiment, runner: Runner) -> int:
    """Games for each cell: fewer than `games` if a pilot on other dice shows that will do."""
    if experiment.precision is None or experiment.games <= _FEWEST_GAMES:
        return experiment.games
    tables = [cell.table for cell in experiment.cells]
    pilot = runner.play("Pilot", tables, PILOT_GAMES, seed_for(experiment.seed, "pilot"))
    rows = [row for index in range(len(tables)) for row in pilot.rows(index)]
    widest = max(pilot.estimate(row).margin for row in rows)
    needed = math.ceil(PILOT_GAMES * (_PILOT_ALLOWANCE * widest / experiment.precision) ** 2)
    return min(max(needed, _FEWEST_GAMES), experiment.games)


def featured_cells(experiment: Experiment) -> list[Cell]:
    """The few cells that the report shows in depth: the first point's, and a spread of others."""
    if len(experiment.cells) <= _FEATURED_CELLS:
        return list(experiment.cells)
    first, *later = experiment.by_point
    chosen = list(first[-(_FEATURED_CELLS // 2 if later else _FEATURED_CELLS) :])
    hosts = [c for c in first if any(p.name == experiment.baseline for p in c.table.players)]
    if hosts[0].number < chosen[0].number:
        chosen[0] = hosts[0]
    room = min(_FEATURED_CELLS - len(chosen), len(later))
    return chosen + [later[(step + 1) * len(later) // room - 1][-1] for step in range(room)]


def grouping_of(experiment: Experiment) -> Grouping:
    partners: dict[int, dict[int, None]] = defaultdict(dict)
    for pair in pairings(experiment):
        partners[pair.row.table][pair.baseline.table] = None
    tables = [cell.table for cell in experiment.cells]
    # Which cell is best, and so worth showing, is not known yet.
    is_small = len(tables) <= _DETAILED_CELLS
    detailed = {
        c.number - 1 for c in (experiment.cells if is_small else featured_cells(experiment))
    }
    points = experiment.by_point if experiment.is_round_robin else []
    leagues = [range(cells[0].number - 1, cells[-1].number) for cells in points]
    return Grouping(tables, partners, detailed, leagues)


def play_cells(
    experiment: Experiment, runner: Runner, games: int, head_starts: Sequence[Sums] = ()
) -> Outcomes:
    grouping = grouping_of(experiment)
    return runner.play_groups("Playing", grouping, games, experiment.seed, True, head_starts)


def records_of(cell: Cell, seed: int, number: int) -> list[GameRecord]:
    """Game `number`, from 1, with where it was played and who sat in each seat."""
    return [{"cell": cell.number} | each for each in table_records(cell.table, seed, number - 1)]


def table_records(table: Table, seed: int, index: int) -> list[GameRecord]:
    names = [table.players[player].name for player in table.seating(index)]
    place = {"number": index + 1, "policies": names}
    return [place | record for record in records_of_game(table, seed, index)]
