"""A turn, or what is left of one, as the shared coach sees it."""

from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from rollsim.coach.choices import Choice
from rollsim.coach.reasons import Reason
from rollsim.coach.setting import Setting
from rollsim.engine.stepping import Stepper
from rollsim.games.america.coach.candidates import future_of
from rollsim.games.america.coach.evaluator import TurnChoice
from rollsim.games.america.coach.reasons import reasons_for
from rollsim.games.america.drawing.sketches import sheet_sketch
from rollsim.games.america.notation.moves import die_text, filled_states
from rollsim.games.america.rules import stepping
from rollsim.games.america.rules.options import POWERS
from rollsim.report.content import Block, Figure


class SheetChoice(Choice):
    @classmethod
    def of_steps(
        cls,
        setting: Setting,
        before: Stepper,
        steps: Sequence[stepping.Step],
        value: float = np.nan,
    ) -> Self:
        moves, position = [], before.position
        for step in steps:
            moves.append(stepping.move_in(position, step))
            position = stepping.after_move(before.setup, position, moves[-1])
        return cls(setting, before, tuple(moves), np.array([] if np.isnan(value) else [value]))

    @cached_property
    def turn(self) -> TurnChoice:
        """Its `steps` name their dice, so they hold whichever die a position has first."""
        setup, position, steps = self.before.setup, self.before.position, []
        for move in self.moves:
            steps.append(stepping.step_of(position, move))
            position = stepping.after_move(setup, position, move)
        return TurnChoice(
            self.setting.rules["map"], setup, self.before.position, steps, position, 0
        )

    @cached_property
    def text(self) -> str:
        return self.turn.text

    @property
    def entry(self) -> list[str]:
        return self.turn.entry

    @property
    def spends(self) -> str:
        return self.turn.spends

    @property
    def when(self) -> str:
        return stepping.turn_name(int(self.before.position["turn"]))

    @property
    def details(self) -> dict[str, Any]:
        spent = (self.before.position["left"] - self.after.position["left"]).tolist()
        return {"spent": dict(zip(POWERS, spent, strict=True))}

    @classmethod
    def key_of(cls, state: Stepper) -> bytes:
        return super().key_of(with_sorted_dice(state))

    @property
    def future(self) -> Hashable:
        return future_of(self.after.position)

    def reasons(self, better: Choice) -> list[Reason]:
        assert isinstance(better, SheetChoice)
        return reasons_for(better.turn, self.turn)

    def drawn_beside(self, better: Choice, number: int) -> list[Block]:
        assert isinstance(better, SheetChoice)
        panels = []
        for title, turn in ("Played", self.turn), ("Better", better.turn):
            # The steps are sorted by die, so that a die has one color in both panels.
            marks = {
                state: die_text(turn.map, die)
                for die, move in sorted(turn.steps)
                for state in filled_states(move)
            }
            heading = f"{title}: {turn.text}"
            panels.append(sheet_sketch(turn.map, turn.sheet, heading, marks, is_narrow=True))
        caption = f"The sheet after turn {number}, as played and with the better move."
        return [Figure(f"turn-{number}", caption, panels, is_narrow=True)]


def with_sorted_dice(state: Stepper) -> Stepper:
    """A record lists a turn's dice in the order played, which must not change a figure."""
    dice = sorted(stepping.waiting_dice(state.position))
    position = stepping.with_dice(state.position, *dice) if dice else state.position
    return Stepper(state.mechanics, state.setup, position)
