"""Every seat's chance to win from a position, with `heuristic` playing on.

Most of a rollout's noise comes from the rounds after the one in play. Unless the totals steer
those rounds, they are played just once for a whole game's review. A rollout then stops at the end
of its round, and is scored against several of these endings.
"""

import numpy as np

from rollsim.coach.threads import in_threads
from rollsim.compiled.dice import seed_for
from rollsim.games.bears.coach.advising import rollout_table
from rollsim.games.bears.notation.records import Replay
from rollsim.games.bears.rules.mechanics import WIN
from rollsim.games.bears.rules.options import has_target
from rollsim.games.bears.rules.position import SAME
from rollsim.games.bears.rules.stepping import State
from rollsim.simulation.match import Match
from rollsim.stats.groups import win_shares

_ENDINGS, _ENDINGS_PER_ROLLOUT = 4_096, 16
_FEWEST_ROLLOUTS = 100


class WinChances:
    """For the positions of one finished game. Any thread may use it."""

    def __init__(self, replay: Replay) -> None:
        self._rounds, state = len(replay.rounds), replay.state
        self._stops_early = not has_target(state.rules) and state.setup["next_start"] <= SAME
        self._endings: list[np.ndarray] = []  # after each round but the last: points to come
        if self._stops_early and self._rounds > 1:
            ends = [turns[-1].after for turns in replay.rounds[:-1]]
            points = in_threads(self._points_in_next_round, ends)
            self._endings = list(np.cumsum(points[::-1], axis=0)[::-1])

    def roll_out(self, states: list[State], work: int, purpose: str) -> np.ndarray:
        """Shares of the win by state, rollout and seat, from about `work` rounds for each state.

        The states must be in one round. They all meet the same dice, which `purpose` picks.
        """
        index = int(states[0].position["round"])
        count = max(work // (1 if self._stops_early else self._rounds - index), _FEWEST_ROLLOUTS)
        match = self._match(states[0], purpose)
        totals = (match.play(0, count, state.position).scores.T for state in states)
        if index >= len(self._endings):
            return np.array([win_shares(each, WIN) / WIN for each in totals])
        picks = np.arange(count * _ENDINGS_PER_ROLLOUT).reshape(count, -1) % _ENDINGS
        endings = self._endings[index][picks]
        return np.array([win_shares(each[:, None] + endings, WIN).mean(1) / WIN for each in totals])

    def _points_in_next_round(self, end: State) -> np.ndarray:
        start = end.copy()
        start.finish_round()
        match = self._match(start, f"round/{start.position['round']}")
        return np.asarray(match.play(0, _ENDINGS, start.position).scores.T - start.totals)

    def _match(self, state: State, purpose: str) -> Match:
        shorter = {"rounds": int(state.position["round"]) + 1} if self._stops_early else {}
        table = rollout_table(state.rules | shorter, state.players)
        return Match(table, *(seed_for(0, f"review/{purpose}/{of}") for of in ("dice", "policy")))
