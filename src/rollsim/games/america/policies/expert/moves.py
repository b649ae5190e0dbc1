"""Lists and values the promising moves of one die."""

from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import count_bits, has_bit, lowest_bit, select
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.structs import copy_struct, local
from rollsim.games.america.policies import action_masks as masks
from rollsim.games.america.policies.expert import search_state
from rollsim.games.america.policies.expert.guesses import GUESSES, guess_states, most_promising
from rollsim.games.america.policies.expert.network import ONE_X
from rollsim.games.america.policies.expert.search_state import (
    MAX_MOVES,
    keep_move,
    move_in,
    value_in,
)
from rollsim.games.america.rules import mechanics
from rollsim.games.america.rules import position as packed
from rollsim.games.america.rules.mechanics import changes_color
from rollsim.games.america.rules.position import GUARD, USES_COLOR_CHANGE, USES_GUARD

_HOPELESS_STATE = ONE_X * 55 // 100  # guesses are rough: a narrower margin loses good moves
_FEWEST_STATES = 2
_DUPES_PER_WIDTH = 6
_MAX_DUPES = 96
_NEIGHBORS_BONUS = ONE_X // 8  # two copies side by side close off some of the same options
_HOPELESS_DUPE = ONE_X // 4
_FEW_BLANKS = 12


@routine
def value_after(setup: Struct, position: Struct, search: Struct, move: int) -> int:
    after = local(packed.POSITION)
    search_state.try_move(setup, position, move, after)
    return search_state.sheet_value(setup, after, search)


@routine
def rate_moves(setup: Struct, position: Struct, search: Struct, moves: Struct) -> None:
    """Fill `moves` for its die and mask. A move is valued as if it ended the turn."""
    die, mask = mechanics.moved_die(position, moves.which), moves.mask
    copies = local(search_state.MOVES)  # single numbers, whether or not the mask allows them alone
    moves.count = copies.count = 0
    if mask & masks.NO_POWER:
        for state in each_bit(mechanics.crossable(setup, position, die)):
            _rate(setup, position, search, packed.CROSS | state, moves)
        if mechanics.may_skip(setup, position, die):
            _rate(setup, position, search, packed.SKIP, moves)
    for spending in (0, USES_GUARD, USES_COLOR_CHANGE, USES_GUARD | USES_COLOR_CHANGE):
        states = _states_to_try(setup, position, search, die, spending, mask)
        if states:
            _rate_numbers(setup, position, search, spending, states, copies, moves)
    if mask & masks.WITH_DUPE:
        _rate_dupes(setup, position, search, copies, moves)
    if moves.count == 0 and mask != 0:
        _rate(
            setup, position, search, masks.some_move(setup, position, die, lowest_bit(mask)), moves
        )


@routine
def _rate_numbers(
    setup: Struct,
    position: Struct,
    search: Struct,
    spending: int,
    states: int,
    copies: Struct,
    moves: Struct,
) -> None:
    """Value one number in these states, the most promising first, until the rest look hopeless.

    A guess is taken for a value by adding the mean error of the guesses so far.
    """
    guesses, guarded = local(GUESSES), spending & USES_GUARD != 0
    number = packed.number_of(mechanics.moved_die(position, moves.which))
    guess_states(setup, position, states, number, guarded, guesses)
    tried = errors = 0
    while states:
        state = most_promising(guesses, states)
        if moves.count and tried >= _FEWEST_STATES:
            bar = value_in(moves.entries[0]) + _HOPELESS_STATE * search.width
            if errors > (bar - guesses.of[state]) * tried:
                break
        move = packed.WRITE | select(guarded, GUARD, 0) | state
        value = value_after(setup, position, search, move | moves.which)
        if moves.mask & masks.WITH_DUPE:
            keep_move(copies, search_state.make_entry(value, move), MAX_MOVES)
        if has_bit(moves.mask, spending):
            keep_move(moves, search_state.make_entry(value, move), MAX_MOVES)
        states ^= 1 << state
        tried, errors = tried + 1, errors + value - guesses.of[state]


