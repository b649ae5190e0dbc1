"""A take or a re-roll, as the shared coach sees it."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from rollsim.coach.choices import Choice
from rollsim.coach.reasons import Reason
from rollsim.games.bears.coach.reasons import reasons_for
from rollsim.games.bears.drawing.choice import draw_choice, move_text
from rollsim.games.bears.notation.moves import die_names, take_entry
from rollsim.games.bears.rules.stepping import State
from rollsim.report.content import Block


class PoolChoice(Choice):
    @cached_property
    def state(self) -> State:
        return State.of(self.before, self.setting.rules)

    @cached_property
    def text(self) -> str:
        return move_text(self.setting.table, self.state, self.moves[0])

    @property
    def entry(self) -> dict[str, Any]:
        """The keys that it adds to a record's turn."""
        if self.state.take_is_due:
            return take_entry(self.state.setup, self.moves[0])
        return {"reroll": die_names(self.state.setup, self.state.kinds(self.moves[0]))}

    @property
    def details(self) -> dict[str, Any]:
        position = self.state.position
        return {"round": int(position["round"]) + 1, "turn_in_round": int(position["turn"]) + 1}

    def reasons(self, better: Choice) -> list[Reason]:
        return reasons_for(self.state, better.moves[0], self.moves[0])

    def drawn_beside(self, better: Choice, number: int) -> list[Block]:
        moves = {"Played": self.moves[0], "Better": better.moves[0]}
        figure = draw_choice(self.setting.table, self.state, moves)
        panels = [replace(panel, title=f"Move {number}") for panel in figure.panels]
        return [replace(figure, name=f"move-{number}", panels=panels, is_narrow=True)]
