"""What a turn does to a sheet, state by state and region by region."""

from collections.abc import Callable, Iterable
from itertools import combinations
from typing import NamedTuple

from rollsim.compiled.bits import members
from rollsim.compiled.jit import Struct, kernel
from rollsim.games.america.coach.evaluator import TurnChoice
from rollsim.games.america.facts.sheet import dice_to_come
from rollsim.games.america.notation.moves import filled_states
from rollsim.games.america.rules import position as packed
from rollsim.games.america.rules.mechanics import CLASHES, guard_cost
from rollsim.games.america.rules.sheet_map import REGION_COUNT

NUMBERS = frozenset(range(1, 7))
_ALLOWED_BESIDE = [frozenset(n for n in NUMBERS if not clashes[n]) for clashes in CLASHES]
_dice_to_come, _guard_cost = kernel(dice_to_come), kernel(guard_cost)

Fits = dict[int, frozenset[int]]  # by blank state, the numbers that fit there


class SheetMark(NamedTuple):
    """A number or an X that a turn puts on the sheet."""

    die: int
    state: int
    number: int  # 0 for an X
    guarded: bool


def fits_of(sheet: Struct) -> Fits:
    accepts = sheet["accepts"].tolist()
    return {
        state: frozenset([number for number in NUMBERS if accepts[number] >> state & 1])
        for state in members(sheet["blank"])
    }


class Aftermath:
    def __init__(self, choice: TurnChoice) -> None:
        self.map, self._setup, self.moves = choice.map, choice.setup, dict(choice.steps)
        self.before, self.after = fits_of(choice.before), fits_of(choice.sheet)
        self._by_region: list[list[int]] = [[] for _ in range(REGION_COUNT)]
        for state in self.after:
            self._by_region[self.map.region_of[state]].append(state)
        self.marks = [
            SheetMark(die, state, int(choice.sheet["numbers"][state]), bool(move & guard))
            for die, move in choice.steps
            for state, guard in zip(
                filled_states(move), (packed.GUARD, packed.GUARD_SECOND), strict=False
            )
        ]
        self.left: list[int] = choice.sheet["left"].tolist()
        self.spent: list[int] = (choice.before["left"] - choice.sheet["left"]).tolist()
        self.turns_left = int(choice.setup["turns"] - choice.sheet["turn"])
        self.dice_to_come = [
            _dice_to_come(choice.setup, choice.before, color) for color in range(REGION_COUNT)
        ]

    @property
    def writes(self) -> list[SheetMark]:
        return [mark for mark in self.marks if mark.number]

    def marks_of(self, die: int) -> list[SheetMark]:
        return [mark for mark in self.marks if mark.die == die]

    def cost_of(self, die: int) -> list[int]:
        """How many of each power the die's move spends."""
        marks = self.marks_of(die)
        guards = _guard_cost(self._setup, self.moves[die])
        return [guards, len(marks[1:]), any(map(self.changes_color, marks))]

    def changes_color(self, mark: SheetMark) -> bool:
        return packed.color_of(mark.die) not in (packed.WILD, self.map.region_of[mark.state])

    def cut_to(self, count: int) -> list[int]:
        """List the blank states that this turn cuts down to just so many numbers."""
        return [s for s, fit in self.after.items() if len(fit) == count < len(self.before[s])]

    @property
    def narrowed(self) -> dict[int, int]:
        """Count the numbers that each blank state loses. Those that lose none are left out."""
        lost = {state: len(self.before[state] - fit) for state, fit in self.after.items()}
        return {state: count for state, count in lost.items() if count}

    def blanks(self, color: int) -> list[int]:
        return self._by_region[color]

    def places(self, color: int, number: int) -> int:
        return sum(number in self.after[state] for state in self.blanks(color))

    def shut_out(self, color: int) -> frozenset[int]:
        """The numbers that fit nowhere in a region."""
        return NUMBERS.difference(*(self.after[state] for state in self.blanks(color)))

    def blank_neighbors(self, state: int) -> int:
        return sum(neighbor in self.before for neighbor in self.map.neighbors[state])

    def culprits(self, states: list[int]) -> tuple[SheetMark, ...]:
        """The fewest of the turn's numbers that leave these states as they are."""
        return self._fewest(lambda marks: all(self._fit(s, marks) == self.after[s] for s in states))

    def _fewest(self, suffice: Callable[[tuple[SheetMark, ...]], bool]) -> tuple[SheetMark, ...]:
        sizes = range(len(self.marks) + 1)
        return next(filter(suffice, (c for n in sizes for c in combinations(self.marks, n))))

    def _fit(self, state: int, marks: Iterable[SheetMark]) -> frozenset[int]:
        binding = (m for m in marks if not m.guarded and m.state in self.map.neighbors[state])
        return self.before[state].intersection(*(_ALLOWED_BESIDE[m.number] for m in binding))
