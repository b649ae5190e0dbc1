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
from rollsim.engine.protocol import CHANCE, MOVES, OVER, Mechanics, inline_per_game, kernel_per_game
from rollsim.players.solver.table import WORD, key_of

DONE, NO_ROOM, TOO_MANY_MOVES, TOO_MANY_THROWS = range(4)
MAX_THROWS = 20_000_000  # of one roll
_NEGLIGIBLE_ODDS = 1e13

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
EXPANSION = layout(
    identity=IDENTITY,
    seats=np.int64,
    opening_at=np.int64,
    edges_at=np.int64,
    positions_at=np.int64,  # one for each edge
    room=np.int64,  # for edges
    seen_at=np.int64,  # scratch for merging throws: by slot, an index among the edges
    seen_mask=np.int64,
    count=np.int64,
    steps=np.int64,  # moves and throws tried so far
    aim=np.float64,  # 1 if the first seat moves, -1 if the second does, and 0 for chance
    settled=np.float64,  # what the steps without edges are worth
    has_exit=np.bool_,  # whether there are such steps
)


@inline
def tally_worth(identity: Struct, position: int) -> float:
    worth = 0.0
    for index in range(identity.tally_count):
        tally = struct_at(TALLY, identity.tallies_at + 16 * index)
        worth += tally.worth * read_number(position, tally.number)
    return worth


@inline
def joined(aim: float, settled: float, weight: float, value: float) -> float:
    """What a position's steps are worth, with one more among them."""
    if aim == 0:
        return settled + weight * value
    return aim * max(aim * settled, aim * (weight + value))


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
            mask = struct_at(WORD, identity.scramblers_at + 24 * index).value
            word = struct_at(WORD, address_of(position) + 8 * index)
            word.value = (
                word.value & mask | struct_at(WORD, out.opening_at + 8 * index).value & ~mask
            )
        before, seat = tally_worth(identity, address_of(position)), game.to_move(setup, position)
        aim = out.aim = 0.0 if seat == CHANCE else 1.0 - 2 * seat
        settled, count, tried, moves.count = 0.0, 0, 0, 0
        if seat == CHANCE:
            chance.first_throw(throw)
        elif game.list_every_move(setup, position, moves):
            settled = -aim * np.inf
        else:
            return TOO_MANY_MOVES
        is_more, out.has_exit = True, False
        while is_more:
            if count == out.room:
                return NO_ROOM
            after = struct_at(game.POSITION, out.positions_at + size * count)
            copy_struct(after, position)
            tried, weight = tried + 1, 0.0
            if seat == CHANCE:
                game.throw_dice(setup, after, throw)
                weight = 1 / chance.odds_against(throw)
                # Dice that are rolled again and again are followed only as far as it matters.
                is_cut_short = throw.count > chance.MAX_DICE and weight * _NEGLIGIBLE_ODDS > 1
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
                settled = joined(aim, settled, weight, final_value(setup, after, out))
                out.has_exit = True
                continue
            key = key_of(address_of(after), identity.scramblers_at, words)
            if seat == CHANCE and _merge(out, count, key, weight):
                continue
            edge = struct_at(EDGE, out.edges_at + 16 * count)
            edge.target, edge.weight, count = key, weight, count + 1
        out.count, out.settled, out.steps = count, settled, out.steps + tried
        return DONE

    return expand


@inline
def _merge(out: Struct, count: int, key: int, probability: float) -> bool:
    """Add a throw to an earlier one with the same result, or else note it as the next edge.

    A miss only costs time, so each key has one slot, and old slots are never cleared.
    """
    slot = struct_at(WORD, out.seen_at + 8 * (key & out.seen_mask))
    if slot.value < count:
        edge = struct_at(EDGE, out.edges_at + 16 * slot.value)
        if edge.target == key:
            edge.weight += probability
            return True
    slot.value = count
    return False
