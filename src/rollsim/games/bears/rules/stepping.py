"""What records and the coach ask of the compiled rules, beyond what every game offers."""

from collections.abc import Iterable
from dataclasses import dataclass

from rollsim.compiled.bits import members
from rollsim.compiled.jit import Struct, kernel
from rollsim.compiled.structs import new_struct
from rollsim.engine.protocol import CHANCE, OVER
from rollsim.engine.stepping import Stepper
from rollsim.engine.table import Rules
from rollsim.games.bears.rules import mechanics, protocol, shapes
from rollsim.games.bears.rules.position import ALL_DICE, PASS, POSITION, WITHOUT_COLUMNS, make_setup

fault_of, addable_kinds = kernel(mechanics.fault), kernel(shapes.addable_kinds)
_land, _opening_dice = kernel(mechanics.land), kernel(mechanics.opening_dice)
_bonus_points, _animal_points = kernel(mechanics.bonus_points), kernel(mechanics.animal_points)
_position_points, _next_seat = kernel(mechanics.position_points), kernel(mechanics.next_seat)


def legal_sets(setup: Struct, position: Struct) -> list[int]:
    """The distinct sets open to the seat to move, without columns."""
    taking = Stepper(protocol, setup, position.copy())
    taking.position["rolled"] = True
    return [*{take & WITHOUT_COLUMNS: None for take in taking.legal_moves() if take != PASS}]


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

    @classmethod
    def of(cls, state: Stepper, rules: Rules) -> "State":
        """It shares the position."""
        return cls(state.mechanics, state.setup, state.position, rules)

    @property
    def players(self) -> int:
        return int(self.setup["players"])

    @property
    def seat(self) -> int:
        """Whose turn it is, from 0."""
        return int(self.position["seat"])

    @property
    def next_seat(self) -> int:
        return int(_next_seat(self.setup, self.seat, self.position["turn"]))

    @property
    def take_is_due(self) -> bool:
        return bool(self.position["rolled"])

    @property
    def in_opening(self) -> bool:
        return bool(self.position["turn"] < self.setup["opening"])

    @property
    def round_is_over(self) -> bool:
        return self.to_move == CHANCE and not (self.in_opening or self.position["picked_up"])

    @property
    def game_is_over(self) -> bool:
        return self.to_move == OVER

    @property
    def totals(self) -> list[int]:
        """Each seat's points from finished rounds."""
        return list(map(int, self.position["totals"][: self.players]))

    @property
    def pool(self) -> int:
        return int(self.position["pool"])

    def kinds(self, dice: int) -> list[int]:
        return kinds_of(self.position, dice)

    @property
    def dice_in_hand(self) -> int:
        """Those that are about to be rolled."""
        if self.to_move == CHANCE and self.in_opening:
            return int(_opening_dice(self.setup, self.position["turn"]))
        return int(self.position["picked_up"] & ALL_DICE)

    def dice_showing(self, kinds: Iterable[int]) -> int:
        """Pool dice that show these kinds: of identical dice, the lowest numbered."""
        dice = 0
        for kind in kinds:
            rest = members(self.pool & ~dice)
            dice |= 1 << next(die for die in rest if self.position["kinds"][die] == kind)
        return dice

    def plain_form(self, move: int) -> int:
        """A legal move as a record reads it back."""
        return move if self.take_is_due else self.dice_showing(self.kinds(move))

    def round_points(self, seat: int) -> tuple[int, int, int]:
        """A seat's points for numbers, color bonus and animals, if the round ended now."""
        board = self.setup, self.position, seat
        return int(self.position["points"][seat]), _bonus_points(*board), _animal_points(*board)

    def position_points(self, seat: int) -> int:
        return _position_points(self.setup, self.position, seat)

    def land(self, faces: dict[int, int]) -> None:
        """This turn's roll: a face for each die."""
        for die, face in faces.items():
            _land(self.position, die, face)
        self.position["rolled"], self.position["picked_up"] = True, 0

    def finish_round(self) -> None:
        self.roll(0, 0)
