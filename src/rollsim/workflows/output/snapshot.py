"""A run's inputs, stored beside its results, so that it can be replayed once they have changed."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from rollsim.engine.table import Model, Player
from rollsim.experiment.model import Cell, Experiment
from rollsim.inputs.documents import from_python
from rollsim.inputs.files import Sources
from rollsim.system import checksums, fingerprint
from rollsim.version import FORMAT_VERSION
from rollsim.workflows.loading import read_experiment
from rollsim.workflows.output.folder import MODELS, STARTED, OutputFolder
from rollsim.workflows.output.manifest import Manifest, as_it_ran

MODEL_NAMES = "[0-9a-f]{64}"


@dataclass(frozen=True)
class Snapshot:
    folder: OutputFolder
    path: Path
    file: str
    manifest: Manifest
    sources: dict[str, str]
    equipment: dict[str, list[str]]  # by "cell/player": its model's hash, and its caveat

    def experiment(self, may_run: bool = False) -> Experiment:
        """Without `may_run`, stored policies cannot play, and a stored game cannot be read."""
        with checksums.reading(self.path):
            settings, sources = self.manifest["experiment"], Sources(None, self.sources)
            sources.may_run, policies = may_run, settings["policies"]
            sources.stored_params = {each["policy"]: dict(each["params"]) for each in policies}
            experiment = read_experiment(from_python(settings, str(self.path), sources), self.file)
            hashes = self.manifest["hashes"]["models"]
            models = {digest: self._model(name, digest) for name, digest in hashes.items()}
            cells = tuple(self._equipped(cell, models) for cell in experiment.cells)
        return replace(experiment, cells=cells)

    def _equipped(self, cell: Cell, models: dict[str, Model]) -> Cell:
        def equipped(player: Player) -> Player:
            digest, caveat = self.equipment.get(f"{cell.number}/{player.name}", ("", ""))
            code = as_it_ran(player.code, self.manifest)
            return replace(player, model=models.get(digest), caveat=str(caveat), code=code)

        seats = tuple(map(equipped, cell.table.seats))
        code = as_it_ran(cell.table.code, self.manifest)
        return replace(cell, table=replace(cell.table, seats=seats, code=code))

    def _model(self, name: str, digest: str) -> Model:
        if not re.fullmatch(MODEL_NAMES, digest):
            raise checksums.DamagedError(self.path)
        path = self.folder.require(MODELS + digest)
        if fingerprint.sha256(data := path.read_bytes()) != digest:
            raise checksums.DamagedError(path)
        return Model(name, digest, data)


def read_snapshot(folder: OutputFolder, name: str) -> Snapshot | None:
    if (path := folder.find(name)) is None:
        return None
    with checksums.reading(path):
        data = checksums.read_stored_json(path, needs_checksum=True)
        manifest, sources = dict(data["manifest"]), dict(data["sources"])
        return Snapshot(folder, path, str(data["file"]), manifest, sources, data["equipment"])


def start_snapshot(folder: OutputFolder, experiment: Experiment, manifest: Manifest) -> bytes:
    """Store the inputs of a run that is starting. The bytes become FINISHED when it ends."""
    players = {f"{c.number}/{p.name}": p for c in experiment.cells for p in c.table.players}
    for model in {player.model for player in players.values() if player.model}:
        folder.write(MODELS + model.sha256, model.data)
    equipment = {
        place: (player.model.sha256 if player.model else "", player.caveat)
        for place, player in players.items()
        if player.model or player.caveat
    }
    data = {
        "format_version": FORMAT_VERSION,
        "file": Path(experiment.file).name.encode(errors="replace").decode(),
        "manifest": manifest,
        "sources": experiment.sources,
        "equipment": equipment,
    }
    folder.write(STARTED, stored := checksums.checksummed_json(data))
    return stored


def drop_unused_models(folder: OutputFolder, manifest: Manifest) -> None:
    folder.clear(MODELS, MODEL_NAMES, keep=manifest["hashes"]["models"].values())
