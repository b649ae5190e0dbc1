"""Every seat's chance to win from a position, with `heuristic` playing on.

Most of a rollout's noise comes from the rounds after the one in play. Unless the totals steer
those rounds, they are played just once for a whole game's review. A rollout then stops at the end
of its round, and is scored against several of these endings.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rollsim.coach.threads import in_threads
from rollsim.compiled.dice import seed_for
from rollsim.compiled.jit import Struct
from rollsim.engine.evaluator import Evaluator
from rollsim.games.bears.coach.advising import rollout_table
from rollsim.games.bears.notation.records import Replay
from rollsim.games.bears.rules.mechanics import WIN
from rollsim.games.bears.rules.options import has_target
from rollsim.games.bears.rules.position import SAME
from rollsim.games.bears.rules.stepping import State
from rollsim.simulation.match import Match
from rollsim.stats.wins import win_shares

_ENDINGS, _ENDINGS_PER_ROLLOUT = 4_096, 16
_FEWEST_ROLLOUTS = 100


@dataclass(frozen=True)
class WinChances(Evaluator):
    """For the positions of one finished game. Any thread may use it."""

    end: State
    endings: Sequence[np.ndarray]  # after each round but the last, samples of the points to come
    work: int  # about how many rounds are played from a position
    purpose: str  # picks the dice, which are the same for all positions

    def values(self, position: Struct) -> np.ndarray:
        return np.asarray(self.roll_out(position).mean(axis=0))

    def roll_out(self, position: Struct) -> np.ndarray:
        """Shares of the win, by rollout and seat."""
        index = int(position["round"])
        rounds = 1 if _stops_early(self.end) else int(self.end.position["round"]) - index
        count = max(self.work // rounds, _FEWEST_ROLLOUTS)
        totals = _match(self.end, index, self.purpose).play(0, count, position).scores.T
        if index >= len(self.endings):
            return win_shares(totals, WIN) / WIN
        picks = np.arange(count * _ENDINGS_PER_ROLLOUT).reshape(count, -1) % _ENDINGS
        shares = win_shares(totals[:, None] + self.endings[index][picks], WIN)
        return np.asarray(shares.mean(axis=1) / WIN)


def endings_of(replay: Replay) -> list[np.ndarray]:
    """There are none if the totals steer the later rounds."""
    if not _stops_early(replay.state) or len(replay.rounds) == 1:
        return []
    points = in_threads(_points_in_next_round, [turns[-1].after for turns in replay.rounds[:-1]])
    return list(np.cumsum(points[::-1], axis=0)[::-1])


def _stops_early(state: State) -> bool:
    return not has_target(state.rules) and bool(state.setup["next_start"] <= SAME)


def _points_in_next_round(end: State) -> np.ndarray:
    start = end.copy()
    start.finish_round()
    index = int(start.position["round"])
    match = _match(start, index, f"round/{index}")
    return np.asarray(match.play(0, _ENDINGS, start.position).scores.T - start.totals)


def _match(state: State, round_index: int, purpose: str) -> Match:
    shorter = {"rounds": round_index + 1} if _stops_early(state) else {}
    table = rollout_table(state.rules | shorter, state.players)
    return Match(table, *(seed_for(0, f"review/{purpose}/{of}") for of in ("dice", "policy")))
