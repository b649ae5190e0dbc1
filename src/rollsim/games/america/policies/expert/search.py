"""The search over one turn: each die's moves alone, then the most promising pairs together."""

import numpy as np

from rollsim.compiled.bits import count_bits, has_bit, select
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.structs import clear_struct, layout, local, struct_at
from rollsim.games.america.policies.expert.last_turn import solve_last_turn
from rollsim.games.america.policies.expert.mind import (
    MAX_MOVES,
    MOVES,
    any_int,
    is_legal,
    keep_move,
    keep_turn,
    make_entry,
    move_in,
    powers_spent,
    try_move,
    value_in,
)
from rollsim.games.america.policies.expert.moves import rate_moves
from rollsim.games.america.policies.expert.network import NETWORK, ONE_X, evaluate, set_base
from rollsim.games.america.policies.power_conditions import NO_MOVE, menu_for, spending_of
from rollsim.games.america.rules.mechanics import blanks, fitting, moved_die
from rollsim.games.america.rules.position import FULL_BAG, NO_DIE, OTHER_DIE, POSITION

_MARGIN = ONE_X // 5  # how far behind the best a pair may look and still be valued
_FIRST_MOVES = 8  # for each die and unit of width
_NO_LIMIT = 1 << 40

# `valued[i]` has bit j where move i of the first die and move j of the other have been paired.
_PAIRS = layout(valued=(np.int64, 64), best_guess=np.int64)


@routine
def search_turn(
    setup: Struct, position: Struct, mind: Struct, die_menu: int, other_menu: int
) -> None:
    """Fill the mind's turns for the dice that wait, within the conditions and these menus."""
    mind.turns.count = 0
    both = position.other != NO_DIE
    menu = menu_for(setup, position, position.die, mind.conditions) & die_menu
    swapped = menu_for(setup, position, position.other, mind.conditions) & other_menu if both else 0
    turns_left = setup.turns - position.turn - 1
    if turns_left == 0:
        for which in range(0, OTHER_DIE * (1 + both), OTHER_DIE):
            own, later = (swapped, die_menu) if which else (menu, other_menu)
            solve_last_turn(setup, position, mind, which, own, later)
        return
    bag = select(count_bits(position.bag) < 2, FULL_BAG, position.bag)
    set_base(struct_at(NETWORK, mind.network), setup, mind.base, position, turns_left, bag)
    moves, others = local(MOVES), local(MOVES)
    rate_moves(setup, position, mind, any_int(0), menu, moves)
    if not both:
        _keep_moves(setup, position, position, mind, any_int(NO_MOVE), moves)
        return
    rate_moves(setup, position, mind, any_int(OTHER_DIE), swapped, others)
    _order_for_pairing(setup, position.die, moves)
    _order_for_pairing(setup, position.other, others)
    pairs = local(_PAIRS)
    clear_struct(pairs)
    pairs.best_guess = _NO_LIMIT
    for index in range(max(moves.count, others.count)):
        if index >= _FIRST_MOVES * mind.width and mind.turns.count > 0:
            break
        _pair_up(setup, position, mind, pairs, any_int(0), index, moves, others, other_menu)
        _pair_up(setup, position, mind, pairs, any_int(OTHER_DIE), index, others, moves, die_menu)


@routine
def _order_for_pairing(setup: Struct, die: int, moves: Struct) -> None:
    """Replace values by distances from the best, favoring each spending's best move.

    A move valued without the other die misjudges the powers more than it does the states.
    """
    count, best = moves.count, value_in(moves.entries[0])
    moves.count = seen = 0
    for index in range(count):
        move = move_in(moves.entries[index])
        spending = spending_of(setup, die, move)
        distance = value_in(moves.entries[index]) - best
        if not has_bit(seen, spending):
            distance //= 2
        seen |= 1 << spending
        keep_move(moves, make_entry(distance, move), MAX_MOVES)


@routine
def _pair_up(
    setup: Struct,
    position: Struct,
    mind: Struct,
    pairs: Struct,
    which: int,
    index: int,
    firsts: Struct,
    seconds: Struct,
    later_menu: int,
) -> None:
    """Value the turns that begin with one move."""
    margin = _MARGIN * mind.width
    if index >= firsts.count or value_in(firsts.entries[index]) > pairs.best_guess + margin:
        return
    first = move_in(firsts.entries[index]) | which
    halfway = local(POSITION)
    try_move(setup, position, first, halfway)
    die = moved_die(position, which ^ OTHER_DIE)
    menu = menu_for(setup, halfway, die, mind.conditions) & later_menu
    paired = False
    for partner in range(select(_options_change(setup, position, halfway, die), 0, seconds.count)):
        second = move_in(seconds.entries[partner])
        if not has_bit(menu, spending_of(setup, die, second)):
            continue
        if not is_legal(setup, halfway, second):
            continue
        paired = True
        guess = value_in(firsts.entries[index]) + value_in(seconds.entries[partner])
        if guess > pairs.best_guess + margin:
            break
        pairs.best_guess = min(pairs.best_guess, guess)
        row, column = (partner, index) if which else (index, partner)
        if max(row, column) < 64:
            if has_bit(pairs.valued[row], column):
                continue
            pairs.valued[row] |= 1 << column
        end = local(POSITION)
        try_move(setup, halfway, second, end)
        value = evaluate(struct_at(NETWORK, mind.network), setup, mind.base, end)
        keep_turn(mind.turns, value, powers_spent(position, end), first, second)
    if not paired:
        replies = local(MOVES)
        rate_moves(setup, halfway, mind, any_int(0), menu, replies)
        _keep_moves(setup, position, halfway, mind, first, replies)


@inline
def _options_change(setup: Struct, before: Struct, after: Struct, die: int) -> bool:
    """Whether the die has become stuck, or its region full, so that it has new moves."""
    if fitting(setup, after, die):
        return False
    if fitting(setup, before, die):
        return True
    return blanks(setup, after, die) == 0 and blanks(setup, before, die) != 0


@routine
def _keep_moves(
    setup: Struct, start: Struct, position: Struct, mind: Struct, first: int, moves: Struct
) -> None:
    """Keep the best moves of a turn's last die, after `first` if that is a move."""
    end = local(POSITION)
    for index in range(min(moves.count, 4 * mind.width)):
        move = move_in(moves.entries[index])
        try_move(setup, position, move, end)
        keep_turn(
            mind.turns,
            value_in(moves.entries[index]),
            powers_spent(start, end),
            select(first == NO_MOVE, move, first),
            select(first == NO_MOVE, NO_MOVE, move),
        )
