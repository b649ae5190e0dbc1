"""Rollouts: `expert` plays a sheet to the end many times, and the luck of the dice is taken out."""

import numpy as np

from rollsim.coach.rollouts import roll_out_each
from rollsim.compiled.dice import draw, seed_for
from rollsim.compiled.jit import Struct, kernel
from rollsim.compiled.structs import copy_struct, local
from rollsim.games.america.coach.evaluator import ExpertEvaluator
from rollsim.games.america.policies.action_masks import ANY_MOVE
from rollsim.games.america.policies.expert.player import think
from rollsim.games.america.policies.expert.search_state import play_turn
from rollsim.games.america.policies.luck import luck_model, turn_luck
from rollsim.games.america.rules import mechanics
from rollsim.games.america.rules import position as packed

_MOST_ROLLOUTS = 5_000


def play_out(
    evaluator: ExpertEvaluator, sheets: list[Struct], work: int, purpose: str
) -> tuple[np.ndarray, np.ndarray]:
    """Play about `work` turns. Give the scores by sheet and rollout, with and without luck."""
    seed, turns = seed_for(0, f"coach/{purpose}"), evaluator.turns_after(sheets[0])

    def play(sheet: Struct, indices: range) -> np.ndarray:
        rows = np.zeros((len(indices), 2))
        search = evaluator.new_search_state(mirrors=True)
        _roll_out(evaluator.setup, sheet, search, luck_model().memory, seed, indices.start, rows)
        return rows

    rows = roll_out_each(play, sheets, turns, work, _MOST_ROLLOUTS)
    return rows[..., 0].astype(np.int64), rows[..., 0] - rows[..., 1]


@kernel
def _roll_out(
    setup: Struct,
    start: Struct,
    search: Struct,
    luck: Struct,
    seed: int,
    first: int,
    rows: np.ndarray,
) -> None:
    """Fill each row with a rollout's score and its luck. Rollout n always has the same dice."""
    position, before = local(packed.POSITION), local(packed.POSITION)
    for offset in range(len(rows)):
        copy_struct(position, start)
        while not mechanics.is_over(setup, position):
            copy_struct(before, position)
            mechanics.roll_turn(position, draw(seed, first + offset))
            rows[offset, 1] += turn_luck(luck, setup, before, position)
            think(setup, position, search, ANY_MOVE, ANY_MOVE)
            play_turn(setup, position, search.turns, 0)
        rows[offset, 0] = mechanics.final_score(position)
