"""`heuristic`: the move that gains most, where a number written gains one X.

Against that it sets the worth of the blank state used, the worth that its neighbors lose, and
the price of any power. It tries both orders of the dice.
"""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np
from numba import int64

from rollsim.compiled.bits import count_bits, has_bit, lowest_bit, select
from rollsim.compiled.calls import call, entry_address
from rollsim.compiled.jit import Struct, inline, kernel, routine
from rollsim.compiled.structs import copy_struct, layout, local, new_struct, same_struct, struct_at
from rollsim.engine.table import Rules
from rollsim.games.america.policies import action_masks as masks
from rollsim.games.america.policies import state_ranks
from rollsim.games.america.policies.state_ranks import (
    MOST_CROWDED,
    ONE_X,
    best_for_number,
    best_harmless,
    rank_of,
    set_number,
)
from rollsim.games.america.rules import mechanics, options
from rollsim.games.america.rules import position as packed
from rollsim.games.america.rules.mechanics import blanks, changes_color, guard_cost
from rollsim.games.america.rules.position import (
    COLOR_CHANGES,
    DUPES,
    GUARDS,
    USES_COLOR_CHANGE,
    USES_GUARD,
)
from rollsim.games.america.rules.sheet_map import SheetMap
from rollsim.inputs.options import real

# In Xs. experiments/tune-america.yaml searches around the defaults.
_WEIGHTS = (
    real("one_fit", 0.262, -10, 10, "the worth of a blank state where one number fits"),
    real("two_fit", 0.381, -10, 10, "the same, where two numbers fit"),
    real("three_fit", 0.466, -10, 10, "the same, where three numbers fit"),
    real("all_fit", 0.532, -10, 10, "the same, where all six numbers fit"),
    real("open_border", 0.072, -10, 10, "the gain for each neighbor where a number still fits"),
    real("crowding", 0.0296, -10, 10, "the gain for each blank that a region has beyond its dice"),
    real("dupe_crowding", 0.0258, -10, 10, "a dupe's gain for each blank beyond the dice left"),
    real("fade", 1.19, 0.01, 100, "the dice left at which a blank state has half its worth"),
    real("guard_price", 1.09, -10, 10, "what a guard must gain, early in the game"),
    real("guard_hurry", 1.15, 0, 100, "the dice left for each guard at which its price is halved"),
    real("dupe_price", 0.895, -10, 10, "what a dupe must gain, early in the game"),
    real("dupe_hurry", 1.37, 0, 100, "the dice left for each dupe at which its price is halved"),
    real("color_change_price", 0.984, -10, 10, "what a color change must gain, early in the game"),
    real("color_change_hurry", 2.04, 0, 100, "the same as guard_hurry, for color changes"),
)
# A weight that is named after a power counts only where that power may be spent.
WEIGHT_PARAMS = tuple(
    weight.needing(*masks.may_spend(power)) if f"{power}s" in options.POWERS else weight
    for weight in _WEIGHTS
    for power in [weight.name.rpartition("_")[0]]
)

_WORKED_OUT = layout(
    tables=state_ranks.TABLES,
    prices=(np.float64, 3),  # by power
    hurries=(np.float64, 3),
    dupe_crowding=(np.float64, state_ranks.MOST_DICE),  # by dice to come
    numbers_only_harm=np.bool_,
)
HEURISTIC = layout(
    weights=_WORKED_OUT,  # first, so that the tables are aligned
    # Choosing the order of the dice finds the second move too, for the position that is expected.
    expected=packed.POSITION,
    second_move=np.int64,
    conditions=masks.CONDITIONS,
    # These are addresses, so that a policy without conditions need not compile their code.
    mask_for=np.int64,
    some_move=np.int64,
    near_tie=np.int64,  # the widest gap that chance may overturn; 0 in solo play
)

# Gains are integers, so that one of them and a state or a move fit in one number.
_NEAR_TIE = ONE_X * 8 // 100
_NOTHING = -(1 << 60)
_MOVE_BITS = 18

# How the sheet looks before a move.
_OUTLOOK = layout(
    ranks=state_ranks.RANKS,
    price=(np.int64, 3),
    numbers_only_harm=np.bool_,  # whether a state with more options is never worth less
)

