"""A finished game split into luck and loss, turn by turn.

A sheet between turns is worth the mean, over every roll that can come next, of the best that can
be done with that roll. A turn's *luck* is what its roll is worth less that mean, so luck averages
zero for any player and any evaluator. Its *loss* is what the sheet is worth after the move, less
what the roll was worth. The two are found separately, and the sums meet at the score.

An evaluator is a little too hopeful or too gloomy. So all of a turn's values are shifted by one
amount: at the start, by what makes the blank sheet worth `expert`'s real mean; at the end, by none.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rollsim.coach.advice import mean_over
from rollsim.compiled.jit import Struct
from rollsim.games.america.coach.advising import rollout_count
from rollsim.games.america.coach.judge import Judge, Turn
from rollsim.games.america.notation.records import RecordedGame
from rollsim.games.america.rules.stepping import (
    Step,
    blank_sheet,
    score_of,
    sheets_of,
    turns_of,
    with_dice,
)
from rollsim.stats.intervals import Estimate
from rollsim.system.threads import in_threads

ROLLOUT_TURNS = 48_000  # turns played to check a mistake; twice as many for expert's own games
CHECKED_MISTAKES = 3
LEAST_MISTAKE = 0.05
_GRADES = ((0.75, "blunder"), (0.25, "mistake"), (0.0, "slip"))


@dataclass(frozen=True)
class TurnReview:
    position: Struct  # with its dice waiting
    played: Turn
    best: Turn
    luck: float
    loss: float

    @property
    def number(self) -> int:
        return int(self.position["turn"]) + 1

    @property
    def mistake(self) -> float:
        """The part of the loss that lies in the move. The rest is the evaluator's own error."""
        return self.played.value - self.best.value


@dataclass(frozen=True)
class Accounts:
    """All figures are in Xs, so positive luck is bad luck."""

    expected: float
    turns: list[TurnReview]

    @property
    def score(self) -> int:
        return score_of(self.turns[-1].played.sheet)

    @property
    def luck(self) -> float:
        return sum(turn.luck for turn in self.turns)

    @property
    def loss(self) -> float:
        return sum(turn.loss for turn in self.turns)

    @property
    def mistakes(self) -> float:
        return sum(turn.mistake for turn in self.turns)


@dataclass(frozen=True)
class CheckedMistake:
    turn: TurnReview
    cost: Estimate  # by rollouts
    rollouts: int

    @property
    def confirmed(self) -> bool:
        return self.cost.sign > 0

    @property
    def grade(self) -> str:
        if not self.confirmed:
            return "overturned" if self.cost.sign else "within noise"
        return next(name for least, name in _GRADES if self.cost.mean >= least)


@dataclass(frozen=True)
class ExpertGames:
    """Whole games by `expert`, on dice of their own."""

    scores: np.ndarray
    mean: Estimate


@dataclass(frozen=True)
class Review:
    game: RecordedGame
    accounts: Accounts
    worst: list[CheckedMistake]
    expert_games: ExpertGames
    expert_turns: list[Turn]  # on this game's dice

    @property
    def expert_score(self) -> int:
        return score_of(self.expert_turns[-1].sheet)


def review(game: RecordedGame, judge: Judge) -> Review:
    games = expert_games(judge)
    accounts = account_for(judge, game.log, games.mean.mean)
    suspects = sorted(accounts.turns, key=lambda turn: -turn.mistake)[:CHECKED_MISTAKES]
    suspects = [turn for turn in suspects if turn.mistake >= LEAST_MISTAKE]
    checked = [_checked(judge, turn, len(suspects)) for turn in suspects]
    return Review(
        game,
        accounts,
        worst=sorted(checked, key=lambda each: (not each.confirmed, -each.cost.mean)),
        expert_games=games,
        expert_turns=expert_on_same_dice(judge, game.log),
    )


def expert_games(judge: Judge) -> ExpertGames:
    start = blank_sheet(judge.setup)
    count = rollout_count(2 * ROLLOUT_TURNS, 1, judge.turns_after(start))
    played = judge.rollouts([start], count, "scores")
    return ExpertGames(played.scores[0], mean_over(played.corrected[0]))


def account_for(judge: Judge, log: Sequence[Step], expected: float) -> Accounts:
    """`expected` is `expert`'s mean score under these rules."""
    sheets = sheets_of(judge.setup, log)
    values = in_threads(judge.value_before_roll, sheets, judge.threads)
    shifts = np.linspace(expected - values[0], 0, len(sheets)).tolist()
    worth = [value + shift for value, shift in zip(values, shifts, strict=True)]
    turns = []
    for index, steps in enumerate(turns_of(log)):
        position = with_dice(sheets[index], *(die for die, _ in steps))
        rolled, played = judge.value(position) + shifts[index], judge.judged(position, steps)
        best = min(played, judge.best_turn(position), key=lambda turn: turn.value)
        luck, loss = rolled - worth[index], worth[index + 1] - rolled
        turns.append(TurnReview(position, played, best, luck, loss))
    return Accounts(expected, turns)


def expert_on_same_dice(judge: Judge, log: Sequence[Step]) -> list[Turn]:
    """`expert`'s own game with the dice of these whole turns."""
    sheet, turns = blank_sheet(judge.setup), []
    for steps in turns_of(log):
        turns.append(judge.expert_turn(with_dice(sheet, *(die for die, _ in steps))))
        sheet = turns[-1].sheet
    return turns


def _checked(judge: Judge, turn: TurnReview, family: int) -> CheckedMistake:
    count = rollout_count(ROLLOUT_TURNS, 2, judge.turns_after(turn.best.sheet))
    sheets = turn.played.sheet, turn.best.sheet
    played, best = judge.rollouts(sheets, count, "mistakes").corrected
    return CheckedMistake(turn, mean_over(played - best, family), count if count > 1 else 0)
