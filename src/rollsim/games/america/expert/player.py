"""`expert` at the table: one compiled entry point, which play, training and analysis all call."""

from collections.abc import Mapping
from typing import Any

from rollsim.core.bits import has_bit
from rollsim.core.jit import Record, inline, kernel
from rollsim.core.native import (
    address,
    call_policy,
    copy_record,
    entry_address,
    local,
    new_record,
    record_at,
)
from rollsim.games.america.expert.lookahead import look_ahead
from rollsim.games.america.expert.mind import MIND, any_int, keep_turn, play_turn
from rollsim.games.america.expert.network import NETWORK, ONE_X, evaluate, set_base
from rollsim.games.america.expert.search import search_turn
from rollsim.games.america.power_conditions import (
    ANY_MOVE,
    NO_MOVE,
    drop_unused_powers,
    store_conditions,
)
from rollsim.games.america.rules import final_score, is_over
from rollsim.games.america.state import BOARD, NO_DIE, OTHER_DIE, POSITION, WILD, make_die

__all__ = ["choose_expertly", "mean_over_rolls", "new_mind", "play_turn", "think", "value_of"]

_ROLLS_PER_BUDGET = 6


@kernel
def choose_expertly(board: Record, seen: Record, mind: Record) -> int:
    """Fill the mind's turns, and give the first move of the best; NO_MOVE if there is none."""
    position = local(POSITION)
    copy_record(position, seen)
    drop_unused_powers(mind.conditions, position)
    if position.die == NO_DIE:
        mind.turns.count = 0
        value, none = _value_between_turns(board, position, mind), any_int(NO_MOVE)
        keep_turn(mind.turns, value, any_int(0), none, none)
    else:
        _search(board, position, mind)
    return mind.turns.first[0] if mind.turns.count else NO_MOVE


@inline
def _search(board: Record, position: Record, mind: Record) -> None:
    # The dice are searched in a fixed order, so that the order drawn changes nothing.
    die_menu, other_menu = mind.die_menu, mind.other_menu
    swapped = position.other > position.die
    if swapped:
        position.die, position.other = position.other, position.die
        die_menu, other_menu = other_menu, die_menu
    search_turn(board, position, mind, die_menu, other_menu)
    if mind.lookahead and position.turn + 1 < board.turns:
        look_ahead(board, position, mind)
    for rank in range(mind.turns.count if swapped else 0):
        mind.turns.first[rank] ^= OTHER_DIE


@inline
def _value_between_turns(board: Record, position: Record, mind: Record) -> int:
    if is_over(board, position):
        return final_score(position) * ONE_X
    network = record_at(NETWORK, mind.network)
    set_base(network, board, mind.base, position, board.turns - position.turn, position.bag)
    return evaluate(network, board, mind.base, position)


def new_mind(network: Record, params: Mapping[str, Any]) -> Record:
    """A MIND record for one thread. The caller keeps the network alive."""
    mind = new_record(MIND)
    store_conditions(params, mind["conditions"])
    mind["network"], mind["address"] = address(network), address(mind)
    mind["entry"] = entry_address(choose_expertly, BOARD, POSITION, MIND)
    budget = params.get("budget", 1)
    mind["width"] = min(budget, 4)
    mind["lookahead"] = _ROLLS_PER_BUDGET * budget if budget > 4 else 0
    mind["die_menu"] = mind["other_menu"] = ANY_MOVE
    return mind


@inline
def think(board: Record, position: Record, mind: Record, die_menu: int, other_menu: int) -> bool:
    """Fill `mind.turns` with the best turns within these menus; False if they allow none."""
    mind.die_menu, mind.other_menu = die_menu, other_menu
    call_policy(mind.entry, mind.address, board, position)
    mind.die_menu = mind.other_menu = ANY_MOVE
    return mind.turns.count > 0


@inline
def value_of(board: Record, position: Record, mind: Record) -> float:
    """The expected final score, in Xs, with or without dice waiting."""
    think(board, position, mind, ANY_MOVE, ANY_MOVE)
    return mind.turns.value[0] / ONE_X


@inline
def mean_over_rolls(board: Record, position: Record, mind: Record) -> float:
    """The mean value over every roll that can come next in a position between turns."""
    rolled = local(POSITION)
    total = count = 0
    for first in range(WILD + 1):
        for second in range(first):
            if has_bit(position.bag, first) and has_bit(position.bag, second):
                for numbers in range(36):
                    copy_record(rolled, position)
                    rolled.bag ^= 1 << first | 1 << second
                    rolled.die = make_die(first, 1 + numbers // 6)
                    rolled.other = make_die(second, 1 + numbers % 6)
                    think(board, rolled, mind, ANY_MOVE, ANY_MOVE)
                    total += mind.turns.value[0]
                    count += 1
    return total / count / ONE_X
