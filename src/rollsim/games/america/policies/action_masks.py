"""`guard_when` and its kin: which powers a policy may, and must, spend on a die.

A *spending* is the set of powers that one move uses, a number from 0 to 7. An *action mask* is a
set of spendings, as eight bits.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import count_bits, has_bit, lowest_bit, select
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.structs import address_of, copy_struct, layout, local
from rollsim.engine import any_game
from rollsim.engine.conditions import AUTO, NO, STEP_COLUMNS, YES, StepTable
from rollsim.engine.protocol import NO_MOVE
from rollsim.engine.reading import READING, begin, outcome
from rollsim.engine.table import Rules
from rollsim.games.america.facts import FACTS
from rollsim.games.america.rules import mechanics, options, protocol
from rollsim.games.america.rules import position as packed
from rollsim.games.america.rules.mechanics import blanks, fitting
from rollsim.games.america.rules.position import DUPES, GUARDS, USES_COLOR_CHANGE, USES_GUARD, WILD
from rollsim.inputs.condition_parser import MAX_COMPARISONS, parse_condition
from rollsim.inputs.conditions import AUTOMATIC
from rollsim.inputs.node import Node
from rollsim.inputs.options import Need, Option

# Masks. They combine with `&`, `|` and `~`.
ANY_MOVE = 0b11111111
NO_POWER = 0b00000001
WITH_GUARD = 0b10101010
WITH_DUPE = 0b11001100
WITH_COLOR_CHANGE = 0b11110000

# Each condition is where it starts among the rows of steps.
CONDITIONS = layout(
    guard_when=np.int64,
    dupe_when=np.int64,
    color_change_when=np.int64,
    game=any_game.GAME,
    steps=layout(rows=(np.int64, (3 * MAX_COMPARISONS, STEP_COLUMNS))),
    guard_rescues_first=np.bool_,
)

_RESCUERS = ("color_change", "guard")
_POWER_OF = {"guard_when": "guard", "dupe_when": "dupe", "color_change_when": "color change"}


def _parse_rescue_order(node: Node) -> tuple[str, ...]:
    order = tuple(item.choice(_RESCUERS) for item in node.items())
    if sorted(order) != sorted(_RESCUERS):
        raise node.error("'rescue_order' must be [color_change, guard] or [guard, color_change].")
    return order


def _is_not(power: str, word: str) -> Need:
    name = f"{power}_when"
    return Need(lambda _rules, params: params[name].text != word, f"'{name}' is {word}")


def may_spend(power: str) -> tuple[Need, ...]:
    return options.has_power(power), _is_not(power, "never")


CONDITION_PARAMS = (
    *(
        Option(
            name,
            AUTOMATIC,
            lambda node: parse_condition(node, FACTS.position_names, may_be_auto=True),
            f"when to spend a {power}: always, never, auto or a condition",
            needs=(options.has_power(name.removesuffix("_when")),),
        )
        for name, power in _POWER_OF.items()
    ),
    Option(
        "rescue_order",
        _RESCUERS,
        _parse_rescue_order,
        "which power rescues a stuck die when the conditions call for both",
        needs=tuple(
            need for power in _RESCUERS for need in (*may_spend(power), _is_not(power, "auto"))
        ),
    ),
)


def store_conditions(params: Mapping[str, Any], rules: Rules, conditions: Struct) -> None:
    """Fill a CONDITIONS record from a player's parameters; one left out is `auto`."""
    steps = StepTable(FACTS, rules)
    for name in _POWER_OF:
        conditions[name] = steps.add(params.get(name, AUTOMATIC))
    conditions["steps"]["rows"][: len(steps.array)] = steps.array
    if len(steps.array):
        conditions["game"] = any_game.function_table(protocol, FACTS.reader, lists_moves=False)
    conditions["guard_rescues_first"] = params.get("rescue_order", _RESCUERS)[0] == "guard"


def has_any(conditions: Struct) -> bool:
    return any(conditions[name] != AUTO for name in _POWER_OF)


def may_be_bound(conditions: Struct) -> bool:
    """Whether `has_free_hand` can ever be false once the unused powers are dropped."""
    return any(conditions[name] not in (AUTO, NO) for name in _POWER_OF)


@inline
def drop_unused_powers(conditions: Struct, position: Struct) -> None:
    """Take from a policy's own copy of the position the powers that it will never spend."""
    if conditions.guard_when == NO:
        position.left[GUARDS] = 0
    if conditions.dupe_when == NO:
        position.left[DUPES] = 0
    if conditions.color_change_when == NO:
        position.left[packed.COLOR_CHANGES] = 0


@inline
def has_free_hand(conditions: Struct, position: Struct) -> bool:
    """Whether every power that is left is up to the policy's own judgment."""
    return (
        (conditions.guard_when == AUTO or position.left[GUARDS] == 0)
        and (conditions.dupe_when == AUTO or position.left[DUPES] == 0)
        and (conditions.color_change_when == AUTO or position.left[packed.COLOR_CHANGES] == 0)
    )


