"""The rules of Rolling Bears. Simulation, search, records and the coach all use these."""

from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import count_bits, has_bit, lowest_bit, select, without_lowest
from rollsim.compiled.dice import below, draw
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.structs import clear_struct, local
from rollsim.games.bears.rules import options, sets
from rollsim.games.bears.rules import position as packed

WIN = 12  # a whole win, which any tie of up to four players divides exactly

# What `fault` finds: in the dice of a move, in a take's set, or in its columns.
LEGAL, MALFORMED, NOT_IN_POOL, TOO_MANY = range(4)
MUST_TAKE, TOO_FEW, NOT_A_SET, STRAY_ANIMAL, ANIMAL_HELD = range(4, 9)
COLUMN_MISSING, COLUMN_UNWANTED, COLUMN_TAKEN = range(9, 12)


@routine
def start_round(setup: Struct, position: Struct) -> None:
    """Clear the pool and the boards. Only what outlasts a round remains."""
    totals, index, key = position.totals, position.round, position.policy_key
    kept = totals[0], totals[1], totals[2], totals[3]
    clear_struct(position)
    position.round, position.policy_key = index, key
    position.seat = position.starter = index % setup.players
    position.unclaimed = packed.ALL_DICE
    totals[0], totals[1], totals[2], totals[3] = kept
    position.free.fill(packed.ALL_COLUMNS)
    position.columns.fill(packed.NO_COLUMN)


@inline
def in_opening(setup: Struct, position: Struct) -> bool:
    return position.turn < setup.opening


@inline
def opening_dice(setup: Struct, turn: int) -> int:
    return packed.FIRST_CLUTCH << turn if setup.hollandica else packed.dice_of_color(turn)


@inline
def next_seat(setup: Struct, seat: int) -> int:
    return select(seat + 1 == setup.players, 0, seat + 1)


@inline
def round_is_over(setup: Struct, position: Struct) -> bool:
    stalled = (count_bits(position.pool) < setup.min_set) | (position.misses == setup.players)
    return stalled & (position.turn >= setup.opening)


