"""A second opinion on close turns: how each fares against a fixed sample of next rolls."""

import numpy as np

from rollsim.core.bits import count_bits, nth_bit
from rollsim.core.jit import Record, inline, routine
from rollsim.core.native import copy_record, layout, local
from rollsim.games.america.expert.mind import TURNS, any_int, keep_turn, play_turn
from rollsim.games.america.expert.network import ONE_X
from rollsim.games.america.expert.search import search_turn
from rollsim.games.america.power_conditions import ANY_MOVE
from rollsim.games.america.state import POSITION, make_die

_CONTENDERS = 4
_CLOSE = ONE_X * 6 // 100
_DOUBT = 24  # a sample of this many rolls counts as much as the network's own opinion

_SUMS = layout(of=(np.int64, _CONTENDERS))


@routine
def look_ahead(board: Record, position: Record, mind: Record) -> None:
    """Correct the differences between the mind's best turns."""
    found, sums = local(TURNS), local(_SUMS)
    copy_record(found, mind.turns)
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
            copy_record(after, position)
            play_turn(board, after, found, rank)
            _set_roll(after, roll)
            search_turn(board, after, mind, any_int(ANY_MOVE), any_int(ANY_MOVE))
            sums.of[rank] += mind.turns.value[0] - found.value[rank]
    mind.width, mind.turns.count = width, 0
    for rank in range(found.count):
        value = found.value[rank]
        if rank < close:
            value += (sums.of[rank] - sums.of[0]) // (mind.lookahead + _DOUBT)
        keep_turn(mind.turns, value, found.powers[rank], found.first[rank], found.second[rank])


@inline
def _set_roll(position: Record, index: int) -> None:
    """Each run of six rolls for every color in the bag shows every die twice."""
    size = count_bits(position.bag)
    run, within = divmod(index, 6 * size)
    number, place = divmod(within, size)
    first = nth_bit(position.bag, place)
    second = nth_bit(position.bag, (place + 1 + (number + run) % (size - 1)) % size)
    position.bag ^= 1 << first | 1 << second
    position.die = make_die(first, 1 + number)
    position.other = make_die(second, 1 + (number + place + run) % 6)
