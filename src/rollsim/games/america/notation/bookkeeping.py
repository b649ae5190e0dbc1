"""Rolling America's part in the kept tables."""

from rollsim.compiled.bits import count_bits
from rollsim.compiled.jit import Struct, inline
from rollsim.engine.game import Bookkeeping
from rollsim.engine.table import Table
from rollsim.games.america.notation.moves import move_text


@inline
def move_code(_setup: Struct, position: Struct, move: int) -> tuple[int, int]:
    return move, position.die


def code_text(table: Table, move: int, die: int) -> str:
    return move_text(table.rules["map"], die, move)


@inline
def score_so_far(_setup: Struct, position: Struct, _seat: int) -> int:
    """Blank states count only at the end."""
    return count_bits(position.crossed)


BOOKKEEPING = Bookkeeping(move_code, code_text, score_so_far)
