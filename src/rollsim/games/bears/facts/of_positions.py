"""What a player can see or count before moving."""

from rollsim.compiled.bits import count_bits, select
from rollsim.compiled.jit import Struct
from rollsim.engine.facts import FactList
from rollsim.games.bears.facts.table import ANIMALS, colors_of, wanted_dice
from rollsim.games.bears.rules import mechanics, takes
from rollsim.games.bears.rules.position import ALL_COLORS, ALL_COLUMNS, ANIMAL
from rollsim.games.bears.rules.richest_set import richest_set

facts = FactList()


@facts.add
def round(_setup: Struct, position: Struct) -> int:
    """the round, from 1"""
    return position.round + 1


@facts.add
def rounds_left(setup: Struct, position: Struct) -> int:
    """the number of rounds after this one; with a `target_score`, the most that may be left"""
    return setup.rounds - 1 - position.round


@facts.add
def turn(_setup: Struct, position: Struct) -> int:
    """the turn of the round, from 1, counting every player's"""
    return position.turn + 1


@facts.add
def place(setup: Struct, position: Struct) -> int:
    """the player's place in this round's turn order, from 1"""
    return mechanics.place_of(setup, position, position.seat) + 1


@facts.add
def opening(setup: Struct, position: Struct) -> bool:
    """the round is in its opening, when dice are still being added"""
    return mechanics.in_opening(setup, position)


@facts.add
def rerolling(_setup: Struct, position: Struct) -> bool:
    """the decision is a re-roll, not a take"""
    return not position.rolled


@facts.add
def pool_size(_setup: Struct, position: Struct) -> int:
    """the number of dice in the pool"""
    return count_bits(position.pool)


@facts.add
def pool_animals(_setup: Struct, position: Struct) -> int:
    """the number of animals in the pool"""
    return count_bits(position.pool & position.showing[ANIMAL])


@facts.add
def pool_wanted(setup: Struct, position: Struct) -> int:
    """the number of animals in the pool that an opponent wants: see `wanted`"""
    return count_bits(wanted_dice(setup, position))


@facts.add_with(words=ANIMALS)
def in_pool(_setup: Struct, position: Struct) -> int:
    """an animal in the pool, as in `in_pool == bear`"""
    return colors_of(position.pool & position.showing[ANIMAL])


@facts.add
def best_points(setup: Struct, position: Struct) -> int:
    """the score of the best set's number dice; the best set is the one that `greedy` would take"""
    return takes.number_points(setup, position, richest_set(setup, position))


@facts.add
def lead(setup: Struct, position: Struct) -> int:
    """the player's lead, over the best opponent if the round ended now"""
    own = rival = 0
    for seat in range(setup.players):
        total = position.totals[seat] + mechanics.round_score(setup, position, seat)
        own = select(seat == position.seat, total, own)
        rival = select(seat == position.seat, rival, max(rival, total))
    return own - rival


@facts.add
def herd(_setup: Struct, position: Struct) -> int:
    """the player's herd: the size of their claim to the Best Animal Set"""
    return position.herd[position.seat]


@facts.add
def opponent_herd(_setup: Struct, position: Struct) -> int:
    """the largest herd of an opponent"""
    return mechanics.rival_herd(position, position.seat)


@facts.add_with(words=ANIMALS)
def holds(_setup: Struct, position: Struct) -> int:
    """an animal that the player holds, as in `holds == bear`"""
    return position.penned[position.seat] & ALL_COLORS


@facts.add_with(words=ANIMALS)
def opponent_holds(setup: Struct, position: Struct) -> int:
    """an animal that an opponent holds, as in `opponent_holds == bear`"""
    kinds = 0
    for seat in range(setup.players):
        kinds |= select(seat == position.seat, 0, position.penned[seat] & ALL_COLORS)
    return kinds


@facts.add
def free_columns(setup: Struct, position: Struct) -> int:
    """the player's number of free columns; 0 in Wuppertal"""
    return count_bits(position.free[position.seat] & ALL_COLUMNS) * setup.hollandica
