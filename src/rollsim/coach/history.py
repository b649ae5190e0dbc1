"""A game as far as it has gone, and how people write, type and see it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

from rich.text import Text

from rollsim.coach.choices import Choice
from rollsim.coach.judging import Judge
from rollsim.coach.records import seat_name
from rollsim.coach.setting import Setting
from rollsim.engine.game import GameRecord
from rollsim.engine.protocol import NO_MOVE, OVER
from rollsim.engine.stepping import Stepper
from rollsim.errors import InputError
from rollsim.inputs.node import Node
from rollsim.report.content import Figure

Lines = Sequence[str | Text]  # for a terminal


class UnfinishedGameError(InputError):
    """A legal record that stops before the end."""


@dataclass(frozen=True, eq=False)
class Step:
    """A move, or a step of chance."""

    before: Stepper
    after: Stepper
    move: int = NO_MOVE
    faces: Sequence[int] = ()  # of the dice, where a record holds them in this form

    @classmethod
    def of_move(cls, before: Stepper, move: int) -> Self:
        after = before.copy()
        if not after.apply(move):
            raise InputError("That move is not legal here.")
        return cls(before, after, move)

    @property
    def is_chance(self) -> bool:
        return self.move == NO_MOVE


@dataclass(frozen=True, eq=False)
class History(ABC):
    """Each kind of game has a subclass. Its steps are known to be legal."""

    choice_type: ClassVar[type[Choice]] = Choice
    has_whole_turns: ClassVar[bool] = False  # moves with no dice between them are one choice

    document: Node  # the file that it was read from
    setting: Setting
    start: Stepper
    steps: Sequence[Step] = ()
    is_from_opening: bool = True  # False where a file only describes a position
    names: Sequence[str] = ()  # by seat, where a record gives them
    doubts: Sequence[str] = ()  # what is odd about the file, or was taken for granted
    bots: Mapping[int, str] = field(default_factory=dict)  # a policy's name, by seat from 0
    seed: int | None = None  # of dice that rollsim rolls
    is_typed: bool = False  # the dice come from a real table

    @property
    def now(self) -> Stepper:
        return self.steps[-1].after if self.steps else self.start

    @property
    def is_over(self) -> bool:
        return self.now.to_move == OVER

    @property
    def scores(self) -> list[int]:
        return [self.now.score(seat) for seat in range(self.setting.players)]

    @property
    def warnings(self) -> list[str]:
        """What every figure about this game must be shown with."""
        return [*self.doubts, *self.setting.game.rulebook.caveats(self.setting.rules)]

    def seat_name(self, seat: int) -> str:
        return seat_name(seat, self.names)

    def then(self, *steps: Step) -> Self:
        return replace(self, steps=(*self.steps, *steps))

    def then_moves(self, moves: Sequence[int]) -> Self:
        history = self
        for move in moves:
            history = history.then(Step.of_move(history.now, move))
        return history

    def until(self, count: int) -> Self:
        """After its first so many steps."""
        return replace(self, steps=self.steps[:count])

    def choice(self, moves: Sequence[int]) -> Choice:
        """Legal moves that could be made now."""
        return self.choice_type(self.setting, self.now, tuple(moves))

    def choices(self) -> dict[int, Choice]:
        """Those made so far, by the number of steps before each. The last may be half made."""
        moves: dict[int, list[int]] = {}
        for index, step in enumerate(self.steps):
            if step.is_chance:
                continue
            if self.has_whole_turns and moves and not self.steps[index - 1].is_chance:
                moves[max(moves)].append(step.move)
            else:
                moves[index] = [step.move]
        return {
            index: self.choice_type(self.setting, self.steps[index].before, tuple(made))
            for index, made in moves.items()
        }

    # A game's files

    @abstractmethod
    def record(self) -> GameRecord:
        """It reads back as this game, wherever the game stands."""

    def as_read(self) -> Self:
        """As its record would read back, if the two can differ in what players cannot see."""
        return self

    @abstractmethod
    def require_choice(self) -> None:
        """Unless a move is due, raise an error that says what the file lacks."""

    def require_finished(self) -> None:
        if not self.is_from_opening:
            raise self.document.error(
                "a record lists every turn, and this file describes a position. "
                "'rollsim advise' ranks the moves in it."
            )
        if not self.is_over:
            cause = f"the game is not finished: it stops at {self.progress}."
            remedy = "Add the rest, or go on with it in 'rollsim play'."
            raise UnfinishedGameError(str(self.document.error(f"{cause} {remedy}")))

    @abstractmethod
    def own_moves(self) -> list[Choice]:
        """Those that the file lists under `moves`, to be ranked beside the coach's."""

    def target(self) -> int | None:
        """The score that the file asks the coach to aim for."""
        return None

    # Its judge and its dice

    @abstractmethod
    def judge(self) -> Judge:
        """Raises MissingModelError if it needs a model that has not been trained."""

    def needs_dice(self, _state: Stepper) -> bool:
        """Whether the step of chance that is due there rolls anything."""
        return True

    def rolled(self, dice_seed: int) -> Step:
        """The step of chance that is due, as it falls in the first game of a run."""
        after = self.now.copy()
        after.roll(dice_seed, 0)
        return Step(self.now, after)

    def rival(self) -> Self | None:
        """A bot's own game on the same dice, where the players never affect one another."""
        return None

    # Its words and pictures

    @property
    @abstractmethod
    def progress(self) -> str:
        """Such as 'round 2, turn 1'."""

    @abstractmethod
    def picture(self) -> Lines:
        """The position now."""

    def screen(self) -> Lines:
        """What the prompt shows before it asks."""
        return self.picture()

    @abstractmethod
    def told(self, first: int) -> list[str]:
        """What has happened, from the step with this index on."""

    @abstractmethod
    def typed_moves(self, line: str) -> list[int]:
        """Legal moves. NotationError is raised for a line that is no move at all."""

    @abstractmethod
    def typed_dice(self, line: str) -> Step: ...

    @abstractmethod
    def dice_request(self) -> str:
        """A sentence that asks for the dice that are due."""

    @abstractmethod
    def help_lines(self) -> list[str]:
        """How to type a move."""

    def commands(self) -> dict[str, Callable[[], Lines]]:
        """The game's own at the prompt."""
        return {}

    def final_figure(self, _caption: str) -> Figure | None:
        """The finished game beside its rival's, for a review."""
        return None
