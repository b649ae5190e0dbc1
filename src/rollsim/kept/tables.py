"""Playing the games of the kept tables, and saying beforehand when they are very large."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from rollsim.experiment.keeping import kept_games
from rollsim.experiment.model import Experiment
from rollsim.kept import rows
from rollsim.kept.parquet import parquet_file
from rollsim.runner import cells
from rollsim.runner.checkpoints import Sums
from rollsim.runner.rows import parted
from rollsim.runner.stages import Runner
from rollsim.runner.tasks import Kernel, Task
from rollsim.stats.groups import Grouping
from rollsim.system.threads import watched
from rollsim.text.notices import notice, progress_bar

_KERNELS: dict[str, Kernel] = {"rounds": rows.round_rows, "turns": rows.turn_rows}
# Past these many games, counted once for each seat, a table may take half a gigabyte in pandas.
_VERY_LARGE = {"games": 10_000_000, "rounds": 1_000_000, "turns": 25_000}
_SAMPLE_GAMES = 8


@dataclass(frozen=True)
class KeptTable:
    """Its rows are in the runner's checkpoints."""

    experiment: Experiment
    runner: Runner
    by_cell: list[tuple[Sums, int]]  # with the name of the cell's rows

    def file(self, name: str) -> Iterator[bytes]:
        reads = sum(len(sums.pieces) for sums, _ in self.by_cell)
        with progress_bar(f"Writing {name}", reads, unit="") as advance:

            def rows_of(sums: Sums, index: int) -> Iterator[bytes]:
                for piece in sums.pieces:
                    yield from self.runner.rows([piece], index)
                    advance(1)

            yield from parquet_file(self.experiment, (rows_of(*each) for each in self.by_cell))


def play_kept_games(
    experiment: Experiment, games: int, runner: Runner
) -> tuple[dict[str, KeptTable], list[Sums]]:
    """The table `games`, and each group's sums over those games, from which the cells go on."""
    if not (count := kept_games(experiment.keep, "games", games)):
        return {}, []
    grouping = cells.grouping_of(experiment)
    tasks = [Task(rows.game_rows, group, experiment.seed, count) for group in grouping.groups]
    weights = [len(group.tables) for group in grouping.groups]
    sums = runner.stage("Playing and keeping", tasks, weights, partly=True)
    places = (next(iter(each.items())) for each in grouping.places)
    table = KeptTable(experiment, runner, [(sums[group], index) for group, index in places])
    return {"games": table}, [each.without_rows() for each in sums]


def play_kept_moves(experiment: Experiment, games: int, runner: Runner) -> dict[str, KeptTable]:
    """The tables `rounds` and `turns`."""
    tables = {}
    for name, kernel in _KERNELS.items():
        if count := kept_games(experiment.keep, name, games):
            tasks = [Task(kernel, c.table, experiment.seed, count) for c in experiment.cells]
            by_cell = [(sums, 0) for sums in runner.stage(f"Keeping {name}", tasks)]
            tables[name] = KeptTable(experiment, runner, by_cell)
    return tables


def announce_large_tables(experiment: Experiment) -> None:
    """The sizes are scaled up from a few games of the first cell."""
    first = experiment.cells[0]
    seats = sum(len(cell.table.seats) for cell in experiment.cells)
    for name in experiment.keep:
        count = kept_games(experiment.keep, name, experiment.games)
        if count * seats <= _VERY_LARGE[name]:
            continue
        inputs = first.table if name in _KERNELS else Grouping([first.table], {}, ()).groups[0]
        kernel: Kernel = _KERNELS.get(name, rows.game_rows)
        sample = partial(kernel, inputs, experiment.seed, 0, _SAMPLE_GAMES)
        is_plain = any(player.is_plain for player in first.table.players)
        played = sample() if is_plain else watched(f"games of {first.label}", sample)
        (data,) = parted(played)[1].values()
        batches = list(rows.read_rows(data.tobytes()))
        scale = count * seats / (_SAMPLE_GAMES * len(first.table.seats))
        length = scale * sum(map(len, batches))
        gigabytes = (scale * sum(batch.nbytes for batch in batches) + 5 * length) / 1e9
        most = "up to " * (experiment.precision is not None)
        notice(
            f"The table '{name}' is very large: {most}about {float(f'{length:.2g}'):,.0f} rows, "
            f"which need about {gigabytes:,.1f} GB of memory to load whole. "
            "For fewer, lower its count under 'keep'."
        )
