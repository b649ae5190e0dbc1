"""What a player can see or count about a move that is not yet made.

A fact is read for a thousand dupes in a row, so it has no loop over the move's states, and keeps
apart what depends on the position alone.
"""

from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import count_bits, has_bit, select
from rollsim.compiled.jit import Struct, inline
from rollsim.engine.facts import FactList
from rollsim.games.america.facts.sheet import (
    COLORS,
    STATES,
    alive,
    dice_to_come,
    fitting_counts,
    killed,
    roomy,
)
from rollsim.games.america.rules import mechanics
from rollsim.games.america.rules import position as packed
from rollsim.games.america.rules.position import CROSS, DUPE, GUARD, GUARD_SECOND, WRITE, number_of

facts = FactList()


def _spent(power: int) -> list[int]:
    return [family >> power & 1 for family in range(8)]


@inline
def _states(move: int) -> tuple[int, int]:
    """Both copies of a dupe, or else the one state twice."""
    first = packed.first_state(move)
    return first, select(move & DUPE != 0, packed.second_state(move), first)


@inline
def _unless_skip(move: int, value: int) -> int:
    return select(move == packed.SKIP, 0, value)


@inline
def _filled(move: int) -> int:
    first, second = _states(move)
    return _unless_skip(move, 1 << first | 1 << second)


@inline
def _bound(setup: Struct, move: int) -> int:
    """The neighbors that a move's numbers restrict."""
    first = select(move & (WRITE | GUARD) == WRITE, setup.neighbors[packed.first_state(move)], 0)
    is_open = move & (DUPE | GUARD_SECOND) == DUPE
    return first | select(is_open, setup.neighbors[packed.second_state(move)], 0)


@inline
def _most_neighbors(setup: Struct, move: int, among: int) -> int:
    first, second = _states(move)
    most = max(
        count_bits(setup.neighbors[first] & among), count_bits(setup.neighbors[second] & among)
    )
    return _unless_skip(move, most)


@inline
def _numbers_fitting(position: Struct, state: int) -> int:
    ones, twos, fours = fitting_counts(position)
    return ones >> state & 1 | (twos >> state & 1) << 1 | (fours >> state & 1) << 2


@inline
def _surplus_of(setup: Struct, position: Struct, state: int) -> int:
    color = setup.region_of[state] & 7
    return count_bits(position.blank & setup.regions[color]) - dice_to_come(setup, position, color)


@facts.add_with(by_family=_spent(packed.GUARDS))
def guard(_setup: Struct, _position: Struct, move: int) -> bool:
    """the move spends a guard"""
    return move & (GUARD | GUARD_SECOND) != 0


@facts.add_with(by_family=_spent(packed.DUPES))
def dupe(_setup: Struct, _position: Struct, move: int) -> bool:
    """the move spends a dupe"""
    return move & DUPE != 0


@facts.add_with(by_family=_spent(packed.COLOR_CHANGES))
def color_change(setup: Struct, position: Struct, move: int) -> bool:
    """the move spends a color change"""
    return mechanics.changes_color(setup, position.die, move)


@facts.add_with(by_family=[0] + [1] * 7)
def power(setup: Struct, position: Struct, move: int) -> bool:
    """the move spends a power, of any kind"""
    return guard(setup, position, move) or move & DUPE != 0 or color_change(setup, position, move)


@facts.add
def cross(_setup: Struct, _position: Struct, move: int) -> bool:
    """the move is an X"""
    return move & CROSS != 0


@facts.add
def skip(_setup: Struct, _position: Struct, move: int) -> bool:
    """the move is a skip"""
    return move == packed.SKIP


@facts.add_with(words=STATES)
def state(_setup: Struct, _position: Struct, move: int) -> int:
    """the state, where it writes or crosses: either copy of a dupe; for a skip, none matches"""
    return _filled(move)


