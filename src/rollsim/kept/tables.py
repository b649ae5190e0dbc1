"""Playing the games of the kept tables, and saying beforehand when they are very large."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from rollsim.errors import InputError
from rollsim.experiment.keeping import kept_games, roughly, too_many_rows
from rollsim.experiment.model import Cell, Experiment
from rollsim.kept import rows
from rollsim.kept.parquet import parquet_file
from rollsim.runner import cells
from rollsim.runner.checkpoints import Sums
from rollsim.runner.rows import parted
from rollsim.runner.stages import Runner
from rollsim.runner.tasks import Kernel, Task
from rollsim.system.threads import watched
from rollsim.text.notices import notice, progress_bar

_KERNELS: dict[str, Kernel] = {"rounds": rows.round_rows, "turns": rows.turn_rows}
# Past these many rows, a table may take half a gigabyte in pandas.
_VERY_LARGE = {"games": 10_000_000, "rounds": 8_000_000, "turns": 1_200_000}
_SAMPLE_GAMES = 16  # over all cells, though each plays at least one
_GAME_ROW_BYTES, _LABEL_BYTES = 28, 5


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
    """Refuse those that are too large. The sizes are scaled up from a few games of each cell."""
    notes = []
    for name in experiment.keep:
        count = kept_games(experiment.keep, name, experiment.games)
        sample = min(count, max(_SAMPLE_GAMES // len(experiment.cells), 1))
        sizes = [_size_of_a_game(name, cell, experiment.seed, sample) for cell in experiment.cells]
        length, size = map(sum, zip(*sizes, strict=True))
        if fault := too_many_rows(name, count, length):
            raise InputError(f"{experiment.file or 'experiment'}: {fault}")
        if count * length > _VERY_LARGE[name]:
            gigabytes = count * (size + _LABEL_BYTES * length) / 1e9
            about = "about" if experiment.precision is None else "up to about"
            notes.append(
                f"The table '{name}' is very large: {about} {roughly(count * length)} rows, "
                f"which need about {gigabytes:,.1f} GB of memory to load whole. "
                "For fewer, lower its count under 'keep'."
            )
    for note in notes:
        notice(note)


def _size_of_a_game(name: str, cell: Cell, seed: int, games: int) -> tuple[float, float]:
    """The rows that one game adds to a table, and their bytes, on average over the first games."""
    if name == "games":
        return len(cell.table.seats), len(cell.table.seats) * _GAME_ROW_BYTES
    sample = partial(_KERNELS[name], cell.table, seed, 0, games)
    is_plain = any(player.is_plain for player in cell.table.players)
    played = sample() if is_plain else watched(f"games of {cell.label}", sample)
    (data,) = parted(played)[1].values()
    length = size = 0
    for batch in rows.read_rows(data.tobytes()):
        length, size = length + len(batch), size + batch.nbytes
    return length / games, size / games
