"""`expert` at the table: one compiled entry point, which play, training and analysis all call."""

from collections.abc import Mapping
from typing import Any

from rollsim.compiled import structs
from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import wide
from rollsim.compiled.calls import call, entry_address
from rollsim.compiled.jit import Struct, inline, kernel, routine
from rollsim.compiled.structs import address, copy_struct, local
from rollsim.engine.protocol import NO_MOVE
from rollsim.engine.table import Rules
from rollsim.games.america.policies import action_masks as masks
from rollsim.games.america.policies.expert.close_turns import consult_mirror, look_ahead
from rollsim.games.america.policies.expert.network import NETWORK, ONE_X, evaluate, set_base
from rollsim.games.america.policies.expert.search import search_turn
from rollsim.games.america.policies.expert.search_state import SEARCH_STATE, keep_turn, nudge
from rollsim.games.america.rules.mechanics import final_score, is_over, moved_die
from rollsim.games.america.rules.position import NO_DIE, OTHER_DIE, POSITION, SETUP, make_die

_ROLLS_PER_BUDGET = 6
_NEAR_TIE = ONE_X * 6 // 100


@kernel
def choose_expertly(setup: Struct, seen: Struct, search: Struct) -> int:
    """Fill `search.turns`, and give the first move of the best; NO_MOVE if there is none."""
    position = local(POSITION)
    copy_struct(position, seen)
    masks.drop_unused_powers(search.conditions, position)
    if position.die == NO_DIE:
        search.turns.count = 0
        value, none = _value_between_turns(setup, position, search), wide(NO_MOVE)
        keep_turn(search.turns, value, wide(0), none, none)
    else:
        _search(setup, position, search)
    if search.turns.count == 0:
        return NO_MOVE
    return search.turns.first[_best_when_nudged(setup, seen, search) if search.near_tie else 0]


@routine
def _best_when_nudged(setup: Struct, position: Struct, search: Struct) -> int:
    """Give the rank of the turn that is best after nudging. The stored values do not change."""
    turns, best, lowest = search.turns, 0, 1 << 40
    for rank in range(turns.count):
        first, second = turns.first[rank], turns.second[rank]
        value = turns.value[rank] + nudge(
            setup, position, search, moved_die(position, first), first
        )
        if second != NO_MOVE:
            value += nudge(setup, position, search, moved_die(position, first ^ OTHER_DIE), second)
        if value < lowest:
            best, lowest = rank, value
    return best


@inline
def _search(setup: Struct, position: Struct, search: Struct) -> None:
    # The dice are searched in a fixed order, so that the order drawn changes nothing.
    die_mask, other_mask = search.die_mask, search.other_mask
    swapped = position.other > position.die
    if swapped:
        position.die, position.other = position.other, position.die
        die_mask, other_mask = other_mask, die_mask
    search_turn(setup, position, search, die_mask, other_mask)
    if position.turn + 1 < setup.turns:
        if search.mirrors:
            consult_mirror(setup, position, search)
        if search.lookahead:
            look_ahead(setup, position, search)
    for rank in range(search.turns.count if swapped else 0):
        search.turns.first[rank] ^= OTHER_DIE


@inline
def _value_between_turns(setup: Struct, position: Struct, search: Struct) -> int:
    if is_over(setup, position):
        return final_score(position) * ONE_X
    network = structs.struct_at(NETWORK, search.network)
    set_base(network, setup, search.base, position, setup.turns - position.turn, position.bag)
    return evaluate(network, setup, search.base, position)


def new_search_state(
    network: Struct,
    params: Mapping[str, Any],
    rules: Rules | None = None,
    mirrors: bool = True,
    has_rivals: bool = False,
) -> Struct:
    """Each thread needs its own. The caller keeps the network alive. Conditions need `rules`.

    Without `mirrors`, and up to a budget of 4, a turn's value is that of the sheet that it leaves.
    """
    search = structs.new_struct(SEARCH_STATE)
    masks.store_conditions(params, rules or {}, search["conditions"])
    search["network"], search["address"] = address(network), address(search)
    search["entry"] = entry_address(choose_expertly, SETUP, POSITION, SEARCH_STATE)
    budget = params.get("budget", 1)
    search["width"], search["mirrors"] = min(budget, 4), mirrors
    search["lookahead"] = _ROLLS_PER_BUDGET * budget if budget > 4 else 0
    search["near_tie"] = _NEAR_TIE if has_rivals else 0
    search["die_mask"] = search["other_mask"] = masks.ANY_MOVE
    return search


@inline
def think(setup: Struct, position: Struct, search: Struct, die_mask: int, other_mask: int) -> bool:
    """Fill `search.turns` with the best turns within these masks; False if they allow none."""
    search.die_mask, search.other_mask = die_mask, other_mask
    call(search.entry, (setup, position, search.address))
    search.die_mask = search.other_mask = masks.ANY_MOVE
    return search.turns.count > 0


@inline
def value_of(setup: Struct, position: Struct, search: Struct) -> float:
    """The expected final score, in Xs, with or without dice waiting."""
    think(setup, position, search, masks.ANY_MOVE, masks.ANY_MOVE)
    return search.turns.value[0] / ONE_X


@kernel
def mean_over_rolls(setup: Struct, position: Struct, search: Struct) -> float:
    """The mean value over every roll that can come next in a position between turns."""
    rolled = local(POSITION)
    total = count = 0
    for first in each_bit(position.bag):
        for second in each_bit(position.bag & (1 << first) - 1):
            for numbers in range(36):
                copy_struct(rolled, position)
                rolled.bag ^= 1 << first | 1 << second
                rolled.die = make_die(first, 1 + numbers // 6)
                rolled.other = make_die(second, 1 + numbers % 6)
                think(setup, rolled, search, masks.ANY_MOVE, masks.ANY_MOVE)
                total += search.turns.value[0]
                count += 1
    return total / count / ONE_X
