"""What the network sees of a sheet between turns, as rows of its tables.

Only blank states matter to the future, and of each only the numbers that still fit there: its
*kind*. A change to anything here, or to a width, makes a new format of model.
"""

from typing import Any

import numpy as np

from rollsim.compiled import lanes
from rollsim.compiled.bits import count_bits, has_bit, select
from rollsim.compiled.jit import Struct, inline
from rollsim.compiled.structs import layout
from rollsim.games.america.rules.position import COLOR_CHANGES, DUPES, GUARDS, TURNS_PER_ROUND, WILD
from rollsim.games.america.rules.sheet_map import MAX_STATES, REGION_COUNT, SheetMap

Rows = tuple[int, ...]

STATE_WIDTH = 32
REGION_WIDTH = 128
TOP_WIDTH = 32

_KINDS = 15
_DEGREES = 8
_USUAL_DEGREE = 4
_BORDER_TYPES = 6
_ROUNDS = 12
_TIMES = _ROUNDS * TURNS_PER_ROUND
_STOCKS = 16
_SLACK = 16
_EXCESS = 6
_BLANKS = 13

# By the set of numbers that fit. Neighbors leave all six, none, or a run of up to three.
_BESIDE = [0b111 << written >> 1 & 63 for written in range(6)]
_SETS = sorted({63} | {first & second for first in _BESIDE for second in _BESIDE})
_KIND_OF = np.searchsorted(_SETS, range(64)).astype(np.int8)

# Where each family of rows starts. Those that name a state or a region come first.
_STATE = 0
_KIND = _STATE + MAX_STATES
_BORDER = _KIND + _KINDS * _DEGREES
_STATE_ROWS = _BORDER + _BORDER_TYPES * _KINDS**2

_REGION = 0
_REGION_TIME = _REGION + REGION_COUNT
_REGION_EXCESS = _REGION_TIME + 2 * _TIMES
_REGION_BLANKS = _REGION_EXCESS + (2 * _EXCESS + 1) * TURNS_PER_ROUND
_REGION_NUMBERS = _REGION_BLANKS + _BLANKS * (_ROUNDS + 1)
_TIME = _REGION_NUMBERS + 64
_STOCK = _TIME + 2 * _TIMES
_STOCK_BY_ROUND = _STOCK + 3 * _STOCKS
_STOCK_MIX = _STOCK_BY_ROUND + 3 * 4 * _ROUNDS
_SHORTFALL = _STOCK_MIX + 4**3
_SHORTFALL_AFTER_DUPES = _SHORTFALL + 2 * _SLACK + 1
_CONTEXT_ROWS = _SHORTFALL_AFTER_DUPES + 2 * _SLACK + 1

KINDS = layout(fits=(np.uint8, (1, MAX_STATES)))  # by state, the set of numbers that fit


