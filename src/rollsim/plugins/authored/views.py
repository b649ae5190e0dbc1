"""What an author's functions are handed, beside the rules and the position."""

from typing import Any, NamedTuple

import numpy as np

from rollsim.compiled.structs import layout
from rollsim.compiled.views import behind, expose, whole
from rollsim.engine.chance import THROW, next_die
from rollsim.engine.protocol import MAX_MOVES, MOVES

_BAD_SIDES = "dice.roll(sides) needs from 1 to 1,048,576 sides"
SEARCHED = layout(move=np.int64, found=np.int64)


class Decision(NamedTuple):
    """What a policy sees."""

    rules: Any
    position: Any
    seat: int
    moves: np.ndarray
    dice: Any


class Dice:
    def roll(self, sides: int) -> int:
        """A number from 1 to `sides`."""
        if not 1 <= whole(sides) <= 1 << 20:
            raise ValueError(_BAD_SIDES)
        return next_die(behind(self)[1], whole(sides))


class _MoveList:
    def append(self, move: int) -> None:
        moves = behind(self)[1]
        if moves.count < MAX_MOVES:
            moves.moves[moves.count] = whole(move)
        moves.count += 1


class _MoveFinder:
    """Stands in for the list in the legality check, which then stores nothing."""

    def append(self, move: int) -> None:
        searched = behind(self)[1]
        searched.found |= searched.move == whole(move)


DICE, make_dice = expose(Dice, "dice", THROW, THROW)
type(DICE).refusal = ValueError(_BAD_SIDES)
MOVE_LIST, make_move_list = expose(_MoveList, "moves", MOVES, MOVES)
_, make_move_finder = expose(_MoveFinder, "searched moves", SEARCHED, SEARCHED)
