"""`heuristic` as the coach's judge, since `expert` is too slow to play thousands of rollouts.

Most of a rollout's noise comes from the rounds after the one in play. Unless the totals steer
those rounds, they are sampled just once. A rollout then stops at the end of its round, and is
scored against several of these endings.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rollsim.coach.judging import FEWEST_ROLLOUTS, SHORTLIST, RolloutJudge
from rollsim.coach.rollouts import Rollouts, play_on
from rollsim.coach.setting import Setting
from rollsim.coach.threads import in_threads
from rollsim.compiled.jit import Struct, kernel
from rollsim.compiled.structs import new_struct
from rollsim.engine.stepping import Stepper
from rollsim.engine.table import Table
from rollsim.games.bears.coach.choices import PoolChoice
from rollsim.games.bears.policies import expert, shortlist
from rollsim.games.bears.policies.deciding import ANY_MOVE
from rollsim.games.bears.rules.mechanics import WIN
from rollsim.games.bears.rules.options import has_target
from rollsim.games.bears.rules.position import ROTATE, SAME
from rollsim.games.bears.rules.stepping import State
from rollsim.players.strong import default_player
from rollsim.simulation.match import Match
from rollsim.stats.wins import win_shares

ROLLOUT_ROUNDS = 3_200  # played from each choice
_ENDINGS, _ENDINGS_PER_ROLLOUT = 4_096, 16
_MOST_SAMPLED_ROUNDS = 40_000  # A very long game gets fewer endings.
_MAX_CANDIDATES = 24
_SIFTING_BUDGET = 100_000  # It only sets how carefully the heuristic ranks.
_PILOT_GAMES = 8
_list_moves = kernel(expert.list_moves)


def ranked_moves(state: Stepper, search: Struct) -> dict[int, int]:
    """The moves that a search would consider, best first, with the heuristic's worth of each."""
    position, listed = state.position.copy(), new_struct(shortlist.SHORTLIST)
    position["stream"] = 0
    _list_moves(state.setup, search, position, listed, ANY_MOVE)
    return {int(listed["moves"][n]): int(listed["worths"][n]) for n in range(listed["count"])}


class PoolJudge(RolloutJudge):
    choice_type = PoolChoice
    shortlist_words = f"up to {SHORTLIST} moves that heuristic likes best"

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting, default_player(setting.game, "heuristic"))
        self._rounds, self._next_start = (
            setting.rules["rounds"],
            setting.opening().setup["next_start"],
        )
        self._stops_early = not has_target(setting.rules) and self._next_start <= SAME

    def candidates(self, state: Stepper) -> list[int]:
        search = expert.make_search(state.setup, _SIFTING_BUDGET)
        search["takes"] = search["effort"]["finalists"] = _MAX_CANDIDATES
        pool = State.of(state, self.setting.rules)
        moves = (pool.plain_form(move) for move in ranked_moves(state, search))
        distinct = {PoolChoice(self.setting, state, (move,)).text: move for move in moves}
        return list(distinct.values())[:SHORTLIST]

    def rollout_count(self, state: Stepper) -> int:
        if self._stops_early:
            return ROLLOUT_ROUNDS
        rounds = self.remembered("rounds", self._rounds_a_game) - int(state.position["round"])
        return max(ROLLOUT_ROUNDS // max(rounds, 1), FEWEST_ROLLOUTS)

    def _rounds_a_game(self) -> int:
        pilot = Match(self.setting.table_of(self.player), 0, 0).play(0, _PILOT_GAMES)
        return -(-int(pilot.details["round_lengths"].sum()) // _PILOT_GAMES)

    def roll_out(self, starts: Sequence[Stepper], count: int, purpose: str) -> Rollouts:
        index = int(starts[0].position["round"])
        if not self._stops_early or index + 1 >= self._rounds:
            return super().roll_out(starts, count, purpose)
        totals = play_on(self._table_through(index), starts, count, purpose).scores
        endings = self.remembered("endings", self._endings)[index]
        picks = np.arange(count * _ENDINGS_PER_ROLLOUT).reshape(count, -1) % len(endings)
        finals = totals[:, :, None] + endings[picks]
        shares = win_shares(finals, WIN).mean(axis=2) / WIN
        return Rollouts(finals.mean(axis=2), shares, len(endings))

    def _table_through(self, index: int) -> Table:
        table = self.setting.table_of(self.player)
        return replace(table, rules=table.rules | {"rounds": index + 1})

    def _endings(self) -> np.ndarray:
        """After each round but the last, samples of the points that each seat has yet to score."""
        count = min(_ENDINGS, _MOST_SAMPLED_ROUNDS // self._rounds)

        def points_in(index: int) -> np.ndarray:
            table, start = self._table_through(0), self.setting.opening()
            by_place = play_on(table, [start], count, f"round/{index}").scores[0]
            return np.roll(by_place, index if self._next_start == ROTATE else 0, axis=1)

        return np.cumsum(in_threads(points_in, range(self._rounds - 1, 0, -1)), axis=0)[::-1]