_mask_for, _some_move = kernel(masks.mask_for), kernel(masks.some_move)


def new_heuristic(params: Mapping[str, Any], rules: Rules, has_rivals: bool) -> Struct:
    """A HEURISTIC record; a parameter left out has its default."""
    memory = new_struct(HEURISTIC)
    weights = tuple(params.get(each.name, each.default) for each in _WEIGHTS)
    memory["weights"] = _worked_out(weights, rules["map"])
    masks.store_conditions(params, rules, memory["conditions"])
    if masks.may_be_bound(memory["conditions"]):
        given = packed.SETUP, packed.POSITION, int64
        memory["mask_for"] = entry_address(_mask_for, *given, masks.CONDITIONS)
        memory["some_move"] = entry_address(_some_move, *given, int64)
    memory["near_tie"] = _NEAR_TIE if has_rivals else 0
    return memory


@lru_cache(maxsize=16)
def _worked_out(values: tuple[float, ...], sheet_map: SheetMap) -> Struct:
    """Every seat needs these for every job, and they take longer than a short job."""
    made = new_struct(_WORKED_OUT)
    weights = {each.name: value for each, value in zip(_WEIGHTS, values, strict=True)}
    made["prices"] = [weights[f"{power[:-1]}_price"] for power in options.POWERS]
    made["hurries"] = [weights[f"{power[:-1]}_hurry"] for power in options.POWERS]
    dice = np.arange(state_ranks.MOST_DICE)
    units = ONE_X * dice / (dice + weights["fade"])
    made["dupe_crowding"] = units * weights["dupe_crowding"]
    made["numbers_only_harm"] = has_bounds(weights)
    state_ranks.fill_tables(made["tables"], weights, units, sheet_map)
    return made


@kernel
def choose_heuristically(setup: Struct, seen: Struct, memory: Struct) -> int:
    position, outlook = local(packed.POSITION), local(_OUTLOOK)
    copy_struct(position, seen)
    masks.drop_unused_powers(memory.conditions, position)
    if position.other == packed.NO_DIE and same_struct(position, memory.expected):
        return int(memory.second_move)
    _weigh(setup, position, memory, outlook)
    gain, move = _best_move(setup, position, memory, outlook, position.die)
    if position.other == packed.NO_DIE:
        return move
    other_gain, other_move = _best_move(setup, position, memory, outlook, position.other)
    other_move |= packed.OTHER_DIE
    copy_struct(memory.expected, position)
    next_gain, memory.second_move = _best_after(setup, memory.expected, memory, move)
    other_next_gain, second_move = _best_after(setup, position, memory, other_move)
    if other_gain + other_next_gain <= gain + next_gain:
        return move
    copy_struct(memory.expected, position)
    memory.second_move = second_move
    return other_move


@kernel
def open_to_heuristic(setup: Struct, position: Struct, memory: Struct) -> int:
    return masks.open_spendings(setup, position, memory.conditions)


def has_bounds(params: Mapping[str, Any]) -> bool:
    """Whether no number ever helps a neighbor, so that moves can be ruled out by a bound."""
    weights = {each.name: params.get(each.name, each.default) for each in _WEIGHTS}
    fits = [0, *(weights[f"{count}_fit"] for count in ("one", "two", "three", "all"))]
    return fits == sorted(fits)


@kernel
def promising_families(setup: Struct, seen: Struct, ranking: Struct) -> int:
    """The families in which a move may gain as much as the first of the list."""
    memory = struct_at(HEURISTIC, ranking.memory)
    position, outlook = local(packed.POSITION), local(_OUTLOOK)
    copy_struct(position, seen)
    masks.drop_unused_powers(memory.conditions, position)
    _weigh(setup, position, memory, outlook)
    set_number(position, packed.number_of(position.die), outlook.ranks)
    to_match, price = _gain(setup, position, outlook, ranking.moves.moves[0]), outlook.price
    inside = blanks(setup, position, position.die)
    accepts = position.accepts[packed.number_of(position.die)]
    families, harmless, harmful = masks.NO_POWER, _NOTHING, _NOTHING
    for changed in range(2):
        cost = changed * price[COLOR_CHANGES]
        states = select(changed != 0, position.blank & ~inside, inside)
        # These are the most that one copy gains, before the powers are paid for.
        harmless = max(harmless, (best_harmless(outlook.ranks, states) >> 6) + ONE_X)
        found = best_for_number(setup, outlook.ranks, states & accepts, -1)
        harmful = max(harmful, (found >> 6) + ONE_X)
        second = harmless - price[DUPES]
        guarded = harmless - min(price[GUARDS], 2 * price[GUARDS])
        for spending, most in enumerate((harmful, guarded, harmful + second, guarded + second)):
            families |= (most - cost >= to_match) << spending + changed * USES_COLOR_CHANGE
    return families


