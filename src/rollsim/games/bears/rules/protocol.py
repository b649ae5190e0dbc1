"""Rolling Bears as `engine.protocol.Mechanics`.

A turn is a choice of dice (but not in the opening), their roll, and a take. Scoring a round and
clearing the boards is a step of chance that rolls nothing.
"""

import numpy as np

from rollsim.compiled.bits import count_bits, wide, without_lowest
from rollsim.compiled.dice import draw
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.structs import layout, local
from rollsim.engine.protocol import CHANCE, OVER, add_move, already_canonical, as_listed
from rollsim.games.bears.rules import mechanics, takes
from rollsim.games.bears.rules import position as packed
from rollsim.games.bears.rules.reroll_sample import add_rerolls
from rollsim.games.bears.rules.sets import MAX_SETS, list_all_sets
from rollsim.games.bears.rules.shapes import LEGAL

SETUP, POSITION = packed.SETUP, packed.POSITION
FAMILIES = 1
_STREAMS_A_ROUND = 126  # fixed for good, as a seed's games depend on it
_SETS = layout(sets=(np.int64, MAX_SETS + 1))

start, precedence, canonicalize = mechanics.start_round, as_listed, already_canonical


@inline
def seed_policies(position: Struct, key: int) -> None:
    """A stream for each turn: what one policy draws cannot shift another's choices."""
    position.policy_key = key
    beyond = (position.turn >= _STREAMS_A_ROUND) << 32
    position.stream = draw(key, position.round * _STREAMS_A_ROUND + position.turn + beyond)


@inline
def to_move(setup: Struct, position: Struct) -> int:
    if position.rolled:
        return position.seat
    if position.picked_up or mechanics.round_is_over(setup, position):
        return CHANCE
    if mechanics.in_opening(setup, position):
        return OVER if position.game_is_over else CHANCE
    return position.seat


@inline
def roll(setup: Struct, position: Struct, dice_key: int) -> None:
    if mechanics.in_opening(setup, position):
        dice = mechanics.opening_dice(setup, position.turn)
    elif position.picked_up:
        dice, position.picked_up = position.picked_up & packed.ALL_DICE, 0
    else:
        mechanics.finish_round(setup, position)
        seed_policies(position, position.policy_key)
        return
    mechanics.roll(position, dice, draw(dice_key, position.round))


@inline
def apply(setup: Struct, position: Struct, move: int) -> bool:
    if mechanics.fault(setup, position, move) != LEGAL:
        return False
    if position.rolled:
        mechanics.apply_take(setup, position, move)
        seed_policies(position, position.policy_key)
    elif to_move(setup, position) == position.seat:
        position.picked_up = move | packed.IN_HAND
    else:
        return False
    return True


@routine
def list_moves(setup: Struct, position: Struct, _family: int, moves: Struct) -> None:
    """Every set, with its new colors in each run of free columns; or a sample of the re-rolls."""
    if not position.rolled:
        add_rerolls(setup, position, moves)
        return
    sets = local(_SETS).sets
    for take in sets[: list_all_sets(setup, position, sets)]:
        new, free = (
            count_bits(mechanics.new_colors(setup, position, take)),
            wide(position.free[position.seat]),
        )
        for _ in range(1 + (count_bits(free) - new if new else 0)):
            add_move(moves, takes.with_columns_from(setup, position, take, free))
            free = without_lowest(free)


@inline
def score(_setup: Struct, position: Struct, seat: int) -> int:
    return position.totals[seat]


utility = score
