"""A game of Rolling America as plain structs, and dice and moves as integers."""

from functools import lru_cache

import numpy as np

from rollsim.compiled.bits import as_int64
from rollsim.compiled.jit import Struct, inline
from rollsim.compiled.structs import layout, new_struct, new_structs
from rollsim.engine.table import Rules
from rollsim.games.america.rules.options import POWERS
from rollsim.games.america.rules.sheet_map import MAX_STATES, REGION_COUNT, SheetMap

WILD = REGION_COUNT  # the seventh die; its region is the whole map
FULL_BAG = (1 << WILD + 1) - 1
TURNS_PER_ROUND = 3
GUARDS, DUPES, COLOR_CHANGES = range(3)  # indices into `powers` and `left`, as in POWERS
USES_GUARD, USES_DUPE, USES_COLOR_CHANGE = 1 << GUARDS, 1 << DUPES, 1 << COLOR_CHANGES

# CLASHES[written, other] is all ones where the two may not be neighbors. 0 clashes with none.
CLASHES = np.array([[-(a * b > 0 and abs(a - b) > 1) for b in range(8)] for a in range(8)])

# The map and the rule options: constant during a game. Sets of states are bits.
SETUP = layout(
    clashes=(np.int64, CLASHES.shape),  # here, as the game loop has this address at hand
    neighbors=(np.int64, MAX_STATES),
    regions=(np.int64, WILD + 1),  # never the last field, as it is read as eight lanes
    cross_regions=(np.int64, WILD + 1),  # where a die that fits nowhere must cross out a state
    region_of=(np.int64, MAX_STATES),
    size=np.int64,
    turns=np.int64,
    powers=(np.int64, 3),
    guard_covers_dupe=np.bool_,
    wild_dupe_splits=np.bool_,
    voluntary_x=np.bool_,
)

# All that a player sees. It holds nothing about coming dice.
POSITION = layout(
    # By number, 1 to 6: states, blank or not, where no neighbor clashes. All states at 0.
    accepts=(np.int64, 8),
    numbers=(np.int8, MAX_STATES),  # 0 where none is written
    blank=np.int64,
    crossed=np.int64,
    guarded=np.int64,
    left=(np.int64, 3),
    turn=np.int64,  # turns finished
    bag=np.int64,  # colors not yet drawn this round
    die=np.int64,  # the next die to resolve, or NO_DIE between turns
    other=np.int64,  # the turn's other die while both wait, or NO_DIE
    stream=np.int64,  # the policy's own chance
    lead=np.int64,  # over the rivals as the turn began, if a fact reads it
)

NO_DIE = 0

# A move is the sum of these parts: a first state (bits 0-5), a second (bits 6-11), and flags.
SKIP = 0
WRITE = 1 << 12
CROSS = 1 << 13
DUPE = 1 << 14  # with WRITE
GUARD = 1 << 15
GUARD_SECOND = 1 << 16
OTHER_DIE = 1 << 17  # resolves `other` first


@inline
def make_die(color: int, number: int) -> int:
    return color << 3 | number


@inline
def color_of(die: int) -> int:
    return die >> 3 & 7  # The mask spares every lookup a check for a negative index.


@inline
def number_of(die: int) -> int:
    return die & 7


@inline
def first_state(move: int) -> int:
    return move & 63


@inline
def second_state(move: int) -> int:
    return move >> 6 & 63


@inline
def dupe_move(first: int, second: int) -> int:
    return WRITE | DUPE | second << 6 | first


def make_setup(rules: Rules, _players: int = 1) -> Struct:
    """The SETUP struct for resolved rules."""
    setups = new_structs(SETUP, 1)
    setups[:] = _map_setup(rules["map"])
    setup = setups[0]
    setup["turns"] = rules["rounds"] * TURNS_PER_ROUND
    setup["powers"] = [rules[power] for power in POWERS]
    setup["cross_regions"] = setup["regions"]
    if rules["unplaceable_wild"] == "skip":
        setup["cross_regions"][WILD] = 0
    for option in ("guard_covers_dupe", "wild_dupe_splits", "voluntary_x"):
        setup[option] = rules[option]
    return setup


@lru_cache(maxsize=64)
def _map_setup(sheet_map: SheetMap) -> np.ndarray:
    setup = new_struct(SETUP)
    size = setup["size"] = len(sheet_map.states)
    setup["region_of"][:size] = sheet_map.region_of
    for state, region in enumerate(sheet_map.region_of):
        setup["neighbors"][state] = as_int64(sum(1 << n for n in sheet_map.neighbors[state]))
        setup["regions"][[region, WILD]] |= as_int64(1 << state)
    setup["clashes"] = CLASHES
    return np.array([setup])
