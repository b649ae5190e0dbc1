"""Finds the model for a set of rules, among those shipped and those that the user has trained."""

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from rollsim.compiled.jit import Struct
from rollsim.engine.table import Model, Player, Rules
from rollsim.errors import InputError, MissingModelError
from rollsim.games.america.policies.expert.features import fit_to_map
from rollsim.games.america.policies.expert.model_file import Coverage, Header, unpack_model
from rollsim.games.america.policies.expert.network import to_floats, to_integers
from rollsim.games.america.rules.options import POWERS
from rollsim.games.america.rules.sheet_map import BUILT_IN_MAPS, SheetMap
from rollsim.inputs.options import shown
from rollsim.system.fingerprint import sha256
from rollsim.system.places import model_folders
from rollsim.text.words import listed, quote

SUFFIX = ".model"

_SHIPPED = Path(__file__).parent / "models"
_MAX_BYTES = 20_000_000


@dataclass(frozen=True)
class StoredModel:
    path: Path
    header: Header
    model: Model


def find_model(needed: Coverage) -> StoredModel | None:
    """The narrowest model that covers these rules; the user's own, if a shipped one is equal."""
    pattern = f"{needed.family}-*{SUFFIX}"
    own = [_open(path) for folder in model_folders() for path in sorted(folder.glob(pattern))]
    fitting = [each for each in own + shipped_models() if each.header.covers.includes(needed)]
    return min(fitting, key=lambda each: sum(each.header.covers.limits), default=None)


def nearest_model(needed: Coverage, models: list[StoredModel]) -> StoredModel:
    """The model for this map, or else the first."""
    return max(models, key=lambda each: each.header.covers.map_shape == needed.map_shape)


def equip_expert(player: Player, rules: Rules) -> Player:
    needed = Coverage.needed_for(rules)
    if stored := find_model(needed):
        return replace(player, model=stored.model, caveat="")
    nearest = nearest_model(needed, shipped_models())
    novelty = _what_differs(nearest.header.covers, rules)
    if not player.params.get("allow_mismatch"):
        raise MissingModelError(f"The policy 'expert' has no model trained for {novelty}.")
    caveat = (
        f"{quote(player.name)} played with a model that was not trained for {novelty} "
        "(allow_mismatch), so it may be weaker than a trained expert."
    )
    return replace(player, model=nearest.model, caveat=caveat)


def _what_differs(covers: Coverage, rules: Rules) -> str:
    """The rules that lie outside a coverage, in words; empty if none does."""
    parts = []
    for name, value in rules.items():
        if name == "map":
            if value.shape_hash != covers.map_shape:
                parts.append(f"the map {quote(value.name)}")
        elif value > getattr(covers, name) if name in POWERS else value != getattr(covers, name):
            parts.append(f"'{name}: {shown(value)}'")
    return listed(parts)


def network_of(player: Player, rules: Rules) -> Struct:
    """An equipped player's NETWORK struct. It is shared, so nothing may write to it."""
    assert player.model is not None
    return network_for(player.model, rules["map"])


@lru_cache(maxsize=16)
def network_for(model: Model, sheet_map: SheetMap) -> Struct:
    header, network = unpack_model(model.data, model.name)
    if header.covers.map_shape == sheet_map.shape_hash:
        return network
    weights = to_floats(network)
    fit_to_map(weights, sheet_map)
    return to_integers(weights)


def shipped_models() -> list[StoredModel]:
    return [_open(_SHIPPED / f"{name}{SUFFIX}") for name in BUILT_IN_MAPS]


def _open(path: Path) -> StoredModel:
    try:
        status = path.stat()
        return _read(path, (status.st_mtime_ns, status.st_size, status.st_ino))
    except OSError as error:
        raise InputError(f"{path}: the model cannot be read ({error.strerror}).") from None


@lru_cache(maxsize=64)
def _read(path: Path, _version: object) -> StoredModel:
    with path.open("rb") as file:
        data = file.read(_MAX_BYTES)
    return StoredModel(path, unpack_model(data, str(path))[0], Model(path.name, sha256(data), data))
