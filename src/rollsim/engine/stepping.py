"""A game's compiled rules one step at a time, for Python callers."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np
from numba import int64

from rollsim.compiled.calls import call, entry_address
from rollsim.compiled.dice import draw
from rollsim.compiled.jit import Struct, kernel
from rollsim.compiled.structs import Bot, address, bytes_of, copied, new_struct
from rollsim.engine import any_game, chance
from rollsim.engine.protocol import MOVES, Mechanics

_draw, _first_throw, _next_throw = (
    kernel(draw),
    kernel(chance.first_throw),
    kernel(chance.next_throw),
)


@kernel
def _ask(entry: int, setup: np.ndarray, position: np.ndarray, memory: np.ndarray) -> int:
    return call(entry, (setup.ctypes.data, position.ctypes.data, memory.ctypes.data))


@kernel
def _step(entry: int, setup: np.ndarray, position: np.ndarray, which: int, value: int) -> int:
    return call(entry, (setup.ctypes.data, position.ctypes.data, which, value))


@cache
def _step_entry(game: Mechanics) -> int:
    return entry_address(any_game.step_kernel(game), game.SETUP, game.POSITION, int64, int64)


@dataclass(frozen=True)
class Stepper:
    """A game at some moment. The methods that move it on change `position` in place."""

    mechanics: Mechanics
    setup: Struct
    position: Struct

    def start(self) -> Self:
        self._do(any_game.START)
        return self

    def copy(self) -> Self:
        return replace(self, position=copied(self.position))

    @property
    def to_move(self) -> int:
        """A seat from 0, CHANCE or OVER."""
        return self._do(any_game.TO_MOVE)

    def legal_moves(self) -> list[int]:
        moves = new_struct(MOVES)
        any_game.listing_kernel(self.mechanics)(self.setup, self.position, -1, moves)
        return list(moves["moves"][: moves["count"]].tolist())

    def is_legal(self, move: int) -> bool:
        return Stepper(self.mechanics, self.setup, copied(self.position)).apply(move)

    def apply(self, move: int) -> bool:
        """False, with nothing changed, if the move is illegal."""
        return bool(self._do(any_game.APPLY, move))

    def roll(self, dice_seed: int, game_index: int) -> None:
        """Roll the dice that are due, as they fall in that game of a run."""
        self._do(any_game.ROLL, _draw(dice_seed, game_index))

    def roll_noting(self, dice_seed: int, game_index: int) -> list[int]:
        """Roll the dice that are due, and give their faces."""
        throw = new_struct(chance.THROW)
        throw["stream"] = _draw(dice_seed, game_index)
        return self._throw(throw)

    def roll_given(self, faces: Sequence[int]) -> None:
        """Let the dice that are due show these faces. If they cannot, nothing changes."""
        if len(faces) > chance.MAX_DICE:
            raise ValueError(f"a roll can be given {chance.MAX_DICE} dice at most")
        throw, after = new_struct(chance.THROW), self.copy()
        throw["given"], throw["faces"][: len(faces)] = len(faces), np.clip(faces, 1, 1 << 30)
        after._throw(throw)
        for face, sides in zip(faces[: throw["count"]], throw["sides"], strict=False):
            if not 1 <= face <= sides:
                raise ValueError(f"a die of {sides} sides cannot show {face}")
        if throw["count"] != len(faces):
            raise ValueError(
                f"this roll has {'more' if throw['count'] > len(faces) else 'fewer'} dice"
            )
        throw["count"] = 0
        self._throw(throw)

    def sides_due(self, faces: Sequence[int] = ()) -> list[int]:
        """The sides of each die in the roll that is due, if its first dice show these faces."""
        throw, given = new_struct(chance.THROW), np.clip(faces[: chance.MAX_DICE], 1, 1 << 30)
        throw["given"], throw["faces"][: len(given)] = len(given), given
        self.copy()._throw(throw)
        sides = list(throw["sides"][: throw["count"]].tolist())
        return sides + [0] * int(throw["count"] - len(sides))  # Those past MAX_DICE are not noted.

    def throws(self) -> Iterator[tuple[list[int], float, Self]]:
        """Every way in which the dice that are due can fall: its faces, probability and result."""
        throw = new_struct(chance.THROW)
        _first_throw(throw)
        while True:
            after = self.copy()
            faces = after._throw(throw)
            if throw["count"] > chance.MAX_DICE:
                raise ValueError(f"a roll of more than {chance.MAX_DICE} dice cannot be listed")
            yield faces, 1 / math.prod(throw["sides"][: len(faces)].tolist()), after
            if not _next_throw(throw):
                return

    def _throw(self, throw: Struct) -> list[int]:
        self._do(any_game.THROW_DICE, address(throw))
        return list(throw["faces"][: throw["count"]].tolist())

    def score(self, seat: int) -> int:
        return self._do(any_game.SCORE, seat)

    def seed_policies(self, policy_seed: int, game_index: int) -> None:
        self._do(any_game.SEED, _draw(policy_seed, game_index))

    def ask(self, bot: Bot) -> int:
        """The move that a policy makes here."""
        return _ask(bot.entry, bytes_of(self.setup), bytes_of(self.position), bytes_of(bot.memory))

    def _do(self, which: int, value: int = 0) -> int:
        entry = _step_entry(self.mechanics)
        return _step(entry, bytes_of(self.setup), bytes_of(self.position), which, int(value))
