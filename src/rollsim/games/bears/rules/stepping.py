"""The compiled rules one step at a time, for records, the coach and tests."""

from dataclasses import dataclass

import numpy as np

from rollsim.compiled.bits import members
from rollsim.compiled.dice import draw
from rollsim.compiled.jit import Struct, kernel
from rollsim.compiled.structs import new_struct
from rollsim.engine.table import Rules
from rollsim.games.bears.rules.mechanics import (
    LEGAL,
    animal_points,
    apply_take,
    bonus_points,
    finish_round,
    land,
    opening_dice,
    reroll_fault,
    roll,
    round_is_over,
    start_round,
    take_fault,
)
from rollsim.games.bears.rules.position import POSITION, make_setup
from rollsim.games.bears.rules.sets import MAX_SETS, list_all_sets

_START, _OPENING, _LAND, _ROLL, _FAULT, _TAKE, _IS_OVER, _BONUS, _ANIMALS, _FINISH = range(10)


@kernel
def _step(setup: Struct, position: Struct, step: int, first: int, second: int, third: int) -> int:
    """One entry point for all of the steps, since each entry point is slow to compile."""
    if step == _START:
        start_round(setup, position)
    elif step == _OPENING:
        return opening_dice(setup, position.turn)
    elif step == _LAND:
        land(position, first, second)
    elif step == _ROLL:
        roll(position, first, draw(draw(second, third), position.round))
    elif step == _FAULT and position.rolled:
        return take_fault(setup, position, first)
    elif step == _FAULT:
        return reroll_fault(setup, position, first)
    elif step == _TAKE:
        apply_take(setup, position, first)
    elif step == _IS_OVER:
        return int(round_is_over(setup, position))
    elif step == _BONUS:
        return bonus_points(setup, position, first)
    elif step == _ANIMALS:
        return animal_points(setup, position, first)
    elif step == _FINISH:
        finish_round(setup, position)
    return 0


@kernel
def _list_sets(setup: Struct, position: Struct, sets: np.ndarray) -> int:
    return list_all_sets(setup, position, sets)


def fault_of(setup: Struct, position: Struct, move: int) -> int:
    """What is wrong with the move that is due: a take after the roll, a re-roll before it."""
    return _step(setup, position, _FAULT, move, 0, 0)


def legal_sets(setup: Struct, position: Struct) -> list[int]:
    """The distinct sets open to the seat to move, without columns."""
    sets = np.empty(MAX_SETS, np.int64)
    return list(map(int, sets[: _list_sets(setup, position, sets)]))


def kinds_of(position: Struct, dice: int) -> list[int]:
    """What these dice show, by color and then face."""
    kinds = [int(position["kinds"][die]) for die in members(dice)]
    return sorted(kinds, key=lambda kind: (kind % 5, kind))


@dataclass(frozen=True)
class State:
    """A game at some moment. The methods that move it on change `position` in place."""

    rules: Rules
    setup: Struct
    position: Struct

    @classmethod
    def new_game(cls, rules: Rules, players: int) -> "State":
        state = cls(rules, make_setup(rules, players), new_struct(POSITION))
        state._do(_START)
        return state

    def copy(self) -> "State":
        return State(self.rules, self.setup, self.position.copy())

    def _do(self, step: int, first: int = 0, second: int = 0, third: int = 0) -> int:
        return _step(self.setup, self.position, step, first, second, third)

    @property
    def players(self) -> int:
        return int(self.setup["players"])

    @property
    def seat(self) -> int:
        """Whose turn it is, from 0."""
        return int(self.position["seat"])

    @property
    def take_is_due(self) -> bool:
        return bool(self.position["rolled"])

    @property
    def in_opening(self) -> bool:
        return bool(self.position["turn"] < self.setup["opening"])

    @property
    def round_is_over(self) -> bool:
        return not self.take_is_due and bool(self._do(_IS_OVER))

    @property
    def game_is_over(self) -> bool:
        return bool(self.position["round"] == self.setup["rounds"])

    @property
    def totals(self) -> list[int]:
        """Each seat's points from finished rounds."""
        return list(map(int, self.position["totals"][: self.players]))

    @property
    def pool(self) -> int:
        return int(self.position["pool"])

    def kinds(self, dice: int) -> list[int]:
        return kinds_of(self.position, dice)

    def opening_dice(self) -> int:
        return self._do(_OPENING)

    def round_points(self, seat: int) -> tuple[int, int, int]:
        """A seat's points for numbers, color bonus and animals, if the round ended now."""
        return int(self.position["points"][seat]), self._do(_BONUS, seat), self._do(_ANIMALS, seat)

    def is_legal(self, move: int) -> bool:
        return fault_of(self.setup, self.position, move) == LEGAL

    def land(self, faces: dict[int, int]) -> None:
        """This turn's roll: a face for each die."""
        for die, face in faces.items():
            self._do(_LAND, die, face)
        self.position["rolled"] = True

    def roll(self, dice: int, dice_seed: int, game_index: int) -> None:
        """This turn's roll, as it falls in a simulated game."""
        self._do(_ROLL, dice, dice_seed, game_index)

    def take(self, take: int) -> None:
        self._do(_TAKE, take)

    def finish_round(self) -> None:
        self._do(_FINISH)
