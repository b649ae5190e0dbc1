"""An observer that notes nothing. A game's own has these functions, to sum what its report shows.

The compiled three are called after each step. `seating` is the player in each seat.
"""

from typing import Any

from rollsim.compiled.jit import Struct, inline
from rollsim.engine.table import Table
from rollsim.engine.totals import Totals


def new_accumulator() -> Any:
    return 0


@inline
def after_roll(_setup: Struct, _position: Struct, _sums: Any) -> None:
    pass


@inline
def after_move(_setup: Struct, _position: Struct, _seat: int, _move: int, _sums: Any) -> None:
    pass


@inline
def after_game(_setup: Struct, _position: Struct, _seating: Any, _sums: Any) -> None:
    pass


def details(_table: Table, _sums: Any) -> Totals:
    return {}
