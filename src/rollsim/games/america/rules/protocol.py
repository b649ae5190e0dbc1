"""Rolling America as `engine.protocol.Mechanics`. One position is one player's sheet."""

from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import count_bits, has_bit, select
from rollsim.compiled.jit import Struct, inline, outlined, routine
from rollsim.engine.chance import next_die
from rollsim.engine.protocol import CHANCE, MAX_MOVES, OVER, SPENT_SHIFT, add_move
from rollsim.games.america.rules import mechanics, options
from rollsim.games.america.rules import position as packed
from rollsim.games.america.rules.position import DUPE, GUARD, GUARD_SECOND, NO_DIE, OTHER_DIE, WRITE

SETUP, POSITION = packed.SETUP, packed.POSITION
FAMILIES = 8  # a move's family is the set of powers that it spends
CHANCE_FIELDS: tuple[str, ...] = ("stream",)
TALLIES: tuple[str, ...] = ()
_TIE_BREAK_SPAN = len(options.POWERS) * options.MAX_POWERS + 1
_ANY_PLACE = (1 << 32) - 1  # This mask spares a check for a negative index.

start = mechanics.start_game


@inline
def seed_policies(position: Struct, key: int) -> None:
    position.stream = key


@inline
def to_move(setup: Struct, position: Struct) -> int:
    if position.die != NO_DIE:
        return 0
    return OVER if mechanics.is_over(setup, position) else CHANCE


@inline
def roll(_setup: Struct, position: Struct, dice_key: int) -> None:
    mechanics.roll_turn(position, dice_key)


@inline
def throw_dice(_setup: Struct, position: Struct, throw: Struct) -> None:
    """The first two dice of the throw pick the colors, and the last two are their numbers."""
    size = count_bits(position.bag)
    places = next_die(throw, size) - 1, next_die(throw, size - 1) - 1
    mechanics.deal(position, places, (next_die(throw, 6), next_die(throw, 6)))


@inline
def apply(setup: Struct, position: Struct, move: int) -> bool:
    """Most moves are plain. For those, all but the state is known before the policy has chosen."""
    die, state = position.die, packed.first_state(move)
    if die == NO_DIE:
        return False
    action, states = mechanics.plain_choices(setup, position, die)
    if move - state == action and has_bit(states, state):
        number = select(action == WRITE, packed.number_of(die), 0)
        mechanics.mark_state(setup, position, state, number, False)
    elif move != packed.SKIP or states:
        return _apply_any(setup, position, move)
    mechanics.retire_die(position, False)
    return True


@outlined
def _apply_any(setup: Struct, position: Struct, move: int) -> bool:
    """Kept out of the game loop, where it would crowd the registers."""
    if mechanics.fault(setup, position, move) != mechanics.LEGAL:
        return False
    mechanics.apply_move(setup, position, move)
    return True


@routine
def list_moves(setup: Struct, position: Struct, spending: int, moves: Struct) -> None:
    """The moves of `position.die`. The order of the two dice is a policy's own affair."""
    for power in range(3):
        if has_bit(spending, power) and position.left[power] == 0:
            return
    inside = mechanics.blanks(setup, position, position.die)
    reach = select(spending & packed.USES_COLOR_CHANGE != 0, position.blank, inside)
    if not spending & packed.USES_GUARD:
        reach &= position.accepts[packed.number_of(position.die)]
    if spending & packed.USES_DUPE:
        _add_dupes(setup, position, spending, reach, inside, moves)
        return
    states = select(spending & packed.USES_COLOR_CHANGE != 0, reach & ~inside, reach)
    _add_each(WRITE | select(spending & packed.USES_GUARD != 0, GUARD, 0), states, moves)
    if spending == 0:
        _add_each(packed.CROSS, mechanics.crossable(setup, position, position.die), moves)
        if mechanics.may_skip(setup, position, position.die):
            add_move(moves, packed.SKIP)


@routine
def list_every_move(setup: Struct, position: Struct, moves: Struct) -> bool:
    """With those that resolve the other die first, as far as the list has room for them."""
    for family in range(FAMILIES):
        list_moves(setup, position, family, moves)
    if position.other == NO_DIE:
        return True
    first, blanks, is_complete = moves.count, count_bits(position.blank), True
    canonicalize(position, OTHER_DIE)
    for family in range(FAMILIES):
        most = 3 * blanks * (blanks - 1) // 2 if family & packed.USES_DUPE else 2 * blanks + 1
        if moves.count + most <= MAX_MOVES:
            list_moves(setup, position, family, moves)
        else:
            is_complete = False
    canonicalize(position, OTHER_DIE)
    for index in range(first, moves.count):
        moves.moves[index] |= OTHER_DIE
    return is_complete


apply_listed = mechanics.apply_move


@inline
def _add_each(action: int, states: int, moves: Struct, shift: int = 0) -> None:
    count = moves.count
    for state in each_bit(states):
        moves.moves[count & _ANY_PLACE] = action | state << shift
        count += 1
    moves.count = count


@inline
def _add_dupes(
    setup: Struct, position: Struct, spending: int, states: int, inside: int, moves: Struct
) -> None:
    accepts = position.accepts[packed.number_of(position.die)]
    for first in each_bit(states):
        seconds = states & -2 << first
        if not setup.wild_dupe_splits:
            seconds &= setup.regions[setup.region_of[first]]
        if spending & packed.USES_COLOR_CHANGE and has_bit(inside, first):
            seconds &= ~inside
        if not spending & packed.USES_GUARD:
            _add_each(packed.dupe_move(first, 0), seconds, moves, 6)
            continue
        for second in each_bit(seconds):
            move = packed.dupe_move(first, second)
            if has_bit(accepts, second):
                add_move(moves, move | GUARD)
            if has_bit(accepts, first):
                add_move(moves, move | GUARD_SECOND)
            if setup.guard_covers_dupe or position.left[packed.GUARDS] > 1:
                add_move(moves, move | GUARD | GUARD_SECOND)


@inline
def precedence(setup: Struct, position: Struct, move: int) -> int:
    """Fewest powers, and then the order of the map: by a dupe's earlier state, then its later."""
    die = mechanics.moved_die(position, move)
    powers = mechanics.guard_cost(setup, move) + mechanics.changes_color(setup, die, move)
    powers += move & DUPE != 0
    states = packed.first_state(move) << 6 | packed.second_state(move)
    return powers << SPENT_SHIFT | states << 20 | move


@inline
def canonicalize(position: Struct, move: int) -> int:
    if move & OTHER_DIE:
        position.die, position.other = position.other, position.die
    return move & OTHER_DIE


@inline
def score(_setup: Struct, position: Struct, _seat: int) -> int:
    return mechanics.final_score(position)


@inline
def utility(setup: Struct, position: Struct, _seat: int) -> int:
    """Fewest Xs, and then fewest powers spent."""
    spent = 0
    for power in range(3):
        spent += setup.powers[power] - position.left[power]
    return -(mechanics.final_score(position) * _TIE_BREAK_SPAN + spent)
