"""Rolling Bears as `engine.protocol.Mechanics`.

A turn is a choice of dice (but not in the opening), their roll, and a take. Scoring a round and
clearing the boards is a step of chance that rolls nothing.
"""

import numpy as np

from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import count_bits, nth_bit, wide, without_lowest
from rollsim.compiled.dice import draw
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.structs import layout, local
from rollsim.engine.chance import next_die
from rollsim.engine.protocol import CHANCE, MAX_MOVES, OVER, add_move, already_canonical, as_listed
from rollsim.games.bears.rules import mechanics, takes
from rollsim.games.bears.rules import position as packed
from rollsim.games.bears.rules.reroll_sample import add_rerolls
from rollsim.games.bears.rules.sets import MAX_SETS, list_all_sets
from rollsim.games.bears.rules.shapes import LEGAL

SETUP, POSITION = packed.SETUP, packed.POSITION
FAMILIES = 1
CHANCE_FIELDS: tuple[str, ...] = ("rolls", "stream", "policy_key")
TALLIES: tuple[str, ...] = ()
_NO_ROLL = -1
_STREAMS_A_ROUND = 126  # This must never change, as a seed's games depend on it.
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
def _pick_up(setup: Struct, position: Struct) -> int:
    """The dice to roll. At the end of a round, score it instead, and give NO_ROLL."""
    if mechanics.in_opening(setup, position):
        return mechanics.opening_dice(setup, position.turn)
    if position.picked_up:
        dice, position.picked_up = position.picked_up & packed.ALL_DICE, 0
        return dice
    mechanics.finish_round(setup, position)
    seed_policies(position, position.policy_key)
    return _NO_ROLL


@inline
def roll(setup: Struct, position: Struct, dice_key: int) -> None:
    dice = _pick_up(setup, position)
    if dice != _NO_ROLL:
        mechanics.roll(position, dice, draw(dice_key, position.round))


@inline
def throw_dice(setup: Struct, position: Struct, throw: Struct) -> None:
    """The dice come in the order of their numbers, which is by color."""
    dice = _pick_up(setup, position)
    if dice != _NO_ROLL:
        for die in each_bit(dice):
            mechanics.land(position, die, next_die(throw, 6) - 1)
        position.rolled = True


@inline
def apply(setup: Struct, position: Struct, move: int) -> bool:
    if mechanics.fault(setup, position, move) != LEGAL:
        return False
    if not position.rolled and to_move(setup, position) != position.seat:
        return False
    apply_listed(setup, position, move)
    return True


@inline
def apply_listed(setup: Struct, position: Struct, move: int) -> None:
    if position.rolled:
        mechanics.apply_take(setup, position, move)
        seed_policies(position, position.policy_key)
    else:
        position.picked_up = move | packed.IN_HAND


@routine
def list_moves(setup: Struct, position: Struct, _family: int, moves: Struct) -> None:
    """Every set, with its new colors in each run of free columns; or a sample of the re-rolls."""
    if not position.rolled:
        add_rerolls(setup, position, moves)
        return
    sets = local(_SETS).sets
    for take in sets[: list_all_sets(setup, position, sets)]:
        new = count_bits(mechanics.new_colors(setup, position, take))
        free = wide(position.free[position.seat])
        for _ in range(1 + (count_bits(free) - new if new else 0)):
            add_move(moves, takes.with_columns_from(setup, position, take, free))
            free = without_lowest(free)


@routine
def list_every_move(setup: Struct, position: Struct, moves: Struct) -> bool:
    """Every set with every choice of columns. Re-rolls are too many, and stay a sample."""
    if not position.rolled:
        add_rerolls(setup, position, moves)
        return False
    sets, free = local(_SETS).sets, wide(position.free[position.seat])
    is_complete = True
    for take in sets[: list_all_sets(setup, position, sets)]:
        colors, ways = mechanics.new_colors(setup, position, take), 1
        for taken in range(count_bits(colors)):
            ways *= count_bits(free) - taken
        if moves.count + ways > MAX_MOVES - MAX_SETS:
            ways, is_complete = 1, False
        for way in range(ways):
            move, left, rest = take, free, way
            for color in each_bit(colors):
                rest, place = divmod(rest, count_bits(left))
                column = nth_bit(left, place)
                move, left = move | packed.column_choice(color, column), left ^ 1 << column
            add_move(moves, move)
    return is_complete


@inline
def score(_setup: Struct, position: Struct, seat: int) -> int:
    return position.totals[seat]


utility = score
