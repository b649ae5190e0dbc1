"""The rules of Rolling America. Simulation, search, training and the coach all use these."""

from rollsim.compiled import lanes
from rollsim.compiled.bits import count_bits, has_bit, nth_bit, select
from rollsim.compiled.dice import below, draw
from rollsim.compiled.jit import Struct, inline
from rollsim.compiled.lanes import Lanes
from rollsim.compiled.structs import clear_struct
from rollsim.games.america.rules import position as packed
from rollsim.games.america.rules.position import CROSS, DUPE, GUARD, GUARD_SECOND, OTHER_DIE, WRITE

# What `fault` finds: in the form of a move, its states, its powers, or its kind.
LEGAL, MALFORMED, NO_OTHER_DIE = range(3)
NOT_BLANK, CLASH, SAME_STATE, SPLIT_DUPE, X_OUTSIDE_REGION = range(3, 8)
NO_GUARD_LEFT, NO_DUPE_LEFT, NO_COLOR_CHANGE_LEFT = range(8, 11)
MUST_WRITE, MUST_CROSS, MUST_SKIP = range(11, 14)

CLASHES = packed.CLASHES
_BARE_WRITE_OR_CROSS = ~(63 | OTHER_DIE)


@inline
def start_game(setup: Struct, position: Struct) -> None:
    clear_struct(position)
    for number in range(8):
        position.accepts[number] = -1
    for power in range(3):
        position.left[power] = setup.powers[power]
    position.blank = setup.regions[packed.WILD]
    position.bag = packed.FULL_BAG


@inline
def roll_turn(position: Struct, dice_key: int) -> None:
    """Draw and roll the next two dice. They depend on the key, the turn and the bag alone."""
    bits, size = draw(dice_key, position.turn), count_bits(position.bag)
    numbers = draw(bits, 0)
    places = below(bits, size), below(bits << 32, size - 1)
    deal(position, places, (1 + below(numbers, 6), 1 + below(numbers << 32, 6)))


@inline
def deal(position: Struct, places: tuple[int, int], numbers: tuple[int, int]) -> None:
    """Take two dice out of the bag, each by its place among those left there."""
    first = nth_bit(position.bag, places[0])
    bag = position.bag ^ 1 << first
    second = nth_bit(bag, places[1])
    position.bag = bag ^ 1 << second
    position.die = packed.make_die(first, numbers[0])
    position.other = packed.make_die(second, numbers[1])


@inline
def is_over(setup: Struct, position: Struct) -> bool:
    return position.turn >= setup.turns


@inline
def round_of(position: Struct) -> int:
    """Rounds are counted from 1."""
    return position.turn // packed.TURNS_PER_ROUND + 1


@inline
def dice_left(setup: Struct, position: Struct) -> int:
    """Dice still to resolve in the game, those waiting included."""
    halfway = position.die != packed.NO_DIE and position.other == packed.NO_DIE
    return 2 * (setup.turns - position.turn) - halfway


@inline
def final_score(position: Struct) -> int:
    return count_bits(position.crossed | position.blank)


@inline
def blanks(setup: Struct, position: Struct, die: int) -> int:
    """The blank states of the die's region."""
    return position.blank & setup.regions[packed.color_of(die)]


@inline
def fitting(setup: Struct, position: Struct, die: int) -> int:
    """The blank states of the die's region where its number fits."""
    return blanks(setup, position, die) & position.accepts[packed.number_of(die)]


@inline
def _forced_crosses(setup: Struct, position: Struct, die: int) -> int:
    """The states among which the die must cross one out, should it fit nowhere."""
    return position.blank & setup.cross_regions[packed.color_of(die)]


@inline
def may_skip(setup: Struct, position: Struct, die: int) -> bool:
    return fitting(setup, position, die) | _forced_crosses(setup, position, die) == 0


@inline
def crossable(setup: Struct, position: Struct, die: int) -> int:
    """The states that this die may cross out."""
    forced = select(fitting(setup, position, die) == 0, _forced_crosses(setup, position, die), 0)
    return select(setup.voluntary_x, blanks(setup, position, die), forced)


@inline
def plain_choices(setup: Struct, position: Struct, die: int) -> tuple[int, int]:
    """Give the action, WRITE or CROSS, and the states where it needs no power or voluntary X."""
    fits, crosses = fitting(setup, position, die), _forced_crosses(setup, position, die)
    return select(fits != 0, WRITE, CROSS), select(fits != 0, fits, crosses)


@inline
def add_sets(first: int, second: int, third: int) -> tuple[int, int]:
    """Count in binary how many of three sets hold each state: give the 1s and the 2s."""
    return first ^ second ^ third, first & second | (first ^ second) & third


@inline
def option_levels(position: Struct) -> tuple[int, int, int, int]:
    """The blank states where at least one, two and three numbers fit, and where all do."""
    # Either all numbers fit or at most three in a row, so those three apart can count as one.
    fits, blank = position.accepts, position.blank
    ones, twos = add_sets(fits[1] | fits[4], fits[2] | fits[5], fits[3] | fits[6])
    return (ones | twos) & blank, twos & blank, ones & twos & blank, fits[1] & fits[4] & blank


