"""Rolling Bears' part in the kept tables."""

from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import members, wide
from rollsim.compiled.jit import Struct, inline
from rollsim.engine.game import Bookkeeping
from rollsim.engine.table import Table
from rollsim.games.bears.notation.moves import die_name
from rollsim.games.bears.rules import protocol
from rollsim.games.bears.rules.options import COLORS, lowest_number
from rollsim.games.bears.rules.position import ALL_KINDS, DICE_COUNT, decode_take, one_more

_TAKE = -1


@inline
def move_code(_setup: Struct, position: Struct, move: int) -> tuple[int, int]:
    """A take as it is; a re-roll as how many of its dice show each kind."""
    if position.rolled:
        return move, _TAKE
    counts = 0, 0, 0
    for die in each_bit(move):
        counts = one_more(counts, 1 << wide(position.kinds[die]))
    return counts[0] | counts[1] << DICE_COUNT, counts[2]


def code_text(table: Table, code: int, more: int) -> str:
    """The keys of a record's turn that hold the move."""
    if more != _TAKE:
        kinds = members(code & ALL_KINDS) + members(code >> DICE_COUNT) * 2 + members(more) * 4
        return f"reroll: {_dice(table, sorted(kinds, key=lambda kind: (kind % 5, kind)))}"
    kinds, columns = decode_take(code)
    values = sorted(table.rules.get("column_values", ()), reverse=True)
    chosen = ", ".join(f"{COLORS[color]}: {values[column]}" for color, column in columns.items())
    return f"take: {_dice(table, kinds)}" + (f", columns: {{{chosen}}}" if chosen else "")


def _dice(table: Table, kinds: list[int]) -> str:
    lowest = lowest_number(table.rules)
    return f"[{', '.join(die_name(kind, lowest) for kind in kinds)}]"


BOOKKEEPING = Bookkeeping(move_code, code_text, protocol.score)
