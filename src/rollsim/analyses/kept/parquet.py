"""A kept table as a Parquet file, whose bytes do not depend on how its rows were cut into jobs."""

import io
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from rollsim.analyses.kept.rows import read_rows
from rollsim.experiment.model import Cell, Experiment

_GROUP_VALUES = 1 << 20  # rows times columns: all that is in memory at once


def parquet_file(experiment: Experiment, by_cell: Iterable[Iterable[bytes]]) -> Iterator[bytes]:
    """`by_cell` has each cell's rows."""
    policies = list(dict.fromkeys(p.name for c in experiment.cells for p in c.table.players))
    batches = (
        _labeled(batch, cell, policies)
        for cell, jobs in zip(experiment.cells, by_cell, strict=True)
        for data in jobs
        for batch in read_rows(data)
    )
    groups, sink = map(_categorical, _row_groups(batches)), io.BytesIO()
    first = next(groups)
    with pq.ParquetWriter(
        sink,
        first.schema,
        compression="zstd",
        use_dictionary=[name for name in first.column_names if name != "game"],
        column_encoding={"game": "DELTA_BINARY_PACKED"},
        write_statistics=["cell", "game"],
    ) as writer:
        for group in chain([first], groups):
            writer.write_table(group)
            yield sink.getvalue()
            sink.seek(0)
            sink.truncate()
    yield sink.getvalue()


def _labeled(batch: pa.RecordBatch, cell: Cell, policies: list[str]) -> pa.RecordBatch:
    codes = np.array([policies.index(player.name) for player in cell.table.players], np.int32)
    seatings = codes[cell.table.seatings]
    games, seats = batch["game"].to_numpy() - 1, batch["seat"].to_numpy() - 1
    names = pa.DictionaryArray.from_arrays(seatings[games % len(seatings), seats], policies)
    cells = pa.array(np.full(len(batch), cell.number, np.int32))
    return batch.add_column(2, "policy", names).add_column(0, "cell", cells)


def _row_groups(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
    """All but the last have one length."""
    waiting, count = [], 0
    for batch in batches:
        waiting.append(batch)
        count, size = count + len(batch), _GROUP_VALUES // batch.num_columns
        while count > size:
            rows = pa.Table.from_batches(waiting)
            yield rows[:size].combine_chunks()
            waiting, count = rows[size:].to_batches(), count - size
    yield pa.Table.from_batches(waiting).combine_chunks()


def _categorical(rows: pa.Table) -> pa.Table:
    columns = [c.dictionary_encode() if c.type == pa.string() else c for c in rows.columns]
    return pa.table(columns, rows.column_names)
