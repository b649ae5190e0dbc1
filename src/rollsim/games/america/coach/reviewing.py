"""A finished game split into luck and loss, turn by turn.

A sheet between turns is worth the mean, over every roll that can come next, of the best that can
be done with that roll. A turn's *luck* is what its roll is worth less that mean, so luck averages
zero for any player and any evaluator. Its *loss* is what the sheet is worth after the move, less
what the roll was worth. The two are found separately, and the sums meet at the score.

An evaluator is a little too hopeful or too gloomy. So all of a turn's values are shifted by one
amount: at the start, by what makes the blank sheet worth `expert`'s real mean; at the end, by none.

A loss holds the evaluator's errors too, so the player is not charged with it. The evaluator only
points out suspect moves, and rollouts measure what each cost.
"""

from dataclasses import replace

import numpy as np

from rollsim.coach.grading import GradedGame, GradedTurn, Scale
from rollsim.coach.rollouts import mean_over
from rollsim.coach.threads import in_threads
from rollsim.games.america.coach.evaluator import ExpertEvaluator, TurnChoice
from rollsim.games.america.coach.reasons import reasons_for
from rollsim.games.america.coach.rollouts import play_out
from rollsim.games.america.notation.records import Situation
from rollsim.games.america.rules import stepping
from rollsim.games.america.rules.stepping import Step
from rollsim.stats.intervals import Estimate

ROLLOUT_TURNS = 24_000  # turns played to check a move; four times as many for expert's own games
_ENOUGH_TURNS = 12  # with fewer to go, the rollouts are shorter and need not be more
SCALE = Scale("Xs", "Xs", least=0.05, mistake=0.25, blunder=0.75)

Turn = GradedTurn[TurnChoice]
ExpertGames = tuple[np.ndarray, Estimate]


class SheetReview(GradedGame[TurnChoice]):
    """Luck is in Xs, so more is worse: `score = expected + luck + cost() + unexplained`."""

    scale = SCALE

    def __init__(
        self, game: Situation, evaluator: ExpertEvaluator, by_expert: ExpertGames | None = None
    ) -> None:
        """`by_expert` is the same for all games under one set of rules, so a caller may keep it."""
        self.game, self.score, self.players = game, stepping.score_of(game.position), [""]
        self.expert_scores, self.expected = by_expert or expert_games(evaluator)
        self.expert_sheet = expert_on_same_dice(evaluator, game.log)[-1].sheet
        self.expert_score = stepping.score_of(self.expert_sheet)
        turns = review_turns(evaluator, game.log, self.expected.mean)
        self.turns = in_threads(lambda turn: checked(evaluator, turn), turns)
        self.luck = sum(turn.luck for turn in turns)
        self.loss = sum(turn.loss for turn in turns)
        self.unexplained = self.loss - self.cost()
        self.scores, self.lucks = [self.score], [self.luck]


def expert_games(evaluator: ExpertEvaluator) -> ExpertGames:
    """The scores of whole games by `expert`, on dice of their own, and its mean."""
    start = stepping.blank_sheet(evaluator.setup)
    scores, corrected = play_out(evaluator, [start], 4 * ROLLOUT_TURNS, "scores")
    return scores[0], mean_over(corrected[0])


def review_turns(evaluator: ExpertEvaluator, log: list[Step], expected: float) -> list[Turn]:
    """List the turns, none yet checked by rollouts. `expected` is `expert`'s mean score."""
    sheets = stepping.sheets_of(evaluator.setup, log)
    values = in_threads(evaluator.value_before_roll, sheets)
    shifts = np.linspace(expected - values[0], 0, len(sheets)).tolist()
    worth = [value + shift for value, shift in zip(values, shifts, strict=True)]
    turns = []
    for index, steps in enumerate(stepping.turns_of(log)):
        position = stepping.with_dice(sheets[index], *(die for die, _ in steps))
        rolled = float(evaluator.values(position)[0]) + shifts[index]
        played = evaluator.judged(position, steps)
        best = evaluator.best(position, played)
        luck, loss = rolled - worth[index], worth[index + 1] - rolled
        when = stepping.turn_name(index)
        turns.append(GradedTurn(SCALE, index + 1, when, played, best, luck, loss))
    return turns


def expert_on_same_dice(evaluator: ExpertEvaluator, log: list[Step]) -> list[TurnChoice]:
    """`expert`'s own game with the dice of these whole turns."""
    sheet, turns = stepping.blank_sheet(evaluator.setup), []
    search = evaluator.new_search_state(mirrors=True)
    for steps in stepping.turns_of(log):
        turns.append(
            evaluator.played(stepping.with_dice(sheet, *(die for die, _ in steps)), search)
        )
        sheet = turns[-1].sheet
    return turns


def checked(evaluator: ExpertEvaluator, turn: Turn) -> Turn:
    """The turn with its cost and reasons, if the evaluator suspects its move."""
    suspected = turn.played.value - turn.best.value
    if suspected < SCALE.least:
        return turn
    work = ROLLOUT_TURNS if suspected < SCALE.blunder else ROLLOUT_TURNS // 2
    work = work * min(evaluator.turns_after(turn.played.sheet), _ENOUGH_TURNS) // _ENOUGH_TURNS
    sheets = [turn.played.sheet, turn.best.sheet]
    # Each turn has dice of its own, so that the errors of a game's costs do not pile up.
    _, (played, best) = play_out(evaluator, sheets, work, f"mistakes/{turn.number}")
    measured = SCALE.as_shown(mean_over(played - best))
    reasons = reasons_for(turn.best, turn.played) if measured.sign > 0 else []
    rollouts = len(played) if len(played) > 1 else 0
    return replace(turn, measured=measured, rollouts=rollouts, reasons=reasons)