@inline
def spending_of(setup: Struct, die: int, move: int) -> int:
    return (
        select(move & (packed.GUARD | packed.GUARD_SECOND) != 0, USES_GUARD, 0)
        | select(move & packed.DUPE != 0, packed.USES_DUPE, 0)
        | select(mechanics.changes_color(setup, die, move), USES_COLOR_CHANGE, 0)
    )


@routine
def some_move(setup: Struct, position: Struct, die: int, spending: int) -> int:
    """A legal move that spends exactly these powers, with the fewest guards; or NO_MOVE."""
    for power in range(3):
        if has_bit(spending, power) and position.left[power] == 0:
            return NO_MOVE
    firsts = seconds = blanks(setup, position, die)
    if spending & USES_COLOR_CHANGE:
        firsts, seconds = position.blank & ~firsts, position.blank
    accepts = position.accepts[packed.number_of(die)]
    if spending & packed.USES_DUPE:
        best = NO_MOVE
        for region in range(WILD + 1):
            if (region == WILD) == setup.wild_dupe_splits:
                area = setup.regions[region]
                move = _some_dupe(firsts & area, seconds & area, accepts, spending)
                if move != NO_MOVE and not (move & packed.GUARD and move & packed.GUARD_SECOND):
                    return move
                best = max(best, move)
        return best if position.left[GUARDS] > 1 or setup.guard_covers_dupe else NO_MOVE
    if spending & USES_GUARD:
        return packed.WRITE | packed.GUARD | lowest_bit(firsts) if firsts else NO_MOVE
    if firsts & accepts:
        return packed.WRITE | lowest_bit(firsts & accepts)
    if spending:
        return NO_MOVE
    crosses = mechanics.crossable(setup, position, die)
    return packed.CROSS | lowest_bit(crosses) if crosses else packed.SKIP


@inline
def _some_dupe(firsts: int, seconds: int, accepts: int, spending: int) -> int:
    """Two different states, one from each set; the first set is part of the second."""
    if firsts == 0 or count_bits(seconds) < 2:
        return NO_MOVE
    first = lowest_bit(select(firsts & accepts != 0, firsts & accepts, firsts))
    seconds &= ~(1 << first)
    second = lowest_bit(select(seconds & accepts != 0, seconds & accepts, seconds))
    circles = select(has_bit(accepts, first), 0, packed.GUARD)
    circles |= select(has_bit(accepts, second), 0, packed.GUARD_SECOND)
    if spending & USES_GUARD:
        return packed.dupe_move(first, second) | select(circles != 0, circles, packed.GUARD)
    return NO_MOVE if circles else packed.dupe_move(first, second)


@routine
def mask_for(setup: Struct, position: Struct, die: int, conditions: Struct) -> int:
    """The spendings that are legal for this die and obey the conditions; never empty.

    A spending obeys if it holds no power whose condition is false, and no power whose condition
    is true could be added to it.
    """
    legal = 0
    for spending in range(8):
        legal |= select(some_move(setup, position, die, spending) != NO_MOVE, 1 << spending, 0)
    if has_free_hand(conditions, position):
        return legal
    wanted, barred = _wishes(setup, position, die, conditions, legal)
    for spending in range(8):
        legal &= ~select(spending & barred != 0, 1 << spending, 0)
    mask = legal
    for larger in each_bit(legal):
        for added in range(1, 8):
            if added & larger & wanted == added:
                mask &= ~(1 << (larger ^ added))
    return mask


@inline
def _wishes(
    setup: Struct, position: Struct, die: int, conditions: Struct, legal: int
) -> tuple[int, int]:
    """The powers that the conditions call for, and those that they rule out."""
    stuck = blanks(setup, position, die) != 0 and fitting(setup, position, die) == 0
    canonical, reading, game = local(packed.POSITION), local(READING), conditions.game
    game.setup = address_of(setup)
    copy_struct(canonical, position)
    if die != position.die:
        canonical.die, canonical.other = die, position.die
    begin(reading, game, address_of(canonical), address_of(conditions.steps))
    answers = (
        outcome(reading, conditions.guard_when),
        outcome(reading, conditions.dupe_when),
        outcome(reading, conditions.color_change_when),
    )
    wanted = barred = 0
    for power in range(3):
        wanted |= select(answers[power] == YES and position.left[power] > 0, 1 << power, 0)
        barred |= select(answers[power] == NO, 1 << power, 0)
    if stuck and wanted & USES_GUARD and wanted & USES_COLOR_CHANGE:
        by_guard = conditions.guard_rescues_first or not has_bit(legal, USES_COLOR_CHANGE)
        barred |= USES_COLOR_CHANGE if by_guard else USES_GUARD
    return wanted, barred


@inline
def open_spendings(setup: Struct, seen: Struct, conditions: Struct) -> int:
    """Give the action mask for `seen.die`. Habits look for a move only in these spendings."""
    position = local(packed.POSITION)
    copy_struct(position, seen)
    drop_unused_powers(conditions, position)
    return mask_for(setup, position, position.die, conditions)