@kernel
def best_by_gain(setup: Struct, seen: Struct, ranking: Struct) -> int:
    """The best of a list of moves for `seen.die`."""
    memory, position, outlook = (
        struct_at(HEURISTIC, ranking.memory),
        local(packed.POSITION),
        local(_OUTLOOK),
    )
    copy_struct(position, seen)
    masks.drop_unused_powers(memory.conditions, position)
    _weigh(setup, position, memory, outlook)
    set_number(position, packed.number_of(position.die), outlook.ranks)
    best = _NOTHING
    for move in ranking.moves.moves[: ranking.moves.count]:
        best = max(best, _gain(setup, position, outlook, move) << _MOVE_BITS | move)
    return best & (1 << _MOVE_BITS) - 1


@inline
def _gain(setup: Struct, position: Struct, outlook: Struct, move: int) -> int:
    if move == packed.SKIP:
        return 0
    first, is_open = packed.first_state(move), move & (packed.WRITE | packed.GUARD) == packed.WRITE
    gain = rank_of(setup, outlook.ranks, first, select(is_open, -1, 0)) >> 6
    gain += select(move & packed.WRITE != 0, ONE_X, 0)
    gain -= outlook.price[GUARDS] * guard_cost(setup, move)
    gain -= select(changes_color(setup, position.die, move), outlook.price[COLOR_CHANGES], 0)
    if move & packed.DUPE:
        already_hit = 1 << first | select(is_open, setup.neighbors[first], 0)
        exposed = select(move & packed.GUARD_SECOND != 0, 0, ~already_hit)
        gain += rank_of(setup, outlook.ranks, packed.second_state(move), exposed) >> 6
        gain += ONE_X - outlook.price[DUPES]
    return gain


@routine
def _best_after(setup: Struct, position: Struct, memory: Struct, move: int) -> tuple[int, int]:
    """Make the turn's first move, and find the best second one."""
    outlook = local(_OUTLOOK)
    mechanics.apply_move(setup, position, move)
    _weigh(setup, position, memory, outlook)
    return _best_move(setup, position, memory, outlook, position.die)


@routine
def _best_move(
    setup: Struct, position: Struct, memory: Struct, outlook: Struct, die: int
) -> tuple[int, int]:
    """Give the best move's gain, and the move."""
    if masks.has_free_hand(memory.conditions, position):
        mask = masks.ANY_MOVE & ~select(position.left[GUARDS] == 0, masks.WITH_GUARD, 0)
        mask &= ~select(position.left[DUPES] == 0, masks.WITH_DUPE, 0)
        mask &= ~select(position.left[COLOR_CHANGES] == 0, masks.WITH_COLOR_CHANGE, 0)
    else:
        mask = call(memory.mask_for, (setup, position, die, memory.conditions))
    set_number(position, packed.number_of(die), outlook.ranks)
    best = _NOTHING
    if mask & masks.NO_POWER:
        if mechanics.may_skip(setup, position, die):
            best = packed.SKIP
        cross = mechanics.crossable(setup, position, die)
        if cross:
            found = best_harmless(outlook.ranks, cross)
            best = max(best, (found >> 6) << _MOVE_BITS | packed.CROSS | found & 63)
    # LLVM does not unroll a loop over these, and each is much faster with its constant.
    best = _best_write(setup, position, outlook, die, 0, mask, best)
    best = _best_write(setup, position, outlook, die, USES_COLOR_CHANGE, mask, best)
    best = _best_write(setup, position, outlook, die, USES_GUARD, mask, best)
    best = _best_write(setup, position, outlook, die, USES_GUARD | USES_COLOR_CHANGE, mask, best)
    if best == _NOTHING:  # Only a condition can rule out every move that was tried.
        return 0, call(memory.some_move, (setup, position, die, lowest_bit(mask)))
    return best >> _MOVE_BITS, best & (1 << _MOVE_BITS) - 1


