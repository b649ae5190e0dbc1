"""`expert`'s evaluator as the coach uses it. Every value is an expected final score, in Xs."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rollsim.compiled.dice import seed_for
from rollsim.compiled.jit import Struct
from rollsim.engine.table import Player, Rules
from rollsim.games.america.coach.rollouts import TRAITS, roll_out, without_luck
from rollsim.games.america.policies.expert.analysis import Evaluator
from rollsim.games.america.policies.expert.model_catalog import equip_expert
from rollsim.games.america.policies.power_conditions import ANY_MOVE
from rollsim.games.america.rules.position import make_setup
from rollsim.games.america.rules.stepping import Step, after_move, after_steps, score_of, step_of
from rollsim.system.threads import in_threads

_PLAY_BUDGET, _WIDE_BUDGET = 1, 4
_TURNS_PER_JOB = 1_000


@dataclass(frozen=True)
class Turn:
    """A way to resolve the waiting dice."""

    steps: tuple[Step, ...]
    sheet: Struct  # the position after it
    value: float


@dataclass(frozen=True)
class Rollouts:
    """Both arrays are by sheet and rollout, and have the same expectation."""

    scores: np.ndarray
    corrected: np.ndarray  # less the luck of the dice


class Judge:
    """Raises MissingModelError under rules that no model covers. Any thread may use it."""

    def __init__(self, rules: Rules, threads: int | None = None) -> None:
        self.rules = rules
        self.setup = make_setup(rules)
        self.threads = threads
        self._expert = equip_expert(Player("expert", "expert", {}), rules)
        self._own = threading.local()

    def is_over(self, position: Struct) -> bool:
        return bool(position["turn"] == self.setup["turns"])

    def value(self, position: Struct) -> float:
        """Of a sheet between turns, or of `expert`'s use of the dice that wait."""
        return self._evaluator().value(position)

    def value_before_roll(self, sheet: Struct) -> float:
        """The mean of `value` over every roll that can come next; at the end, the score."""
        if self.is_over(sheet):
            return float(score_of(sheet))
        return self._evaluator().mean_over_rolls(sheet)

    def best_turns(
        self, position: Struct, die_menu: int = ANY_MOVE, other_menu: int = ANY_MOVE
    ) -> list[Turn]:
        """The best turns within these menus of powers, by a wider search than play can afford."""
        found = self._evaluator(_WIDE_BUDGET).turns(position, die_menu, other_menu)
        return distinct([self._turn(position, each.moves, each.value) for each in found])

    def best_turn(self, position: Struct) -> Turn:
        best = self._evaluator(_WIDE_BUDGET).turns(position)[0]
        return self._turn(position, best.moves, best.value)

    def expert_turn(self, position: Struct) -> Turn:
        """What `expert` plays in a run."""
        best = self._evaluator().turns(position)[0]
        return self._turn(position, best.moves, best.value)

    def judged(self, position: Struct, steps: Sequence[Step]) -> Turn:
        sheet = after_steps(self.setup, position, steps)
        return Turn(tuple(steps), sheet, self.value(sheet))

    def rollouts(self, sheets: Sequence[Struct], count: int, purpose: str) -> Rollouts:
        """`expert` plays each sheet to the end. All sheets meet the same dice."""
        scores = np.zeros((len(sheets), count), np.int64)
        traits = np.zeros((len(sheets), count, TRAITS))
        seed = seed_for(0, f"coach/{purpose}")
        size = _TURNS_PER_JOB // max(self.turns_after(sheets[0]), 1)

        def job(part: tuple[int, int]) -> None:
            row, first = part
            wanted = scores[row, first : first + size], traits[row, first : first + size]
            roll_out(self.setup, sheets[row], self._evaluator().mind, seed, first, *wanted)

        parts = [(row, first) for row in range(len(sheets)) for first in range(0, count, size)]
        in_threads(job, parts, self.threads)
        return Rollouts(scores, without_luck(scores, traits))

    def turns_after(self, sheet: Struct) -> int:
        return int(self.setup["turns"] - sheet["turn"])

    def _evaluator(self, budget: int = _PLAY_BUDGET) -> Evaluator:
        evaluators: dict[int, Evaluator] = vars(self._own).setdefault("evaluators", {})
        if budget not in evaluators:
            player = replace(self._expert, params={"budget": budget})
            evaluators[budget] = Evaluator(player, self.rules)
        return evaluators[budget]

    def _turn(self, position: Struct, moves: Sequence[int], value: float) -> Turn:
        steps = []
        for move in moves:
            steps.append(step_of(position, move))
            position = after_move(self.setup, position, move)
        return Turn(tuple(steps), position, value)


def distinct(turns: Sequence[Turn]) -> list[Turn]:
    """The first of any turns that leave the same future: blanks, what fits there, and powers."""
    kept: dict[tuple[int, ...], Turn] = {}
    for turn in turns:
        sheet = turn.sheet
        fits = sheet["accepts"][1:7] & sheet["blank"]
        kept.setdefault((score_of(sheet), sheet["blank"], *fits, *sheet["left"]), turn)
    return list(kept.values())
