"""How a position becomes the network's inputs.

An input is a number of the position, one of its bits, a list's sum, how often a list holds some
value, a seat's lead, or a fact. It has a row of weights at each of its *knots*, and between two
knots it mixes their rows. Its usual value has a row of zeros, so that most inputs cost nothing.

In some games a roll discards part of the position, as when a mask says which dice stay. There the
network also sees two *probes*: the position after the lowest throw, and after the highest.
"""

from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.structs import layout, local, new_struct, struct_at
from rollsim.engine import any_game
from rollsim.engine.chance import MAX_DICE, THROW
from rollsim.engine.fields import NUMBER, Number, numbers_of, read_number
from rollsim.engine.game import Game
from rollsim.engine.protocol import CHANCE, MAX_SEATS, NO_MOVE
from rollsim.players.learner.rows import item_at

MAX_COUNTED = 16  # different values in one list
_FIRST_LEAD = 2  # Input 1 says who is to move.
_HIGHEST_FACE = 1 << 30  # A die cuts this to its last side.

# A number, and the inputs that it feeds. Input 0 takes what no other wants.
READING = layout(
    number=NUMBER,
    worth=np.float64,  # what one more adds to a score
    seat=np.int32,  # whose score that is
    own=np.int32,
    bits=np.int32,  # how many; they follow `own`
    sum=np.int32,
    counts=np.int32,  # the input that counts the value `lowest`
    lowest=np.int32,
    counted=np.int32,
)
INPUT = layout(usual=np.float64, first=np.int32, middle=np.int32, last=np.int32)  # its rows
ACTIVE = layout(row=np.int32, weight=np.float32)
REAL, WHOLE, _BYTE = layout(value=np.float64), layout(value=np.int64), layout(value=np.uint8)
ENCODER = layout(
    readings_at=np.int64,
    own_readings=np.int64,
    seats=np.int64,
    sign=np.float64,  # -1 where a lower score is better
    probe_readings=np.int64,  # for each probe
    facts_at=np.int64,  # their indices among the game's
    facts=np.int64,
    first_fact=np.int64,  # as an input; those of the probes follow the facts
    inputs_at=np.int64,
    inputs=np.int64,
    knots_at=np.int64,
    # The rest is scratch space.
    probe_at=np.int64,
    values_at=np.int64,
    active_at=np.int64,
    active=np.int64,
    banked=(np.float64, MAX_SEATS),  # the part of each score that the position already shows
)


@dataclass(frozen=True)
class FieldInputs:
    """What the network sees of a field, besides its numbers."""

    bits: int = 0
    lowest: int = 0
    counted: int = 0  # how many values are counted, from the lowest up
    is_probed: bool = False
    is_hidden: bool = False  # it only adds to the score


@dataclass(frozen=True)
class Encoding:
    """A model stores this. It holds no address or offset, so a forged one reads no stray memory."""

    fields: dict[str, FieldInputs]
    worths: list[tuple[int, float]]  # by number: a seat, and what one more adds to its score
    facts: list[str]
    knots: list[list[float]]  # by input, rising
    usual: list[int]  # by input: which knot

    @staticmethod
    def from_data(data: dict[str, Any]) -> "Encoding":
        fields: Any = {name: FieldInputs(**each) for name, each in data["fields"].items()}
        return Encoding(**data | {"fields": fields})

    @property
    def rows(self) -> int:
        return sum(map(len, self.knots))

    def inputs(self) -> np.ndarray:
        inputs, first = np.zeros(len(self.knots), INPUT.dtype), 0
        for index, (knots, usual) in enumerate(zip(self.knots, self.usual, strict=True)):
            if not 0 <= usual < len(knots):
                raise ValueError("the usual value is not a knot")
            inputs[index] = knots[usual], first, first + usual, first + len(knots) - 1
            first += len(knots)
        return inputs


def fields_of(game: Game) -> dict[str, list[Number]]:
    numbers = groupby(numbers_of(game.mechanics), lambda number: number.field)
    return {name: list(items) for name, items in numbers}


