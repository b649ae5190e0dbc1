"""The kernels that give the kept tables' rows, as compressed Arrow streams.

Rows name no cell and no policy, so that they serve wherever their table stands in an experiment.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rollsim.engine.game import Played
from rollsim.engine.protocol import NO_MOVE
from rollsim.engine.table import Table
from rollsim.engine.totals import Totals
from rollsim.plugins.registry import game_of
from rollsim.runner.groups import Group, play_group
from rollsim.runner.rows import as_rows
from rollsim.simulation import transcript
from rollsim.simulation.match import matches
from rollsim.simulation.transcript import CODE, FIRST_FACT, GAME, MORE_CODE, SEAT, Transcriber
from rollsim.stats.wins import WIN_UNIT, win_shares

_OWN_COLUMNS = "cell", "game", "seat", "policy", "decision", "move"
_BATCH_ROWS = 8192
_BATCH_GROWTH = 8
_COMPRESSED = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)

Columns = Mapping[str, np.ndarray | pa.Array]


def game_rows(group: Group, seed: int, start: int, stop: int) -> Totals:
    """A group's usual sums and, from the same play, the rows of each table by its index."""
    rows: Totals = {}

    def keep(index: int, played: Played) -> None:
        seats, games = played.scores.shape
        wins = pa.nulls(games, pa.float64())
        if seats > 1:
            wins = pa.array(win_shares(played.utilities.T).ravel() / WIN_UNIT)
        who = np.arange(start, stop).repeat(seats), np.tile(np.arange(seats), games)
        columns = {"score": played.scores.T.ravel(), "win": wins}
        rows.update(as_rows(index, _stream(_who(*who) | columns)))

    return play_group(group, seed, start, stop, keep) | rows


def round_rows(table: Table, seed: int, start: int, stop: int) -> Totals:
    def columns(rows: np.ndarray) -> Columns:
        return {"round": rows[transcript.ROUND], "points": rows[transcript.POINTS]}

    return _transcribed(table, seed, start, stop, Transcriber.rounds, columns)


def turn_rows(table: Table, seed: int, start: int, stop: int) -> Totals:
    game = game_of(table)
    book = game.notation.bookkeeping
    code_text = book.code_text and cache(partial(book.code_text, table))
    facts = dict(zip(_column_names(game.facts), game.facts.values(), strict=True))
    shown = {name: cache(partial(fact.shown, table.rules)) for name, fact in facts.items()}

    def columns(rows: np.ndarray) -> Columns:
        if code_text:
            moves = list(map(code_text, rows[CODE].tolist(), rows[MORE_CODE].tolist()))
        else:
            moves = _moves_in_words(table, seed, np.unique(rows[GAME]).tolist())
        found = {"decision": rows[transcript.DECISION], "move": pa.array(moves, pa.string())}
        for (name, fact), values in zip(facts.items(), rows[FIRST_FACT:], strict=True):
            numbers = values != 0 if fact.is_flag else values
            found[name] = _in_words(shown[name], values) if fact.words else numbers
        return found

    return _transcribed(table, seed, start, stop, Transcriber.turns, columns)


def read_rows(data: bytes) -> Iterator[pa.RecordBatch]:
    source = pa.BufferReader(data)
    while source.tell() < len(data):
        yield from pa.ipc.open_stream(source, options=pa.ipc.IpcReadOptions(use_threads=False))


def _transcribed(
    table: Table,
    seed: int,
    start: int,
    stop: int,
    transcribe: Callable[[Transcriber, int, int], np.ndarray],
    columns: Callable[[np.ndarray], Columns],
) -> Totals:
    """A few games at a time, as one may have any number of rows."""
    transcribers, streams, size = list(map(Transcriber, matches(table, seed))), [], _BATCH_GROWTH
    while start < stop:
        parts = [transcribe(each, start, min(start + size, stop)) for each in transcribers]
        for seat, part in enumerate(parts):  # several only where seats play apart
            part[SEAT] += seat
        rows = np.hstack(parts)
        rows = np.ascontiguousarray(rows[:, np.argsort(rows[GAME], kind="stable")])
        streams.append(_stream({**_who(rows[GAME], rows[SEAT]), **columns(rows)}))
        start += size
        size = max(min(size * _BATCH_ROWS // (rows.shape[1] or 1), size * _BATCH_GROWTH, 1024), 1)
    return as_rows(0, b"".join(streams))


def _who(games: np.ndarray, seats: np.ndarray) -> dict[str, np.ndarray]:
    return {"game": games + 1, "seat": (seats + 1).astype(np.int32)}


def _stream(columns: Columns) -> bytes:
    batch, sink = pa.record_batch(dict(columns)), pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, batch.schema, options=_COMPRESSED) as writer:
        writer.write_batch(batch)
    return bytes(sink.getvalue().to_pybytes())


def _column_names(facts: Iterable[str]) -> list[str]:
    """An author's fact may have the name of a column that every such table has."""
    names = list(facts)
    for index, name in enumerate(names):
        if name in _OWN_COLUMNS:
            while name in names:
                name += "_fact"
            names[index] = name
    return names


def _moves_in_words(table: Table, seed: int, games: list[int]) -> list[str]:
    """Where a move's text takes the whole position, the games are played again step by step."""
    [match] = matches(table, seed)
    text = partial(match.game.notation.move_text, table)
    return [text(*step) for index in games for step in match.steps(index) if step[1] != NO_MOVE]


def _in_words(shown: Callable[[int], str], sets: np.ndarray) -> pa.Array:
    """A large set seldom repeats, so sets are spelt a byte at a time."""
    parts: list[pa.Array] = []
    for shift in range(0, 64, 8):
        places = sets >> shift & 255
        if places.any() or not parts:
            words = [""] * 256
            for byte in np.flatnonzero(np.bincount(places)).tolist():
                words[byte] = shown(byte << shift) + "+" if byte else ""
            parts.append(pa.array(words, pa.string()).take(places))
    texts = pc.utf8_slice_codeunits(pc.binary_join_element_wise(*parts, ""), 0, -1)
    return pc.if_else(sets == 0, shown(0), texts)
