"""The facts of Rolling Bears. A decision is a re-roll or a take."""

from rollsim.compiled.bits import count_bits, select
from rollsim.compiled.jit import Struct, inline
from rollsim.engine.facts import Vocabulary
from rollsim.games.bears.rules import mechanics, takes
from rollsim.games.bears.rules.position import ANIMAL

FACTS = Vocabulary(__name__)


@inline
def _dice(position: Struct, move: int) -> int:
    return mechanics.dice_of_set(position, move) if position.rolled else move


@FACTS.add
def round(_setup: Struct, position: Struct) -> int:
    """the round, from 1"""
    return position.round + 1


@FACTS.add
def turn(_setup: Struct, position: Struct) -> int:
    """the turn of the round, from 1, counting every player's"""
    return position.turn + 1


@FACTS.add
def rerolling(_setup: Struct, position: Struct) -> bool:
    """the decision is a re-roll, not a take"""
    return not position.rolled


@FACTS.add
def pool_size(_setup: Struct, position: Struct) -> int:
    """the dice in the pool"""
    return count_bits(position.pool)


@FACTS.add
def lead(setup: Struct, position: Struct) -> int:
    """the player's points less the best opponent's, if the round ended now"""
    own = rival = 0
    for seat in range(setup.players):
        total = position.totals[seat] + mechanics.round_score(setup, position, seat)
        own = select(seat == position.seat, total, own)
        rival = select(seat == position.seat, rival, max(rival, total))
    return own - rival


@FACTS.add
def size(_setup: Struct, position: Struct, move: int) -> int:
    """the dice that the move takes or re-rolls"""
    return takes.size_of(move) if position.rolled else count_bits(move)


@FACTS.add
def animals(_setup: Struct, position: Struct, move: int) -> int:
    """the animals among them"""
    return count_bits(_dice(position, move) & position.showing[ANIMAL])


@FACTS.add
def points(setup: Struct, position: Struct, move: int) -> int:
    """what a take's number dice add, with the color bonus; 0 for a re-roll"""
    return takes.number_points(setup, position, move) if position.rolled else 0


@FACTS.add
def run(_setup: Struct, position: Struct, move: int) -> bool:
    """the move takes a running set"""
    return position.rolled and takes.is_running(move)
