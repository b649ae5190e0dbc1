"""The last turn, solved exactly: all that counts is how many numbers get written."""

from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import count_bits, has_bit, select, wide
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.structs import local
from rollsim.engine.protocol import NO_MOVE
from rollsim.games.america.policies import action_masks as masks
from rollsim.games.america.policies.action_masks import WITH_DUPE, WITH_GUARD, spending_of
from rollsim.games.america.policies.expert import search_state
from rollsim.games.america.policies.expert.network import ONE_X
from rollsim.games.america.rules import position as packed
from rollsim.games.america.rules.mechanics import final_score, guard_cost, moved_die, written_states
from rollsim.games.america.rules.position import GUARD, GUARD_SECOND, WRITE


@routine
def solve_last_turn(
    setup: Struct, position: Struct, search: Struct, which: int, mask: int, later_mask: int
) -> None:
    """Add to `search.turns` every move of one die, each with the best reply by the other."""
    _try(setup, position, search, packed.SKIP | which, mask, later_mask)
    for first in each_bit(position.blank):
        for action in (packed.CROSS, WRITE, WRITE | GUARD):
            _try(setup, position, search, action | first | which, mask, later_mask)
        for second in each_bit(select(mask & WITH_DUPE != 0, position.blank & -2 << first, 0)):
            dupe = packed.dupe_move(first, second) | which
            for circles in (0, GUARD, GUARD_SECOND, GUARD | GUARD_SECOND):
                if circles == 0 or mask & WITH_GUARD:
                    _try(setup, position, search, dupe | circles, mask, later_mask)


@routine
def _try(
    setup: Struct, position: Struct, search: Struct, move: int, mask: int, later_mask: int
) -> None:
    offered = has_bit(mask, spending_of(setup, moved_die(position, move), move))
    if not offered or not search_state.is_legal(setup, position, move):
        return
    halfway = local(packed.POSITION)
    search_state.try_move(setup, position, move, halfway)
    score, spent = final_score(halfway), search_state.powers_spent(position, halfway)
    reply = wide(NO_MOVE)
    if halfway.die != packed.NO_DIE:
        reply = _best_reply(setup, halfway, search, later_mask)
        if reply == NO_MOVE:
            return
        score -= count_bits(written_states(reply))
        spent += _cost(setup, halfway.die, reply)
    search_state.keep_turn(search.turns, score * ONE_X, spent, move, reply)


@routine
def _best_reply(setup: Struct, position: Struct, search: Struct, mask: int) -> int:
    """The move of the game's last die that writes most, with the fewest powers."""
    spendings = masks.mask_for(setup, position, position.die, search.conditions) & mask
    best, best_utility = NO_MOVE, -8
    for spending in each_bit(spendings):
        move = masks.some_move(setup, position, position.die, spending)
        utility = 8 * count_bits(written_states(move)) - _cost(setup, position.die, move)
        if utility > best_utility:
            best, best_utility = move, utility
    return best


@inline
def _cost(setup: Struct, die: int, move: int) -> int:
    return count_bits(spending_of(setup, die, move) & ~packed.USES_GUARD) + guard_cost(setup, move)
