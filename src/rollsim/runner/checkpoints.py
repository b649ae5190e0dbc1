"""Each task's sums so far, in a checksummed file named by the task's key and its game count."""

import re
from collections import defaultdict
from pathlib import Path

from rollsim.runner.tasks import Sums
from rollsim.system.files import write_atomically
from rollsim.system.sealed import pack_arrays, seal, unpack_arrays, unseal
from rollsim.text.notices import notice

_NAME = re.compile(r"([0-9a-f]{32})-(\d+)\.sums")


class Checkpoints:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._counts: dict[str, set[int]] = defaultdict(set)
        self._used: set[str] = set()
        for path in folder.glob("*.sums"):
            if parts := _NAME.fullmatch(path.name):
                self._counts[parts[1]].add(int(parts[2]))

    def load(self, key: str, at_most: int) -> Sums:
        """The furthest whole checkpoint that does not go past `at_most` games."""
        self._used.add(key)
        for games in sorted((n for n in self._counts[key] if n <= at_most), reverse=True):
            path = self._path(key, games)
            try:
                return Sums(games, unpack_arrays(unseal(path.read_bytes(), path.name)))
            except FileNotFoundError:
                continue
            except ValueError:
                notice(f"The checkpoint {path.name} is damaged, so its games must be played again.")
                self._counts[key].discard(games)
        return Sums(0, {})

    def save(self, key: str, sums: Sums, replacing: int) -> None:
        """Store sums, and only then drop the checkpoint that they grew from."""
        path = self._path(key, sums.games)
        write_atomically(path, seal(pack_arrays(sums.tallies), path.name))
        self._counts[key].add(sums.games)
        self._counts[key].discard(replacing)
        self._path(key, replacing).unlink(missing_ok=True)

    def drop_unused(self) -> None:
        """Remove every file of a task that this run did not ask for."""
        kept = {self._path(key, games) for key in self._used for games in self._counts[key]}
        for path in list(self._folder.iterdir()) if self._folder.is_dir() else ():
            if path not in kept and path.is_file():
                path.unlink()

    def _path(self, key: str, games: int) -> Path:
        return self._folder / f"{key}-{games}.sums"
