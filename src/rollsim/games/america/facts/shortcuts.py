"""What is plain from a position at a glance, so that habits need not list or read it."""

from rollsim.compiled.bits import select
from rollsim.compiled.jit import Struct, inline
from rollsim.games.america.facts import of_moves, of_positions
from rollsim.games.america.facts.sheet import killed
from rollsim.games.america.rules import mechanics
from rollsim.games.america.rules.position import NO_DIE

_NAMES = [fact.name for fact in (*of_positions.facts, *of_moves.facts)]


def _bits(*names: str) -> int:
    return sum(1 << _NAMES.index(name) for name in names)


_GUARD, _DUPE, _COLOR_CHANGE = _bits("guard"), _bits("dupe", "adjacent"), _bits("color_change")
_POWER, _CROSS, _SKIP, _DEAD = _bits("power"), _bits("cross"), _bits("skip"), _bits("dead")
_KILLS, _BLOCKS = _bits("kills"), _bits("blocks_other")
_GUARDING, _DUPING, _CHANGING = 0b10101010, 0b11001100, 0b11110000  # sets of families


@inline
def affordable(_setup: Struct, position: Struct) -> int:
    """The families of moves that need no power which has run out."""
    families = 1
    for power in range(3):
        families |= select(position.left[power] > 0, families << (1 << power), 0)
    return families


@inline
def zero_facts(setup: Struct, position: Struct, families: int) -> int:
    """Some of the facts that are 0 for every move of these families, as bits."""
    may_cross = (families & 1 != 0) & (mechanics.crossable(setup, position, position.die) != 0)
    may_guard = families & _GUARDING != 0
    return (
        select(may_guard, 0, _GUARD)
        | select(families & _DUPING != 0, 0, _DUPE)
        | select(families & _CHANGING != 0, 0, _COLOR_CHANGE)
        | select(families != 1, 0, _POWER)
        | select(may_cross, 0, _CROSS)
        | select(may_cross | may_guard, 0, _DEAD)
        | select(mechanics.may_skip(setup, position, position.die), 0, _SKIP)
        | select(killed(position, 0, -1) != 0, 0, _KILLS)
        | select(position.other != NO_DIE, 0, _BLOCKS)
    )
