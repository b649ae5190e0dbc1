"""A model on disk: a line of JSON, the weights as 16-bit integers, and a checksum. No code."""

import json
from dataclasses import asdict, dataclass, replace

import numpy as np

from rollsim.compiled.jit import Struct
from rollsim.compiled.structs import new_structs
from rollsim.engine.table import Rules
from rollsim.errors import InputError
from rollsim.games.america.policies.expert.network import NETWORK
from rollsim.games.america.rules.options import POWERS
from rollsim.system.checksums import check_format, checksummed, verified
from rollsim.system.fingerprint import fingerprint
from rollsim.version import FORMAT_VERSION

_MAGIC = b"rollsim model\n"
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
    line = json.dumps({"format_version": FORMAT_VERSION} | asdict(header))
    weights = np.frombuffer(network.tobytes(), np.int16).astype("<i2")
    return checksummed(_MAGIC + line.encode() + b"\n" + weights.tobytes())


def unpack_model(data: bytes, name: str) -> tuple[Header, Struct]:
    """A model's header and NETWORK struct. `name` is for messages."""
    network = new_structs(NETWORK, 1)
    try:
        fields = json.loads(data.removeprefix(_MAGIC).partition(b"\n")[0])
        check_format(fields.pop("format_version"), name)
        header = Header(**fields | {"covers": Coverage(**fields["covers"])})
        weights = verified(data).removeprefix(_MAGIC).partition(b"\n")[2]
        network.view(np.int16)[:] = np.frombuffer(weights, "<i2").reshape(NETWORK.size // 2)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise InputError(
            f"{name}: this model is damaged. Delete it and run 'rollsim train' again; "
            "if it came with rollsim, reinstall."
        ) from None
    return header, network[0]
