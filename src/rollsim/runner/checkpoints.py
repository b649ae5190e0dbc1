"""Each task's sums so far, in a sealed file named by the task's key and its game count."""

from collections import defaultdict
from typing import NamedTuple

from rollsim.engine.tallies import Tallies
from rollsim.runner.folder import CHECKPOINTS, OutputFolder
from rollsim.system.sealed import pack_arrays, seal, unpack_arrays, unseal
from rollsim.text.notices import notice

_NAMES = r"[0-9a-f]{32}-[1-9][0-9]*\.sums"


class Sums(NamedTuple):
    """The tallies of a task's first `games` games."""

    games: int
    tallies: Tallies


class Checkpoints:
    def __init__(self, folder: OutputFolder) -> None:
        self._folder = folder
        self._used: set[str] = set()
        self._counts: dict[str, set[int]] = defaultdict(set)
        for name in folder.names(CHECKPOINTS, _NAMES):
            key, games = name.removesuffix(".sums").split("-")
            self._counts[key].add(int(games))

    def load(self, key: str, at_most: int) -> Sums:
        """The furthest whole checkpoint that does not go past `at_most` games."""
        self._used.add(key)
        for games in sorted((n for n in self._counts[key] if n <= at_most), reverse=True):
            name = _name(key, games)
            try:
                data = (self._folder.path / CHECKPOINTS / name).read_bytes()
                return Sums(games, unpack_arrays(unseal(data, name)))
            except (FileNotFoundError, ValueError):
                notice(f"The checkpoint {name} is damaged, so its games must be played again.")
                self._counts[key].discard(games)
        return Sums(0, {})

    def save(self, key: str, sums: Sums, replacing: int) -> None:
        """Store sums, and only then drop the checkpoint that they grew from."""
        name = _name(key, sums.games)
        self._folder.write(CHECKPOINTS + name, seal(pack_arrays(sums.tallies), name))
        self._folder.remove(CHECKPOINTS + _name(key, replacing))
        self._counts[key] = self._counts[key] - {replacing} | {sums.games}

    def drop_unused(self) -> None:
        """Remove the checkpoints of every task that has not been asked for."""
        self._counts = defaultdict(set, {key: self._counts[key] for key in self._used})
        kept = {_name(key, games) for key, counts in self._counts.items() for games in counts}
        self._folder.clear(CHECKPOINTS, _NAMES, kept)


def _name(key: str, games: int) -> str:
    return f"{key}-{games}.sums"
