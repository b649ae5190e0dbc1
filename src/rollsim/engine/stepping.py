"""A game's compiled rules one step at a time, for Python callers."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

from rollsim.compiled.dice import draw
from rollsim.compiled.jit import Struct
from rollsim.compiled.structs import Brain, call_policy, new_struct
from rollsim.engine.protocol import MOVES, Mechanics, inline_per_game, kernel_per_game

_START, _SEED, _TO_MOVE, _ROLL, _APPLY, _SCORE, _ASK = range(7)


@kernel_per_game
def _step(game: Mechanics) -> Callable[..., int]:
    def step(setup: Struct, position: Struct, which: int, first: int, second: int) -> int:
        """One entry point for all of the steps, since each entry point is slow to compile."""
        if which == _START:
            game.start(setup, position)
        elif which == _SEED:
            game.seed_policies(position, draw(first, second))
        elif which == _TO_MOVE:
            return game.to_move(setup, position)
        elif which == _ROLL:
            game.roll(setup, position, draw(first, second))
        elif which == _APPLY:
            return int(game.apply(setup, position, first))
        elif which == _SCORE:
            return game.score(setup, position, first)
        else:
            return call_policy(first, second, setup, position)
        return 0

    return step


def _listing(game: Mechanics) -> Callable[..., None]:
    def list_all(setup: Struct, position: Struct, moves: Struct) -> None:
        moves.count = 0
        for family in range(game.FAMILIES):
            game.list_moves(setup, position, family, moves)

    return list_all


list_all_moves, _list_moves = inline_per_game(_listing), kernel_per_game(_listing)


@dataclass(frozen=True)
class Stepper:
    """A game at some moment. The methods that move it on change `position` in place."""

    mechanics: Mechanics
    setup: Struct
    position: Struct

    def start(self) -> Self:
        self._do(_START)
        return self

    def copy(self) -> Self:
        return replace(self, position=self.position.copy())

    @property
    def to_move(self) -> int:
        """A seat from 0, CHANCE or OVER."""
        return self._do(_TO_MOVE)

    def legal_moves(self) -> list[int]:
        moves = new_struct(MOVES)
        _list_moves(self.mechanics)(self.setup, self.position, moves)
        return list(moves["moves"][: moves["count"]].tolist())

    def is_legal(self, move: int) -> bool:
        return self.copy().apply(move)

    def apply(self, move: int) -> bool:
        """False, with nothing changed, if the move is illegal."""
        return bool(self._do(_APPLY, move))

    def roll(self, dice_seed: int, game_index: int) -> None:
        """The dice that are due, as they fall in that game of a run."""
        self._do(_ROLL, dice_seed, game_index)

    def score(self, seat: int) -> int:
        return self._do(_SCORE, seat)

    def seed_policies(self, policy_seed: int, game_index: int) -> None:
        self._do(_SEED, policy_seed, game_index)

    def ask(self, brain: Brain) -> int:
        """The move that a policy makes here."""
        return self._do(_ASK, brain.entry, brain.memory_address)

    def _do(self, which: int, first: int = 0, second: int = 0) -> int:
        return int(_step(self.mechanics)(self.setup, self.position, which, first, second))
