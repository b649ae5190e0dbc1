"""The game loop: one sheet, one policy, every move checked."""

import numpy as np

from rollsim.compiled.bits import lowest_bit, select, without_lowest
from rollsim.compiled.dice import draw
from rollsim.compiled.jit import Struct, inline, kernel, routine
from rollsim.compiled.structs import call_policy, layout
from rollsim.games.america.rules.mechanics import (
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
from rollsim.games.america.rules.options import MAX_ROUNDS
from rollsim.games.america.rules.position import (
    CROSS,
    NO_DIE,
    POSITION,
    TURNS_PER_ROUND,
    WRITE,
    first_state,
    number_of,
)
from rollsim.games.america.rules.sheet_map import MAX_STATES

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
def ask_policy(setup: Struct, seat: Struct) -> int:
    """The policy's move in the seat's position, which must have a die waiting."""
    move = call_policy(seat.entry, seat.memory, setup, seat.position)
    _require_legal(setup, seat, move)
    return move


@inline
def _require_legal(setup: Struct, seat: Struct, move: int) -> None:
    if fault(setup, seat.position, move) != LEGAL:
        seat.move = move
        raise IllegalMoveError


@inline
def play_out(setup: Struct, seat: Struct, dice_key: int) -> int:
    """Play from the seat's position, whatever it is, to the end; give the score."""
    position = seat.position
    while not is_over(setup, position):
        if position.die == NO_DIE:
            roll_turn(position, dice_key)
        apply_move(setup, position, ask_policy(setup, seat))
    return final_score(position)


@kernel
def play_games(
    setup: Struct,
    seat: Struct,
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
        start_game(setup, position, draw(policy_seed, seat.game))
        dice_key = draw(dice_seed, seat.game)
        for turn in range(setup.turns):
            roll_turn(position, dice_key)
            _play_die(setup, seat, 2 * turn)
            _play_die(setup, seat, 2 * turn + 1)
        scores[offset] = final_score(position)
        powers_spent[offset] = 0
        for power in range(3):
            powers_spent[offset] += setup.powers[power] - position.left[power]
        unfilled = position.blank | position.crossed
        while unfilled:
            seat.unfilled[lowest_bit(unfilled)] += 1
            unfilled = without_lowest(unfilled)


@inline
def _play_die(setup: Struct, seat: Struct, step: int) -> None:
    position = seat.position
    move = call_policy(seat.entry, seat.memory, setup, position)
    die = moved_die(position, move)
    seat.log[step, 0], seat.log[step, 1] = die, move
    if die != NO_DIE and is_ordinary(setup, position, die, move):
        if move & (WRITE | CROSS):
            number = select(move & WRITE != 0, number_of(die), 0)
            mark_state(setup, position, first_state(move), number, False)
        retire_die(position, move)
    else:
        _play_power(setup, seat, move)


@routine
def _play_power(setup: Struct, seat: Struct, move: int) -> None:
    """Any other move. Kept out of the loop, where it would crowd the registers."""
    position = seat.position
    _require_legal(setup, seat, move)
    index = round_of(position) - 1
    before = position.left[0], position.left[1], position.left[2]
    apply_move(setup, position, move)
    for power in range(3):
        seat.spent[power, index] += before[power] - position.left[power]
