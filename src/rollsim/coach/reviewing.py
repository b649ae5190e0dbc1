"""A finished game split into luck and mistakes, move by move.

A move's *luck* is what the dice before it added to the result to expect. Its *loss* is how much
worse the move made that result. Both come from the judge's instant values, so a loss holds their
errors too, and the player is not charged with it. Only a cost that rollouts confirm is charged.
"""

from dataclasses import dataclass, replace

import numpy as np

from rollsim.coach.grading import Verdict
from rollsim.coach.history import History
from rollsim.coach.rollouts import mean_over
from rollsim.coach.threads import in_threads
from rollsim.coach.verdicts import final_verdict
from rollsim.engine.stepping import Stepper
from rollsim.stats.intervals import Estimate


@dataclass(frozen=True)
class GradedTurn:
    number: int  # from 1, through the whole game
    step: int  # how many of the history's steps come before it
    verdict: Verdict
    luck: float
    loss: float

    @property
    def seat(self) -> int:
        return self.verdict.played.seat


class Review:
    """Its figures are scores in solo play, and chances to win at a table."""

    def __init__(self, history: History) -> None:
        history.require_finished()
        with history.setting.game.blaming():
            self._grade(history)

    def _grade(self, history: History) -> None:
        self.history, self.setting = history, history.setting
        self.judge = judge = history.judge()
        self.scale, made = judge.scale, history.choices()
        self.rival = replace(history, bots={}).rival()
        around = [state for choice in made.values() for state in (choice.before, choice.after)]
        values = self._values([history.start, *around, history.now])
        self.results: list[float] = values[-1].tolist()
        self.expected = [Estimate(value, value, value) for value in values[0].tolist()]
        if self.setting.is_solo and judge.rollout_count(history.start) > 1:
            self.expected = [mean_over(judge.own_games.outcomes[0, :, 0])]
        # Instant values are a little too hopeful or too gloomy. So they are shifted: at the start
        # to what the player really averages, and less with every move.
        error = np.array([each.mean for each in self.expected]) - values[0]
        values += np.repeat(np.linspace(1, 0, len(made) + 1), 2)[:, None] * error
        luck, gains = values[1::2] - values[::2], values[2::2] - values[1:-1:2]
        self.lucks: list[float] = luck.sum(axis=0).tolist()
        self.course = np.vstack([values[:-2:2], values[-1]])  # by moves made, and seat
        if made:
            luck[-2] += luck[-1]  # The dice that end the game go with the last move.
        verdicts = in_threads(lambda choice: final_verdict(judge, choice), made.values())
        self.turns = []
        for row, (step, verdict) in enumerate(zip(made, verdicts, strict=True)):
            seat = verdict.played.seat
            figures = float(luck[row, seat]), float(-self.setting.sign * gains[row, seat])
            self.turns.append(GradedTurn(row + 1, step, verdict, *figures))

    def _values(self, states: list[Stepper]) -> np.ndarray:
        judge = self.judge

        def values_at(state: Stepper) -> np.ndarray:
            key = "values", judge.choice_type.key_of(state)
            return judge.remembered(key, lambda: judge.values(state.position))

        return np.array(in_threads(values_at, states))

    @property
    def seats(self) -> range:
        return range(self.setting.players)

    def player(self, seat: int) -> str:
        """The name that a trend goes by. It is empty in solo play."""
        names = self.history.names
        return "" if self.setting.is_solo else (names[seat] if names else f"seat {seat + 1}")

    def mistakes(self, seat: int | None = None) -> list[GradedTurn]:
        """The costliest first."""
        found = (turn for turn in self.turns if turn.verdict.cost and seat in (None, turn.seat))
        return sorted(found, key=lambda turn: -turn.verdict.cost)

    def cost(self, seat: int | None = None) -> float:
        return self.scale.rounded(sum((turn.verdict.cost for turn in self.mistakes(seat)), 0.0))

    def parts(self, seat: int) -> dict[str, float]:
        """They are rounded as they are shown, and add up exactly to the seat's result."""
        parts = {
            "expected": self.expected[seat].mean,
            "luck": self.lucks[seat],
            "mistakes": -self.setting.sign * self.cost(seat),
        }
        if not self.setting.is_solo:
            parts["gifts"] = sum(turn.verdict.gifts[seat] for turn in self.mistakes())
        return self.scale.adding_up(parts, self.results[seat])
