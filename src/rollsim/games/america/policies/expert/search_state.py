"""The struct in which `expert` keeps its settings, its working space and its findings."""

import numpy as np

from rollsim.compiled import top_k
from rollsim.compiled.bits import count_bits, select
from rollsim.compiled.dice import draw
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.structs import copy_struct, layout, struct_at
from rollsim.engine.protocol import NO_MOVE
from rollsim.games.america.policies import near_ties
from rollsim.games.america.policies.action_masks import CONDITIONS
from rollsim.games.america.policies.expert.network import BASE, NETWORK, evaluate, set_base
from rollsim.games.america.rules.mechanics import LEGAL, apply_move, fault
from rollsim.games.america.rules.position import FULL_BAG, OTHER_DIE

MAX_MOVES = 320  # of one die: every state, plain, guarded and crossed out, and some dupes
MAX_TURNS = 64
MOVE_BITS = 18


# Both lists have a spare place, for whatever an insertion pushes out.
# Moves of one die, best first. An entry is a value with the move in its low bits.
# `which` is 0 or OTHER_DIE, and `mask` holds the legal spendings that are on offer.
MOVES = layout(entries=(np.int64, MAX_MOVES + 1), count=np.int64, which=np.int64, mask=np.int64)

# Whole turns, best first, with values in units of ONE_X. `first` carries OTHER_DIE if it resolves
# `position.other`. `second` is NO_MOVE where only one die was waiting.
TURNS = layout(
    value=(np.int64, MAX_TURNS + 1),
    first=(np.int64, MAX_TURNS + 1),
    second=(np.int64, MAX_TURNS + 1),
    powers=(np.int64, MAX_TURNS + 1),
    count=np.int64,
)

SEARCH_STATE = layout(
    base=BASE,
    conditions=CONDITIONS,
    network=np.int64,  # the address of a NETWORK struct
    entry=np.int64,  # the address of the compiled `think`
    address=np.int64,  # of this struct
    width=np.int64,  # how many candidates the search keeps, from 1
    mirrors=np.int64,  # whether close turns are valued on the mirrored sheet too
    lookahead=np.int64,  # the fewest next rolls that it tries for the best of them
    near_tie=np.int64,  # the widest gap that chance may overturn; 0 in solo play
    die_mask=np.int64,
    other_mask=np.int64,
    turns=TURNS,
    # `valued[i]` has bit j where move i of the first die and move j of the other have been paired.
    pairs=layout(valued=(np.int64, 64), best_guess=np.int64),
)


@inline
def begin_turn(setup: Struct, position: Struct, search: Struct) -> None:
    """Make this the base sheet, to be valued as at the end of its turn."""
    network, turns_left = struct_at(NETWORK, search.network), setup.turns - position.turn - 1
    bag = select(count_bits(position.bag) < 2, FULL_BAG, position.bag)
    set_base(network, setup, search.base, position, turns_left, bag)


@inline
def sheet_value(setup: Struct, position: Struct, search: Struct) -> int:
    """The value of `search.base`, or of a sheet that moves have made from it."""
    return evaluate(struct_at(NETWORK, search.network), setup, search.base, position)


@inline
def nudge(setup: Struct, position: Struct, search: Struct, die: int, move: int) -> int:
    """What chance adds to the value of a move, whichever die is played first."""
    chance = draw(near_ties.turn_key(position), die << MOVE_BITS | move & ~OTHER_DIE)
    return near_ties.nudge(chance, near_ties.faded(setup, position, search.near_tie))


@inline
def make_entry(value: int, move: int) -> int:
    return value << MOVE_BITS | move


@inline
def value_in(entry: int) -> int:
    return entry >> MOVE_BITS


@inline
def move_in(entry: int) -> int:
    return entry & (1 << MOVE_BITS) - 1


@inline
def keep_move(moves: Struct, entry: int, limit: int) -> None:
    """Insert an entry in order; past the limit, the worst is dropped."""
    top_k.insert((moves.entries,), moves.count, (entry,), top_k.LOWEST_FIRST)
    moves.count = min(moves.count + 1, limit)


@routine
def is_legal(setup: Struct, position: Struct, move: int) -> bool:
    return fault(setup, position, move) == LEGAL


@routine
def try_move(setup: Struct, position: Struct, move: int, after: Struct) -> None:
    """Make `after` the position that a move leads to."""
    copy_struct(after, position)
    apply_move(setup, after, move)


@inline
def powers_spent(before: Struct, after: Struct) -> int:
    spent = 0
    for power in range(3):
        spent += before.left[power] - after.left[power]
    return spent


@routine
def keep_turn(turns: Struct, value: int, powers: int, first: int, second: int) -> None:
    """Insert a turn in order of value and then, as the tie-break goes, of powers spent."""
    columns = turns.value, turns.powers, turns.first, turns.second
    top_k.insert(columns, turns.count, (value, powers, first, second), top_k.LOWEST_FIRST, 2)
    turns.count = min(turns.count + 1, MAX_TURNS)


@inline
def play_turn(setup: Struct, position: Struct, turns: Struct, rank: int) -> None:
    """Make the moves of one of the turns found for this position."""
    apply_move(setup, position, turns.first[rank])
    if turns.second[rank] != NO_MOVE:
        apply_move(setup, position, turns.second[rank])
