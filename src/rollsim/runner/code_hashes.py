"""Which code can affect a task's sums. In doubt, code counts."""

import os
from collections.abc import Iterable
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path

from rollsim.engine.table import Table
from rollsim.system.fingerprint import fingerprint, module_fingerprint
from rollsim.text.words import quote

_PACKAGE = Path(__file__).parent.parent
_PLAYING_NO_PART = ("cli", "workflows", "report")


def code_hash(kernel_module: str, tables: Iterable[Table]) -> str:
    """A hash of the kernel's modules and each game's package, with all that they import."""
    hashes = {module_fingerprint(kernel_module)}
    for table in tables:
        if not table.code:
            hashes.add(_game_hash(table.game))
        if outside_code(table):
            # It may import any part of rollsim. Its own text is among the task's inputs.
            hashes.add(_sources_hash(_PACKAGE, _PLAYING_NO_PART))
            # Unchecked, a faulty index gives a score in place of an error.
            hashes.add(os.environ.get("NUMBA_BOUNDSCHECK", ""))
    return fingerprint(sorted(hashes))


def outside_code(table: Table) -> list[str]:
    """What plays here that is not rollsim's own, in words."""
    found = [f"the policy {quote(p.name)} ({p.code.file})" for p in table.players if p.code]
    if table.code:
        found.append(f"the game {quote(table.code.file)}")
    return found


@cache
def _game_hash(game: str) -> str:
    home = entry_points(group="rollsim.games")[game].module
    package = _PACKAGE.joinpath(*home.split(".")[1:-1])
    return fingerprint([module_fingerprint(home), _sources_hash(package)])


@cache
def _sources_hash(place: Path, leaving_out: tuple[str, ...] = ()) -> str:
    """Of the Python files in a folder."""
    names = (path.relative_to(place) for path in place.rglob("*.py"))
    counted = (name for name in names if name.parts[0] not in leaving_out)
    return fingerprint({name.as_posix(): (place / name).read_bytes() for name in counted})
