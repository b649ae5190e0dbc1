"""The search over one turn: each die's moves alone, then the most promising pairs together."""

from rollsim.compiled.bits import has_bit, select, wide
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.structs import clear_struct, local
from rollsim.engine.protocol import NO_MOVE
from rollsim.games.america.policies.action_masks import mask_for, spending_of
from rollsim.games.america.policies.expert import search_state
from rollsim.games.america.policies.expert.last_turn import solve_last_turn
from rollsim.games.america.policies.expert.moves import rate_moves
from rollsim.games.america.policies.expert.network import ONE_X
from rollsim.games.america.policies.expert.search_state import keep_turn, move_in, value_in
from rollsim.games.america.rules.mechanics import blanks, fitting, moved_die
from rollsim.games.america.rules.position import NO_DIE, OTHER_DIE, POSITION

_MARGIN = ONE_X // 5  # how far behind the best a pair may look and still be valued
_FIRST_MOVES = 8  # for each die and unit of width
_NO_LIMIT = 1 << 40


@routine
def search_turn(
    setup: Struct, position: Struct, search: Struct, die_mask: int, other_mask: int
) -> None:
    """Fill `search.turns` for the dice that wait, within the conditions and these masks."""
    search.turns.count = 0
    both = position.other != NO_DIE
    mask = mask_for(setup, position, position.die, search.conditions) & die_mask
    swapped = (
        mask_for(setup, position, position.other, search.conditions) & other_mask if both else 0
    )
    if position.turn + 1 == setup.turns:
        solve_last_turn(setup, position, search, wide(0), mask, other_mask)
        if both:
            solve_last_turn(setup, position, search, wide(OTHER_DIE), swapped, die_mask)
        return
    search_state.begin_turn(setup, position, search)
    moves, others = local(search_state.MOVES), local(search_state.MOVES)
    moves.which, moves.mask, others.which, others.mask = 0, mask, OTHER_DIE, swapped
    rate_moves(setup, position, search, moves)
    if not both:
        _keep_moves(setup, position, position, search, wide(NO_MOVE), moves)
        return
    rate_moves(setup, position, search, others)
    _order_for_pairing(setup, position.die, moves)
    _order_for_pairing(setup, position.other, others)
    clear_struct(search.pairs)
    search.pairs.best_guess = _NO_LIMIT
    # Once one die has moved, other spendings may be legal for the second.
    moves.mask, others.mask = die_mask, other_mask
    for index in range(max(moves.count, others.count)):
        if index >= _FIRST_MOVES * search.width and search.turns.count > 0:
            break
        _pair_up(setup, position, search, index, moves, others)
        _pair_up(setup, position, search, index, others, moves)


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
        search_state.keep_move(
            moves, search_state.make_entry(distance, move), search_state.MAX_MOVES
        )


@routine
def _pair_up(
    setup: Struct, position: Struct, search: Struct, index: int, firsts: Struct, seconds: Struct
) -> None:
    """Value the turns that begin with one move."""
    pairs, margin = search.pairs, _MARGIN * search.width
    if index >= firsts.count or value_in(firsts.entries[index]) > pairs.best_guess + margin:
        return
    first = move_in(firsts.entries[index]) | firsts.which
    halfway, end = local(POSITION), local(POSITION)
    search_state.try_move(setup, position, first, halfway)
    die = moved_die(position, seconds.which)
    mask = mask_for(setup, halfway, die, search.conditions) & seconds.mask
    paired = False
    for partner in range(select(_options_change(setup, position, halfway, die), 0, seconds.count)):
        second = move_in(seconds.entries[partner])
        offered = has_bit(mask, spending_of(setup, die, second))
        if not offered or not search_state.is_legal(setup, halfway, second):
            continue
        paired = True
        guess = value_in(firsts.entries[index]) + value_in(seconds.entries[partner])
        if guess > pairs.best_guess + margin:
            break
        pairs.best_guess = min(pairs.best_guess, guess)
        row, column = (partner, index) if firsts.which else (index, partner)
        if max(row, column) < 64:
            if has_bit(pairs.valued[row], column):
                continue
            pairs.valued[row] |= 1 << column
        search_state.try_move(setup, halfway, second, end)
        value = search_state.sheet_value(setup, end, search)
        keep_turn(search.turns, value, search_state.powers_spent(position, end), first, second)
    if not paired:
        replies = local(search_state.MOVES)
        replies.which, replies.mask = 0, mask
        rate_moves(setup, halfway, search, replies)
        _keep_moves(setup, position, halfway, search, first, replies)


@inline
def _options_change(setup: Struct, before: Struct, after: Struct, die: int) -> bool:
    """Whether the die has become stuck, or its region full, so that it has new moves."""
    if fitting(setup, after, die):
        return False
    now_full = blanks(setup, after, die) == 0 and blanks(setup, before, die) != 0
    return now_full or fitting(setup, before, die) != 0


@routine
def _keep_moves(
    setup: Struct, start: Struct, position: Struct, search: Struct, first: int, moves: Struct
) -> None:
    """Keep the best moves of a turn's last die, after `first` if that is a move."""
    end = local(POSITION)
    for entry in moves.entries[: min(moves.count, 4 * search.width)]:
        move = move_in(entry)
        search_state.try_move(setup, position, move, end)
        played = (move, NO_MOVE) if first == NO_MOVE else (first, move)
        keep_turn(search.turns, value_in(entry), search_state.powers_spent(start, end), *played)
