"""The moves that a list of lines leaves. Whole families are kept or dropped while that will do."""

from typing import Any

from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import select, shift_down, without_lowest
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.structs import address_of
from rollsim.engine import any_game
from rollsim.engine.fact_reader import BATCH_SIZE, choose_one
from rollsim.engine.protocol import MOVES, NO_MOVE
from rollsim.engine.reading import (
    game_of,
    holds,
    move_passes,
    passing_moves,
    prospects,
    sum_moves,
    tells_moves_apart,
)

# The columns of a line, which starts somewhere in the steps. With a SIGN of 0 that is a condition
# to prefer. Otherwise it is a sum to minimize, if the condition that starts at WHEN holds.
START, SIGN, WHEN = range(3)
_FIRST_MOVE = MOVES.offset("moves")
_MOST_AHEAD = 60  # lines, which must fit in the bits of a number


@inline
def _list(reading: Struct, families: int, moves: Struct) -> int:
    return any_game.list_moves(game_of(reading), reading.position, families, moves)


@inline
def _next_batch(reading: Struct, moves: Struct, first: int, count: int) -> int:
    """Point the batch at the moves from `first` up to `count`, and give them as bits."""
    reading.batch.moves_at = address_of(moves) + _FIRST_MOVE + 8 * first
    return shift_down(-1, max(first + BATCH_SIZE - count, 0))


@routine
def keep_passing(reading: Struct, start: int, families: int, moves: Struct) -> int:
    """Bring the moves that pass to the front, and count them. If none does, none is lost."""
    kept = first = 0
    while first < moves.count:
        chosen = _next_batch(reading, moves, first, moves.count)
        for index in each_bit(passing_moves(reading, start, chosen, families)):
            moves.moves[kept] = moves.moves[first + index]
            kept += 1
        first += BATCH_SIZE
    return kept


@routine
def keep_least(reading: Struct, start: int, sign: int, own: int, moves: Struct) -> int:
    """Leave the moves with the least sum, and give `own` if it is as good."""
    if not tells_moves_apart(reading, start):
        return own
    batch, least, kept, first = reading.batch, 1 << 62, 0, 0
    if own != NO_MOVE:
        choose_one(batch, own)
        sum_moves(reading, start, 1, sign)
        least = batch.sums[0]
    own_sum = least
    while first < moves.count:
        chosen = _next_batch(reading, moves, first, moves.count)
        sum_moves(reading, start, chosen, sign)
        before, tied = least, 0
        for index in each_bit(chosen):
            value = batch.sums[index]
            tied, least = tied & (value < least) - 1 | (value <= least) << index, min(least, value)
        kept = select(least < before, 0, kept)
        for index in each_bit(tied):
            moves.moves[kept] = moves.moves[first + index]
            kept += 1
        first += BATCH_SIZE
    moves.count = kept
    return select(least == own_sum, own, NO_MOVE)


@routine
def leaves_a_move(reading: Struct, start: int, families: int, scratch: Struct) -> bool:
    passing, failing = prospects(reading, start, families)
    while passing:
        family, passing = passing & -passing, without_lowest(passing)
        _list(reading, family, scratch)
        if family & failing:
            scratch.count = keep_passing(reading, start, family, scratch)
        if scratch.count:
            return True
    return False


@routine
def is_unopposed(reading: Struct, own: int, lines: Any) -> bool:
    """True if it is certain, with no move listed, that the lines leave this one."""
    for index in range(len(lines)):
        start = lines[index, START]
        if lines[index, SIGN]:
            if holds(reading, lines[index, WHEN]):
                return False
        elif (
            not move_passes(reading, start, own)
            and prospects(reading, start, game_of(reading).all_families)[0]
        ):
            return False
    return True


@inline
def _leap(
    reading: Struct, families: int, lines: Any, first: int, first_wins: bool, moves: Struct
) -> int:
    """Follow several conditions at once, listing only the families that they all may leave.

    If one move meets them all, then each line would have left a move. Gives the line to go on
    with, which is still the `first` if that failed or would save nothing.
    """
    fewer, stop, to_test, index = families, first, 1, first + 1
    while index < min(len(lines), first + _MOST_AHEAD):
        if not lines[index, SIGN]:
            passing, failing = prospects(reading, lines[index, START], fewer)
            to_test |= (passing & failing != 0) << index - first
            if passing not in (0, fewer):
                fewer, stop = passing, index + 1
        elif holds(reading, lines[index, WHEN]):
            break
        index += 1
    if first_wins and index == len(lines) and fewer & 1:
        fewer, stop = 1, index
    if stop == first:
        return first
    fewer = _list(reading, fewer, moves)
    for ahead in each_bit(to_test & (1 << stop - first) - 1):
        moves.count = keep_passing(reading, lines[first + ahead, START], fewer, moves)
    return stop if moves.count else first


@routine
def narrow(
    reading: Struct, families: int, own: int, lines: Any, first_wins: bool, moves: Struct
) -> int:
    """The policy's own move if the lines leave it; else NO_MOVE, with `moves` those left.

    `own` may be missing from the game's list. If the `first_wins`, later moves may be left out.
    """
    is_listed, following = False, 0
    while following < len(lines) and not (is_listed and moves.count + (own != NO_MOVE) == 1):
        index, following = following, following + 1
        start, sign = lines[index, START], lines[index, SIGN]
        if sign:
            if holds(reading, lines[index, WHEN]):
                if not is_listed:
                    families = _list(reading, families, moves)
                is_listed, own = True, keep_least(reading, start, sign, own, moves)
            continue
        passing = failing = -1
        if not is_listed:
            passing, failing = prospects(reading, start, families)
            if passing == 0 or failing == 0:
                continue
        own_passes = own != NO_MOVE and move_passes(reading, start, own)
        if passing & failing:
            left = families
            if not is_listed:
                if without_lowest(passing) and not own_passes:
                    stop = _leap(reading, passing, lines, index, first_wins, moves)
                    if stop > index:
                        is_listed, following, families, own = True, stop, passing, NO_MOVE
                        continue
                left = _list(reading, passing, moves)
            kept = keep_passing(reading, start, left, moves)
            if not (kept or own_passes):
                continue
            is_listed, moves.count, families = True, kept, left
        # The first family always has a move.
        elif own_passes or passing & 1 or leaves_a_move(reading, start, passing, moves):
            families = passing
        else:
            continue
        own = own if own_passes else NO_MOVE
    if own == NO_MOVE and not is_listed:
        _list(reading, 1 if first_wins and families & 1 else families, moves)
    return own