@inline
def _rate(setup: Struct, position: Struct, search: Struct, move: int, moves: Struct) -> int:
    value = value_after(setup, position, search, move | moves.which)
    keep_move(moves, search_state.make_entry(value, move), MAX_MOVES)
    return value


@inline
def _states_to_try(
    setup: Struct, position: Struct, search: Struct, die: int, spending: int, mask: int
) -> int:
    """Where to write one number with this spending, alone or as half of a dupe."""
    halves = mask & masks.WITH_DUPE
    halves &= select(spending & USES_GUARD != 0, masks.WITH_GUARD, -1)
    halves &= select(spending & USES_COLOR_CHANGE != 0, masks.WITH_COLOR_CHANGE, -1)
    if not (has_bit(mask, spending) or halves):
        return 0
    states = mechanics.blanks(setup, position, die)
    if spending & USES_COLOR_CHANGE:
        states = position.blank & ~states
    accepts = position.accepts[packed.number_of(die)]
    if not spending & USES_GUARD:
        return states & accepts
    # Two powers on one number pay only near the end, when some may go unused.
    optional = mask & ~(masks.WITH_GUARD & masks.WITH_COLOR_CHANGE) != 0
    early = count_bits(position.blank) > _FEW_BLANKS * search.width
    if spending & USES_COLOR_CHANGE and optional and early:
        return 0
    if mask & (1 << (spending ^ USES_GUARD) | 1 << (spending ^ USES_GUARD | packed.USES_DUPE)):
        # A circle does nothing for a number that fits and has no blank neighbor.
        for state in each_bit(states & accepts):
            if setup.neighbors[state] & position.blank == 0:
                states &= ~(1 << state)
    return states


@routine
def _rate_dupes(
    setup: Struct, position: Struct, search: Struct, copies: Struct, moves: Struct
) -> None:
    """Value the dupes whose two copies look best when each is valued alone."""
    die, mask = mechanics.moved_die(position, moves.which), moves.mask
    refund = _color_change_price(setup, position, search) if mask & masks.WITH_COLOR_CHANGE else 0
    limit = min(_DUPES_PER_WIDTH * search.width, _MAX_DUPES)
    dupes = local(search_state.MOVES)
    dupes.count = 0
    for index in range(copies.count):
        first = move_in(copies.entries[index])
        for partner in range(index + 1, copies.count):
            guess = value_in(copies.entries[index]) + value_in(copies.entries[partner])
            full = dupes.count == limit
            if full and guess - refund - _NEIGHBORS_BONUS > value_in(dupes.entries[limit - 1]):
                break
            second = move_in(copies.entries[partner])
            here, there = packed.first_state(first), packed.first_state(second)
            move = packed.dupe_move(here, there) | first & GUARD
            move |= select(second & GUARD != 0, packed.GUARD_SECOND, 0)
            if changes_color(setup, die, first) and changes_color(setup, die, second):
                guess -= refund
            if has_bit(setup.neighbors[here], there):
                guess -= _NEIGHBORS_BONUS
            if full and search_state.make_entry(guess, move) > dupes.entries[limit - 1]:
                continue
            offered = has_bit(mask, masks.spending_of(setup, die, move))
            if offered and search_state.is_legal(setup, position, move | moves.which):
                keep_move(dupes, search_state.make_entry(guess, move), limit)
    best = 1 << 40
    for index in range(dupes.count):
        best = min(best, _rate(setup, position, search, move_in(dupes.entries[index]), moves))
        if (
            index >= search.width
            and best > value_in(moves.entries[0]) + _HOPELESS_DUPE * search.width
        ):
            break


@inline
def _color_change_price(setup: Struct, position: Struct, search: Struct) -> int:
    poorer = local(packed.POSITION)
    copy_struct(poorer, position)
    poorer.left[packed.COLOR_CHANGES] -= 1
    return max(
        search_state.sheet_value(setup, poorer, search)
        - search_state.sheet_value(setup, position, search),
        0,
    )
