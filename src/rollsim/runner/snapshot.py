"""A run's inputs, stored beside its results, so that it can be replayed once they have changed."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from rollsim.engine.table import Model, Player
from rollsim.experiment.loading import read_experiment
from rollsim.experiment.manifest import Manifest
from rollsim.experiment.model import Cell, Experiment
from rollsim.inputs.documents import from_python
from rollsim.inputs.files import Sources
from rollsim.runner.folder import OutputFolder
from rollsim.system.files import write_atomically
from rollsim.system.fingerprint import sha256
from rollsim.system.sealed import seal_json, unseal_json
from rollsim.version import FORMAT_VERSION

FINISHED = "finished.json"
STARTED = "started.json"  # present from a run's start until its results are in place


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
        path = _model_path(self.folder, digest)
        if not path.is_file() or sha256(data := path.read_bytes()) != digest:
            raise self.folder.damaged(path)
        return data


def _model_path(folder: OutputFolder, digest: str) -> Path:
    return folder.state / "models" / Path(digest).name


def read_snapshot(folder: OutputFolder, name: str) -> Snapshot | None:
    path = folder.state / name
    data = folder.read_json(path)
    if data is None:
        return None
    try:
        return Snapshot(folder, path, unseal_json(data))
    except ValueError:
        raise folder.damaged(path) from None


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
        write_atomically(_model_path(folder, digest), content)
    data = {
        "format_version": FORMAT_VERSION,
        "file": Path(experiment.file).name.encode(errors="replace").decode(),
        "manifest": manifest,
        "sources": experiment.sources,
        "equipment": equipment,
    }
    stored = seal_json(data)
    write_atomically(folder.state / STARTED, stored)
    return stored


def end_snapshot(folder: OutputFolder, manifest: Manifest) -> None:
    (folder.state / STARTED).unlink(missing_ok=True)
    for path in list((folder.state / "models").glob("*")):
        if path.name not in manifest["hashes"]["models"].values():
            path.unlink()
