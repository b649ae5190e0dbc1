"""The last turn, solved exactly: all that counts is how many numbers get written."""

from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import count_bits, has_bit, select, wide
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.structs import local
from rollsim.engine.protocol import NO_MOVE
from rollsim.games.america.policies import power_conditions as menus
from rollsim.games.america.policies.expert import mind as minds
from rollsim.games.america.policies.expert.network import ONE_X
from rollsim.games.america.policies.power_conditions import WITH_DUPE, WITH_GUARD, spending_of
from rollsim.games.america.rules import position as packed
from rollsim.games.america.rules.mechanics import final_score, guard_cost, moved_die, written_states
from rollsim.games.america.rules.position import GUARD, GUARD_SECOND, WRITE


@routine
def solve_last_turn(
    setup: Struct, position: Struct, mind: Struct, which: int, menu: int, later_menu: int
) -> None:
    """Add to the mind's turns every move of one die, each with the best reply by the other."""
    _try(setup, position, mind, packed.SKIP | which, menu, later_menu)
    for first in each_bit(position.blank):
        for action in (packed.CROSS, WRITE, WRITE | GUARD):
            _try(setup, position, mind, action | first | which, menu, later_menu)
        for second in each_bit(select(menu & WITH_DUPE != 0, position.blank & -2 << first, 0)):
            dupe = packed.dupe_move(first, second) | which
            for circles in (0, GUARD, GUARD_SECOND, GUARD | GUARD_SECOND):
                if circles == 0 or menu & WITH_GUARD:
                    _try(setup, position, mind, dupe | circles, menu, later_menu)


@routine
def _try(
    setup: Struct, position: Struct, mind: Struct, move: int, menu: int, later_menu: int
) -> None:
    offered = has_bit(menu, spending_of(setup, moved_die(position, move), move))
    if not offered or not minds.is_legal(setup, position, move):
        return
    halfway = local(packed.POSITION)
    minds.try_move(setup, position, move, halfway)
    score, spent = final_score(halfway), minds.powers_spent(position, halfway)
    reply = wide(NO_MOVE)
    if halfway.die != packed.NO_DIE:
        reply = _best_reply(setup, halfway, mind, later_menu)
        if reply == NO_MOVE:
            return
        score -= count_bits(written_states(reply))
        spent += _cost(setup, halfway.die, reply)
    minds.keep_turn(mind.turns, score * ONE_X, spent, move, reply)


@routine
def _best_reply(setup: Struct, position: Struct, mind: Struct, menu: int) -> int:
    """The move of the game's last die that writes most, with the fewest powers."""
    spendings = menus.menu_for(setup, position, position.die, mind.conditions) & menu
    best, best_utility = NO_MOVE, -8
    for spending in each_bit(spendings):
        move = menus.some_move(setup, position, position.die, spending)
        utility = 8 * count_bits(written_states(move)) - _cost(setup, position.die, move)
        if utility > best_utility:
            best, best_utility = move, utility
    return best


@inline
def _cost(setup: Struct, die: int, move: int) -> int:
    return count_bits(spending_of(setup, die, move) & ~packed.USES_GUARD) + guard_cost(setup, move)
