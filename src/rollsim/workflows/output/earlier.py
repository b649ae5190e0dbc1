"""What a new run would replace moves whole to earlier/1, earlier/2 and so on.

A run changes checkpoints as it goes, so those of the runs before it are first set aside, under
LEAVING. Only when its own results are ready does each such folder become an earlier one, in a
single rename. Until then, the old results stay where they are.
"""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from rollsim.analyses.registry import ANALYSES
from rollsim.errors import InputError
from rollsim.runner.checkpoints import CHECKPOINTS, furthest, stored_names
from rollsim.system.checksums import DamagedError, as_json, reading
from rollsim.text.notices import notice
from rollsim.workflows.output.folder import (
    EARLIER,
    FINISHED,
    LEAVING,
    MANIFEST,
    MODELS,
    STARTED,
    STORED_TABLES,
    UNFINISHED,
    OutputFolder,
)
from rollsim.workflows.output.manifest import Manifest, extends
from rollsim.workflows.output.moving import moved_down
from rollsim.workflows.output.snapshot import MODEL_NAMES, read_snapshot

_FINISHED_ASIDE = f"{LEAVING}finished/"
_WITH_PATHS = {name for kind in ANALYSES for name in kind.files_with_paths}


@dataclass
class Succession:
    """How the run of `manifest` takes over a locked folder."""

    folder: OutputFolder
    manifest: Manifest
    is_vouched: bool  # the manifest's hashes cover all the code that plays
    _stopped: str = ""  # where the stopped run that this one displaced was set aside

    def set_aside(self, fresh: bool) -> None:
        """Before the run changes anything."""
        folder, settings = self.folder, self.manifest["experiment"]
        # With `precision` or `decide`, nobody knows yet how many games will be played.
        is_sized = settings["precision"] is None and "decide" not in settings
        is_certain = self.is_vouched and not fresh and is_sized
        if self._has_results() and not (is_certain and self._extends_results(settings["games"])):
            self._set_aside_finished()
        if folder.holds(STARTED) and not self._goes_on_from(STARTED):
            self._stopped = f"{LEAVING}{folder.hash(STARTED)[:16]}/"
            self._set_aside(self._stopped, STARTED)

    def withdraw(self) -> None:
        """Leave the folder to the runs that it held before."""
        self.folder.remove(STARTED)
        if self._stopped:
            self.folder.copy(self._stopped + STARTED, STARTED)

    def move_results(self, games: int, stored: dict[str, Any]) -> None:
        """Just before the new results, with these games and stored tables, take their place."""
        folder = self.folder
        if not self._has_results() or self._loses_nothing(games, stored):
            return
        names = [name for name in folder.published() if not name.startswith(UNFINISHED)]
        # A run that stopped just after this step has moved them already.
        place = next(iter(folder.earlier()[-1:]), "")
        if not (place and all(self._is_in(place, name) for name in {*names} - _WITH_PATHS)):
            self._set_aside_finished()
            for name in names:
                folder.copy(name, _FINISHED_ASIDE + name)
            for name in _WITH_PATHS.intersection(names):
                self._move_paths(name)
            place = self._move_out(_FINISHED_ASIDE)
        notice(f"The results that were in this folder have moved to {folder.path / place}.")

    def move_unfinished(self) -> None:
        """Last of all. A stopped run is kept if it has games that are now nowhere else."""
        folder = self.folder
        for name in folder.names(LEAVING, f"[0-9a-f]+/{STARTED}"):
            aside = LEAVING + name.removesuffix(STARTED)
            kept = furthest(folder, ["", *folder.earlier()])
            has_more = any(n > kept.get(key, 0) for key, n in furthest(folder, [aside]).items())
            if has_more and not self._goes_on_from(aside + STARTED):
                place = folder.path / self._move_out(aside)
                notice(f"The unfinished run that was in this folder has moved to {place}.")
        folder.clear(LEAVING, ".+")

    def _has_results(self) -> bool:
        return FINISHED in self.folder.published() or self.folder.holds(FINISHED)

    def _loses_nothing(self, games: int, stored: dict[str, Any]) -> bool:
        if not self._extends_results(games):
            return False
        if self.is_vouched and self._old_manifest() != self.manifest:
            return True
        # A manifest does not settle everything: it has no hash of a Python function, for one.
        try:
            old = self.folder.require_json(STORED_TABLES)
        except DamagedError:
            return self.is_vouched
        return all(old.get(name) == new for name, new in json.loads(as_json(stored)).items())

    def _extends_results(self, games: int) -> bool:
        """Where damage leaves a doubt, it does not."""
        with suppress(DamagedError), reading(FINISHED):
            old = self._old_manifest()
            played = old["experiment"]["games"]
            with suppress(DamagedError):
                played = self.folder.games_played()
            return extends(old, played, self.manifest, games)
        return False

    def _old_manifest(self) -> Manifest:
        with suppress(DamagedError):
            if finished := read_snapshot(self.folder, FINISHED):
                return finished.manifest
        return self.folder.require_json(MANIFEST)

    def _goes_on_from(self, name: str) -> bool:
        with suppress(InputError), reading(name):
            if started := read_snapshot(self.folder, name):
                old, new = started.manifest, self.manifest
                return extends(old, old["experiment"]["games"], new, new["experiment"]["games"])
        return False

    def _set_aside_finished(self) -> None:
        # If it was done before, the checkpoints that have come since are another run's.
        if not self._is_in(_FINISHED_ASIDE, FINISHED):
            # A stopped run's checkpoints cannot be told from the rest, so it goes along.
            stopped = [] if self._goes_on_from(STARTED) else [STARTED]
            self._set_aside(_FINISHED_ASIDE, *stopped, FINISHED)

    def _set_aside(self, aside: str, *snapshots: str) -> None:
        folder = self.folder
        folder.place(EARLIER)
        names = [CHECKPOINTS + name for name in stored_names(folder, "")]
        names += [MODELS + name for name in folder.names(MODELS, MODEL_NAMES)]
        # A snapshot goes last, and so shows that the rest is there.
        for name in filter(folder.holds, [*names, *snapshots]):
            folder.copy(name, aside + name)

    def _is_in(self, place: str, name: str) -> bool:
        digest = self.folder.hash(name)
        return bool(digest) and digest == self.folder.hash(place + name)

    def _move_paths(self, name: str) -> None:
        with suppress(DamagedError), reading(name):
            if finished := read_snapshot(self.folder, FINISHED):
                text = self.folder.read(name).decode()
                moved = moved_down(text, finished.sources, self.folder.path, levels=2)
                self.folder.write(_FINISHED_ASIDE + name, moved.encode())

    def _move_out(self, aside: str) -> str:
        earlier = self.folder.earlier()
        number = int(earlier[-1].split("/")[1]) + 1 if earlier else 1
        while os.path.lexists(self.folder.path / f"{EARLIER}{number}"):
            number += 1
        self.folder.move(aside, place := f"{EARLIER}{number}/")
        return place