@inline
def _best_write(
    setup: Struct, position: Struct, outlook: Struct, die: int, spending: int, mask: int, best: int
) -> int:
    """The better of `best` and a number written with this spending, perhaps duped as well."""
    if not (has_bit(mask, spending) or has_bit(mask, spending | packed.USES_DUPE)):
        return best
    guarded, changed = has_bit(spending, GUARDS), has_bit(spending, COLOR_CHANGES)
    gain = ONE_X - select(guarded, outlook.price[GUARDS], 0)
    gain -= select(changed, outlook.price[COLOR_CHANGES], 0)
    if guarded and changed and gain + ONE_X // 2 < best >> _MOVE_BITS:
        return best
    inside, accepts = blanks(setup, position, die), position.accepts[packed.number_of(die)]
    states = select(changed, position.blank & ~inside, inside) & select(guarded, -1, accepts)
    if states == 0:
        return best
    may_dupe, found = has_bit(mask, spending | packed.USES_DUPE), 0
    if spending:
        # Most often a power would not pay even if the number did no harm.
        found = best_harmless(outlook.ranks, states)
        hope = select(may_dupe, max(_dupe_hope(outlook, found), 0), 0)
        if gain + (found >> 6) + hope < best >> _MOVE_BITS and outlook.numbers_only_harm:
            return best
    if not guarded:
        found = best_for_number(setup, outlook.ranks, states, -1)
    gain += found >> 6
    first = packed.first_state(found)
    circle = select(guarded, packed.GUARD, 0)
    if has_bit(mask, spending):
        best = max(best, gain << _MOVE_BITS | packed.WRITE | circle | first)
    if not may_dupe or gain + _dupe_hope(outlook, found) < best >> _MOVE_BITS:
        return best
    gain += ONE_X - outlook.price[DUPES]
    states = select(changed, position.blank, inside) & ~(1 << first)
    if not setup.wild_dupe_splits:
        states &= setup.regions[setup.region_of[first]]
    if states & accepts and not (guarded and setup.guard_covers_dupe):
        already_hit = 1 << first | select(guarded, 0, setup.neighbors[first])
        found = best_for_number(setup, outlook.ranks, states & accepts, ~already_hit)
    elif states and guarded and (setup.guard_covers_dupe or position.left[GUARDS] > 1):
        found = best_harmless(outlook.ranks, states)
        gain -= select(setup.guard_covers_dupe, 0, outlook.price[GUARDS])
        circle |= packed.GUARD_SECOND
    else:
        return best
    move = packed.dupe_move(first, packed.first_state(found)) | circle
    return max(best, gain + (found >> 6) << _MOVE_BITS | move)


@inline
def _dupe_hope(outlook: Struct, first: int) -> int:
    """What a second copy may add. It seldom does much better than the first, of this rank."""
    return ONE_X - outlook.price[DUPES] + min(first >> 6, 0) + ONE_X // 8


@routine
def _weigh(setup: Struct, position: Struct, memory: Struct, outlook: Struct) -> None:
    """The prices and ranks as they stand at this point of the game."""
    dice = mechanics.dice_left(setup, position) - 1
    for power in range(3):
        # The small extra keeps a power that gains nothing, which wins ties.
        share = dice / (dice + memory.weights.hurries[power] * position.left[power] + 1e-9)
        outlook.price[power] = 1 + ONE_X * memory.weights.prices[power] * share
    excess = count_bits(position.blank) - dice - position.left[DUPES]
    excess = min(max(excess, -2 * MOST_CROWDED), MOST_CROWDED)
    outlook.price[DUPES] -= int(memory.weights.dupe_crowding[dice] * excess)
    outlook.numbers_only_harm = memory.weights.numbers_only_harm
    state_ranks.rank_states(setup, position, memory.weights.tables, dice, outlook.ranks)
    # In a full game's first two turns, the order of the map breaks ties better than chance does.
    if memory.near_tie and position.turn >= min(setup.turns // 12, 2):
        state_ranks.nudge_ranks(setup, position, memory.near_tie, outlook.ranks)
