"""The game loop: one sheet, one policy, every move checked."""

import numpy as np

from rollsim.core.bits import lowest_bit, without_lowest
from rollsim.core.dice import draw
from rollsim.core.jit import Record, inline, kernel
from rollsim.core.native import call_policy, layout
from rollsim.games.america.options import MAX_ROUNDS
from rollsim.games.america.rules import (
    LEGAL,
    apply_move,
    fault,
    final_score,
    is_over,
    moved_die,
    roll_turn,
    round_of,
    start_game,
)
from rollsim.games.america.sheet_map import MAX_STATES
from rollsim.games.america.state import NO_DIE, POSITION, TURNS_PER_ROUND

# A policy at work. After an exception or an illegal move, this says where it happened.
SEAT = layout(
    position=POSITION,
    entry=np.int64,
    memory=np.int64,
    game=np.int64,
    move=np.int64,
    # Of the latest game: each die in the order resolved, with its move.
    log=(np.int64, (2 * TURNS_PER_ROUND * MAX_ROUNDS, 2)),
    # Sums over games.
    spent=(np.int64, (3, MAX_ROUNDS)),  # by power and round
    unfilled=(np.int64, MAX_STATES),
)


class IllegalMoveError(Exception):
    """The seat's `move` is illegal in its `position`."""


@inline
def ask_policy(board: Record, seat: Record) -> int:
    """The policy's move in the seat's position, which must have a die waiting."""
    move = call_policy(seat.entry, seat.memory, board, seat.position)
    if fault(board, seat.position, move) != LEGAL:
        seat.move = move
        raise IllegalMoveError
    return move


@inline
def play_out(board: Record, seat: Record, dice_key: int) -> int:
    """Play from the seat's position, whatever it is, to the end; give the score."""
    position = seat.position
    while not is_over(board, position):
        if position.die == NO_DIE:
            roll_turn(position, dice_key)
        apply_move(board, position, ask_policy(board, seat))
    return final_score(position)


@kernel
def play_games(
    board: Record,
    seat: Record,
    dice_seed: int,
    policy_seed: int,
    start: int,
    scores: np.ndarray,
    powers_spent: np.ndarray,
) -> None:
    """Play as many games as `scores` holds, from index `start`."""
    position = seat.position
    for offset in range(len(scores)):
        seat.game = start + offset
        start_game(board, position, draw(policy_seed, seat.game))
        dice_key = draw(dice_seed, seat.game)
        powers_spent[offset] = 0
        while not is_over(board, position):
            powers_spent[offset] += _play_round(board, seat, dice_key)
        scores[offset] = final_score(position)
        unfilled = position.blank | position.crossed
        while unfilled:
            seat.unfilled[lowest_bit(unfilled)] += 1
            unfilled = without_lowest(unfilled)


@inline
def _play_round(board: Record, seat: Record, dice_key: int) -> int:
    position = seat.position
    index = round_of(position) - 1
    before = position.left[0], position.left[1], position.left[2]
    for turn in range(position.turn, position.turn + TURNS_PER_ROUND):
        roll_turn(position, dice_key)
        _play_die(board, seat, 2 * turn)
        _play_die(board, seat, 2 * turn + 1)
    spent = 0
    for power in range(3):
        seat.spent[power, index] += before[power] - position.left[power]
        spent += before[power] - position.left[power]
    return spent


@inline
def _play_die(board: Record, seat: Record, step: int) -> None:
    move = ask_policy(board, seat)
    seat.log[step, 0] = moved_die(seat.position, move)
    seat.log[step, 1] = move
    apply_move(board, seat.position, move)
