"""Playing an experiment's own cells."""

from collections import defaultdict
from collections.abc import Sequence

from rollsim.analyses.cells.pairings import pairings
from rollsim.experiment.model import Cell, Experiment
from rollsim.runner.checkpoints import Sums
from rollsim.runner.groups import Grouping
from rollsim.runner.outcomes import Outcomes
from rollsim.runner.stages import Runner
from rollsim.simulation.luck import luck_metric

_FEATURED_CELLS = 6
_DETAILED_CELLS = 500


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


def grouping_of(experiment: Experiment, runner: Runner) -> Grouping:
    partners: dict[int, dict[int, None]] = defaultdict(dict)
    pairs = pairings(experiment)
    for pair in pairs:
        partners[pair.row.table][pair.baseline.table] = None
    tables = [cell.table for cell in experiment.cells]
    # Which cell is best, and so worth showing, is not known yet.
    is_small = len(tables) <= _DETAILED_CELLS
    detailed = {
        c.number - 1 for c in (experiment.cells if is_small else featured_cells(experiment))
    }
    points = experiment.by_point if experiment.is_round_robin else []
    leagues = [range(cells[0].number - 1, cells[-1].number) for cells in points]
    metric = luck_metric(tables[0])
    is_wanted = metric in experiment.decide or not experiment.decide
    is_compared = is_wanted and any(pair.metric == metric for pair in pairs)
    luck = runner.luck_for(tables, experiment.games) if is_compared else None
    return Grouping(tables, partners, detailed, leagues, luck)


def play_cells(
    experiment: Experiment, runner: Runner, games: int, head_starts: Sequence[Sums] = ()
) -> Outcomes:
    grouping = grouping_of(experiment, runner)
    return runner.play_groups("Playing", grouping, games, experiment.seed, True, head_starts)
