"""Why a move is illegal, in words."""

from collections import Counter

from rollsim.compiled.bits import members
from rollsim.compiled.jit import Struct
from rollsim.engine.stepping import Stepper
from rollsim.engine.table import Table
from rollsim.games.bears.notation.moves import dice_text, die_names
from rollsim.games.bears.rules import shapes, stepping
from rollsim.games.bears.rules.options import ANIMALS, COLORS, MAX_MIN_SET
from rollsim.games.bears.rules.position import NO_COLUMN, decode_take
from rollsim.text.words import listed


def turn_name(position: Struct) -> str:
    return f"round {position['round'] + 1}, turn {position['turn'] + 1}"


def explain(_table: Table, state: Stepper, move: int) -> tuple[str, str]:
    return turn_name(state.position), explain_move(state.setup, state.position, move)


def explain_move(setup: Struct, position: Struct, move: int) -> str:
    """The rule that the move due in this position breaks."""
    fault = stepping.fault_of(setup, position, move)
    if position["rolled"]:
        return _explain_take(setup, position, move, fault)
    if fault == shapes.TOO_MANY:
        most = setup["max_reroll"]
        return f"{move.bit_count()} dice are re-rolled, but the most is {most} (max_reroll)."
    return "a re-rolled die is not in the pool."


def missing_dice(setup: Struct, position: Struct, kinds: list[int]) -> str:
    """A sentence on those of these dice that the pool lacks; empty if it has them all."""
    pool = stepping.kinds_of(position, position["pool"])
    missing = Counter(kinds) - Counter(pool)
    if not missing:
        return ""
    return (
        f"the pool lacks {dice_text(setup, missing.elements())}. It holds {dice_text(setup, pool)}."
    )


def not_a_set(setup: Struct, kinds: list[int]) -> str:
    if setup["hollandica"]:
        rule = "one number in different colors, or consecutive numbers in one color"
    else:
        rule = "identical dice, or consecutive numbers in different colors"
    return f"[{dice_text(setup, kinds)}] is not a set. A set is {rule}."


def _least_size(setup: Struct) -> str:
    match, run = setup["min_match"], setup["min_run"]
    if match == run <= MAX_MIN_SET:
        return f"A set has at least {match} dice (min_set)."
    return f"The least size is {match} for a matching set (min_match), {run} for a run (min_run)."


def _explain_take(setup: Struct, position: Struct, take: int, fault: int) -> str:
    kinds, columns = decode_take(take)
    match fault:
        case shapes.MUST_TAKE:
            example = dice_text(setup, decode_take(stepping.legal_sets(setup, position)[0])[0])
            return f"nothing is taken, but a player who can take must (must_take): say [{example}]."
        case shapes.NOT_IN_POOL:
            return missing_dice(setup, position, kinds)
        case shapes.TOO_FEW:
            return f"[{dice_text(setup, kinds)}] is too small. {_least_size(setup)}"
        case shapes.NOT_LARGEST:
            more = die_names(setup, members(stepping.addable_kinds(setup, position, take)))
            rule = "A set must be as large as the pool allows (largest_set)"
            return f"[{dice_text(setup, kinds)}] could be larger. {rule}: add {listed(more, 'or')}."
        case shapes.NOT_A_SET:
            return not_a_set(setup, kinds)
        case shapes.STRAY_ANIMAL if setup["hollandica"]:
            rule = "An animal only extends or connects a run of its own color, one to a run."
            return f"[{dice_text(setup, kinds)}] is not a set. {rule}"
        case shapes.STRAY_ANIMAL:
            rule = "An animal goes only with identical animals."
            return f"[{dice_text(setup, kinds)}] is not a set. {rule}"
        case shapes.ANIMAL_HELD:
            return f"the player already holds a {ANIMALS[kinds[-1] % 5]}, and may not take another."
        case shapes.COLUMN_MISSING | shapes.COLUMN_UNWANTED | shapes.COLUMN_TAKEN:
            return _explain_columns(setup, position, kinds, columns, fault)
    return "the move is not a set of dice."


def free_columns_text(setup: Struct, position: Struct) -> str:
    values = sorted(setup["values"][n] for n in members(position["free"][position["seat"]]))
    return f"The free columns are worth {listed(map(str, values))}." if values else ""


def _explain_columns(
    setup: Struct, position: Struct, kinds: list[int], columns: dict[int, int], fault: int
) -> str:
    held = position["columns"][position["seat"]]
    new = {kind % 5 for kind in kinds if kind < 25 and held[kind % 5] == NO_COLUMN}
    if not setup["hollandica"]:
        return "Wuppertal has no columns."
    if fault == shapes.COLUMN_UNWANTED:
        color = min(set(columns) - new)
        if held[color] != NO_COLUMN:
            value = setup["values"][held[color]]
            return f"{COLORS[color]} already has the column worth {value} for this round."
        return f"{COLORS[color]} gets no column, since the set has no number die of that color."
    if fault == shapes.COLUMN_MISSING:
        names = listed(COLORS[color] for color in sorted(new - set(columns)))
        return f"'columns' must give a value for {names}. {free_columns_text(setup, position)}"
    return f"a chosen column is not free. {free_columns_text(setup, position)}"
