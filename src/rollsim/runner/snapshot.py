"""A run's inputs, stored beside its results, so that it can be replayed once they have changed."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from rollsim.engine.registry import game_names
from rollsim.engine.table import Model, Player, Table
from rollsim.errors import InputError, StoredCodeError
from rollsim.experiment.loading import read_experiment
from rollsim.experiment.manifest import Manifest, as_it_ran
from rollsim.experiment.model import Cell, Experiment
from rollsim.inputs.documents import from_python
from rollsim.inputs.files import Sources
from rollsim.runner.folder import MODELS, STARTED, OutputFolder
from rollsim.system.fingerprint import sha256
from rollsim.system.sealed import damaged, read_stored_json, reading, seal_json
from rollsim.text.words import quote
from rollsim.version import FORMAT_VERSION

_MODEL_NAMES = "[0-9a-f]{64}"


@dataclass(frozen=True)
class Snapshot:
    folder: OutputFolder
    path: Path
    data: dict[str, Any]

    @property
    def manifest(self) -> Manifest:
        with reading(self.path):
            return dict(self.data["manifest"])

    @property
    def game_file(self) -> str:
        """The user's game, if it is one. Without running that, the experiment cannot be read."""
        with reading(self.path):
            game = self.manifest["experiment"]["game"]
            if game in game_names():
                return ""
            if game not in self.data["sources"]:
                raise InputError(f"{self.path}: the game {quote(game)} is not installed.")
            return str(game)

    def experiment(self, may_run: bool = False) -> Experiment:
        """Without `may_run`, the stored policies are described but cannot play."""
        if self.game_file and not may_run:
            raise StoredCodeError(
                f"{self.folder.path}: the run here is unfinished, and drawing it would run the "
                f"stored game {quote(self.game_file)}. Run the experiment again to go on."
            )
        with reading(self.path):
            settings = self.manifest["experiment"]
            sources = Sources(None, self.data["sources"])
            if not may_run:
                sources.stored_params = {
                    p["policy"]: dict(p["params"]) for p in settings["policies"]
                }
            document = from_python(settings, str(self.path), sources)
            experiment = read_experiment(document, str(self.data["file"]))
            models = {
                digest: Model(name, digest, self._model_bytes(digest))
                for name, digest in self.manifest["hashes"]["models"].items()
            }
            cells = tuple(self._equipped(cell, models) for cell in experiment.cells)
        return replace(experiment, cells=cells)

    def _equipped(self, cell: Cell, models: dict[str, Model]) -> Cell:
        def equipped(player: Player) -> Player:
            digest, caveat = self.data["equipment"].get(f"{cell.number}/{player.name}", ("", ""))
            code = as_it_ran(player.code, self.manifest)
            return replace(player, model=models.get(digest), caveat=str(caveat), code=code)

        seats = tuple(map(equipped, cell.table.seats))
        code = as_it_ran(cell.table.code, self.manifest)
        return replace(cell, table=replace(cell.table, seats=seats, code=code))

    def _model_bytes(self, digest: str) -> bytes:
        if not re.fullmatch(_MODEL_NAMES, digest):
            raise damaged(self.path)
        path = self.folder.require(MODELS + digest)
        if sha256(data := path.read_bytes()) != digest:
            raise damaged(path)
        return data


def stored_files(table: Table) -> list[str]:
    """The users' files that playing at this table runs."""
    codes = table.code, *(player.code for player in table.players)
    return list(dict.fromkeys(code.file for code in codes if code))


def read_snapshot(folder: OutputFolder, name: str) -> Snapshot | None:
    path = folder.find(name)
    return Snapshot(folder, path, read_stored_json(path, is_sealed=True)) if path else None


def start_snapshot(folder: OutputFolder, experiment: Experiment, manifest: Manifest) -> bytes:
    """Store the inputs of a run that is starting. The bytes become FINISHED when it ends."""
    equipment = {}
    models = {}
    for cell in experiment.cells:
        for player in cell.table.players:
            digest = player.model.sha256 if player.model else ""
            if player.model:
                models[digest] = player.model.data
            if digest or player.caveat:
                equipment[f"{cell.number}/{player.name}"] = digest, player.caveat
    for digest, content in models.items():
        folder.write(MODELS + digest, content)
    data = {
        "format_version": FORMAT_VERSION,
        "file": Path(experiment.file).name.encode(errors="replace").decode(),
        "manifest": manifest,
        "sources": experiment.sources,
        "equipment": equipment,
    }
    stored = seal_json(data)
    folder.write(STARTED, stored)
    return stored


def drop_unused_models(folder: OutputFolder, manifest: Manifest) -> None:
    folder.clear(MODELS, _MODEL_NAMES, keep=manifest["hashes"]["models"].values())