class Wiring:
    """An encoding as the arrays that compiled code reads. Threads may share it."""

    def __init__(self, game: Game, seats: int, encoding: Encoding) -> None:
        self._game, self._seats = game, seats
        self._readings: list[tuple[Any, ...]] = []
        # The least and the most that each input can be.
        self.bounds: list[tuple[float, float]] = [(0, 0)] * _FIRST_LEAD
        self.bounds += [(-np.inf, np.inf)] * (seats if seats > 1 else 0)
        fields, worths = fields_of(game), iter(encoding.worths)
        for name, numbers in fields.items():
            self._wire(numbers, encoding.fields[name], [next(worths) for _ in numbers])
        self._own, self._first_fact = len(self._readings), len(self.bounds)
        self.bounds += [(-np.inf, np.inf)] * len(encoding.facts)
        for name in 2 * [name for name in fields if encoding.fields[name].is_probed]:
            self._wire(fields[name], encoding.fields[name], [(0, 0)] * len(fields[name]))
        if encoding.knots and len(encoding.knots) != len(self.bounds):
            raise ValueError("the knots do not fit the inputs")
        self.inputs = encoding.inputs()
        self._arrays = {
            "readings_at": np.array(self._readings, READING.dtype),
            "facts_at": np.array([list(game.facts).index(f) for f in encoding.facts], np.int64),
            "inputs_at": self.inputs,
            "knots_at": np.array([knot for each in encoding.knots for knot in each], np.float64),
        }

    def _wire(
        self, numbers: list[Number], field: FieldInputs, worths: list[tuple[int, float]]
    ) -> None:
        dtype, total = numbers[0].dtype, 0
        if not (0 <= field.bits <= 8 * dtype.itemsize and 0 <= field.counted <= MAX_COUNTED):
            raise ValueError("the inputs do not fit the field")
        is_flag = dtype.kind == "b"
        if len(numbers) > 2 and not field.is_hidden:
            total = self._add([(0, len(numbers)) if is_flag else (-np.inf, np.inf)])
        counts = self._add([(0, len(numbers))] * field.counted)
        for number, (seat, worth) in zip(numbers, worths, strict=True):
            owner = range(self._seats)[seat]
            bounds = [(0, 1) if is_flag else (-np.inf, np.inf), *[(0, 1)] * field.bits]
            own, bits = (0, 0) if field.is_hidden else (self._add(bounds), field.bits)
            listed = total, counts, field.lowest, field.counted
            self._readings.append((number.stored, worth, owner, own, bits, *listed))

    def _add(self, bounds: list[Any]) -> int:
        self.bounds += bounds
        return len(self.bounds) - len(bounds)

    def new_encoder(self) -> tuple[Struct, dict[str, Any]]:
        """For one thread, with the arrays that it points to."""
        encoder, count = new_struct(ENCODER), len(self.bounds)
        arrays = self._arrays | {
            "probe_at": np.zeros(self._game.mechanics.POSITION.size // 8, np.int64),
            "values_at": np.zeros(count),
            "active_at": np.zeros(2 * count + 1, ACTIVE.dtype),
        }
        for name, array in arrays.items():
            encoder[name] = array.ctypes.data
        encoder["own_readings"], encoder["inputs"] = self._own, count
        encoder["seats"], encoder["sign"] = self._seats, -1 if self._game.lower_is_better else 1
        encoder["probe_readings"] = (len(self._readings) - self._own) // 2
        encoder["facts"], encoder["first_fact"] = len(arrays["facts_at"]), self._first_fact
        return encoder, arrays


@inline
def _read_fields(encoder: Struct, position: int, first: int, count: int) -> None:
    values = encoder.values_at
    for index in range(first, first + count):
        reading = item_at(READING, encoder.readings_at, index)
        value = read_number(position, reading.number)
        item_at(REAL, values, reading.own).value = value
        if reading.worth:
            encoder.banked[reading.seat] += reading.worth * value
        if reading.sum:
            item_at(REAL, values, reading.sum).value += value
        if reading.counted and 0 <= value - reading.lowest < reading.counted:
            item_at(REAL, values, reading.counts + int(value - reading.lowest)).value += 1
        for bit in range(reading.bits):
            byte = struct_at(_BYTE, position + reading.number.offset + (bit >> 3)).value
            item_at(REAL, values, reading.own + 1 + bit).value = np.int64(byte) >> (bit & 7) & 1


@routine
def read_banked(encoder: Struct, position: int) -> None:
    for seat in range(encoder.seats):
        encoder.banked[seat] = 0
    _read_fields(encoder, position, 0, encoder.own_readings)


@inline
def _read_leads(encoder: Struct) -> None:
    best = second = -np.inf
    for seat in range(encoder.seats):
        score = encoder.sign * encoder.banked[seat]
        best, second = max(best, score), max(second, min(best, score))
    for seat in range(encoder.seats):
        score = encoder.sign * encoder.banked[seat]
        lead = score - (second if score == best else best)
        item_at(REAL, encoder.values_at, _FIRST_LEAD + seat).value = lead


@inline
def _read_facts(encoder: Struct, game: Struct, position: int) -> None:
    for index in range(encoder.facts):
        fact = any_game.fact(game, position, NO_MOVE, item_at(WHOLE, encoder.facts_at, index).value)
        item_at(REAL, encoder.values_at, encoder.first_fact + index).value = fact


@routine
def read_values(encoder: Struct, game: Struct, position: int, mover: int) -> None:
    """An input that this position lacks is NaN. Facts hold only where a seat is to move."""
    values, first_probed = encoder.values_at, encoder.first_fact + encoder.facts
    for index in range(encoder.first_fact):
        item_at(REAL, values, index).value = 0
    for index in range(encoder.first_fact, encoder.inputs):
        item_at(REAL, values, index).value = np.nan
    read_banked(encoder, position)
    if encoder.seats > 1:
        _read_leads(encoder)
    if mover != CHANCE:
        _read_facts(encoder, game, position)
    elif encoder.probe_readings:
        throw, probe, count = local(THROW), encoder.probe_at, encoder.probe_readings
        for index in range(first_probed, encoder.inputs):
            item_at(REAL, values, index).value = 0
        for side in range(2):
            throw.stream, throw.given, throw.count = 0, MAX_DICE, 0
            for die in range(MAX_DICE):
                throw.faces[die] = _HIGHEST_FACE if side else 1
            any_game.copy_position(game, probe, position)
            any_game.throw_dice(game, probe, throw)
            _read_fields(encoder, probe, encoder.own_readings + side * count, count)
        if encoder.facts and any_game.to_move(game, probe) >= 0:
            _read_facts(encoder, game, probe)
    item_at(REAL, values, 0).value, item_at(REAL, values, 1).value = 0, mover


@routine
def encode(encoder: Struct, game: Struct, position: int, mover: int) -> None:
    """List the active rows."""
    read_values(encoder, game, position, mover)
    knots, active, count = encoder.knots_at, encoder.active_at, 0
    for index in range(encoder.inputs):
        value = item_at(REAL, encoder.values_at, index).value
        each = item_at(INPUT, encoder.inputs_at, index)
        distance = value - each.usual
        if not abs(distance) > 0:
            continue
        # Most knots are whole numbers in a row, so the first guess is usually right.
        row = each.middle + int(
            min(max(distance, each.first - each.middle), each.last - each.middle)
        )
        share = 0.0
        if item_at(REAL, knots, row).value != value:
            row, left = np.int64(each.first), each.last - each.first + 1
            while left > 1:
                half = left >> 1
                row += half * (item_at(REAL, knots, row + half).value <= value)
                left -= half
            below = item_at(REAL, knots, row).value
            if row < each.last and value > below:
                share = (value - below) / (item_at(REAL, knots, row + 1).value - below)
                item_at(ACTIVE, active, count).row = row + 1
                item_at(ACTIVE, active, count).weight = share
                count += 1
        item_at(ACTIVE, active, count).row = row
        item_at(ACTIVE, active, count).weight = 1 - share
        count += 1
    encoder.active = count
