"""Can't Stop (Sid Sackson, 1980), for one player, who tries to finish in the fewest turns.

The columns are numbered 2 to 12. Roll four dice, split them into two pairs, and climb a step in the
column of each pair's sum. Three runners do the climbing, so a turn can use only three columns. Stop
to keep what the runners gained, or roll again: a roll that allows no step loses it all.
"""

from rollsim.authoring import CHANCE, OVER, GameSpec, option, policy

# Lists by column have two unused places in front.
HEIGHTS = (0, 0, 3, 5, 7, 9, 11, 13, 11, 9, 7, 5, 3)
RUNNERS = 3
ROLLING, CLIMBING, DECIDING = range(3)

# A climb is 16 times its first column, plus its second column if it has one.
ROLL, STOP = 0, 1

OPTIONS = {"columns": option(3, "the columns that must be finished", low=1, high=11)}

POSITION = {
    "kept": [0] * 13,  # the steps from earlier turns
    "gained": [0] * 13,  # the steps in this turn; a column with any has a runner
    "dice": [0] * 4,  # in rising order
    "phase": ROLLING,
    "turns": 1,
}


def steps_left(position, column):
    return HEIGHTS[column] - position.kept[column] - position.gained[column]


def can_climb(position, column, free):
    return steps_left(position, column) > 0 and (position.gained[column] > 0 or free > 0)


def pairing(dice, partner):
    """The two sums, lower first, if the first die is paired with this one."""
    one = dice[0] + dice[partner]
    other = dice.sum() - one
    return min(one, other), max(one, other)


def climbs(position, low, high, free):
    """The moves that two sums allow, with 0 in place of none. Both must be used if they can."""
    has_low, has_high = can_climb(position, low, free), can_climb(position, high, free)
    if low == high:
        return 16 * low + (low if steps_left(position, low) > 1 else 0) if has_low else 0, 0
    if has_low and can_climb(position, high, free - (position.gained[low] == 0)):
        return 16 * low + high, 0
    return 16 * low if has_low else 0, 16 * high if has_high else 0


def to_move(rules, position):
    if position.phase != ROLLING:
        return 0
    done = 0
    for column in range(2, 13):
        done += position.kept[column] == HEIGHTS[column]
    return OVER if done >= rules.columns else CHANCE


def legal_moves(rules, position, moves):
    if position.phase == DECIDING:
        moves.append(ROLL)
        moves.append(STOP)
        return
    free, singles, last = free_runners(rules, position), 0, 0
    for partner in range(1, 4):
        low, high = pairing(position.dice, partner)
        for move in climbs(position, low, high, free):
            # Two pairings can allow the same move, and it must be listed only once.
            if move % 16 == 0 and move and not singles >> move // 16 & 1:
                singles |= 1 << move // 16
                moves.append(move)
            elif move % 16 and not last >> low & 1:
                last |= 1 << low
                moves.append(move)