def weights_layout(number: Any, rows_per_line: int = 1) -> Any:
    """The network's tables. Integer play keeps two rows of a matrix in each line."""
    return layout(
        states=(number, (_STATE_ROWS, STATE_WIDTH)),
        context=(number, (_CONTEXT_ROWS, REGION_WIDTH)),
        top_bias=(number, (_TIMES, TOP_WIDTH)),
        to_region=(number, (STATE_WIDTH // rows_per_line, REGION_WIDTH * rows_per_line)),
        to_top=(number, (REGION_WIDTH // rows_per_line, TOP_WIDTH * rows_per_line)),
        from_regions=(number, (1, REGION_WIDTH)),
        from_top=(number, (1, TOP_WIDTH)),
    )


def fit_to_map(weights: Struct, sheet_map: SheetMap) -> None:
    """Replace what was learned about single states and regions by its average."""
    for rows in (weights["states"][_STATE:_KIND], weights["context"][_REGION:_REGION_TIME]):
        rows[:] = rows[rows.any(axis=1)].mean(axis=0) if rows.any() else 0
    # A state adds up its borders, so on a dense map each must count for less.
    degree = np.mean([len(others) for others in sheet_map.neighbors])
    if degree > _DEGREES:
        weights["states"][_BORDER:] *= _USUAL_DEGREE / degree


@inline
def mirror(position: Struct) -> None:
    """Exchange 1 and 6, and so on, as far as the network and the rules can tell."""
    accepts = position.accepts
    for number in range(1, 4):
        accepts[number], accepts[7 - number] = accepts[7 - number], accepts[number]


@inline
def find_kinds(position: Struct, kinds: Struct) -> None:
    fits = lanes.zeros(kinds.fits)
    for number in range(6):
        fits = lanes.where_bits(position.accepts[number + 1], fits + (1 << number), fits)
    lanes.store(kinds.fits, fits)


@inline
def _kind(kinds: Struct, state: int) -> int:
    return _KIND_OF[kinds.fits[0, state]]


@inline
def state_rows(setup: Struct, blank: int, kinds: Struct, state: int) -> tuple[int, int]:
    degree = min(count_bits(setup.neighbors[state] & blank), _DEGREES - 1)
    return _STATE + state, _KIND + _kind(kinds, state) * _DEGREES + degree


@inline
def border_row(setup: Struct, blank: int, kinds: Struct, state: int, neighbor: int) -> int:
    """For two blank neighbors: their kinds, and whether they share a region or blank neighbors."""
    shared = min(count_bits(setup.neighbors[state] & setup.neighbors[neighbor] & blank), 2)
    border = 2 * shared + (setup.region_of[state] == setup.region_of[neighbor])
    return _BORDER + (border * _KINDS + _kind(kinds, state)) * _KINDS + _kind(kinds, neighbor)


@inline
def time_row(turns_left: int) -> int:
    """Whole rounds after this one, and turns in this one after the next."""
    rounds, turns = divmod(turns_left - 1, TURNS_PER_ROUND)
    return min(rounds, _ROUNDS - 1) * TURNS_PER_ROUND + turns


@inline
def region_rows(setup: Struct, position: Struct, region: int, time: int, bag: int) -> Rows:
    spaces = position.blank & setup.regions[region]
    count = count_bits(spaces)
    in_bag = bag >> region & 1
    dice = time // TURNS_PER_ROUND + in_bag
    excess = min(max(count - dice, -_EXCESS), _EXCESS) + _EXCESS
    numbers = 0
    for number in range(6):
        numbers |= select(position.accepts[number + 1] & spaces != 0, 1 << number, 0)
    return (
        _REGION + region,
        _REGION_TIME + 2 * time + in_bag,
        _REGION_EXCESS + excess * TURNS_PER_ROUND + time % TURNS_PER_ROUND,
        _REGION_BLANKS + dice * _BLANKS + min(count, _BLANKS - 1),
        _REGION_NUMBERS + numbers,
    )


@inline
def sheet_rows(position: Struct, time: int, bag: int) -> Rows:
    """What every region is told about the sheet as a whole."""
    guards, dupes = position.left[GUARDS], position.left[DUPES]
    changes = position.left[COLOR_CHANGES]
    by_round = _STOCK_BY_ROUND + time // TURNS_PER_ROUND * 12
    shortfall = count_bits(position.blank) - 2 * (time + 1)
    return (
        _TIME + 2 * time + has_bit(bag, WILD),
        _STOCK + min(guards, _STOCKS - 1),
        _STOCK + _STOCKS + min(dupes, _STOCKS - 1),
        _STOCK + 2 * _STOCKS + min(changes, _STOCKS - 1),
        by_round + min(guards, 3),
        by_round + 4 + min(dupes, 3),
        by_round + 8 + min(changes, 3),
        _STOCK_MIX + 16 * min(guards, 3) + 4 * min(dupes, 3) + min(changes, 3),
        _SHORTFALL + min(max(shortfall, -_SLACK), _SLACK) + _SLACK,
        _SHORTFALL_AFTER_DUPES + min(max(shortfall - dupes, -_SLACK), _SLACK) + _SLACK,
    )
