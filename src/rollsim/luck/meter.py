"""Adding up the luck of a game's rolls, whatever model prices them.

A roll's luck is what the model thinks of it, less the mean of that over every roll that could have
fallen. It thus averages zero however wrong the model is, and taking it off a result moves no
expectation. This is a control variate, as in AIVAT (Burch and others, 2018).

A model is a kernel `(meter, position's address, memory)`. It adds to `meter.luck` for the roll
that led from `meter.before_at` to the position. This module is also an observer for `any_game`.
"""

import ctypes
from functools import cache
from types import ModuleType
from typing import Any

import numpy as np
from numba import types

from rollsim.compiled.calls import call, entry_address
from rollsim.compiled.jit import Struct, inline
from rollsim.compiled.structs import address, address_of, copy_bytes, layout, new_struct, struct_at
from rollsim.engine.game import LuckModel
from rollsim.engine.protocol import MAX_SEATS
from rollsim.engine.stepping import Stepper

METER = layout(
    entry=np.int64,  # the model's, or 0 where no luck is measured
    memory_at=np.int64,
    setup_at=np.int64,
    before_at=np.int64,
    origin_at=np.int64,
    position_size=np.int64,
    seats=np.int64,
    luck=(np.float64, MAX_SEATS),  # of the game so far
    totals_at=np.int64,  # where the next finished game's luck goes
    rolls=np.int64,
    work=np.int64,  # roughly the nanoseconds that the model takes, by counting what it does
)
_TOTALS = layout(by_seat=(np.float64, MAX_SEATS))


@inline
def after_move(_game: Struct, position: int, _seat: int, _move: int, meter: Struct) -> None:
    copy_bytes(meter.before_at, position, meter.position_size)


@inline
def after_roll(_game: Struct, position: int, meter: Struct) -> None:
    if meter.entry:
        call(meter.entry, (meter, position, meter.memory_at))
        copy_bytes(meter.before_at, position, meter.position_size)
        meter.rolls += 1


@inline
def finish_game(meter: Struct) -> None:
    """Store the game's luck, and get ready for the next."""
    totals = struct_at(_TOTALS, meter.totals_at).by_seat
    for seat in range(meter.seats):
        totals[seat], meter.luck[seat] = meter.luck[seat], 0
    meter.totals_at += 8 * meter.seats
    copy_bytes(meter.before_at, meter.origin_at, meter.position_size)


@cache
def with_meter(own: Any) -> ModuleType:
    """A game's own observer and the meter as one. Its sums are a pair of theirs."""

    def moved(setup: Struct, position: Struct, seat: int, move: int, sums: Any) -> None:
        own.after_move(setup, position, seat, move, sums[0])
        after_move(setup, address_of(position), seat, move, sums[1])

    def rolled(setup: Struct, position: Struct, sums: Any) -> None:
        own.after_roll(setup, position, sums[0])
        after_roll(setup, address_of(position), sums[1])

    def ended(setup: Struct, position: Struct, seating: Any, sums: Any) -> None:
        own.after_game(setup, position, seating, sums[0])
        finish_game(sums[1])

    both = ModuleType(f"{__name__}.with_meter")
    vars(both).update(after_move=inline(moved), after_roll=inline(rolled), after_game=inline(ended))
    return both


class Meter:
    """For one thread, and one game at a time."""

    def __init__(self, model: LuckModel, state: Stepper, seats: int) -> None:
        self.struct = struct = new_struct(METER)
        self._before = new_struct(state.mechanics.POSITION)
        self._held = model, state.setup  # The struct has only their addresses.
        struct["entry"] = entry_address(model.kernel, METER, types.int64, model.kind)
        struct["memory_at"], struct["setup_at"] = address(model.memory), address(state.setup)
        struct["before_at"], struct["seats"] = address(self._before), seats
        struct["position_size"] = state.mechanics.POSITION.size

    def begin(self, origin: Struct, games: int) -> np.ndarray:
        """Give the array, by seat and game, that so many games from this position will fill."""
        totals = np.zeros((games, self.struct["seats"]))
        ctypes.memmove(address(self._before), address(origin), origin.nbytes)
        self.struct["origin_at"], self.struct["totals_at"] = address(origin), totals.ctypes.data
        self.struct["luck"] = 0
        return totals.T
