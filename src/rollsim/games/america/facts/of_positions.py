"""What a player can see or count before moving."""

from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import count_bits, select
from rollsim.compiled.jit import Struct
from rollsim.engine.facts import FactList
from rollsim.games.america.facts.sheet import COLORS, STATES, alive, dice_to_come, killed
from rollsim.games.america.rules import mechanics
from rollsim.games.america.rules import position as packed

facts = FactList()


@facts.add
def round(_setup: Struct, position: Struct) -> int:
    """the round, from 1"""
    return mechanics.round_of(position)


@facts.add
def turn(_setup: Struct, position: Struct) -> int:
    """the turn of the round, from 1 to 3"""
    return position.turn % packed.TURNS_PER_ROUND + 1


@facts.add
def dice_left(setup: Struct, position: Struct) -> int:
    """the number of dice left in the game, this one included"""
    return mechanics.dice_left(setup, position)


@facts.add
def number(_setup: Struct, position: Struct) -> int:
    """the die's number"""
    return packed.number_of(position.die)


@facts.add_with(words=COLORS)
def color(_setup: Struct, position: Struct) -> int:
    """the die's color, or wild"""
    return 1 << packed.color_of(position.die)


@facts.add
def wild(_setup: Struct, position: Struct) -> bool:
    """the die is wild"""
    return packed.color_of(position.die) == packed.WILD


@facts.add
def other_number(_setup: Struct, position: Struct) -> int:
    """the number of the turn's other die; 0 once that is resolved"""
    return packed.number_of(position.other)


@facts.add_with(words=COLORS)
def other_color(_setup: Struct, position: Struct) -> int:
    """the color of the turn's other die; once that is resolved, no color matches"""
    return select(position.other == packed.NO_DIE, 0, 1 << packed.color_of(position.other))


@facts.add
def wild_in_bag(_setup: Struct, position: Struct) -> bool:
    """the wild die is still in the bag"""
    return position.bag >> packed.WILD & 1 != 0


@facts.add_with(words=COLORS)
def in_bag(_setup: Struct, position: Struct) -> int:
    """a die still in the bag, as in `in_bag == blue`"""
    return position.bag


@facts.add
def region_blanks(setup: Struct, position: Struct) -> int:
    """the number of blank states in the die's region; for the wild die, on the sheet"""
    return count_bits(mechanics.blanks(setup, position, position.die))


@facts.add
def region_dead(setup: Struct, position: Struct) -> int:
    """the number of dead states in the die's region: blank ones that no number fits"""
    return count_bits(mechanics.blanks(setup, position, position.die) & ~alive(position, 0))


@facts.add
def region_dice_left(setup: Struct, position: Struct) -> int:
    """the number of dice of this color that may still come"""
    return dice_to_come(setup, position, packed.color_of(position.die))


@facts.add
def fits(setup: Struct, position: Struct) -> int:
    """the number of states in its region where the die fits"""
    return count_bits(mechanics.fitting(setup, position, position.die))


@facts.add
def fits_elsewhere(setup: Struct, position: Struct) -> int:
    """the number of states outside its region where the die fits"""
    anywhere = count_bits(position.blank & position.accepts[packed.number_of(position.die)])
    return anywhere - fits(setup, position)


@facts.add
def stuck(setup: Struct, position: Struct) -> bool:
    """the die is stuck: its region has a blank state, but its number fits none"""
    return region_blanks(setup, position) > 0 and fits(setup, position) == 0


@facts.add
def least_kills(setup: Struct, position: Struct) -> int:
    """the fewest kills that the die can make in its region; 0 if it fits nowhere there"""
    states, least = mechanics.fitting(setup, position, position.die), 64
    for state in each_bit(states):
        least = min(least, killed(position, 1 << state, setup.neighbors[state]))
        if least == 0:
            break
    return select(states != 0, least, 0)


@facts.add_with(words=STATES)
def blank(_setup: Struct, position: Struct) -> int:
    """one of the blank states, as in `blank == TN`"""
    return position.blank


@facts.add
def blank_states(_setup: Struct, position: Struct) -> int:
    """the number of blank states"""
    return count_bits(position.blank)


@facts.add
def dead_states(_setup: Struct, position: Struct) -> int:
    """the number of dead states: blank ones that no number fits"""
    return count_bits(position.blank & ~alive(position, 0))


@facts.add
def crosses(_setup: Struct, position: Struct) -> int:
    """the number of Xs so far"""
    return count_bits(position.crossed)


@facts.add
def lead(_setup: Struct, position: Struct) -> int:
    """the player's lead: the best rival's Xs minus its own, as the turn began; 0 if solo"""
    return position.lead


@facts.add
def guards_left(_setup: Struct, position: Struct) -> int:
    """the number of guards left"""
    return position.left[packed.GUARDS]


@facts.add
def dupes_left(_setup: Struct, position: Struct) -> int:
    """the number of dupes left"""
    return position.left[packed.DUPES]


@facts.add
def color_changes_left(_setup: Struct, position: Struct) -> int:
    """the number of color changes left"""
    return position.left[packed.COLOR_CHANGES]
