"""A game being played, beside `expert` on the same dice. The terminal and the page both show it."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from rollsim.coach.saving import RecordFile
from rollsim.compiled.dice import seed_for
from rollsim.compiled.jit import Struct
from rollsim.engine.game import GameRecord
from rollsim.engine.stepping import Stepper
from rollsim.experiment.loading import MAX_SEED
from rollsim.games.america.coach.evaluator import ExpertEvaluator, TurnChoice
from rollsim.games.america.coach.reviewing import expert_on_same_dice
from rollsim.games.america.notation.moves import die_text, write_record
from rollsim.games.america.notation.records import SHEET_KEYS, Situation, fields_of, read_situation
from rollsim.games.america.rules import protocol
from rollsim.games.america.rules.position import make_setup
from rollsim.games.america.rules.stepping import (
    Step,
    after_steps,
    sheets_of,
    waiting_dice,
    with_dice,
)
from rollsim.inputs.node import Node

_FRESH_SEEDS = 10**9


class GameInPlay:
    """The game so far is its `log` and the `dice` that wait. With no seed, the dice are given.

    Every change is saved at once, or raises MovedOnError. Callers check that their dice and steps
    are legal.
    """

    def __init__(
        self, document: Node, file: RecordFile, seed: int | None = None, typed: bool = False
    ) -> None:
        """A new game, or the one in the file. What the caller chooses overrides the file's dice."""
        self._start, fields = read_situation(document), fields_of(document)
        if any(key in fields for key in SHEET_KEYS):
            raise document.error(
                "'play' goes on from a game's turns, and this file has only a sheet. "
                "'rollsim advise' ranks the moves in it."
            )
        self.name, self._source = self._start.game, document.file
        self.rules, self.map = self._start.rules, self._start.rules["map"]
        self.setup = make_setup(self.rules)
        self.log, self.dice = self._start.log, waiting_dice(self._start.position)
        self.seed = fields["seed"].integer(0, MAX_SEED) if "seed" in fields else None
        self.file = file
        file.start_from(self._record())
        if seed is not None or typed or ("typed_dice" in fields and fields["typed_dice"].boolean()):
            self.seed = seed
        elif self.seed is None:
            self.seed = secrets.randbelow(_FRESH_SEEDS)

    @cached_property
    def evaluator(self) -> ExpertEvaluator:
        """Raises if `expert` has no model for the rules. The game itself needs none."""
        return ExpertEvaluator(self.rules, self._source)

    @property
    def is_over(self) -> bool:
        return bool(len(self.log) == 2 * self.setup["turns"])

    @property
    def whole_turns(self) -> list[Step]:
        """The log without a turn that is half done."""
        return self.log[: len(self.log) // 2 * 2]

    def position(self) -> Struct:
        whole = self.whole_turns
        sheet, begun = sheets_of(self.setup, whole)[-1], self.log[len(whole) :]
        dealt = with_dice(sheet, *(die for die, _ in begun), *self.dice) if self.dice else sheet
        return after_steps(self.setup, dealt, begun)

    def situation(self) -> Situation:
        return replace(self._start, position=self.position(), log=list(self.log))

    def expert_turns(self) -> list[TurnChoice]:
        """What `expert` did, on a sheet of its own, with the dice of each finished turn."""
        return expert_on_same_dice(self.evaluator, self.whole_turns)

    def deal(self, dice: Sequence[int]) -> None:
        """Take the two dice of a real table."""
        self.dice = list(dice)
        self.advance()

    def play(self, steps: Sequence[Step]) -> None:
        """Resolve one waiting die, or both."""
        self.dice = waiting_dice(after_steps(self.setup, self.position(), steps))
        self.log += steps
        self.advance()

    def undo(self) -> list[Step] | None:
        """Take back a half turn, or given dice, or else the last whole turn.

        Gives the steps taken back, which are none for dice; None if there was nothing.
        """
        begun = len(self.log) % 2
        if not begun and self.dice and self.seed is None:
            self.deal([])
            return []
        return self.take_back(begun or 2) if self.log else None

    def take_back(self, count: int) -> list[Step]:
        """Take back the last steps, which belong to one turn. Their dice then wait again."""
        steps, partner = self.log[-count:], self.dice if len(self.log) % 2 else []
        del self.log[-count:]
        self.deal([die for die, _ in steps] + partner)
        return steps

    def advance(self) -> None:
        """Roll if it is time, and save."""
        if not (self.dice or self.is_over) and self.seed is not None:
            state = Stepper(protocol, self.setup, self.position())
            state.roll(seed_for(self.seed, "dice"), 0)  # as in a run's first game
            self.dice = waiting_dice(state.position)
        self.file.save(self._record())

    def _record(self) -> GameRecord:
        """The record includes the dice that wait, so an unfinished game is also a position."""
        record = write_record(self._start.game, self.rules, self.log)
        if self.dice:
            record["dice"] = [die_text(self.map, die) for die in self.dice]
        return record | ({"typed_dice": True} if self.seed is None else {"seed": self.seed})
