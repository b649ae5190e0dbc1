"""A kept table as a Parquet file, whose bytes do not depend on how its rows were cut into jobs."""

import io
from collections.abc import Iterable, Iterator
from itertools import chain, groupby

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from rollsim.analyses.kept.rows import read_rows, unpacked
from rollsim.experiment.model import Cell, Experiment

_GROUP_VALUES = 1 << 21  # rows times columns: all that is in memory at once
_LABELS = 2  # the columns `cell` and `policy`

Part = tuple[pa.RecordBatch, Cell]


def parquet_file(experiment: Experiment, by_cell: Iterable[Iterable[bytes]]) -> Iterator[bytes]:
    """`by_cell` has each cell's rows."""
    policies = list(dict.fromkeys(p.name for c in experiment.cells for p in c.table.players))
    batches = (
        (batch, cell)
        for cell, jobs in zip(experiment.cells, by_cell, strict=True)
        for data in jobs
        for batch in read_rows(data)
    )
    groups = (_joined(parts, policies) for parts in _row_groups(batches))
    first, sink = next(groups), io.BytesIO()
    numbers = [column.name for column in first.schema if column.type == pa.int64()]
    flags = [column.name for column in first.schema if column.type == pa.bool_()]
    encodings = dict.fromkeys(numbers, "DELTA_BINARY_PACKED") | dict.fromkeys(flags, "PLAIN")
    with pq.ParquetWriter(
        sink,
        first.schema,
        compression="zstd",
        use_dictionary=[name for name in first.column_names if name not in encodings],
        column_encoding=encodings,
        write_statistics=["cell", "game"],
        write_batch_size=_GROUP_VALUES,
    ) as writer:
        for group in chain([first], groups):
            writer.write_table(group)
            yield sink.getvalue()
            sink.seek(0)
            sink.truncate()
    yield sink.getvalue()


def _labeled(batches: list[pa.RecordBatch], cell: Cell, policies: list[str]) -> pa.Table:
    columns = unpacked(batches, cell.table)
    codes = np.array([policies.index(player.name) for player in cell.table.players], np.int32)
    seatings = codes[cell.table.seatings]
    games, seats = columns["game"].to_numpy() - 1, columns["seat"].to_numpy() - 1
    names = pa.DictionaryArray.from_arrays(seatings[games % len(seatings), seats], policies)
    cells = pa.array(np.full(len(games), cell.number, np.int32))
    who = {"cell": cells, "game": columns["game"], "seat": columns["seat"], "policy": names}
    table = pa.table(who | columns)
    if "move" not in columns:
        return table
    # Parquet is quicker if told that nothing is missing, which matters in so wide a table.
    required = pa.schema(column.with_nullable(False) for column in table.schema)
    return pa.Table.from_arrays(table.columns, schema=required)


def _row_groups(batches: Iterable[Part]) -> Iterator[list[Part]]:
    """All but the last have one length."""
    waiting: list[Part] = []
    count = 0
    for batch, cell in batches:
        size, start = _GROUP_VALUES // (batch.num_columns + _LABELS), 0
        while count + len(batch) - start > size:
            if count < size:
                waiting.append((batch.slice(start, size - count), cell))
            yield waiting
            waiting, count, start = [], 0, start + size - count
        waiting.append((batch.slice(start), cell))
        count += len(batch) - start
    yield waiting


def _joined(parts: list[Part], policies: list[str]) -> pa.Table:
    by_cell = groupby(parts, key=lambda part: part[1])
    tables = [_labeled([batch for batch, _ in alike], cell, policies) for cell, alike in by_cell]
    return pa.concat_tables(tables).combine_chunks()
