"""Each task's sums so far, in a checksummed file named by the task's key and its game count.

The rows of a task that keeps any are in further files, its *pieces*, each named by its own hash.
"""

import io
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import IO, NamedTuple

import numpy as np

from rollsim.engine.totals import Totals
from rollsim.runner.rows import pack_rows, unpack_rows
from rollsim.system.checksums import checksummed, pack_arrays, unpack_arrays, verified
from rollsim.system.fingerprint import sha256
from rollsim.system.folder import Folder
from rollsim.text.notices import notice

STATE = "rollsim-state/"  # A folder with this inside is a run's own.
CHECKPOINTS = f"{STATE}checkpoints/"
_NAMES = r"[0-9a-f]{32}-[1-9][0-9]*\.sums"
_PIECE_NAMES = r"[0-9a-f]{32}\.rows"
_PIECES = "/pieces"


class Sums(NamedTuple):
    """The totals of a task's first `games` games."""

    games: int
    totals: Totals

    @property
    def pieces(self) -> tuple[str, ...]:
        """They are listed among the totals, in game order."""
        return tuple(map(str, self.totals.get(_PIECES, ())))

    def without_rows(self) -> "Sums":
        return Sums(self.games, {name: a for name, a in self.totals.items() if name != _PIECES})


class Memory:
    """In place of a folder, for a run that writes none."""

    def __init__(self) -> None:
        self._files: dict[str, bytes] = {}

    def names(self, _folder: str, _pattern: str) -> list[str]:
        return []

    def clear(self, _folder: str, _pattern: str, _keep: Container[str]) -> None:
        pass

    def open(self, name: str) -> IO[bytes]:
        return io.BytesIO(self._files[name])

    def write(self, name: str, content: bytes) -> None:
        self._files[name] = content

    def remove(self, name: str) -> None:
        self._files.pop(name, None)


class Checkpoints:
    def __init__(self, folder: Folder | Memory, earlier: Iterable[str] = ()) -> None:
        """Those in the folders of `earlier` runs are copied in as they are needed."""
        self._folder = folder
        self._used: set[str] = set()
        self._held: set[tuple[str, int]] = set()
        self._counts: dict[str, set[int]] = defaultdict(set)
        self._pieces: dict[str, dict[int, tuple[str, ...]]] = defaultdict(dict)  # those in use
        self._places = {n: place for place in (*earlier, "") for n in stored_names(folder, place)}
        for key, games in _counted(self._places):
            self._counts[key].add(games)

    def load(self, key: str, at_most: int) -> Sums:
        """The furthest whole checkpoint that does not go past `at_most` games."""
        self._used.add(key)
        for games in sorted((n for n in self._counts[key] if n <= at_most), reverse=True):
            name = _name(key, games)
            try:
                sums = Sums(games, unpack_arrays(verified(self._read(name), name)))
                pieces = sums.pieces
                if any(_piece_name(self._read(piece)) != piece for piece in pieces):
                    raise ValueError("a piece has changed")
                if pieces:
                    self._pieces[key][games] = pieces
                return sums
            except (FileNotFoundError, ValueError):
                notice(f"The checkpoint {name} is damaged, so its games must be played again.")
                self._counts[key].discard(games)
        return Sums(0, {})

    def save(self, key: str, sums: Sums, replacing: int, rows: Sequence[Totals] = ()) -> Sums:
        """Store sums and their new rows, and only then drop the checkpoint that they grew from."""
        name = _name(key, sums.games)
        if rows:
            piece = _piece_name(data := pack_rows(rows))
            self._folder.write(CHECKPOINTS + piece, data)
            sums = Sums(sums.games, sums.totals | {_PIECES: np.array([*sums.pieces, piece])})
            self._pieces[key][sums.games] = sums.pieces
            self._pieces[key].pop(replacing, None)
        self._folder.write(CHECKPOINTS + name, checksummed(pack_arrays(sums.totals), name))
        self._counts[key].add(sums.games)
        if rows or (key, replacing) not in self._held:
            self._folder.remove(CHECKPOINTS + _name(key, replacing))
            self._counts[key].discard(replacing)
        return sums

    def hold(self, key: str, games: int) -> None:
        """Keep this checkpoint when the task goes on, because a resumed run will ask for it too."""
        self._held.add((key, games))

    def rows(self, pieces: Sequence[str], name: object) -> Iterator[bytes]:
        """The rows of this name, a job's at a time."""
        for piece in pieces:
            with self._folder.open(CHECKPOINTS + piece) as file:
                yield from unpack_rows(file, name)

    def drop_unused(self) -> None:
        """Remove the checkpoints of every task that has not been asked for, and spare rows."""
        counts = {key: set(self._pieces[key] or self._counts[key]) for key in self._used}
        self._counts = defaultdict(set, counts)
        kept = {_name(key, games) for key in counts for games in counts[key]}
        kept |= {name for key in counts for names in self._pieces[key].values() for name in names}
        self._folder.clear(CHECKPOINTS, f"{_NAMES}|{_PIECE_NAMES}", kept)

    def _read(self, name: str) -> bytes:
        if (place := self._places.pop(name, "")) and isinstance(self._folder, Folder):
            self._folder.copy(place + CHECKPOINTS + name, CHECKPOINTS + name)
        with self._folder.open(CHECKPOINTS + name) as file:
            return file.read()


def stored_names(folder: Folder | Memory, place: str) -> list[str]:
    """The checkpoints and pieces of the run in `place`, which is empty for the folder's own."""
    return folder.names(place + CHECKPOINTS, f"{_NAMES}|{_PIECE_NAMES}")


def furthest(folder: Folder, places: Iterable[str]) -> dict[str, int]:
    """The most games that any of these runs has of each task."""
    return dict(sorted(_counted(name for place in places for name in stored_names(folder, place))))


def _counted(names: Iterable[str]) -> Iterator[tuple[str, int]]:
    for name in names:
        if name.endswith(".sums"):
            key, games = name.removesuffix(".sums").split("-")
            yield key, int(games)


def _name(key: str, games: int) -> str:
    return f"{key}-{games}.sums"


def _piece_name(data: bytes) -> str:
    return f"{sha256(data)[:32]}.rows"