def apply(rules, position, move):
    position.phase = ROLLING
    if move == STOP:
        for column in range(2, 13):
            position.kept[column] += position.gained[column]
        position.gained[:] = 0
        position.turns += to_move(rules, position) != OVER
    elif move != ROLL:
        position.gained[move // 16] += 1
        if move % 16:
            position.gained[move % 16] += 1
        position.dice[:] = 0
        position.phase = DECIDING


def roll(rules, position, dice):
    for count in range(4):
        face, place = dice.roll(6), count
        while place and position.dice[place - 1] > face:
            position.dice[place] = position.dice[place - 1]
            place -= 1
        position.dice[place] = face
    free = free_runners(rules, position)
    for partner in range(1, 4):
        low, high = pairing(position.dice, partner)
        if can_climb(position, low, free) or can_climb(position, high, free):
            position.phase = CLIMBING
            return
    position.gained[:] = 0
    position.dice[:] = 0
    position.turns += 1


def score(rules, position, seat):
    return position.turns


def move_text(move):
    if move in (ROLL, STOP):
        return "roll" if move == ROLL else "stop"
    return "climb " + " and ".join(str(column) for column in divmod(move, 16) if column)


def position_text(rules, position):
    lines = [f"Turn {position.turns}"]
    for column in range(2, 13):
        steps = "#" * position.kept[column] + "+" * position.gained[column]
        lines.append(f"{column:2} {steps.ljust(HEIGHTS[column], '.')}")
    if position.phase == CLIMBING:
        lines.append("Dice: " + " ".join(map(str, position.dice)))
    return "\n".join(lines)


def free_runners(rules, position):
    """the runners that are not on the board"""
    free = RUNNERS
    for column in range(2, 13):
        free -= position.gained[column] > 0
    return free


def steps(rules, position):
    """the steps climbed in this turn"""
    return position.gained.sum()


def finished(rules, position):
    """the columns finished, with those that a runner has just topped"""
    count = 0
    for column in range(2, 13):
        count += steps_left(position, column) == 0
    return count


def topped(rules, position):
    """the runners at the top of a column"""
    count = 0
    for column in range(2, 13):
        count += position.gained[column] > 0 and steps_left(position, column) == 0
    return count


def middle_runners(rules, position):
    """the runners in columns 6 to 8"""
    return (position.gained[6] > 0) + (position.gained[7] > 0) + (position.gained[8] > 0)


def even_runners(rules, position):
    """the runners in even columns"""
    count = 0
    for column in range(2, 13, 2):
        count += position.gained[column] > 0
    return count


def stop(rules, position, move) -> bool:
    """the move ends the turn"""
    return move == STOP


def climbed(rules, position, move):
    """the steps that the move climbs"""
    return 0 if move <= STOP else 1 + (move % 16 > 0)


def new_runners(rules, position, move):
    """the runners that the move puts on the board"""
    first, second = move // 16, move % 16
    if move <= STOP:
        return 0
    return (position.gained[first] == 0) + (second > first and position.gained[second] == 0)


def off_center(rules, position, move):
    """how far from 7 the move's outermost column is"""
    if move <= STOP:
        return 0
    return max(abs(7 - move // 16), abs(7 - move % 16) if move % 16 else 0)


def to_top(rules, position, move):
    """the fewest steps from the top among the move's columns"""
    if move <= STOP:
        return 0
    return min(steps_left(position, move // 16), steps_left(position, move % 16 or move // 16))


def rule_of_28(decision, params):
    """Michael Keller's rule: it counts its steps, more in the outer columns, and stops at 28"""
    rules, position = decision.rules, decision.position
    if position.phase == CLIMBING:
        chosen, best = 0, -99
        for move in decision.moves:
            worth = -6 * new_runners(rules, position, move)
            for column in (move // 16, move % 16):
                worth += 6 - abs(7 - column) if column else 0
            if worth > best:
                chosen, best = move, worth
        return chosen
    if finished(rules, position) >= rules.columns:
        return STOP
    count = low = high = 0
    for column in range(2, 13):
        if position.gained[column]:
            count += (position.gained[column] + 1) * (1 + abs(7 - column))
            low += column < 8
            high += column > 6
    if free_runners(rules, position) == 0:
        count += (2, 0, 0, -2)[even_runners(rules, position)] + 4 * (low == 3 or high == 3)
    return STOP if count >= params.limit else ROLL


GAME = GameSpec(
    "Can't Stop",
    players=1,
    options=OPTIONS,
    position=POSITION,
    tally=["turns"],
    to_move=to_move,
    legal_moves=legal_moves,
    apply=apply,
    roll=roll,
    score=score,
    score_unit="turns",
    lower_is_better=True,
    move_text=move_text,
    position_text=position_text,
    facts=[
        *(free_runners, steps, finished, topped, middle_runners, even_runners),
        *(stop, climbed, new_runners, off_center, to_top),
    ],
    policies=[policy(rule_of_28, limit=option(28, "the count from which it stops"))],
)