@inline
def options_removed(
    setup: Struct, position: Struct, filled: Lanes, bordering: Lanes, number: int
) -> Lanes:
    """The (blank state, number that fits there) pairs lost to a number, or to an X if it is 0."""
    removed = filled & 0
    for other in range(1, 7):
        touched = (filled | bordering & setup.clashes[number, other]) & position.blank
        removed += lanes.count_lane_bits(touched & position.accepts[other])
    return removed


@inline
def moved_die(position: Struct, move: int) -> int:
    return select(move & OTHER_DIE != 0, position.other, position.die)


@inline
def written_states(move: int) -> int:
    first = select(move & WRITE != 0, 1 << packed.first_state(move), 0)
    return first | select(move & DUPE != 0, 1 << packed.second_state(move), 0)


@inline
def guard_cost(setup: Struct, move: int) -> int:
    circles = count_bits(move & (GUARD | GUARD_SECOND))
    return min(circles, 1) if setup.guard_covers_dupe else circles


@inline
def changes_color(setup: Struct, die: int, move: int) -> bool:
    return written_states(move) & ~setup.regions[packed.color_of(die)] != 0


@inline
def fault(setup: Struct, position: Struct, move: int) -> int:
    """LEGAL, or the first rule that the move breaks."""
    die = moved_die(position, move)
    if die == packed.NO_DIE:
        return NO_OTHER_DIE
    kind = move & ~(4095 | OTHER_DIE)
    if move & ~OTHER_DIE == packed.SKIP:
        if may_skip(setup, position, die):
            return LEGAL
        return MUST_WRITE if fitting(setup, position, die) else MUST_CROSS
    if move & _BARE_WRITE_OR_CROSS == CROSS:
        return _cross_fault(setup, position, die, packed.first_state(move))
    single = move & _BARE_WRITE_OR_CROSS & ~GUARD == WRITE
    if single or kind & ~(GUARD | GUARD_SECOND) == WRITE | DUPE:
        return _write_fault(setup, position, die, move)
    return MALFORMED


@inline
def _cross_fault(setup: Struct, position: Struct, die: int, state: int) -> int:
    if has_bit(crossable(setup, position, die), state):
        return LEGAL
    if not has_bit(position.blank, state):
        return NOT_BLANK
    if not has_bit(blanks(setup, position, die), state):
        return X_OUTSIDE_REGION
    return MUST_WRITE if fitting(setup, position, die) else MUST_SKIP


@inline
def _write_fault(setup: Struct, position: Struct, die: int, move: int) -> int:
    first, second = packed.first_state(move), packed.second_state(move)
    if written_states(move) & ~position.blank:
        return NOT_BLANK
    if move & DUPE:
        if position.left[packed.DUPES] == 0:
            return NO_DUPE_LEFT
        if first == second:
            return SAME_STATE
        if not setup.wild_dupe_splits and setup.region_of[first] != setup.region_of[second]:
            return SPLIT_DUPE
    if changes_color(setup, die, move) and position.left[packed.COLOR_CHANGES] == 0:
        return NO_COLOR_CHANGE_LEFT
    if guard_cost(setup, move) > position.left[packed.GUARDS]:
        return NO_GUARD_LEFT
    accepts = position.accepts[packed.number_of(die)]
    if not (move & GUARD or has_bit(accepts, first)):
        return CLASH
    if move & DUPE and not (move & GUARD_SECOND or has_bit(accepts, second)):
        return CLASH
    return LEGAL


@inline
def mark_state(setup: Struct, position: Struct, state: int, number: int, guarded: bool) -> None:
    """Put a number in a blank state, or an X if the number is 0."""
    bit = 1 << state
    position.blank &= ~bit
    position.numbers[state] = number
    position.crossed |= select(number == 0, bit, 0)
    position.guarded |= select(guarded, bit, 0)
    closed = lanes.load(setup.clashes, select(guarded, 0, number)) & setup.neighbors[state]
    lanes.store(position.accepts, lanes.load(position.accepts) & ~closed)


@inline
def apply_move(setup: Struct, position: Struct, move: int) -> None:
    """Make a legal move; after a turn's second, move on to the next turn."""
    die = moved_die(position, move)
    if move & (WRITE | CROSS):
        number = select(move & WRITE != 0, packed.number_of(die), 0)
        mark_state(setup, position, packed.first_state(move), number, move & GUARD != 0)
        if move & DUPE:
            mark_state(setup, position, packed.second_state(move), number, move & GUARD_SECOND != 0)
            position.left[packed.DUPES] -= 1
        if move & (GUARD | GUARD_SECOND):
            position.left[packed.GUARDS] -= guard_cost(setup, move)
        if changes_color(setup, die, move):
            position.left[packed.COLOR_CHANGES] -= 1
    retire_die(position, move & OTHER_DIE != 0)


@inline
def retire_die(position: Struct, other: bool) -> None:
    position.die = select(other, position.die, position.other)
    position.other = packed.NO_DIE
    if position.die == packed.NO_DIE:
        position.turn += 1
        position.bag = select(count_bits(position.bag) < 2, packed.FULL_BAG, position.bag)
