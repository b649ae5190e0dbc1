"""A run's inputs, stored beside its results, so that it can be replayed once they have changed."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from rollsim.engine.table import Model, Player
from rollsim.experiment.loading import read_experiment
from rollsim.experiment.manifest import Manifest
from rollsim.experiment.model import Cell, Experiment
from rollsim.inputs.documents import from_python
from rollsim.inputs.files import Sources
from rollsim.runner.folder import MODELS, STARTED, OutputFolder
from rollsim.system.fingerprint import sha256
from rollsim.system.sealed import damaged, reading, seal_json, unseal_json
from rollsim.version import FORMAT_VERSION

_MODEL_NAMES = "[0-9a-f]{64}"


@dataclass(frozen=True)
class Snapshot:
    folder: OutputFolder
    path: Path
    data: dict[str, Any]

    @property
    def manifest(self) -> Manifest:
        return dict(self.data["manifest"])

    def experiment(self) -> Experiment:
        """This loads the experiment's own policy files, and so runs their code."""
        sources = Sources(None, self.data["sources"])
        document = from_python(self.manifest["experiment"], str(self.path), sources)
        experiment = read_experiment(document, self.data["file"])
        models = {
            digest: Model(name, digest, self._model_bytes(digest))
            for name, digest in self.manifest["hashes"]["models"].items()
        }
        return replace(experiment, cells=tuple(self._equipped(c, models) for c in experiment.cells))

    def _equipped(self, cell: Cell, models: dict[str, Model]) -> Cell:
        def equipped(player: Player) -> Player:
            digest, caveat = self.data["equipment"].get(f"{cell.number}/{player.name}", ("", ""))
            # With the stored hash, a policy whose data has since changed refuses to play.
            data_hash = self.data["manifest"]["hashes"]["policy_data"].get(player.policy, "")
            code = player.code and replace(player.code, data_hash=data_hash)
            return replace(player, model=models.get(digest), caveat=caveat, code=code)

        seats = tuple(map(equipped, cell.table.seats))
        return replace(cell, table=replace(cell.table, seats=seats))

    def _model_bytes(self, digest: str) -> bytes:
        if not re.fullmatch(_MODEL_NAMES, digest):
            raise damaged(self.path)
        path = self.folder.require(MODELS + digest)
        if sha256(data := path.read_bytes()) != digest:
            raise damaged(path)
        return data


def read_snapshot(folder: OutputFolder, name: str) -> Snapshot | None:
    data = folder.read_json(name)
    with reading(folder.path / name):
        return Snapshot(folder, folder.path / name, unseal_json(data)) if data else None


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
