"""A second opinion on close turns: how each fares against a fixed sample of next rolls."""

import numpy as np

from rollsim.compiled.bits import count_bits, nth_bit
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.structs import copy_struct, layout, local
from rollsim.games.america.policies.expert.mind import TURNS, any_int, keep_turn, play_turn
from rollsim.games.america.policies.expert.network import ONE_X
from rollsim.games.america.policies.expert.search import search_turn
from rollsim.games.america.policies.power_conditions import ANY_MOVE
from rollsim.games.america.rules.position import POSITION, make_die

_CONTENDERS = 4
_CLOSE = ONE_X * 6 // 100
_DOUBT = 24  # a sample of this many rolls counts as much as the network's own opinion

_SUMS = layout(of=(np.int64, _CONTENDERS))


@routine
def look_ahead(setup: Struct, position: Struct, mind: Struct) -> None:
    """Correct the differences between the mind's best turns."""
    found, sums = local(TURNS), local(_SUMS)
    copy_struct(found, mind.turns)
    close = 0
    while close < min(found.count, _CONTENDERS) and found.value[close] <= found.value[0] + _CLOSE:
        close += 1
    if close < 2:
        return
    width, mind.width = mind.width, 1
    after = local(POSITION)
    for rank in range(close):
        sums.of[rank] = 0
        for roll in range(mind.lookahead):
            copy_struct(after, position)
            play_turn(setup, after, found, rank)
            _set_roll(after, roll)
            search_turn(setup, after, mind, any_int(ANY_MOVE), any_int(ANY_MOVE))
            sums.of[rank] += mind.turns.value[0] - found.value[rank]
    mind.width, mind.turns.count = width, 0
    for rank in range(found.count):
        value = found.value[rank]
        if rank < close:
            value += (sums.of[rank] - sums.of[0]) // (mind.lookahead + _DOUBT)
        keep_turn(mind.turns, value, found.powers[rank], found.first[rank], found.second[rank])


@inline
def _set_roll(position: Struct, index: int) -> None:
    """Each run of six rolls for every color in the bag shows every die twice."""
    size = count_bits(position.bag)
    run, within = divmod(index, 6 * size)
    number, place = divmod(within, size)
    first = nth_bit(position.bag, place)
    second = nth_bit(position.bag, (place + 1 + (number + run) % (size - 1)) % size)
    position.bag ^= 1 << first | 1 << second
    position.die = make_die(first, 1 + number)
    position.other = make_die(second, 1 + (number + place + run) % 6)
