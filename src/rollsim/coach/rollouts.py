"""Compiled rollouts: `expert` plays a sheet to the end, many times."""

import numpy as np

from rollsim.core.dice import draw
from rollsim.core.jit import Record, kernel
from rollsim.core.native import copy_record, local
from rollsim.games.america.expert.player import play_turn, think
from rollsim.games.america.power_conditions import ANY_MOVE
from rollsim.games.america.rules import final_score, is_over, roll_turn
from rollsim.games.america.state import POSITION


@kernel
def roll_out(
    board: Record, start: Record, mind: Record, seed: int, first: int, scores: np.ndarray
) -> None:
    """Play on from between two turns, once for each score. Rollout n has the same dice anywhere."""
    position = local(POSITION)
    for offset in range(len(scores)):
        copy_record(position, start)
        dice_key = draw(seed, first + offset)
        while not is_over(board, position):
            roll_turn(position, dice_key)
            think(board, position, mind, ANY_MOVE, ANY_MOVE)
            play_turn(board, position, mind.turns, 0)
        scores[offset] = final_score(position)


@kernel
def roll_dice(position: Record, seed: int) -> None:
    """The dice of the next turn, as they fall in a run's first game."""
    roll_turn(position, draw(seed, 0))
