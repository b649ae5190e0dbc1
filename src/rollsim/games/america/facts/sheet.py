"""What several facts ask of a sheet."""

from rollsim.compiled.bits import count_bits, select
from rollsim.compiled.jit import Struct, inline
from rollsim.engine.facts import Words
from rollsim.engine.game import MID_TURN
from rollsim.games.america.notation.moves import color_name, parse_color, parse_state
from rollsim.games.america.rules.mechanics import CLASHES
from rollsim.games.america.rules.position import NO_DIE, TURNS_PER_ROUND, number_of

COLORS = Words(
    lambda rules, bit: color_name(rules["map"], bit),
    lambda rules, word: parse_color(rules["map"], word),
)
STATES = Words(
    lambda rules, bit: rules["map"].states[bit], lambda rules, word: parse_state(rules["map"], word)
)


@inline
def alive(position: Struct, bound: int) -> int:
    """The blank states that some number fits, once the die's number borders the `bound` ones."""
    states = 0
    for other in range(1, 7):
        states |= position.accepts[other] & ~(bound & CLASHES[number_of(position.die), other])
    return states & position.blank


@inline
def roomy(position: Struct, bound: int) -> int:
    """As `alive`, for the blank states that two numbers or more fit."""
    some = several = 0
    for other in range(1, 7):
        states = position.accepts[other] & ~(bound & CLASHES[number_of(position.die), other])
        several |= some & states
        some |= states
    return several & position.blank


@inline
def killed(position: Struct, filled: int, bound: int) -> int:
    return count_bits(alive(position, 0) & ~alive(position, -1) & bound & ~filled)


@inline
def fitting_counts(position: Struct) -> tuple[int, int, int]:
    """How many numbers fit each state, in binary: the states whose count has a 1, a 2 and a 4."""
    ones = twos = fours = 0
    for other in range(1, 7):
        carried = ones & position.accepts[other]
        ones, twos, fours = ones ^ position.accepts[other], twos ^ carried, fours | twos & carried
    return ones, twos, fours


@inline
def dice_to_come(setup: Struct, position: Struct, color: int) -> int:
    """This is an upper bound, as one die stays in the bag each round. Waiting dice do not count."""
    turns = setup.turns - 1 - position.turn
    return turns // TURNS_PER_ROUND + (position.bag >> color & 1) * (turns % TURNS_PER_ROUND > 0)


@inline
def turn_begun(position: Struct) -> int:
    return select(position.other == NO_DIE, MID_TURN, position.turn)
