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
from rollsim.games.america.policies import power_conditions as menus
from rollsim.games.america.policies.expert.close_turns import consult_mirror, look_ahead
from rollsim.games.america.policies.expert.mind import MIND, keep_turn, nudge
from rollsim.games.america.policies.expert.network import NETWORK, ONE_X, evaluate, set_base
from rollsim.games.america.policies.expert.search import search_turn
from rollsim.games.america.rules.mechanics import final_score, is_over, moved_die
from rollsim.games.america.rules.position import NO_DIE, OTHER_DIE, POSITION, SETUP, make_die

_ROLLS_PER_BUDGET = 6
_NEAR_TIE = ONE_X * 6 // 100


@kernel
def choose_expertly(setup: Struct, seen: Struct, mind: Struct) -> int:
    """Fill the mind's turns, and give the first move of the best; NO_MOVE if there is none."""
    position = local(POSITION)
    copy_struct(position, seen)
    menus.drop_unused_powers(mind.conditions, position)
    if position.die == NO_DIE:
        mind.turns.count = 0
        value, none = _value_between_turns(setup, position, mind), wide(NO_MOVE)
        keep_turn(mind.turns, value, wide(0), none, none)
    else:
        _search(setup, position, mind)
    if mind.turns.count == 0:
        return NO_MOVE
    return mind.turns.first[_best_when_nudged(setup, seen, mind) if mind.near_tie else 0]


@routine
def _best_when_nudged(setup: Struct, position: Struct, mind: Struct) -> int:
    """The rank of a turn. The values themselves stay as they are."""
    turns, best, lowest = mind.turns, 0, 1 << 40
    for rank in range(turns.count):
        first, second = turns.first[rank], turns.second[rank]
        value = turns.value[rank] + nudge(setup, position, mind, moved_die(position, first), first)
        if second != NO_MOVE:
            value += nudge(setup, position, mind, moved_die(position, first ^ OTHER_DIE), second)
        if value < lowest:
            best, lowest = rank, value
    return best


@inline
def _search(setup: Struct, position: Struct, mind: Struct) -> None:
    # The dice are searched in a fixed order, so that the order drawn changes nothing.
    die_menu, other_menu = mind.die_menu, mind.other_menu
    swapped = position.other > position.die
    if swapped:
        position.die, position.other = position.other, position.die
        die_menu, other_menu = other_menu, die_menu
    search_turn(setup, position, mind, die_menu, other_menu)
    if position.turn + 1 < setup.turns:
        if mind.mirrors:
            consult_mirror(setup, position, mind)
        if mind.lookahead:
            look_ahead(setup, position, mind)
    for rank in range(mind.turns.count if swapped else 0):
        mind.turns.first[rank] ^= OTHER_DIE


@inline
def _value_between_turns(setup: Struct, position: Struct, mind: Struct) -> int:
    if is_over(setup, position):
        return final_score(position) * ONE_X
    network = structs.struct_at(NETWORK, mind.network)
    set_base(network, setup, mind.base, position, setup.turns - position.turn, position.bag)
    return evaluate(network, setup, mind.base, position)


def new_mind(
    network: Struct,
    params: Mapping[str, Any],
    rules: Rules | None = None,
    mirrors: bool = True,
    has_rivals: bool = False,
) -> Struct:
    """A MIND struct for one thread. The caller keeps the network alive. Conditions need `rules`.

    Without `mirrors`, and up to a budget of 4, a turn's value is that of the sheet that it leaves.
    """
    mind = structs.new_struct(MIND)
    menus.store_conditions(params, rules or {}, mind["conditions"])
    mind["network"], mind["address"] = address(network), address(mind)
    mind["entry"] = entry_address(choose_expertly, SETUP, POSITION, MIND)
    budget = params.get("budget", 1)
    mind["width"], mind["mirrors"] = min(budget, 4), mirrors
    mind["lookahead"] = _ROLLS_PER_BUDGET * budget if budget > 4 else 0
    mind["near_tie"] = _NEAR_TIE if has_rivals else 0
    mind["die_menu"] = mind["other_menu"] = menus.ANY_MOVE
    return mind


@inline
def think(setup: Struct, position: Struct, mind: Struct, die_menu: int, other_menu: int) -> bool:
    """Fill `mind.turns` with the best turns within these menus; False if they allow none."""
    mind.die_menu, mind.other_menu = die_menu, other_menu
    call(mind.entry, (setup, position, mind.address))
    mind.die_menu = mind.other_menu = menus.ANY_MOVE
    return mind.turns.count > 0


@inline
def value_of(setup: Struct, position: Struct, mind: Struct) -> float:
    """The expected final score, in Xs, with or without dice waiting."""
    think(setup, position, mind, menus.ANY_MOVE, menus.ANY_MOVE)
    return mind.turns.value[0] / ONE_X


@kernel
def mean_over_rolls(setup: Struct, position: Struct, mind: Struct) -> float:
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
                think(setup, rolled, mind, menus.ANY_MOVE, menus.ANY_MOVE)
                total += mind.turns.value[0]
                count += 1
    return total / count / ONE_X
