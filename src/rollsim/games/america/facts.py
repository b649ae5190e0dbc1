"""The facts of Rolling America. A decision is one die, and these describe it as it is resolved."""

from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import count_bits, select
from rollsim.compiled.jit import Struct, inline
from rollsim.engine.facts import Vocabulary
from rollsim.engine.table import Rules
from rollsim.games.america.rules import mechanics
from rollsim.games.america.rules import position as packed
from rollsim.games.america.rules.mechanics import CLASHES, options_removed
from rollsim.games.america.rules.position import CROSS, DUPE, GUARD, GUARD_SECOND, WRITE, number_of

FACTS = Vocabulary(__name__)


def _colors(rules: Rules) -> list[str]:
    return [*rules["map"].colors, "wild"]


def _states(rules: Rules) -> list[str]:
    return list(rules["map"].states)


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
def _alive(position: Struct, bound: int) -> int:
    """The blank states that some number fits, once the die's number borders the `bound` ones."""
    states = 0
    for other in range(1, 7):
        states |= position.accepts[other] & ~(bound & CLASHES[number_of(position.die), other])
    return states & position.blank


@inline
def _most_neighbors(setup: Struct, move: int, among: int) -> int:
    first = select(move != packed.SKIP, setup.neighbors[packed.first_state(move)], 0)
    second = select(move & DUPE != 0, setup.neighbors[packed.second_state(move)], 0)
    return max(count_bits(first & among), count_bits(second & among))


@FACTS.add
def round(_setup: Struct, position: Struct) -> int:
    """the round, from 1"""
    return mechanics.round_of(position)


@FACTS.add
def dice_left(setup: Struct, position: Struct) -> int:
    """the dice still to resolve in the game, this one included"""
    return mechanics.dice_left(setup, position)


@FACTS.add
def number(_setup: Struct, position: Struct) -> int:
    """the die's number"""
    return number_of(position.die)


@FACTS.add_set(_colors)
def color(_setup: Struct, position: Struct) -> int:
    """the die's color, or wild"""
    return 1 << packed.color_of(position.die)


@FACTS.add
def wild(_setup: Struct, position: Struct) -> bool:
    """the die is the wild one"""
    return packed.color_of(position.die) == packed.WILD


@FACTS.add
def region_blanks(setup: Struct, position: Struct) -> int:
    """the blank states in the die's region"""
    return count_bits(mechanics.blanks(setup, position, position.die))


@FACTS.add
def fits(setup: Struct, position: Struct) -> int:
    """the states in the die's region where its number fits"""
    return count_bits(mechanics.fitting(setup, position, position.die))


@FACTS.add
def stuck(setup: Struct, position: Struct) -> bool:
    """the die's region has a blank state, but its number fits none"""
    return region_blanks(setup, position) > 0 and fits(setup, position) == 0


@FACTS.add
def guards_left(_setup: Struct, position: Struct) -> int:
    """the guards not yet spent"""
    return position.left[packed.GUARDS]


@FACTS.add
def dupes_left(_setup: Struct, position: Struct) -> int:
    """the dupes not yet spent"""
    return position.left[packed.DUPES]


@FACTS.add
def color_changes_left(_setup: Struct, position: Struct) -> int:
    """the color changes not yet spent"""
    return position.left[packed.COLOR_CHANGES]


@FACTS.add
def least_kills(setup: Struct, position: Struct) -> int:
    """the fewest kills among the states in the die's region where it fits; 0 if it fits none"""
    states, least = mechanics.fitting(setup, position, position.die), 64
    for each in each_bit(states):
        least = min(least, kills(setup, position, WRITE | each))
    return least if states else 0


@FACTS.add
def guard(_setup: Struct, _position: Struct, move: int) -> bool:
    """the move spends a guard"""
    return move & (GUARD | GUARD_SECOND) != 0


@FACTS.add
def dupe(_setup: Struct, _position: Struct, move: int) -> bool:
    """the move spends a dupe"""
    return move & DUPE != 0


@FACTS.add
def color_change(setup: Struct, position: Struct, move: int) -> bool:
    """the move spends a color change"""
    return mechanics.changes_color(setup, position.die, move)


@FACTS.add
def cross(_setup: Struct, _position: Struct, move: int) -> bool:
    """the move is an X"""
    return move & CROSS != 0


@FACTS.add_set(_states)
def state(_setup: Struct, _position: Struct, move: int) -> int:
    """where it writes or crosses: either copy of a dupe, and none for a skip"""
    return _filled(move)


@FACTS.add
def neighbors(setup: Struct, _position: Struct, move: int) -> int:
    """that state's neighbors; with a dupe, of the copy that has more"""
    return _most_neighbors(setup, move, -1)


@FACTS.add
def blank_neighbors(setup: Struct, position: Struct, move: int) -> int:
    """that state's blank neighbors before the move; with a dupe, of the copy that has more"""
    return _most_neighbors(setup, move, position.blank)


@FACTS.add
def kills(setup: Struct, position: Struct, move: int) -> int:
    """the blank states that some number fitted before the move, and none fits after it"""
    return count_bits(_alive(position, 0) & ~_alive(position, _bound(setup, move)) & ~_filled(move))


@FACTS.add
def options_lost(setup: Struct, position: Struct, move: int) -> int:
    """the pairs of a blank state and a number that fits there which the move takes away"""
    return options_removed(position, _filled(move), _bound(setup, move), number_of(position.die))
