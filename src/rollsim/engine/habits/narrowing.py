"""The moves that a list of lines leaves. Whole families are kept or dropped while that will do."""

from typing import Any

from rollsim.compiled.bits import without_lowest
from rollsim.compiled.jit import Struct, routine
from rollsim.engine.any_game import list_moves
from rollsim.engine.conditions import holds, prospects, weighted_sum
from rollsim.engine.protocol import NO_MOVE

# The columns of a line, which starts somewhere in the steps. With a SIGN of 0 that is a condition
# to prefer. Otherwise it is a sum to minimize, if the condition that starts at WHEN holds.
START, SIGN, WHEN = range(3)


@routine
def keep_passing(game: Struct, position: int, steps: Struct, start: int, moves: Struct) -> int:
    """Bring the moves that pass to the front, and count them. If none does, none is lost."""
    kept = 0
    for index in range(moves.count):
        if holds(game, position, moves.moves[index], steps, start):
            moves.moves[kept] = moves.moves[index]
            kept += 1
    return kept


@routine
def keep_least(
    game: Struct, position: int, steps: Struct, start: int, sign: int, own: int, moves: Struct
) -> int:
    """Leave the moves with the least sum, and give `own` if it is as good."""
    least = 1 << 62
    if own != NO_MOVE:
        least = sign * weighted_sum(game, position, own, steps, start)
    count, moves.count = moves.count, 0
    for index in range(count):
        move = moves.moves[index]
        value = sign * weighted_sum(game, position, move, steps, start)
        if value < least:
            least, moves.count, own = value, 0, NO_MOVE
        if value == least:
            moves.moves[moves.count] = move
            moves.count += 1
    return own


@routine
def leaves_a_move(
    game: Struct, position: int, families: int, steps: Struct, start: int, scratch: Struct
) -> bool:
    passing, failing = prospects(game, position, families, steps, start)
    while passing:
        family, passing = passing & -passing, without_lowest(passing)
        list_moves(game, position, family, scratch)
        if family & failing:
            scratch.count = keep_passing(game, position, steps, start, scratch)
        if scratch.count:
            return True
    return False


@routine
def is_unopposed(game: Struct, position: int, own: int, steps: Struct, lines: Any) -> bool:
    """True if it is certain, with no move listed, that the lines leave this one."""
    for index in range(len(lines)):
        start = lines[index, START]
        if lines[index, SIGN]:
            if holds(game, position, own, steps, lines[index, WHEN]):
                return False
        elif (
            not holds(game, position, own, steps, start)
            and prospects(game, position, game.all_families, steps, start)[0]
        ):
            return False
    return True


@routine
def narrow(
    game: Struct,
    position: int,
    families: int,
    own: int,
    steps: Struct,
    lines: Any,
    first_wins: bool,
    moves: Struct,
) -> int:
    """The policy's own move if the lines leave it; else NO_MOVE, with `moves` those left.

    `own` may be missing from the game's list. If the `first_wins`, later moves may be left out.
    """
    is_listed = False
    for index in range(len(lines)):
        start, sign = lines[index, START], lines[index, SIGN]
        if is_listed and moves.count + (own != NO_MOVE) == 1:
            break
        if sign:
            if holds(game, position, own, steps, lines[index, WHEN]):
                if not is_listed:
                    list_moves(game, position, families, moves)
                is_listed, own = True, keep_least(game, position, steps, start, sign, own, moves)
            continue
        passing, failing = prospects(game, position, families, steps, start)
        if passing == 0 or failing == 0:
            continue
        own_passes = own != NO_MOVE and holds(game, position, own, steps, start)
        if is_listed or passing & failing:
            if not is_listed:
                list_moves(game, position, passing, moves)
            kept = keep_passing(game, position, steps, start, moves)
            if not (kept or own_passes):
                continue
            is_listed, moves.count = True, kept
        elif not (own_passes or leaves_a_move(game, position, passing, steps, start, moves)):
            continue
        families, own = passing, own if own_passes else NO_MOVE
    if own == NO_MOVE and not is_listed:
        list_moves(game, position, 1 if first_wins and families & 1 else families, moves)
    return own
