"""`expert`'s judgment, for Python. Every value is an expected final score, in Xs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from rollsim.compiled.jit import Struct
from rollsim.engine.evaluator import Evaluator
from rollsim.engine.protocol import NO_MOVE
from rollsim.engine.table import Player, Rules
from rollsim.errors import MissingModelError
from rollsim.experiment.loading import naming_train_command
from rollsim.games.america.coach.training_file import file_to_train
from rollsim.games.america.notation.moves import move_text, turn_text
from rollsim.games.america.notation.powers import powers_spent
from rollsim.games.america.policies.action_masks import ANY_MOVE
from rollsim.games.america.policies.expert.model_catalog import ModelChoice, network_of
from rollsim.games.america.policies.expert.network import ONE_X
from rollsim.games.america.policies.expert.player import (
    choose_expertly,
    mean_over_rolls,
    new_search_state,
)
from rollsim.games.america.rules.position import NO_DIE, make_setup
from rollsim.games.america.rules.sheet_map import SheetMap
from rollsim.games.america.rules.stepping import Step, after_move, after_steps, score_of, step_of

WIDE_BUDGET = 4  # a wider search than play can afford


@dataclass(frozen=True)
class TurnChoice:
    """A way to resolve the waiting dice."""

    map: SheetMap
    setup: Struct
    before: Struct
    steps: Sequence[Step]
    sheet: Struct  # the position after it
    value: float

    @property
    def text(self) -> str:
        return turn_text(self.map, self.steps)

    @property
    def entry(self) -> list[str]:
        """The moves as a record lists them."""
        return [move_text(self.map, *step) for step in self.steps]

    @property
    def spends(self) -> str:
        return powers_spent(self.before, self.sheet)


class ExpertEvaluator(Evaluator):
    """If no model covers the rules, the error says how to train one. Any thread may use it."""

    def __init__(self, rules: Rules, file: str = "") -> None:
        self.map, self.setup = rules["map"], make_setup(rules)
        try:
            self.player = ModelChoice().equip(Player("expert", "expert", {}), rules)
        except MissingModelError:
            with naming_train_command(file_to_train(file, rules)):
                raise
        self._network = network_of(self.player, rules)

    def new_search_state(self, budget: int = 1, mirrors: bool = False) -> Struct:
        """With `mirrors` the search plays as `expert` does. Without, its values are comparable."""
        return new_search_state(self._network, {"budget": budget}, mirrors=mirrors)

    def turns_after(self, sheet: Struct) -> int:
        return int(self.setup["turns"] - sheet["turn"])

    def values(self, position: Struct) -> np.ndarray:
        """A sheet has one seat. If dice wait, its value is that of `expert`'s use of them."""
        return np.array([next(self.choices(position)).value])

    def value_before_roll(self, sheet: Struct) -> float:
        """The mean value over every roll that can come next. At the end it is the score."""
        if not self.turns_after(sheet):
            return float(score_of(sheet))
        return mean_over_rolls(self.setup, sheet, self.new_search_state())

    def choices(
        self, position: Struct, budget: int = 1, masks: tuple[int, int] = (ANY_MOVE, ANY_MOVE)
    ) -> Iterator[TurnChoice]:
        """Yield the turns found, best first. The masks limit the powers of `die` and `other`."""
        search = self.new_search_state(budget)
        search["die_mask"], search["other_mask"] = masks
        choose_expertly(self.setup, position, search)
        found = search["turns"]
        for rank in range(found["count"]):
            sheet, steps = position, []
            for move in found["first"][rank], found["second"][rank]:
                if move != NO_MOVE:
                    steps.append(step_of(sheet, move))
                    sheet = after_move(self.setup, sheet, move)
            value = int(found["value"][rank]) / ONE_X
            yield TurnChoice(self.map, self.setup, position, steps, sheet, value)

    def judged(self, position: Struct, steps: Sequence[Step]) -> TurnChoice:
        sheet = after_steps(self.setup, position, steps)
        return TurnChoice(
            self.map, self.setup, position, steps, sheet, float(self.values(sheet)[0])
        )

    def best(self, position: Struct, *known: TurnChoice) -> TurnChoice:
        """The search is not exhaustive, so a turn that is already known may win."""
        found = next(self.choices(position, WIDE_BUDGET))
        return min([*known, found], key=lambda choice: choice.value)

    def completed(self, position: Struct, steps: Sequence[Step]) -> TurnChoice:
        """These steps, and then the best use of a die that still waits."""
        sheet = after_steps(self.setup, position, steps)
        rest = self.best(sheet).steps if sheet["die"] != NO_DIE else []
        return self.judged(position, [*steps, *rest])
