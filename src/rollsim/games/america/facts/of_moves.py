"""What a player can see or count about a move that is not yet made."""

from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import count_bits, select
from rollsim.compiled.jit import Struct, inline
from rollsim.engine.facts import FactList
from rollsim.games.america.facts.sheet import COLORS, STATES, alive, dice_to_come, killed, roomy
from rollsim.games.america.rules import mechanics
from rollsim.games.america.rules import position as packed
from rollsim.games.america.rules.position import CROSS, DUPE, GUARD, GUARD_SECOND, WRITE, number_of

facts = FactList()


def _spent(power: int) -> list[int]:
    return [family >> power & 1 for family in range(8)]


@inline
def _filled(move: int) -> int:
    crossed = select(move & CROSS != 0, 1 << packed.first_state(move), 0)
    return mechanics.written_states(move) | crossed


@inline
def _bound(setup: Struct, move: int) -> int:
    """The neighbors that a move's numbers restrict."""
    first = select(move & (WRITE | GUARD) == WRITE, setup.neighbors[packed.first_state(move)], 0)
    is_open = move & (DUPE | GUARD_SECOND) == DUPE
    return first | select(is_open, setup.neighbors[packed.second_state(move)], 0)


@inline
def _most_neighbors(setup: Struct, move: int, among: int) -> int:
    most = 0
    for state in each_bit(_filled(move)):
        most = max(most, count_bits(setup.neighbors[state] & among))
    return most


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
    regions = 0
    for each in each_bit(_filled(move)):
        regions |= 1 << setup.region_of[each]
    return regions


@facts.add_with(words=STATES)
def borders(setup: Struct, _position: Struct, move: int) -> int:
    """one of the state's neighbors, as in `borders == TN`"""
    states = 0
    for each in each_bit(_filled(move)):
        states |= setup.neighbors[each]
    return states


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
    fewest = select(move == packed.SKIP, 0, 6)
    for each in each_bit(_filled(move)):
        count = 0
        for other in range(1, 7):
            count += position.accepts[other] >> each & 1
        fewest = min(fewest, count)
    return fewest


@facts.add
def dead(setup: Struct, position: Struct, move: int) -> bool:
    """the state is dead: no number fits it"""
    return move != packed.SKIP and numbers_fit(setup, position, move) == 0


@facts.add
def surplus(setup: Struct, position: Struct, move: int) -> int:
    """the surplus of the state's region: its blank states less its dice that may come"""
    most = select(move == packed.SKIP, 0, -(1 << 30))
    for color in each_bit(region(setup, position, move)):
        blanks = count_bits(position.blank & setup.regions[color])
        most = max(most, blanks - dice_to_come(setup, position, color))
    return most


@facts.add
def adjacent(setup: Struct, position: Struct, move: int) -> bool:
    """the move dupes side by side"""
    return borders(setup, position, move) & _filled(move) != 0


@facts.add
def blocks_other(setup: Struct, position: Struct, move: int) -> bool:
    """the move leaves the other die no place, where it had one"""
    if position.other == packed.NO_DIE:
        return False
    places = mechanics.fitting(setup, position, position.other)
    clashes = mechanics.CLASHES[number_of(position.die), number_of(position.other)]
    return places != 0 and places & ~_filled(move) & ~(_bound(setup, move) & clashes) == 0


@facts.add
def kills(setup: Struct, position: Struct, move: int) -> int:
    """the number of states killed: blank ones that some number fitted, and now none does"""
    return killed(position, _filled(move), _bound(setup, move))


@facts.add
def squeezes(setup: Struct, position: Struct, move: int) -> int:
    """the number of states squeezed: blank ones that several numbers fitted, and now just one"""
    bound = _bound(setup, move)
    squeezed = roomy(position, 0) & ~roomy(position, bound) & alive(position, bound)
    return count_bits(squeezed & ~_filled(move))


@facts.add
def spares(setup: Struct, position: Struct, move: int) -> int:
    """the number of neighbors spared: blank ones that some number fits, and that lose none"""
    losing = 0
    for other in range(1, 7):
        losing |= position.accepts[other] & mechanics.CLASHES[number_of(position.die), other]
    living = borders(setup, position, move) & alive(position, 0) & ~_filled(move)
    return count_bits(living & ~(losing & _bound(setup, move)))


@facts.add
def options_lost(setup: Struct, position: Struct, move: int) -> int:
    """the number of options lost: pairs of a blank state and a number that fits there"""
    number = number_of(position.die)
    return mechanics.options_removed(position, _filled(move), _bound(setup, move), number)
