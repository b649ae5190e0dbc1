"""A model's file: the rules that it covers, and its weights as 16-bit integers."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from rollsim.compiled.jit import Struct
from rollsim.compiled.structs import new_structs
from rollsim.engine.table import Rules
from rollsim.games.america.policies.expert.network import NETWORK
from rollsim.games.america.rules.options import POWERS
from rollsim.players.learner import store
from rollsim.system.fingerprint import fingerprint

USUAL_POWERS = 3


@dataclass(frozen=True)
class Coverage:
    """The rules that a model was trained for. It covers from none of each power to its limit."""

    map_shape: str
    rounds: int
    unplaceable_wild: str
    guard_covers_dupe: bool
    wild_dupe_splits: bool
    voluntary_x: bool
    guards: int
    dupes: int
    color_changes: int

    @staticmethod
    def needed_for(rules: Rules) -> "Coverage":
        settings = {name: value for name, value in rules.items() if name != "map"}
        settings |= {power: max(rules[power], USUAL_POWERS) for power in POWERS}
        return Coverage(rules["map"].shape_hash, **settings)

    @property
    def limits(self) -> tuple[int, int, int]:
        return self.guards, self.dupes, self.color_changes

    @property
    def family(self) -> str:
        """A hash of the map and of all rules but the numbers of powers."""
        return fingerprint(replace(self, guards=0, dupes=0, color_changes=0))[:16]

    @property
    def stem(self) -> str:
        return "-".join(map(str, (self.family, *self.limits)))

    def includes(self, other: "Coverage") -> bool:
        enough = all(own >= needed for own, needed in zip(self.limits, other.limits, strict=True))
        return enough and self.family == other.family


@dataclass(frozen=True)
class Header:
    covers: Coverage
    map_name: str
    games: int  # played in training
    command: str  # trains such a model again


def pack_model(header: Header, network: Struct) -> bytes:
    weights = np.frombuffer(network.tobytes(), np.int16).astype("<i2")
    return store.pack(asdict(header), weights.tobytes())


def unpack_model(data: bytes, name: str) -> tuple[Header, Struct]:
    """A model's header and NETWORK struct. `name` is for messages."""

    def read(fields: dict[str, Any], weights: bytes) -> tuple[Header, Struct]:
        network = new_structs(NETWORK, 1)
        network.view(np.int16)[:] = np.frombuffer(weights, "<i2").reshape(NETWORK.size // 2)
        return Header(Coverage(**fields.pop("covers")), **fields), network[0]

    return store.unpack(data, name, read)
