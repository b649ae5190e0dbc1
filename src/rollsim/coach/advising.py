"""Advice on a position, as data: the moves worth a look, ranked by paired rollouts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rollsim.coach.choices import Choice
from rollsim.coach.grading import Verdict
from rollsim.coach.history import History
from rollsim.coach.judging import Judge
from rollsim.coach.reasons import Reason
from rollsim.coach.rollouts import Rollouts, gap_between, share_over
from rollsim.coach.verdicts import ranked_verdicts, roll_out_choices
from rollsim.stats.intervals import Estimate, share_of
from rollsim.stats.wins import WIN_UNIT


@dataclass(frozen=True)
class RankedMove:
    choice: Choice
    is_own: bool  # the player asked about it
    gap: Estimate  # how far behind the first move it is, in whatever ranks the moves
    expected: Estimate | None  # the final score; a solution for a table does not know it
    win_chance: Estimate | None  # at a table
    chance: Estimate | None  # of reaching the target
    verdict: Verdict | None  # none if the moves are ranked for a target
    reasons: list[Reason]  # why it is worse than the first move


@dataclass(frozen=True)
class Advice:
    history: History
    judge: Judge
    moves: list[RankedMove]  # best first
    scores: np.ndarray  # the mover's, by move and rollout
    outcomes: np.ndarray  # the same in what is played for
    favorite: int  # the row of the move that the instant estimate likes best
    target: int | None

    @property
    def rollouts(self) -> int:
        """For each move; 0 where the figures are exact."""
        return self.scores.shape[1] if self.scores.shape[1] > 1 else 0


def advise(history: History) -> Advice:
    """On the position in a file, with the `moves` and the `target` that it gives."""
    with history.setting.game.blaming():
        history.require_choice()
        return advice_on(history, history.own_moves(), history.target())


def advice_on(history: History, own: Sequence[Choice] = (), target: int | None = None) -> Advice:
    """A move must be due. An own choice takes the place of a listed one that is as good as it."""
    judge, state, sign = history.judge(), history.now, history.setting.sign
    found = judge.known_shortlist(state) if target is None else judge.shortlist_for(state, target)
    asked = [judge.valued(choice) for choice in own]
    taken = {choice.future for choice in asked}
    choices = judge.best_first([*asked, *(each for each in found if each.future not in taken)])
    rollouts, seat = roll_out_choices(judge, choices), choices[0].seat
    scores, outcomes = rollouts.scores[..., seat], rollouts.outcomes[..., seat]
    # The moves are ranked by their merit, and equals by the score.
    merits = sign * outcomes if target is None else (sign * scores >= sign * target) * 1.0
    points = outcomes if history.setting.is_solo else np.nan_to_num(scores)
    points = points.mean(axis=1) * (1 if history.setting.game.lower_is_better else -1)
    order = np.lexsort((points.round(9), -merits.mean(axis=1).round(9)))
    choices, scores, outcomes = [choices[row] for row in order], scores[order], outcomes[order]
    merits, verdicts = merits[order], None
    if target is None:
        verdicts = ranked_verdicts(judge, choices, rollouts.outcomes[order])

    def ranked(row: int, choice: Choice) -> RankedMove:
        is_solo, gap = history.setting.is_solo, gap_between(merits, 0, row)
        score = outcomes[row] if is_solo else scores[row]
        return RankedMove(
            choice=choice,
            is_own=any(choice is each for each in asked),
            gap=gap,
            expected=None if np.isnan(score).any() else rollouts.mean(score, float(score.std())),
            win_chance=None if is_solo else _win_chance(rollouts, outcomes[row]),
            chance=None if target is None else share_over(merits[row]),
            verdict=verdicts[row] if verdicts else None,
            reasons=choice.reasons(choices[0]) if gap.sign > 0 else [],
        )

    moves = [ranked(row, choice) for row, choice in enumerate(choices)]
    return Advice(history, judge, moves, scores, outcomes, list(order).index(0), target)


def _win_chance(rollouts: Rollouts, shares: np.ndarray) -> Estimate:
    mean = float(np.clip(shares.mean(), 0, 1))
    if rollouts.endings or rollouts.is_fair or rollouts.count == 1:
        found = rollouts.mean(shares, (mean * (1 - mean)) ** 0.5 if 0 < mean < 1 else 0)
        return Estimate(mean, max(mean - found.margin, 0), min(mean + found.margin, 1))
    wins = [round(share * WIN_UNIT) for share in shares.tolist()]
    return share_of(len(wins), sum(wins), sum(win * win for win in wins), WIN_UNIT)
