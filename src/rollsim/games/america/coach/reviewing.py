"""A finished game split into luck and loss, turn by turn.

A sheet between turns is worth the mean, over every roll that can come next, of the best that can
be done with that roll. A turn's *luck* is what its roll is worth less that mean, so luck averages
zero for any player and any evaluator. Its *loss* is what the sheet is worth after the move, less
what the roll was worth. The two are found separately, and the sums meet at the score.

An evaluator is a little too hopeful or too gloomy. So all of a turn's values are shifted by one
amount: at the start, by what makes the blank sheet worth `expert`'s real mean; at the end, by none.
"""

from dataclasses import dataclass, replace

import numpy as np

from rollsim.coach.rollouts import mean_over
from rollsim.games.america.coach.evaluator import WIDE_BUDGET, Choice, Evaluator
from rollsim.games.america.coach.rollouts import play_out
from rollsim.games.america.notation.records import Situation
from rollsim.games.america.rules import stepping
from rollsim.games.america.rules.stepping import Step
from rollsim.stats.intervals import UNKNOWN, Estimate
from rollsim.system.threads import in_threads

ROLLOUT_TURNS = 48_000  # turns played to check a mistake; twice as many for expert's own games
CHECKED_MISTAKES = 3
LEAST_MISTAKE = 0.05
_GRADES = ((0.75, "blunder"), (0.25, "mistake"), (0.0, "slip"))


@dataclass(frozen=True)
class TurnReview:
    """All figures are in Xs, so positive luck is bad luck."""

    number: int
    played: Choice
    best: Choice
    luck: float
    loss: float
    cost: Estimate = UNKNOWN  # of the mistake, where it was checked by rollouts
    rollouts: int = 0

    @property
    def mistake(self) -> float:
        """The part of the loss that lies in the move. The rest is the evaluator's own error."""
        return self.played.value - self.best.value

    @property
    def confirmed(self) -> bool:
        return self.cost.sign > 0

    @property
    def grade(self) -> str:
        if not self.confirmed:
            return "overturned" if self.cost.sign else "within noise"
        return next(name for least, name in _GRADES if self.cost.mean >= least)


class Review:
    def __init__(self, game: Situation, evaluator: Evaluator) -> None:
        self.game, self.score = game, stepping.score_of(game.position)
        self.expert_scores, self.expected = expert_games(evaluator)
        self.expert_sheet = expert_on_same_dice(evaluator, game.log)[-1].sheet
        self.expert_score = stepping.score_of(self.expert_sheet)
        self.turns = review_turns(evaluator, game.log, self.expected.mean)
        self.luck = sum(turn.luck for turn in self.turns)
        self.loss = sum(turn.loss for turn in self.turns)
        suspects = sorted(self.turns, key=lambda turn: -turn.mistake)[:CHECKED_MISTAKES]
        suspects = [turn for turn in suspects if turn.mistake >= LEAST_MISTAKE]
        checked = [_checked(evaluator, turn, len(suspects)) for turn in suspects]
        self.worst = sorted(checked, key=lambda each: (not each.confirmed, -each.cost.mean))


def expert_games(evaluator: Evaluator) -> tuple[np.ndarray, Estimate]:
    """The scores of whole games by `expert`, on dice of their own, and its mean."""
    start = stepping.blank_sheet(evaluator.setup)
    scores, corrected = play_out(evaluator, [start], 2 * ROLLOUT_TURNS, "scores")
    return scores[0], mean_over(corrected[0])


def review_turns(evaluator: Evaluator, log: list[Step], expected: float) -> list[TurnReview]:
    """`expected` is `expert`'s mean score under these rules."""
    sheets = stepping.sheets_of(evaluator.setup, log)
    values = in_threads(evaluator.value_before_roll, sheets)
    shifts = np.linspace(expected - values[0], 0, len(sheets)).tolist()
    worth = [value + shift for value, shift in zip(values, shifts, strict=True)]
    turns = []
    for index, steps in enumerate(stepping.turns_of(log)):
        position = stepping.with_dice(sheets[index], *(die for die, _ in steps))
        rolled = evaluator.value(position) + shifts[index]
        played = evaluator.judged(position, steps)
        best = min(played, next(evaluator.choices(position, WIDE_BUDGET)), key=lambda c: c.value)
        luck, loss = rolled - worth[index], worth[index + 1] - rolled
        turns.append(TurnReview(index + 1, played, best, luck, loss))
    return turns


def expert_on_same_dice(evaluator: Evaluator, log: list[Step]) -> list[Choice]:
    """`expert`'s own game with the dice of these whole turns."""
    sheet, turns = stepping.blank_sheet(evaluator.setup), []
    for steps in stepping.turns_of(log):
        turns.append(next(evaluator.choices(stepping.with_dice(sheet, *(die for die, _ in steps)))))
        sheet = turns[-1].sheet
    return turns


def _checked(evaluator: Evaluator, turn: TurnReview, family: int) -> TurnReview:
    sheets = [turn.played.sheet, turn.best.sheet]
    _, (played, best) = play_out(evaluator, sheets, ROLLOUT_TURNS, "mistakes")
    rollouts = len(played) if len(played) > 1 else 0
    return replace(turn, cost=mean_over(played - best, family), rollouts=rollouts)
