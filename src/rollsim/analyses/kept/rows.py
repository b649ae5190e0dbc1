"""The kernels that give the kept tables' rows, as compressed Arrow streams.

Rows name no cell and no policy, so that they serve wherever their table stands in an experiment.
Their numbers are as narrow as they can be, and their sets are bits, until `unpacked` is called.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any

import numpy as np
import pyarrow as pa

from rollsim.analyses.kept.spelling import spelt
from rollsim.engine.facts import Fact
from rollsim.engine.game import Played
from rollsim.engine.protocol import NO_MOVE
from rollsim.engine.table import Table
from rollsim.engine.totals import Totals
from rollsim.plugins.registry import game_of
from rollsim.runner.groups import Group, play_group
from rollsim.runner.rows import as_rows
from rollsim.simulation import transcript
from rollsim.simulation.match import Match, matches
from rollsim.simulation.transcript import CODE, FIRST_FACT, GAME, MORE_CODE, SEAT, Transcriber
from rollsim.stats.wins import WIN_UNIT, win_shares
from rollsim.system.fingerprint import fingerprint

_OWN_COLUMNS = "cell", "game", "seat", "policy", "decision", "move"
_BATCH_ROWS = 1 << 14
_BATCH_GROWTH = 8
_MOST_TEXTS = 1 << 16
_COMPRESSED = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)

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

    return _transcribed(matches(table, seed), start, stop, Transcriber.rounds, columns)


def turn_rows(table: Table, seed: int, start: int, stop: int) -> Totals:
    code_text = game_of(table).notation.bookkeeping.code_text
    code_text = code_text and _remembering(_Wording(code_text, fingerprint(table.rules), table))
    facts = _fact_columns(table)

    def columns(rows: np.ndarray) -> Columns:
        if code_text:
            moves = _coded_moves(code_text, rows[CODE], rows[MORE_CODE])
        else:
            texts = _moves_in_words(table, seed, np.unique(rows[GAME]).tolist())
            moves = pa.array(texts, pa.string()).dictionary_encode()
        found = {"decision": _narrowed(rows[transcript.DECISION]), "move": moves}
        for (name, fact), values in zip(facts.items(), rows[FIRST_FACT:], strict=True):
            found[name] = values != 0 if fact.is_flag else _narrowed(values)
        return found

    seats = matches(table, seed, read=game_of(table).facts)
    return _transcribed(seats, start, stop, Transcriber.turns, columns)


def read_rows(data: bytes) -> Iterator[pa.RecordBatch]:
    source = pa.BufferReader(data)
    while source.tell() < len(data):
        yield from pa.ipc.open_stream(source, options=pa.ipc.IpcReadOptions(use_threads=False))


def unpacked(batches: Sequence[pa.RecordBatch], table: Table) -> dict[str, pa.Array]:
    """The columns as a user gets them. Texts are in the order in which they first appear."""
    names, columns = batches[0].schema.names, {}
    facts = _fact_columns(table) if "move" in names else {}
    for name, *parts in zip(names, *(batch.columns for batch in batches), strict=True):
        fact = facts.get(name)
        if name == "decision" or (fact and not fact.is_flag):
            numbers = pa.array(np.concatenate([part.to_numpy() for part in parts], dtype=np.int64))
            columns[name] = spelt(fact, table.rules, numbers) if fact and fact.words else numbers
        else:
            columns[name] = pa.concat_arrays(parts)
    if moves := columns.get("move"):
        order = moves.indices.dictionary_encode()
        texts = moves.dictionary.take(order.dictionary)
        columns["move"] = pa.DictionaryArray.from_arrays(order.indices, texts, safe=False)
    return columns


def _narrowed(values: np.ndarray) -> np.ndarray:
    narrow = values.astype(np.int8)
    return narrow if (narrow == values).all() else values


def _transcribed(
    seats: Iterator[Match],
    start: int,
    stop: int,
    transcribe: Callable[[Transcriber, int, int], np.ndarray],
    columns: Callable[[np.ndarray], Columns],
) -> Totals:
    """A few games at a time, as one may have any number of rows."""
    transcribers, streams, size = list(map(Transcriber, seats)), [], _BATCH_GROWTH
    while start < stop:
        parts = [transcribe(each, start, min(start + size, stop)) for each in transcribers]
        for seat, part in enumerate(parts):  # several only where seats play apart
            part[SEAT] += seat
        rows = parts[0]
        if len(parts) > 1:
            rows = np.hstack(parts)
            rows = rows.take(np.argsort(rows[GAME], kind="stable"), axis=1)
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


def _fact_columns(table: Table) -> dict[str, Fact]:
    """An author's fact may have the name of a column that every such table has."""
    facts = game_of(table).facts
    names = list(facts)
    for index, name in enumerate(names):
        if name in _OWN_COLUMNS:
            while name in names:
                name += "_fact"
            names[index] = name
    return dict(zip(names, facts.values(), strict=True))


@dataclass(frozen=True)
class _Wording:
    """All that the text of a move's code depends on."""

    code_text: Callable[[Table, int, int], str]
    rules_hash: str
    table: Table = field(compare=False)


@lru_cache(maxsize=4)
def _remembering(wording: _Wording) -> Any:
    """Most of a job's moves were made in earlier jobs too."""
    return lru_cache(_MOST_TEXTS)(partial(wording.code_text, wording.table))


def _coded_moves(text: Callable[[int, int], str], code: np.ndarray, more: np.ndarray) -> pa.Array:
    """Each distinct pair of codes is put into words once."""
    first, second = (pa.array(each).dictionary_encode() for each in (code, more))
    span = len(second.dictionary)
    pairs = first.indices.to_numpy().astype(np.int64) * span + second.indices.to_numpy()
    encoded = pa.array(pairs).dictionary_encode()
    places = np.divmod(encoded.dictionary.to_numpy(), span or 1)
    codes = first.dictionary.to_numpy()[places[0]], second.dictionary.to_numpy()[places[1]]
    texts = pa.array(map(text, codes[0].tolist(), codes[1].tolist()), pa.string())
    return texts.dictionary_encode().take(encoded.indices)


def _moves_in_words(table: Table, seed: int, games: list[int]) -> list[str]:
    """Where a move's text takes the whole position, the games are played again step by step."""
    [match] = matches(table, seed)
    text = partial(match.game.notation.move_text, table)
    return [text(*step) for index in games for step in match.steps(index) if step[1] != NO_MOVE]
