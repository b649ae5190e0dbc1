"""The moves that a list of lines leaves. Whole families are kept or dropped while that will do."""

from typing import Any

import numpy as np

from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import select, shift_down, without_lowest
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.structs import address_of, layout, local
from rollsim.engine import any_game
from rollsim.engine.fact_reader import BATCH_SIZE, choose_one
from rollsim.engine.habits.lines import MAX_LINES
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
# A line that orders the dice has that condition at ORDER, and its `when` at START, where it passes
# all moves or none.
# FACTS has the facts of a move that a line reads, as in a step.
COLUMNS = 5
START, SIGN, WHEN, ORDER, FACTS = range(COLUMNS)
_FIRST_MOVE = MOVES.offset("moves")
_BY_LINE = layout(families=(np.int64, 2 * MAX_LINES))  # with room for a question's option


@inline
def _list(reading: Struct, families: int, moves: Struct) -> int:
    return any_game.list_moves(game_of(reading), reading.position, families, moves)


@inline
def _next_batch(reading: Struct, moves: Struct, first: int, count: int) -> int:
    """Point the batch at the moves from `first` up to `count`, and give them as bits."""
    reading.batch.moves_at = address_of(moves) + _FIRST_MOVE + 8 * first
    return shift_down(-1, max(first + BATCH_SIZE - count, 0))


@routine
def keep_passing(reading: Struct, start: int, families: int, moves: Struct, first: int) -> int:
    """From the `first` move on, bring forward those that pass, and give where they end.

    If none passes, none is lost.
    """
    kept = first
    while first < moves.count:
        chosen = _next_batch(reading, moves, first, moves.count)
        passing = passing_moves(reading, start, chosen, families)
        if passing == chosen and kept == first:
            kept, passing = min(first + BATCH_SIZE, moves.count), 0
        for index in each_bit(passing):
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
        for index in range(min(moves.count - first, BATCH_SIZE)):
            value = batch.sums[index]
            kept &= (value < least) - 1
            moves.moves[kept] = moves.moves[first + index]
            kept, least = kept + (value <= least), min(least, value)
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
            scratch.count = keep_passing(reading, start, family, scratch, 0)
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
def _look_ahead(
    reading: Struct, families: int, lines: Any, first: int, first_wins: bool, failing: Any
) -> tuple[int, int]:
    """Find the conditions to follow along with the `first`, so that fewer moves are listed.

    Gives where they stop, and the families that they all may leave. `failing` gets those in which
    each line must test the moves.
    """
    fewer, sure, stop, index = families, families & ~failing[0], first + 1, first + 1
    while index < len(lines):
        failing[index - first] = 0
        if not lines[index, SIGN]:
            passing, doubtful = prospects(reading, lines[index, START], fewer)
            if passing:
                failing[index - first], sure = doubtful, sure & ~doubtful
                fewer, stop = passing, select(passing != fewer or sure != 0, index + 1, stop)
        elif holds(reading, lines[index, WHEN]):
            return stop, fewer
        index += 1
    return (index, 1) if first_wins and fewer & 1 else (stop, fewer)


@routine
def _list_passing(reading: Struct, families: int, lines: Any, failing: Any, moves: Struct) -> int:
    """List the moves that meet all of these lines, and give their families."""
    game, found = game_of(reading), 0
    moves.count = 0
    for index in each_bit(families):
        family, first = 1 << index, moves.count
        if any_game.add_moves(game, reading.position, family, moves):
            for line in range(len(lines)):
                if failing[line] & family:
                    moves.count = keep_passing(reading, lines[line, START], family, moves, first)
            found |= select(moves.count > first, family, 0)
    return found


@routine
def list_alternatives(reading: Struct, families: int, own: int, lines: Any, moves: Struct) -> int:
    """List moves that the lines leave in place of `own`, all from one family, and give that.

    It gives 0 where this is not plain: if a line ranks moves, or no move meets all the lines.
    """
    failing, is_opposed = local(_BY_LINE).families, False
    for index in range(len(lines)):
        failing[index], start = 0, lines[index, START]
        if not lines[index, SIGN]:
            passing, doubtful = prospects(reading, start, families)
            if passing:
                families, failing[index] = passing, doubtful
                is_opposed = is_opposed or not move_passes(reading, start, own)
        elif holds(reading, lines[index, WHEN]):
            return 0
    for index in each_bit(families if is_opposed else 0):
        if _list_passing(reading, 1 << index, lines, failing, moves):
            return 1 << index
    return 0


@inline
def _note_zero_facts(reading: Struct, families: int, own: int) -> None:
    """The policy's own move may lie outside the listed families."""
    if own == NO_MOVE:
        reading.zero = any_game.zero_facts(game_of(reading), reading.position, families)


@routine
def narrow(
    reading: Struct, families: int, own: int, lines: Any, first_wins: bool, moves: Struct
) -> int:
    """The policy's own move if the lines leave it; else NO_MOVE, with `moves` those left.

    `own` may be missing from the game's list. If the `first_wins`, later moves may be left out.
    """
    is_listed, following, doubtful = False, 0, local(_BY_LINE).families
    while following < len(lines):
        if families == 1 and not is_listed:
            is_listed = _list(reading, families, moves) != 0
            _note_zero_facts(reading, families, own)
        if is_listed and moves.count + (own != NO_MOVE) == 1:
            break
        index, following = following, following + 1
        if not lines[index, FACTS] & ~reading.zero:
            continue
        start, sign = lines[index, START], lines[index, SIGN]
        if sign:
            if holds(reading, lines[index, WHEN]):
                if not is_listed:
                    families = _list(reading, families, moves)
                    _note_zero_facts(reading, families, own)
                is_listed, own = True, keep_least(reading, start, sign, own, moves)
            continue
        passing = failing = -1
        if not is_listed:
            passing, failing = prospects(reading, start, families)
            if passing == 0 or failing == 0:
                continue
        own_passes = own != NO_MOVE and move_passes(reading, start, own)
        if is_listed:
            kept = keep_passing(reading, start, families, moves, 0)
            if not (kept or own_passes):
                continue
            moves.count = kept
        elif passing & failing:
            doubtful[0], stop, fewer = failing, following, passing
            if without_lowest(passing) and not own_passes:
                stop, fewer = _look_ahead(reading, passing, lines, index, first_wins, doubtful)
            # If one move meets several lines, then each of them would have left a move.
            found = _list_passing(reading, fewer, lines[index:stop], doubtful, moves)
            if not found and (stop, fewer) != (following, passing):
                stop = following
                found = _list_passing(reading, passing, lines[index:stop], doubtful, moves)
            if not (found or own_passes):
                continue
            is_listed, following, families = True, stop, found
            _note_zero_facts(reading, families, own)
        # The first family always has a move.
        elif own_passes or passing & 1 or leaves_a_move(reading, start, passing, moves):
            families = passing
        else:
            continue
        own = own if own_passes else NO_MOVE
    if own == NO_MOVE and not is_listed:
        _list(reading, 1 if first_wins and families & 1 else families, moves)
    return own
