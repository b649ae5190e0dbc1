"""`expert` as the coach's judge."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rollsim.coach.choices import Choice
from rollsim.coach.grading import Scale
from rollsim.coach.judging import Judge
from rollsim.coach.rollouts import gap_between
from rollsim.coach.setting import Setting
from rollsim.compiled.jit import Struct
from rollsim.engine.stepping import Stepper
from rollsim.games.america.coach import candidates
from rollsim.games.america.coach.choices import SheetChoice, with_sorted_dice
from rollsim.games.america.coach.evaluator import ExpertEvaluator, TurnChoice
from rollsim.games.america.rules.position import GUARDS, NO_DIE
from rollsim.players.strong import default_player

ROLLOUT_TURNS = 10_000  # played from each choice
SCALE = Scale("Xs", "Xs", least=0.05, mistake=0.25, blunder=0.75)
_FEWEST_TURNS = 8  # With fewer to go, the rollouts are shorter and need not be more.
_ALSO_KEPT = 3


class SheetJudge(Judge):
    choice_type, scale = SheetChoice, SCALE
    shortlist_words = "its favorite turns, and the best with no power, no guard and a guard"

    def __init__(self, setting: Setting) -> None:
        self.evaluator = ExpertEvaluator(setting.rules, setting.file)
        expert = default_player(setting.game, "expert")
        super().__init__(setting, replace(expert, model=self.evaluator.player.model))

    def values(self, position: Struct) -> np.ndarray:
        if position["die"] == NO_DIE:
            return np.array([self.evaluator.value_before_roll(position)])
        return self.evaluator.values(with_sorted_dice(self.state_at(position)).position)

    def shortlist(self, state: Stepper) -> list[Choice]:
        turns = candidates.shortlist(self.evaluator, with_sorted_dice(state).position)
        return [self._choice(state, turn) for turn in turns]

    def favorite(self, state: Stepper) -> Choice:
        position, key = with_sorted_dice(state).position, ("best", SheetChoice.key_of(state))
        return self._choice(state, self.remembered(key, lambda: self.evaluator.best(position)))

    def shortlist_for(self, state: Stepper, target: int) -> list[Choice]:
        """The shortlist, and the other turns that reach the target most often on trial dice."""
        usual, count = self.known_shortlist(state), self.rollout_count(state)
        gambles = candidates.gambles(self.evaluator, state.position) if count > 1 else []
        listed = {choice.future for choice in usual}
        others = [it for turn in gambles if (it := self._choice(state, turn)).future not in listed]
        if not others:
            return usual
        starts = [choice.after for choice in others]
        scores = self.roll_out(starts, max(count // 4, 2), "target trials").scores[..., 0]
        order = np.lexsort((scores.sum(axis=1), (scores > target).sum(axis=1)))
        return [*usual, *(others[row] for row in order[:_ALSO_KEPT])]

    def valued(self, choice: Choice) -> Choice:
        assert isinstance(choice, SheetChoice)
        turn = self.evaluator.completed(choice.before.position, choice.turn.steps)
        return self._choice(choice.before, turn)

    def rollout_count(self, state: Stepper) -> int:
        turns = self.evaluator.turns_after(state.position) - 1
        return ROLLOUT_TURNS // max(turns, _FEWEST_TURNS) if turns else 1

    @property
    def game_count(self) -> int:
        return 8 * ROLLOUT_TURNS // int(self.evaluator.setup["turns"])

    def remarks(self, choices: Sequence[Choice], outcomes: np.ndarray) -> list[str]:
        """What spending a power is worth here."""
        guards = [
            each.after.position["left"][GUARDS] < each.before.position["left"][GUARDS]
            for each in choices
        ]
        spends, sentences = [choice.spends for choice in choices], []
        if any(guards):
            sentences.append(_spend_or_hold("Guarding now", "holding the guard", guards, outcomes))
        if spends[0] and (not guards[0] or spends.index("") != guards.index(False)):
            spend, spending = f"Spending {spends[0]}", list(map(bool, spends))
            sentences.append(_spend_or_hold(spend, "spending none", spending, outcomes))
        return sentences

    def _choice(self, state: Stepper, turn: TurnChoice) -> SheetChoice:
        return SheetChoice.of_steps(self.setting, state, turn.steps, turn.value)


def _spend_or_hold(spend: str, hold: str, spending: list[bool], outcomes: np.ndarray) -> str:
    spender, holder = spending.index(True), spending.index(False)
    gain = gap_between(outcomes, holder, spender)
    spend, hold = f"{spend} (move {spender + 1})", f"{hold} (move {holder + 1})"
    size = SCALE.interval_text(gain if gain.mean >= 0 else gain.scaled(-1))
    if gain.sign:
        return f"{spend} {'gains' if gain.sign > 0 else 'loses'} {size} Xs against {hold}."
    if not gain.margin:
        return f"{spend} scores the same as {hold}."
    return f"{spend} cannot be told from {hold}: they differ by {size} Xs."
