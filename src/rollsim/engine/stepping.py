"""A game's compiled rules one step at a time, for Python callers."""

from dataclasses import dataclass, replace
from typing import Self

from rollsim.compiled.calls import call
from rollsim.compiled.dice import draw
from rollsim.compiled.jit import Struct, kernel
from rollsim.compiled.structs import Bot, address, new_struct
from rollsim.engine import any_game
from rollsim.engine.protocol import MOVES, Mechanics

_draw = kernel(draw)


@kernel
def _ask(entry: int, setup: int, position: int, memory: int) -> int:
    return call(entry, (setup, position, memory))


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
        return replace(self, position=self.position.copy())

    @property
    def to_move(self) -> int:
        """A seat from 0, CHANCE or OVER."""
        return self._do(any_game.TO_MOVE)

    def legal_moves(self) -> list[int]:
        moves = new_struct(MOVES)
        count = any_game.listing_kernel(self.mechanics)(self.setup, self.position, -1, moves)
        return list(moves["moves"][:count].tolist())

    def is_legal(self, move: int) -> bool:
        return self.copy().apply(move)

    def apply(self, move: int) -> bool:
        """False, with nothing changed, if the move is illegal."""
        return bool(self._do(any_game.APPLY, move))

    def roll(self, dice_seed: int, game_index: int) -> None:
        """Roll the dice that are due, as they fall in that game of a run."""
        self._do(any_game.ROLL, _draw(dice_seed, game_index))

    def score(self, seat: int) -> int:
        return self._do(any_game.SCORE, seat)

    def seed_policies(self, policy_seed: int, game_index: int) -> None:
        self._do(any_game.SEED, _draw(policy_seed, game_index))

    def ask(self, bot: Bot) -> int:
        """The move that a policy makes here."""
        return _ask(bot.entry, address(self.setup), address(self.position), bot.memory_address)

    def _do(self, which: int, value: int = 0) -> int:
        return int(any_game.step_kernel(self.mechanics)(self.setup, self.position, which, value))
