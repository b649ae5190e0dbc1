"""A game file's model: what its file holds, and the player that is made of it."""

from dataclasses import asdict, dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from rollsim.engine.game import Game
from rollsim.engine.table import Model, Rules
from rollsim.players.learner import store
from rollsim.players.learner.encoding import Encoding, Wiring
from rollsim.players.learner.network import new_weights
from rollsim.players.learner.planning import Planner


@dataclass(frozen=True)
class Description:
    """A model's header."""

    game: str  # its title
    rules: dict[str, Any]
    players: int
    facts: dict[str, str]  # the hashes of those that it reads
    games: int  # played in training
    command: str  # trains such a model again
    test_games: int  # about as many as it plays in a few seconds
    wandering: float  # the chance of a move at random
    encoding: Encoding


def pack_learned(description: Description, network: np.ndarray) -> bytes:
    return store.pack(asdict(description), network.astype("<f4").tobytes())


def unpack_learned(data: bytes, name: str) -> tuple[Description, np.ndarray]:
    def read(header: dict[str, Any], weights: bytes) -> tuple[Description, np.ndarray]:
        description = Description(encoding=Encoding.from_data(header.pop("encoding")), **header)
        network = new_weights(description.encoding.rows)
        network[:] = np.frombuffer(weights, "<f4").reshape(network.shape)
        return description, network

    return store.unpack(data, name, read)


@lru_cache(maxsize=16)
def _unpacked(model: Model) -> tuple[Description, np.ndarray]:
    return unpack_learned(model.data, model.name)


def planner_of(model: Model, game: Game, rules: Rules, seats: int) -> Planner:
    description, network = _unpacked(model)
    try:
        if not description.encoding.knots:
            raise ValueError("it has no inputs")
        wiring = Wiring(game, seats, description.encoding)
        planner = Planner(game, game.opening(rules, seats), seats, wiring, network)
        planner.struct["wandering"] = description.wandering
    except (ValueError, TypeError, LookupError, ArithmeticError, StopIteration):
        raise store.damaged(model.name) from None
    return planner
