"""The game loop: one sheet, one policy, every move checked."""

import numpy as np

from rollsim.core.bits import lowest_bit, select, without_lowest
from rollsim.core.dice import draw
from rollsim.core.jit import Record, inline, kernel, routine
from rollsim.core.native import call_policy, layout
from rollsim.games.america.options import MAX_ROUNDS
from rollsim.games.america.rules import (
    LEGAL,
    apply_move,
    fault,
    final_score,
    is_ordinary,
    is_over,
    mark_state,
    moved_die,
    retire_die,
    roll_turn,
    round_of,
    start_game,
)
from rollsim.games.america.sheet_map import MAX_STATES
from rollsim.games.america.state import (
    CROSS,
    NO_DIE,
    POSITION,
    TURNS_PER_ROUND,
    WRITE,
    first_state,
    number_of,
)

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
    _require_legal(board, seat, move)
    return move


@inline
def _require_legal(board: Record, seat: Record, move: int) -> None:
    if fault(board, seat.position, move) != LEGAL:
        seat.move = move
        raise IllegalMoveError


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
        for turn in range(board.turns):
            roll_turn(position, dice_key)
            _play_die(board, seat, 2 * turn)
            _play_die(board, seat, 2 * turn + 1)
        scores[offset] = final_score(position)
        powers_spent[offset] = 0
        for power in range(3):
            powers_spent[offset] += board.powers[power] - position.left[power]
        unfilled = position.blank | position.crossed
        while unfilled:
            seat.unfilled[lowest_bit(unfilled)] += 1
            unfilled = without_lowest(unfilled)


@inline
def _play_die(board: Record, seat: Record, step: int) -> None:
    position = seat.position
    move = call_policy(seat.entry, seat.memory, board, position)
    die = moved_die(position, move)
    seat.log[step, 0], seat.log[step, 1] = die, move
    if die != NO_DIE and is_ordinary(board, position, die, move):
        if move & (WRITE | CROSS):
            number = select(move & WRITE != 0, number_of(die), 0)
            mark_state(board, position, first_state(move), number, False)
        retire_die(position, move)
    else:
        _play_power(board, seat, move)


@routine
def _play_power(board: Record, seat: Record, move: int) -> None:
    """Any other move. Kept out of the loop, where it would crowd the registers."""
    position = seat.position
    _require_legal(board, seat, move)
    index = round_of(position) - 1
    before = position.left[0], position.left[1], position.left[2]
    apply_move(board, position, move)
    for power in range(3):
        seat.spent[power, index] += before[power] - position.left[power]
