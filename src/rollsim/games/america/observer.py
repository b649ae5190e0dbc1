"""What Rolling America sums over games for its report: powers by round, and Xs by state."""

from typing import Any

import numpy as np

from rollsim.compiled import lanes
from rollsim.compiled.jit import Struct, inline
from rollsim.compiled.structs import layout, new_struct
from rollsim.engine import no_observer
from rollsim.engine.table import Table
from rollsim.engine.totals import Totals
from rollsim.games.america.rules import options, sheet_map
from rollsim.games.america.rules.position import TURNS_PER_ROUND

after_move = no_observer.after_move

_NOTES = layout(
    left=(np.int64, (TURNS_PER_ROUND * options.MAX_ROUNDS + 1, 3)),  # by turns finished, and power
    unfilled=(np.int64, sheet_map.MAX_STATES),
    sheets=np.int64,
)


def new_accumulator() -> Struct:
    return new_struct(_NOTES)


@inline
def after_roll(_setup: Struct, position: Struct, sums: Struct) -> None:
    left = sums.left[position.turn]
    for power in range(3):
        left[power] += position.left[power]


@inline
def after_game(setup: Struct, position: Struct, _seating: Any, sums: Struct) -> None:
    after_roll(setup, position, sums)
    sums.sheets += 1
    unfilled = position.blank | position.crossed
    for first in range(0, sheet_map.MAX_STATES, lanes.WIDE_LANE_COUNT):
        counts = lanes.load(sums.unfilled, first)
        lanes.store(sums.unfilled, lanes.where_bits(unfilled >> first, counts + 1, counts), first)


def details(table: Table, sums: Struct) -> Totals:
    left = sums["left"][::TURNS_PER_ROUND][: table.rules["rounds"] + 1]
    return {
        "spent": -np.diff(left, axis=0).T,
        "unfilled": sums["unfilled"][: len(table.rules["map"].states)],
        "sheets": np.array(sums["sheets"]),
    }