@inline
def lift(position: Struct, die: int) -> None:
    """Pick a die up from the pool."""
    kind = position.kinds[die]
    counts = packed.one_fewer(packed.counts_of(position), 1 << kind)
    position.ones, position.twos, position.fours = counts
    position.showing[kind // 5] ^= 1 << die
    position.pool ^= 1 << die


@inline
def land(position: Struct, die: int, face: int) -> None:
    """Put a die into the pool, whether or not it lay there before."""
    if has_bit(position.pool, die):
        lift(position, die)
    kind = 5 * face + die // 6
    counts = packed.one_more(packed.counts_of(position), 1 << kind)
    position.ones, position.twos, position.fours = counts
    position.showing[face] |= 1 << die
    position.pool |= 1 << die
    position.kinds[die] = kind
    position.rolls[die] += 1


@routine
def roll(position: Struct, dice: int, round_key: int) -> None:
    """A die's face depends on its own count of rolls alone, so paired games stay alike."""
    for die in each_bit(dice):
        land(position, die, below(draw(round_key, 32 * position.rolls[die] + die), 6))
    position.rolled = True


@inline
def new_colors(setup: Struct, position: Struct, take: int) -> int:
    """The colors for which the seat to move must choose a column."""
    return packed.number_colors(take) & ~position.placed[position.seat] if setup.hollandica else 0


@routine
def set_fault(setup: Struct, position: Struct, take: int) -> int:
    """What is wrong with a take's dice, whatever its columns."""
    if take == packed.PASS:
        survey = local(sets.SURVEY)
        sets.survey_sets(setup, position, survey)
        return MUST_TAKE if setup.must_take and sets.count_sets(survey) else LEGAL
    kinds, copies = take & packed.ALL_KINDS, packed.copies_of(take)
    if kinds == 0 or take >> packed.TAKE_BITS:
        return MALFORMED
    if kinds & ~packed.at_least(packed.counts_of(position), copies):
        return NOT_IN_POOL
    if count_bits(kinds) * copies < setup.min_set:
        return TOO_FEW
    if setup.hollandica:
        return _hollandica_fault(position, kinds) if copies == 1 else NOT_A_SET
    if count_bits(kinds) == 1:
        return LEGAL
    return _wuppertal_run_fault(kinds) if copies == 1 else NOT_A_SET


@inline
def _wuppertal_run_fault(kinds: int) -> int:
    if kinds & ~packed.NUMBER_KINDS:
        return STRAY_ANIMAL
    faces = 0
    for face in range(5):
        faces |= (packed.colors_showing(kinds, face) != 0) << face
    size = count_bits(kinds)
    consecutive = faces >> lowest_bit(faces) == (1 << size) - 1
    return LEGAL if consecutive and count_bits(packed.number_colors(kinds)) == size else NOT_A_SET


@inline
def _hollandica_fault(position: Struct, kinds: int) -> int:
    face, color = divmod(lowest_bit(kinds), 5)
    animals = packed.colors_showing(kinds, packed.ANIMAL)
    faces = packed.faces_showing(kinds, color)
    if kinds & ~(packed.GREEN_KINDS << color) == 0 and has_bit(sets.RUNS[1, faces], faces):
        return ANIMAL_HELD if animals & position.penned[position.seat] else LEGAL
    if animals:
        return STRAY_ANIMAL
    return LEGAL if kinds >> 5 * face < 32 else NOT_A_SET


@routine
def take_fault(setup: Struct, position: Struct, take: int) -> int:
    found = set_fault(setup, position, take)
    needed = new_colors(setup, position, take)
    if found != LEGAL or needed | take & ~packed.WITHOUT_COLUMNS == 0:
        return found
    free = position.free[position.seat] & packed.ALL_COLUMNS
    for color in range(packed.COLOR_COUNT):
        column = packed.chosen_column(take, color)
        if (column != packed.NO_COLUMN) != has_bit(needed, color):
            return COLUMN_MISSING if column == packed.NO_COLUMN else COLUMN_UNWANTED
        if column != packed.NO_COLUMN:
            if not has_bit(free, column):
                return COLUMN_TAKEN
            free ^= 1 << column
    return LEGAL


@inline
def fault(setup: Struct, position: Struct, move: int) -> int:
    """What is wrong with the move that is due: a take after the roll, a re-roll before it."""
    if position.rolled:
        return take_fault(setup, position, move)
    if move & ~position.pool:
        return NOT_IN_POOL
    return TOO_MANY if count_bits(move) > setup.max_reroll else LEGAL


@inline
def dice_of_set(position: Struct, take: int) -> int:
    """The pool dice that a set would remove: of identical dice, the lowest numbered."""
    dice = 0
    for kind in each_bit(take & packed.ALL_KINDS):
        face, color = divmod(kind, 5)
        alike = position.showing[face] & packed.dice_of_color(color)
        for _ in range(packed.copies_of(take)):
            dice |= alike & -alike
            alike = without_lowest(alike)
    return dice


@routine
def apply_take(setup: Struct, position: Struct, take: int) -> None:
    """Move a legal set to the board of the seat to move, and end the turn."""
    seat = position.seat
    dice = dice_of_set(position, take)
    position.unclaimed ^= dice
    for die in each_bit(dice):
        lift(position, die)
        if position.kinds[die] >= 5 * packed.ANIMAL:
            _pen_animal(setup, position, seat, die // 6)
        else:
            _place_number(setup, position, seat, die // 6, take)
    missed = (take == packed.PASS) & (position.turn >= setup.opening)
    position.misses = select(missed, position.misses + 1, 0)
    position.turn += 1
    position.seat = next_seat(setup, seat)
    position.rolled = False


@inline
def _pen_animal(setup: Struct, position: Struct, seat: int, color: int) -> None:
    position.animals[seat, color] += 1
    position.penned[seat] |= 1 << color
    if setup.hollandica:
        position.herd[seat] += 1
    else:
        position.herd[seat] = max(position.herd[seat], position.animals[seat, color])


@inline
def _place_number(setup: Struct, position: Struct, seat: int, color: int, take: int) -> None:
    position.numbers[seat, color] += 1
    column = color
    if setup.hollandica:
        column = max(position.columns[seat, color], packed.chosen_column(take, color))
        position.columns[seat, color] = column
        position.placed[seat] |= 1 << color
        position.free[seat] &= ~(1 << column)
    position.points[seat] += setup.values[column]


@inline
def bonus_points(setup: Struct, position: Struct, seat: int) -> int:
    points = 0
    for color in range(packed.COLOR_COUNT):
        points += setup.bonus[position.numbers[seat, color]]
    return points


@inline
def rival_herd(position: Struct, seat: int) -> int:
    largest = 0
    for other in range(options.MAX_PLAYERS):
        largest = max(largest, select(other == seat, 0, position.herd[other]))
    return largest


@inline
def animal_points(setup: Struct, position: Struct, seat: int) -> int:
    herd = position.herd[seat]
    best = herd + setup.ties_score > rival_herd(position, seat)
    return select(best, herd * setup.animal_points, 0)


@inline
def place_of(setup: Struct, position: Struct, seat: int) -> int:
    """Where a seat comes in the order of this round's first moves, from 0."""
    return seat - position.starter + select(seat < position.starter, setup.players, 0)


@inline
def position_points(setup: Struct, position: Struct, seat: int) -> int:
    return setup.position_bonus[place_of(setup, position, seat)]


@routine
def round_score(setup: Struct, position: Struct, seat: int) -> int:
    """A seat's points if the round ended now."""
    bonus = bonus_points(setup, position, seat) + position_points(setup, position, seat)
    return position.points[seat] + bonus + animal_points(setup, position, seat)


@routine
def finish_round(setup: Struct, position: Struct) -> None:
    for seat in range(setup.players):
        position.totals[seat] += round_score(setup, position, seat)
    position.round += 1
    start_round(setup, position)


@inline
def win_share(setup: Struct, scores: Struct, seat: int) -> int:
    """A seat's part of one WIN, given every seat's score."""
    best = tied = 0
    for other in range(setup.players):
        best = max(best, scores[other])
    for other in range(setup.players):
        tied += scores[other] == best
    return select(scores[seat] == best, WIN // tied, 0)
