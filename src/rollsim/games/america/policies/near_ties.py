"""How a seat at a table breaks near-ties: by a small random nudge to the worth of each move.

All seats get the same dice. Copies of a policy that never differed would split every win, and any
rival would gain just by playing otherwise. A nudge depends only on the seat's own stream, the turn
and the move, so a policy that is asked twice gives the same answer.
"""

from rollsim.compiled.dice import draw
from rollsim.compiled.jit import Struct, inline


@inline
def turn_key(position: Struct) -> int:
    return draw(draw(position.stream, 0), position.turn)


@inline
def faded(setup: Struct, position: Struct, widest: int) -> int:
    """How far apart two nudges can be now. The last turn is left to the tie-break on powers."""
    return widest * (setup.turns - 1 - position.turn) // setup.turns


@inline
def nudge(chance: int, width: int) -> int:
    """Turn 64 random bits, or lanes of them, into a nudge of up to half the width either way."""
    return (chance >> 56) * width >> 8
