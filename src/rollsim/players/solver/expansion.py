"""What can follow a position. This is the only part of the solver that is compiled for each game.

Values are those of the first seat, for which higher is better: its share of the win or, in solo
play, its score apart from what the tallies hold already.
"""

from collections.abc import Callable

import numpy as np

from rollsim.compiled.jit import Struct, inline
from rollsim.compiled.structs import address_of, copy_struct, layout, local, struct_at
from rollsim.engine import chance
from rollsim.engine.fields import NUMBER, read_number
from rollsim.engine.hashing import SCRAMBLER, SCRAMBLER_SIZE, WORD, key_of
from rollsim.engine.protocol import CHANCE, MOVES, OVER, Mechanics, inline_per_game, kernel_per_game
from rollsim.players.solver.status import DONE, NO_ROOM, TOO_MANY_MOVES, TOO_MANY_THROWS

MAX_THROWS = 20_000_000  # of one roll
_NEGLIGIBLE_PROBABILITY = 1e-13
MERGE_SLOTS = 1 << 22

TALLY = layout(number=NUMBER, worth=np.float64)
# All that tells positions apart, and what their tallies are worth.
IDENTITY = layout(
    scramblers_at=np.int64,
    words=np.int64,
    tallies_at=np.int64,
    tally_count=np.int64,
    sign=np.float64,  # -1 where a lower score is better
)
# A step to a position whose value is not known yet. Its weight is a probability or, for a move,
# what the move adds to the tallies.
EDGE = layout(target=np.int64, weight=np.float64)
_TALLY_SIZE, EDGE_SIZE = TALLY.size, EDGE.size
# For merging throws: a hash table of edges. A slot counts only while it has the current stamp.
SLOT = layout(stamp=np.uint32, edge=np.int32)
EXPANSION = layout(
    identity=IDENTITY,
    seats=np.int64,
    opening_at=np.int64,
    edges_at=np.int64,
    positions_at=np.int64,  # one for each edge
    room=np.int64,  # for edges
    slots_at=np.int64,
    slot_mask=np.int64,
    stamp=np.uint32,
    count=np.int64,
    steps=np.int64,  # moves and throws tried so far
    side=np.float64,  # 1 if the first seat moves, -1 if the second does, and 0 for chance
    settled=np.float64,  # what the steps without edges are worth
    has_exit=np.bool_,  # whether there are such steps
)


@inline
def tally_worth(identity: Struct, position: int) -> float:
    worth = 0.0
    for index in range(identity.tally_count):
        tally = struct_at(TALLY, identity.tallies_at + _TALLY_SIZE * index)
        worth += tally.worth * read_number(position, tally.number)
    return worth


@inline
def joined(side: float, settled: float, weight: float, value: float) -> float:
    """What a position's steps are worth, with one more among them."""
    if side == 0:
        return settled + weight * value
    return side * max(side * settled, side * (weight + value))


@inline_per_game
def _final_value(game: Mechanics) -> Callable[..., float]:
    def final_value(setup: Struct, position: Struct, out: Struct) -> float:
        if out.seats == 1:
            score = out.identity.sign * game.score(setup, position, 0)
            return score - tally_worth(out.identity, address_of(position))
        lead = game.utility(setup, position, 0) - game.utility(setup, position, 1)
        return 1.0 if lead > 0 else 0.5 if lead == 0 else 0.0

    return final_value


@kernel_per_game
def expansion_kernel(game: Mechanics) -> Callable[..., int]:
    final_value, size = _final_value(game), game.POSITION.size
    words = size // 8

    def expand(setup: Struct, position: Struct, out: Struct) -> int:
        identity, moves, throw = out.identity, local(MOVES), local(chance.THROW)
        # Tallies start again in each position, so that a long line of play cannot overflow them.
        for index in range(words if identity.tally_count else 0):
            mask = struct_at(SCRAMBLER, identity.scramblers_at + SCRAMBLER_SIZE * index).mask
            word = struct_at(WORD, address_of(position) + 8 * index)
            word.value = (
                word.value & mask | struct_at(WORD, out.opening_at + 8 * index).value & ~mask
            )
        before, seat = tally_worth(identity, address_of(position)), game.to_move(setup, position)
        side = out.side = 0.0 if seat == CHANCE else 1.0 - 2 * seat
        settled, count, tried, moves.count = 0.0, 0, 0, 0
        if seat == CHANCE:
            chance.first_throw(throw)
            out.stamp += 1
        elif game.list_every_move(setup, position, moves):
            settled = -side * np.inf
        else:
            return TOO_MANY_MOVES
        is_more, out.has_exit, first_odds = True, False, 0.0
        while is_more:
            if count == out.room:
                return NO_ROOM
            after = struct_at(game.POSITION, out.positions_at + size * count)
            copy_struct(after, position)
            tried, weight = tried + 1, 0.0
            if seat == CHANCE:
                game.throw_dice(setup, after, throw)
                # Weights are in units of the first throw. Most are then 1, and add up exactly.
                odds = chance.odds_against(throw)
                first_odds = first_odds or odds
                weight = first_odds / odds
                # Dice that are rolled again and again are followed only as far as it matters.
                is_cut_short = throw.count > chance.MAX_DICE and 1 / odds > _NEGLIGIBLE_PROBABILITY
                if is_cut_short or tried > MAX_THROWS:
                    return TOO_MANY_THROWS
                is_more = chance.next_throw(throw)
            else:
                game.apply_listed(setup, after, moves.moves[tried - 1])
                is_more = tried < moves.count
            gain = tally_worth(identity, address_of(after)) - before
            if seat == CHANCE:
                settled += weight * gain
            else:
                weight = gain
            if game.to_move(setup, after) == OVER:
                settled = joined(side, settled, weight, final_value(setup, after, out))
                out.has_exit = True
                continue
            key = key_of(address_of(after), identity.scramblers_at, words)
            if seat == CHANCE and _merge(out, count, key, weight):
                continue
            edge = struct_at(EDGE, out.edges_at + EDGE_SIZE * count)
            edge.target, edge.weight, count = key, weight, count + 1
        if seat == CHANCE:
            settled /= first_odds
            for index in range(count):
                struct_at(EDGE, out.edges_at + EDGE_SIZE * index).weight /= first_odds
        out.count, out.settled, out.steps = count, settled, out.steps + tried
        return DONE

    return expand


@inline
def _merge(out: Struct, count: int, key: int, probability: float) -> bool:
    """Add a throw to an earlier one with the same result, or else note it as the next edge."""
    # The table starts small, to stay in the processor's cache. Growing forgets the earlier edges.
    if 2 * count > out.slot_mask:
        if out.slot_mask + 1 == MERGE_SLOTS:
            return False
        out.slot_mask, out.stamp = 2 * out.slot_mask + 1, out.stamp + 1
    place = key
    while True:
        slot = struct_at(SLOT, out.slots_at + 8 * (place & out.slot_mask))
        if slot.stamp != out.stamp:
            slot.stamp, slot.edge = out.stamp, count
            return False
        edge = struct_at(EDGE, out.edges_at + EDGE_SIZE * slot.edge)
        if edge.target == key:
            edge.weight += probability
            return True
        place = (place & out.slot_mask) + 1