@facts.add_with(words=COLORS)
def region(setup: Struct, _position: Struct, move: int) -> int:
    """the state's region, by color"""
    first, second = _states(move)
    return _unless_skip(move, 1 << setup.region_of[first] | 1 << setup.region_of[second])


@facts.add_with(words=STATES)
def borders(setup: Struct, _position: Struct, move: int) -> int:
    """one of the state's neighbors, as in `borders == TN`"""
    first, second = _states(move)
    return _unless_skip(move, setup.neighbors[first] | setup.neighbors[second])


@facts.add
def neighbors(setup: Struct, _position: Struct, move: int) -> int:
    """the state's number of neighbors; with a dupe, of the copy that has more"""
    return _most_neighbors(setup, move, -1)


@facts.add
def blank_neighbors(setup: Struct, position: Struct, move: int) -> int:
    """the state's number of blank neighbors; with a dupe, of the copy that has more"""
    return _most_neighbors(setup, move, position.blank)


@facts.add
def same_neighbors(setup: Struct, position: Struct, move: int) -> int:
    """the state's number of neighbors that hold the die's number; with a dupe, likewise"""
    same = 0
    for each in each_bit(borders(setup, position, move)):
        same |= (position.numbers[each] == number_of(position.die)) << each
    return _most_neighbors(setup, move, same)


@facts.add
def numbers_fit(_setup: Struct, position: Struct, move: int) -> int:
    """the count of numbers that still fit the state, from 0 to 6; with a dupe, the lower"""
    first, second = _states(move)
    fewest = min(_numbers_fitting(position, first), _numbers_fitting(position, second))
    return _unless_skip(move, fewest)


@facts.add
def dead(_setup: Struct, position: Struct, move: int) -> bool:
    """the state is dead: no number fits it"""
    return _filled(move) & ~alive(position, 0) != 0


@facts.add
def surplus(setup: Struct, position: Struct, move: int) -> int:
    """the surplus of the state's region: its blank states minus its dice that may still come"""
    first, second = _states(move)
    most = max(_surplus_of(setup, position, first), _surplus_of(setup, position, second))
    return _unless_skip(move, most)


@facts.add
def adjacent(setup: Struct, _position: Struct, move: int) -> bool:
    """the move dupes into two neighboring states"""
    first, second = _states(move)
    return has_bit(setup.neighbors[first], second)


@facts.add
def blocks_other(setup: Struct, position: Struct, move: int) -> bool:
    """the move leaves the other die no place, where it had one"""
    places = mechanics.fitting(setup, position, position.other)
    places = select(position.other == packed.NO_DIE, 0, places)
    clashes = mechanics.CLASHES[number_of(position.die), number_of(position.other)]
    return (places != 0) & (places & ~_filled(move) & ~(_bound(setup, move) & clashes) == 0)


@facts.add
def kills(setup: Struct, position: Struct, move: int) -> int:
    """the number of states killed: blank ones that some number fitted, and now none does"""
    return killed(position, _filled(move), _bound(setup, move))


@facts.add
def squeezes(setup: Struct, position: Struct, move: int) -> int:
    """the number of states squeezed: blank ones that several numbers fitted, and now just one"""
    tight = roomy(position, 0) & ~roomy(position, -1) & alive(position, -1)
    return count_bits(tight & _bound(setup, move) & ~_filled(move))


@facts.add
def spares(setup: Struct, position: Struct, move: int) -> int:
    """the number of neighbors spared: live ones where the move rules no number out"""
    losing = 0
    for other in range(1, 7):
        losing |= position.accepts[other] & mechanics.CLASHES[number_of(position.die), other]
    living = borders(setup, position, move) & alive(position, 0) & ~_filled(move)
    return count_bits(living & ~(losing & _bound(setup, move)))


@facts.add
def options_lost(setup: Struct, position: Struct, move: int) -> int:
    """the number of options lost: each number ruled out in each blank state counts once"""
    number = number_of(position.die)
    return mechanics.options_removed(setup, position, _filled(move), _bound(setup, move), number)
