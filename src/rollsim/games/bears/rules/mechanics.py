"""The rules of Rolling Bears. Simulation, search, records and the coach all use these."""

from rollsim.compiled.bit_loops import each_bit
from rollsim.compiled.bits import count_bits, has_bit, select, wide, without_lowest
from rollsim.compiled.dice import below, draw
from rollsim.compiled.jit import Struct, inline, routine
from rollsim.compiled.structs import clear_struct, local
from rollsim.games.bears.rules import options, sets, shapes
from rollsim.games.bears.rules import position as packed
from rollsim.games.bears.rules.shapes import LEGAL

WIN = 12  # a whole win, which any tie of up to four players divides exactly


@routine
def start_round(setup: Struct, position: Struct) -> None:
    """Clear the pool and the boards. Only what outlasts a round remains."""
    totals, index, key = position.totals, position.round, position.policy_key
    kept, starter = (totals[0], totals[1], totals[2], totals[3]), position.starter
    clear_struct(position)
    position.round, position.policy_key = index, key
    position.seat = position.starter = starter
    position.game_is_over = (index == setup.rounds) | (max(kept) >= setup.target_score)
    position.unclaimed = packed.ALL_DICE
    totals[0], totals[1], totals[2], totals[3] = kept
    position.free.fill(packed.ALL_COLUMNS)
    position.columns.fill(packed.NO_COLUMN)


@inline
def in_opening(setup: Struct, position: Struct) -> bool:
    return position.turn < setup.opening


@inline
def opening_dice(setup: Struct, turn: int) -> int:
    return setup.opening_rolls[turn]


@inline
def next_seat(setup: Struct, seat: int, turn: int) -> int:
    """Who moves after the seat that has this turn."""
    if setup.snake:
        lap, step = divmod(turn + 1, setup.players)
        return seat if step == 0 else (seat + setup.players + 1 - 2 * (lap & 1)) % setup.players
    return select(seat + 1 == setup.players, 0, seat + 1)


@inline
def round_is_over(setup: Struct, position: Struct) -> bool:
    stalled = count_bits(position.missed) >= setup.ending_misses
    return (stalled | (count_bits(position.pool) < setup.pool_floor)) & (
        position.turn >= setup.opening
    )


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
        return shapes.MUST_TAKE if setup.must_take and sets.count_sets(survey) else LEGAL
    kinds, copies = take & packed.ALL_KINDS, packed.copies_of(take)
    if kinds == 0 or take >> packed.TAKE_BITS:
        return shapes.MALFORMED
    found = shapes.shape_fault(setup, position, kinds, copies)
    if setup.largest_set and found == LEGAL and shapes.addable_kinds(setup, position, take):
        return shapes.NOT_LARGEST
    return found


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
            return shapes.COLUMN_MISSING if column == packed.NO_COLUMN else shapes.COLUMN_UNWANTED
        if column != packed.NO_COLUMN:
            if not has_bit(free, column):
                return shapes.COLUMN_TAKEN
            free ^= 1 << column
    return LEGAL


@inline
def fault(setup: Struct, position: Struct, move: int) -> int:
    """What is wrong with the move that is due: a take after the roll, a re-roll before it."""
    if position.rolled:
        return take_fault(setup, position, move)
    if move & ~position.pool:
        return shapes.NOT_IN_POOL
    return shapes.TOO_MANY if count_bits(move) > setup.max_reroll else LEGAL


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
    position.missed = select(missed, position.missed | 1 << seat, 0)
    position.seat = next_seat(setup, seat, position.turn)
    position.turn += 1
    position.rolled = False


@inline
def _pen_animal(setup: Struct, position: Struct, seat: int, color: int) -> None:
    position.animals[seat, color] += 1
    position.penned[seat] |= 1 << color
    if setup.hollandica:
        position.herd[seat] += 1
    else:
        position.herd[seat] = max(wide(position.herd[seat]), wide(position.animals[seat, color]))


@inline
def _place_number(setup: Struct, position: Struct, seat: int, color: int, take: int) -> None:
    position.numbers[seat, color] += 1
    column = color
    if setup.hollandica:
        column = max(wide(position.columns[seat, color]), packed.chosen_column(take, color))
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
def ranked_herd(setup: Struct, position: Struct, seat: int) -> int:
    """A herd's size above a bit for each of its kinds, so that the greater number wins a tie."""
    herd, kinds = wide(position.herd[seat]), wide(position.penned[seat])
    if herd and not setup.hollandica:
        for color in range(packed.COLOR_COUNT):
            kinds = select(position.animals[seat, color] == herd, 1 << color, kinds)
    return herd << packed.COLOR_COUNT | kinds


@routine
def ranked_rival_herd(setup: Struct, position: Struct, seat: int) -> int:
    best = 0
    for other in range(setup.players):
        best = max(best, select(other == seat, 0, ranked_herd(setup, position, other)))
    return best


@inline
def animal_points(setup: Struct, position: Struct, seat: int) -> int:
    herd = position.herd[seat]
    if setup.ties_by_rank:
        best = ranked_herd(setup, position, seat) >= ranked_rival_herd(setup, position, seat)
    else:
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


@inline
def next_starter(setup: Struct, position: Struct) -> int:
    starter = wide(position.starter)
    best = select(starter + 1 == setup.players, 0, starter + 1)
    if setup.next_start <= packed.SAME:
        return select(setup.next_start == packed.SAME, starter, best)
    sign = select(setup.next_start == packed.WINNER, 1, -1)
    for ahead in range(2, setup.players + 1):
        seat = (starter + ahead) % setup.players
        best = select(sign * position.totals[seat] > sign * position.totals[best], seat, best)
    return best


@routine
def finish_round(setup: Struct, position: Struct) -> None:
    for seat in range(setup.players):
        position.totals[seat] += round_score(setup, position, seat)
    position.round += 1
    position.starter = next_starter(setup, position)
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
