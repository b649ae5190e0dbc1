"""What records and the coach ask of the compiled rules, beyond what every game offers."""

from dataclasses import dataclass

from rollsim.compiled.bits import members
from rollsim.compiled.jit import Struct, kernel
from rollsim.compiled.structs import new_struct
from rollsim.engine.stepping import Stepper
from rollsim.engine.table import Rules
from rollsim.games.bears import protocol
from rollsim.games.bears.rules import mechanics
from rollsim.games.bears.rules.position import PASS, POSITION, WITHOUT_COLUMNS, make_setup

_FAULT, _IS_OVER, _BONUS, _ANIMALS, _OPENING, _LAND = range(6)


@kernel
def _look(setup: Struct, position: Struct, which: int, first: int, second: int) -> int:
    """One entry point for all of these, since each entry point is slow to compile."""
    if which == _FAULT:
        return mechanics.fault(setup, position, first)
    if which == _IS_OVER:
        return int(mechanics.round_is_over(setup, position))
    if which == _BONUS:
        return mechanics.bonus_points(setup, position, first)
    if which == _ANIMALS:
        return mechanics.animal_points(setup, position, first)
    if which == _OPENING:
        return mechanics.opening_dice(setup, position.turn)
    mechanics.land(position, first, second)
    return 0


def fault_of(setup: Struct, position: Struct, move: int) -> int:
    return _look(setup, position, _FAULT, move, 0)


def legal_sets(setup: Struct, position: Struct) -> list[int]:
    """The distinct sets open to the seat to move, without columns."""
    taking = Stepper(protocol, setup, position.copy())
    taking.position["rolled"] = True
    return [take & WITHOUT_COLUMNS for take in taking.legal_moves() if take != PASS]


def kinds_of(position: Struct, dice: int) -> list[int]:
    """What these dice show, by color and then face."""
    kinds = [int(position["kinds"][die]) for die in members(dice)]
    return sorted(kinds, key=lambda kind: (kind % 5, kind))


@dataclass(frozen=True)
class State(Stepper):
    """A game of Rolling Bears at some moment, whose dice may come from a record."""

    rules: Rules

    @classmethod
    def new_game(cls, rules: Rules, players: int) -> "State":
        return cls(protocol, make_setup(rules, players), new_struct(POSITION), rules).start()

    def _look(self, which: int, first: int = 0, second: int = 0) -> int:
        return _look(self.setup, self.position, which, first, second)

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
        return not self.take_is_due and bool(self._look(_IS_OVER))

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
        return self._look(_OPENING)

    def round_points(self, seat: int) -> tuple[int, int, int]:
        """A seat's points for numbers, color bonus and animals, if the round ended now."""
        numbers = int(self.position["points"][seat])
        return numbers, self._look(_BONUS, seat), self._look(_ANIMALS, seat)

    def land(self, faces: dict[int, int]) -> None:
        """This turn's roll: a face for each die."""
        for die, face in faces.items():
            self._look(_LAND, die, face)
        self.position["rolled"] = True

    def finish_round(self) -> None:
        self.roll(0, 0)
