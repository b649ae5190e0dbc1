"""Lists and values the promising moves of one die."""

from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import count_bits, has_bit, lowest_bit, select
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.structs import copy_struct, local, struct_at
from rollsim.games.america.policies.expert.mind import (
    MAX_MOVES,
    MOVES,
    is_legal,
    keep_move,
    make_entry,
    move_in,
    try_move,
    value_in,
)
from rollsim.games.america.policies.expert.network import NETWORK, ONE_X, evaluate
from rollsim.games.america.policies.power_conditions import (
    NO_POWER,
    USES_COLOR_CHANGE,
    USES_DUPE,
    USES_GUARD,
    WITH_COLOR_CHANGE,
    WITH_DUPE,
    WITH_GUARD,
    some_move,
    spending_of,
)
from rollsim.games.america.rules.mechanics import (
    blanks,
    changes_color,
    crossable,
    may_skip,
    moved_die,
)
from rollsim.games.america.rules.position import (
    COLOR_CHANGES,
    CROSS,
    GUARD,
    GUARD_SECOND,
    POSITION,
    SKIP,
    WRITE,
    dupe_move,
    first_state,
    number_of,
)

_DUPES_PER_WIDTH = 6
_MAX_DUPES = 96
_NEIGHBORS_BONUS = ONE_X // 8  # two copies side by side close off some of the same options
_HOPELESS_DUPE = ONE_X // 3
_FEW_BLANKS = 12


@routine
def value_after(setup: Struct, position: Struct, mind: Struct, move: int) -> int:
    after = local(POSITION)
    try_move(setup, position, move, after)
    return evaluate(struct_at(NETWORK, mind.network), setup, mind.base, after)


@routine
def rate_moves(
    setup: Struct, position: Struct, mind: Struct, which: int, menu: int, moves: Struct
) -> None:
    """Fill `moves` for a die (`which` is 0 or OTHER_DIE), from a menu of legal spendings.

    A move is valued as if it ended the turn.
    """
    die = moved_die(position, which)
    copies = local(MOVES)  # single numbers, whether or not the menu allows them alone
    moves.count = copies.count = 0
    for spending in (0, USES_GUARD, USES_COLOR_CHANGE, USES_GUARD | USES_COLOR_CHANGE):
        for state in each_bit(_states_to_try(setup, position, mind, die, spending, menu)):
            move = WRITE | select(spending & USES_GUARD != 0, GUARD, 0) | state
            entry = make_entry(value_after(setup, position, mind, move | which), move)
            if menu & WITH_DUPE:
                keep_move(copies, entry, MAX_MOVES)
            if has_bit(menu, spending):
                keep_move(moves, entry, MAX_MOVES)
    if menu & NO_POWER:
        for state in each_bit(crossable(setup, position, die)):
            _rate(setup, position, mind, which, CROSS | state, moves)
        if may_skip(setup, position, die):
            _rate(setup, position, mind, which, SKIP, moves)
    if menu & WITH_DUPE:
        _rate_dupes(setup, position, mind, which, menu, copies, moves)
    if moves.count == 0 and menu != 0:
        _rate(
            setup, position, mind, which, some_move(setup, position, die, lowest_bit(menu)), moves
        )


@inline
def _rate(
    setup: Struct, position: Struct, mind: Struct, which: int, move: int, moves: Struct
) -> int:
    value = value_after(setup, position, mind, move | which)
    keep_move(moves, make_entry(value, move), MAX_MOVES)
    return value


@inline
def _states_to_try(
    setup: Struct, position: Struct, mind: Struct, die: int, spending: int, menu: int
) -> int:
    """Where to write one number with this spending, alone or as half of a dupe."""
    halves = menu & WITH_DUPE
    halves &= select(spending & USES_GUARD != 0, WITH_GUARD, -1)
    halves &= select(spending & USES_COLOR_CHANGE != 0, WITH_COLOR_CHANGE, -1)
    if not (has_bit(menu, spending) or halves):
        return 0
    states = blanks(setup, position, die)
    if spending & USES_COLOR_CHANGE:
        states = position.blank & ~states
    accepts = position.accepts[number_of(die)]
    if not spending & USES_GUARD:
        return states & accepts
    # Two powers on one number pay only near the end, when some may go unused.
    optional = menu & ~(WITH_GUARD & WITH_COLOR_CHANGE) != 0
    early = count_bits(position.blank) > _FEW_BLANKS * mind.width
    if spending & USES_COLOR_CHANGE and optional and early:
        return 0
    if menu & (1 << (spending ^ USES_GUARD) | 1 << (spending ^ USES_GUARD | USES_DUPE)):
        # A circle does nothing for a number that fits and has no blank neighbor.
        for state in each_bit(states & accepts):
            if setup.neighbors[state] & position.blank == 0:
                states &= ~(1 << state)
    return states


@routine
def _rate_dupes(
    setup: Struct,
    position: Struct,
    mind: Struct,
    which: int,
    menu: int,
    copies: Struct,
    moves: Struct,
) -> None:
    """Value the dupes whose two copies look best when each is valued alone."""
    die = moved_die(position, which)
    refund = _color_change_price(setup, position, mind) if menu & WITH_COLOR_CHANGE else 0
    limit = min(_DUPES_PER_WIDTH * mind.width, _MAX_DUPES)
    dupes = local(MOVES)
    dupes.count = 0
    for index in range(copies.count):
        first = move_in(copies.entries[index])
        for partner in range(index + 1, copies.count):
            guess = value_in(copies.entries[index]) + value_in(copies.entries[partner])
            full = dupes.count == limit
            if full and guess - refund - _NEIGHBORS_BONUS > value_in(dupes.entries[limit - 1]):
                break
            second = move_in(copies.entries[partner])
            move = dupe_move(first_state(first), first_state(second)) | first & GUARD
            move |= select(second & GUARD != 0, GUARD_SECOND, 0)
            if changes_color(setup, die, first) and changes_color(setup, die, second):
                guess -= refund
            if has_bit(setup.neighbors[first_state(first)], first_state(second)):
                guess -= _NEIGHBORS_BONUS
            offered = has_bit(menu, spending_of(setup, die, move))
            if offered and is_legal(setup, position, move | which):
                keep_move(dupes, make_entry(guess, move), limit)
    best = 1 << 40
    for index in range(dupes.count):
        best = min(best, _rate(setup, position, mind, which, move_in(dupes.entries[index]), moves))
        if index >= mind.width and best > value_in(moves.entries[0]) + _HOPELESS_DUPE * mind.width:
            break


@inline
def _color_change_price(setup: Struct, position: Struct, mind: Struct) -> int:
    network = struct_at(NETWORK, mind.network)
    poorer = local(POSITION)
    copy_struct(poorer, position)
    poorer.left[COLOR_CHANGES] -= 1
    richer = evaluate(network, setup, mind.base, position)
    return max(evaluate(network, setup, mind.base, poorer) - richer, 0)
