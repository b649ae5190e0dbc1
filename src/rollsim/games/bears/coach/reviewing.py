"""A finished game of Rolling Bears, decision by decision, in each seat's chance to win.

The best of several noisy rollouts looks better than it is. So one set of dice only picks a rival
for the move played, and the two are then compared on other dice.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from rollsim.coach.grading import GradedGame, GradedTurn, Scale
from rollsim.coach.rollouts import mean_over
from rollsim.coach.threads import in_threads
from rollsim.games.bears.coach.candidates import entry_of, shortlist
from rollsim.games.bears.coach.reasons import reasons_for
from rollsim.games.bears.coach.win_chances import WinChances, endings_of
from rollsim.games.bears.notation.faults import turn_name
from rollsim.games.bears.notation.moves import dice_text
from rollsim.games.bears.notation.narration import take_text
from rollsim.games.bears.notation.records import Replay
from rollsim.games.bears.rules.mechanics import WIN
from rollsim.games.bears.rules.stepping import State
from rollsim.stats.wins import win_shares

ROLLOUT_ROUNDS = 2_400  # rounds played from each of two moves, to measure a cost
SCALE = Scale(
    "of the chance to win", "chance to win", least=0.01, mistake=0.04, blunder=0.1, percent=True
)
SHORTLIST = 6
_CHOOSING_SHARE = 8  # choosing takes this many times fewer rounds for each move
_LUCK_SHARE = 3


@dataclass(frozen=True)
class MoveInPosition:
    """A take or a re-roll."""

    before: State
    move: int

    @property
    def entry(self) -> dict[str, Any]:
        return entry_of(self.before, self.move)

    @property
    def text(self) -> str:
        if self.before.take_is_due:
            return f"take {take_text(self.before, self.move)}"
        return f"re-roll {dice_text(self.before.setup, self.before.kinds(self.move))}"

    def after(self) -> State:
        state = self.before.copy()
        state.apply(self.move)
        return state


Turn = GradedTurn[MoveInPosition]


class Review(GradedGame[MoveInPosition]):
    """For each seat: `result = expected + luck - cost + gifts + unexplained`."""

    scale = SCALE

    def __init__(self, replay: Replay) -> None:
        self.replay, self.scores = replay, replay.state.totals
        self.players = [name or f"seat {seat}" for seat, name in enumerate(replay.names, 1)]
        self.results = (win_shares(np.array(self.scores), WIN) / WIN).tolist()
        self._evaluator = partial(WinChances, replay.state, endings_of(replay))
        decisions = list(decisions_of(replay))
        opening = State.new_game(replay.state.rules, replay.state.players)
        start = self._evaluator(2 * ROLLOUT_ROUNDS, "start").values(opening.position)
        before, after = np.array(in_threads(self._around, decisions)).swapaxes(0, 1)
        luck = before - np.vstack([start, after[:-1]])
        self.expected, self.lucks = start.tolist(), luck.sum(axis=0).tolist()
        self.course = np.vstack([start, after])  # chances by decisions made, and seat
        self.turns = []
        for index, best in enumerate(in_threads(self._rival, decisions)):
            played, seat = decisions[index], best.before.seat
            when, loss = turn_name(best.before.position), before[index, seat] - after[index, seat]
            figures = float(luck[index, seat]), float(loss)
            self.turns.append(GradedTurn(SCALE, index + 1, when, played, best, *figures, seat))
        suspects = [turn for turn in self.turns if turn.best is not turn.played]
        gifts = np.zeros(len(self.players))  # what the others' mistakes gave each seat
        for turn, given in in_threads(lambda turn: self._checked(turn, len(suspects)), suspects):
            self.turns[turn.number - 1] = turn
            gifts += given * turn.is_mistake
        self.gifts = gifts.tolist()

    def _around(self, played: MoveInPosition) -> np.ndarray:
        """The chances before and after. All meet one set of dice, so only a roll brings luck."""
        evaluator = self._evaluator(ROLLOUT_ROUNDS // _LUCK_SHARE, "luck")
        return np.array([evaluator.values(it.position) for it in (played.before, played.after())])

    def _rival(self, played: MoveInPosition) -> MoveInPosition:
        """The move that seems best, or the one played if none seems clearly better."""
        listed = (
            MoveInPosition(played.before, move) for _, move in shortlist(played.before, SHORTLIST)
        )
        others = [each for each in listed if each.entry != played.entry]
        if not others:
            return played
        purpose, seat = f"choosing/{turn_name(played.before.position)}", played.before.seat
        evaluator = self._evaluator(ROLLOUT_ROUNDS // _CHOOSING_SHARE, purpose)
        own, *chances = (
            evaluator.values(each.after().position)[seat] for each in (played, *others)
        )
        return others[int(np.argmax(chances))] if max(chances) - own >= SCALE.least else played

    def _checked(self, turn: Turn, suspects: int) -> tuple[Turn, np.ndarray]:
        """The turn with its cost, and what its move gave each of the other seats."""
        evaluator = self._evaluator(ROLLOUT_ROUNDS, f"measuring/{turn.number}")
        played, best = (
            evaluator.roll_out(each.after().position) for each in (turn.played, turn.best)
        )
        # Noise alone makes many moves suspect, so all their intervals must hold at once.
        measured = SCALE.as_shown(mean_over((best - played)[:, turn.seat], suspects))
        given = (played - best).mean(axis=0)
        given[turn.seat] = 0
        reasons = []
        if measured.sign > 0:
            reasons = reasons_for(turn.before, turn.best.move, turn.played.move)
            given *= measured.mean / given.sum()  # the others gain just what is shown as lost
        return replace(turn, measured=measured, rollouts=len(played), reasons=reasons), given


def decisions_of(replay: Replay) -> Iterator[MoveInPosition]:
    """Each turn's re-roll, once the opening is over, and its take."""
    for turns in replay.rounds:
        for index, turn in enumerate(turns):
            if not turn.before.in_opening:
                before = turns[index - 1].after
                rolled = np.flatnonzero(turn.before.position["rolls"] != before.position["rolls"])
                yield MoveInPosition(before, sum(1 << int(die) for die in rolled))
            yield MoveInPosition(turn.before, turn.take)
