"""Playing the games of the kept tables, and saying beforehand when they are very large."""

from collections.abc import Iterator
from functools import partial

from rollsim.analyses.cells.playing import grouping_of
from rollsim.analyses.interface import Run
from rollsim.analyses.kept import rows
from rollsim.analyses.kept.counts import Keep, kept_games, roughly, too_many_rows
from rollsim.analyses.kept.parquet import parquet_file
from rollsim.errors import InputError
from rollsim.experiment.model import Cell, Experiment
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


def play_kept_games(experiment: Experiment, count: int, runner: Runner) -> list[Sums]:
    """Each group's sums over its first games, with their rows."""
    groups = grouping_of(experiment, runner).groups
    tasks = [Task(rows.game_rows, group, experiment.seed, count) for group in groups]
    weights = [len(group.tables) for group in groups]
    return runner.stage("Playing and keeping", tasks, weights, partly=True)


def table_file(run: Run, name: str, count: int) -> Iterator[bytes]:
    """It plays at once. The file is made as it is read, from the rows in the checkpoints."""
    experiment = run.experiment
    if name == "games":
        places = (next(iter(each.items())) for each in grouping_of(experiment, run.runner).places)
        by_cell = [(run.first_games[group], index) for group, index in places]
    else:
        tasks = [Task(_KERNELS[name], c.table, experiment.seed, count) for c in experiment.cells]
        by_cell = [(sums, 0) for sums in run.runner.stage(f"Keeping {name}", tasks)]
    return _file(run, name, by_cell)


def _file(run: Run, name: str, by_cell: list[tuple[Sums, int]]) -> Iterator[bytes]:
    """`by_cell` has each cell's sums, and the name of its rows there."""
    reads = sum(len(sums.pieces) for sums, _ in by_cell)
    with progress_bar(f"Writing {name}", reads, unit="") as advance:

        def rows_of(sums: Sums, index: int) -> Iterator[bytes]:
            for piece in sums.pieces:
                yield from run.runner.rows([piece], index)
                advance(1)

        yield from parquet_file(run.experiment, (rows_of(*each) for each in by_cell))


def announce_large_tables(experiment: Experiment, keep: Keep) -> None:
    """Refuse those that are too large. The sizes are scaled up from a few games of each cell."""
    notes = []
    for name in keep:
        count = kept_games(keep, name, experiment.games)
        sample = min(count, max(_SAMPLE_GAMES // len(experiment.cells), 1))
        sizes = [_size_of_a_game(name, cell, experiment.seed, sample) for cell in experiment.cells]
        length, size = map(sum, zip(*sizes, strict=True))
        if fault := too_many_rows(name, count, length):
            raise InputError(f"{experiment.file or 'experiment'}: {fault}")
        if count * length > _VERY_LARGE[name]:
            gigabytes = count * (size + _LABEL_BYTES * length) / 1e9
            about = "up to about" if experiment.precision or experiment.decide else "about"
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
        length += len(batch)
        size += sum(column.nbytes for column in rows.unpacked([batch], cell.table).values())
    return length / games, size / games
