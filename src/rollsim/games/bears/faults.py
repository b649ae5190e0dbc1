"""Why a move is illegal, in words."""

from collections import Counter

from rollsim.core.bits import members
from rollsim.core.jit import Record
from rollsim.core.words import listed
from rollsim.games.bears import rules
from rollsim.games.bears.notation import dice_text
from rollsim.games.bears.options import ANIMALS, COLORS
from rollsim.games.bears.state import NO_COLUMN, decode_take
from rollsim.games.bears.steps import fault_of, kinds_of, legal_sets


def explain_move(setup: Record, position: Record, move: int) -> str:
    """The rule that the move due in this position breaks."""
    fault = fault_of(setup, position, move)
    if position["rolled"]:
        return _explain_take(setup, position, move, fault)
    if fault == rules.TOO_MANY:
        most = setup["max_reroll"]
        return f"{move.bit_count()} dice are re-rolled, but the most is {most} (max_reroll)."
    return "a re-rolled die is not in the pool."


def missing_dice(position: Record, kinds: list[int]) -> str:
    """A sentence on those of these dice that the pool lacks; empty if it has them all."""
    pool = kinds_of(position, position["pool"])
    missing = Counter(kinds) - Counter(pool)
    if not missing:
        return ""
    return f"the pool lacks {dice_text(missing.elements())}. It holds {dice_text(pool)}."


def not_a_set(setup: Record, kinds: list[int]) -> str:
    if setup["hollandica"]:
        rule = "one number in different colors, or consecutive numbers in one color"
    else:
        rule = "identical dice, or consecutive numbers in different colors"
    return f"[{dice_text(kinds)}] is not a set. A set is {rule}."


def _explain_take(setup: Record, position: Record, take: int, fault: int) -> str:
    kinds, columns = decode_take(take)
    match fault:
        case rules.MUST_TAKE:
            example = dice_text(decode_take(legal_sets(setup, position)[0])[0])
            return f"nothing is taken, but a player who can take must (must_take): say [{example}]."
        case rules.NOT_IN_POOL:
            return missing_dice(position, kinds)
        case rules.TOO_FEW:
            least = setup["min_set"]
            return f"[{dice_text(kinds)}] is too small. A set has at least {least} dice (min_set)."
        case rules.NOT_A_SET:
            return not_a_set(setup, kinds)
        case rules.STRAY_ANIMAL if setup["hollandica"]:
            rule = "An animal only extends or connects a run of its own color, one to a run."
            return f"[{dice_text(kinds)}] is not a set. {rule}"
        case rules.STRAY_ANIMAL:
            return f"[{dice_text(kinds)}] is not a set. An animal goes only with identical animals."
        case rules.ANIMAL_HELD:
            return f"the player already holds a {ANIMALS[kinds[-1] % 5]}, and may not take another."
        case rules.COLUMN_MISSING | rules.COLUMN_UNWANTED | rules.COLUMN_TAKEN:
            return _explain_columns(setup, position, kinds, columns, fault)
    return "the move is not a set of dice."


def free_columns_text(setup: Record, position: Record) -> str:
    values = sorted(setup["values"][n] for n in members(position["free"][position["seat"]]))
    return f"The free columns are worth {listed(map(str, values))}." if values else ""


def _explain_columns(
    setup: Record, position: Record, kinds: list[int], columns: dict[int, int], fault: int
) -> str:
    held = position["columns"][position["seat"]]
    new = {kind % 5 for kind in kinds if kind < 25 and held[kind % 5] == NO_COLUMN}
    if not setup["hollandica"]:
        return "Wuppertal has no columns."
    if fault == rules.COLUMN_UNWANTED:
        color = min(set(columns) - new)
        if held[color] != NO_COLUMN:
            value = setup["values"][held[color]]
            return f"{COLORS[color]} already has the column worth {value} for this round."
        return f"{COLORS[color]} gets no column, since the set has no number die of that color."
    if fault == rules.COLUMN_MISSING:
        names = listed(COLORS[color] for color in sorted(new - set(columns)))
        return f"'columns' must give a value for {names}. {free_columns_text(setup, position)}"
    return f"a chosen column is not free. {free_columns_text(setup, position)}"
