"""The moves that a list of lines leaves. Whole families are kept or dropped while that will do."""

from collections.abc import Callable
from typing import Any

from rollsim.compiled.bits import lowest_bit, wide, without_lowest
from rollsim.compiled.jit import Struct
from rollsim.engine.conditions import YES, outcome_of, prospects_of, sum_of
from rollsim.engine.protocol import NO_MOVE, Mechanics, inline_per_game, routine_per_game

# A line starts somewhere in the steps. With a sign of 0 that is a condition to prefer. Otherwise it
# is a sum to minimize, if the condition that starts at GUARD holds.
START, SIGN, GUARD = range(3)


@routine_per_game
def list_families(game: Mechanics) -> Callable[..., None]:
    def list_moves(setup: Struct, position: Struct, families: int, moves: Struct) -> None:
        moves.count = 0
        while families:
            game.list_moves(setup, position, lowest_bit(families), moves)
            families = without_lowest(families)

    return list_moves


@routine_per_game
def _keep_passing(facts: Any) -> Callable[..., int]:
    outcome = outcome_of(facts)

    def keep(setup: Struct, position: Struct, steps: Struct, start: int, moves: Struct) -> int:
        """Bring the moves that pass to the front, and count them. If none does, none is lost."""
        kept = 0
        for index in range(moves.count):
            if outcome(setup, position, moves.moves[index], steps, start) == YES:
                moves.moves[kept] = moves.moves[index]
                kept += 1
        return kept

    return keep


@inline_per_game
def _keep_least(facts: Any) -> Callable[..., int]:
    total = sum_of(facts)

    def keep(
        setup: Struct, position: Struct, steps: Struct, line: Any, own: int, moves: Struct
    ) -> int:
        """Leave the moves with the least sum, and give `own` if it is as good."""
        least = 1 << 62
        if own != NO_MOVE:
            least = line[SIGN] * total(setup, position, own, steps, line[START])
        count, moves.count = moves.count, 0
        for index in range(count):
            move = moves.moves[index]
            value = line[SIGN] * total(setup, position, move, steps, line[START])
            if value < least:
                least, moves.count, own = value, 0, NO_MOVE
            if value == least:
                moves.moves[moves.count] = move
                moves.count += 1
        return own

    return keep


@routine_per_game
def leaves_a_move(game: Mechanics, facts: Any) -> Callable[..., bool]:
    prospects, list_moves, keep = prospects_of(facts), list_families(game), _keep_passing(facts)

    def leaves(
        setup: Struct, position: Struct, families: int, steps: Struct, start: int, scratch: Struct
    ) -> bool:
        passing, failing = prospects(setup, position, families, steps, start)
        while passing:
            family, passing = passing & -passing, without_lowest(passing)
            list_moves(setup, position, family, scratch)
            if keep(setup, position, steps, start, scratch) if family & failing else scratch.count:
                return True
        return False

    return leaves


@routine_per_game
def is_unopposed(game: Mechanics, facts: Any) -> Callable[..., bool]:
    outcome, prospects = outcome_of(facts), prospects_of(facts)

    def unopposed(setup: Struct, position: Struct, own: int, steps: Struct, lines: Any) -> bool:
        """True if it is plain, with no move listed, that the lines leave this one."""
        for index in range(len(lines)):
            start = lines[index, START]
            if lines[index, SIGN]:
                if outcome(setup, position, own, steps, lines[index, GUARD]) == YES:
                    return False
            elif (
                outcome(setup, position, own, steps, start) != YES
                and prospects(setup, position, (1 << game.FAMILIES) - 1, steps, start)[0]
            ):
                return False
        return True

    return unopposed


@routine_per_game
def narrow(game: Mechanics, facts: Any) -> Callable[..., int]:
    outcome, prospects, list_moves = outcome_of(facts), prospects_of(facts), list_families(game)
    leaves, keep_passing = leaves_a_move(game, facts), _keep_passing(facts)
    keep_least = _keep_least(facts)

    def narrowed(
        setup: Struct,
        position: Struct,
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
            start = lines[index, START]
            if is_listed and moves.count + (own != NO_MOVE) == 1:
                break
            if lines[index, SIGN]:
                if outcome(setup, position, own, steps, lines[index, GUARD]) != YES:
                    continue
                if not is_listed:
                    list_moves(setup, position, families, moves)
                is_listed, own = True, keep_least(setup, position, steps, lines[index], own, moves)
                continue
            passing, failing = prospects(setup, position, families, steps, start)
            if passing == 0 or failing == 0:
                continue
            own_passes = own != NO_MOVE and outcome(setup, position, own, steps, start) == YES
            if is_listed or passing & failing:
                if not is_listed:
                    list_moves(setup, position, passing, moves)
                kept = keep_passing(setup, position, steps, start, moves)
                if not (kept or own_passes):
                    continue
                is_listed, moves.count = True, kept
            elif not (own_passes or leaves(setup, position, passing, steps, start, moves)):
                continue
            families, own = passing, own if own_passes else wide(NO_MOVE)
        if own == NO_MOVE and not is_listed:
            list_moves(setup, position, 1 if first_wins and families & 1 else families, moves)
        return own

    return narrowed
