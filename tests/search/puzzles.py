"""Tiny games whose best play is plain to see. They share one file, which compiles only once."""

from rollsim.authoring import CHANCE, OVER, GameSpec, option, policy

LOCK, HAYSTACK, MAZE, GAMBLE, DRAW, TRAP = range(6)
STRAWS = 3000
WAIT, TURN, LEAVE = range(3)


def to_move(rules, position):
    if position.over:
        return OVER
    if position.rolling:
        return CHANCE
    return position.step if rules.puzzle == TRAP else 0


def legal_moves(rules, position, moves):
    count = 2
    if rules.puzzle == HAYSTACK:
        count = STRAWS
    elif rules.puzzle == MAZE:
        count = 3
    elif position.step:
        count = 4
    for move in range(count):
        moves.append(move)


def apply(rules, position, move):
    position.over = True
    if rules.puzzle == LOCK:
        # Take 5 points, or get 10 for the moves 1, 2, 3, 0. A wrong one scores nothing.
        position.step += 1
        if position.step == 1 and move == 0:
            position.points = 5
        elif move == position.step % 4:
            position.over = position.step == 4
            position.points = 10 * position.over
    elif rules.puzzle == HAYSTACK:
        position.points = move == rules.number
    elif rules.puzzle == MAZE:
        # Waiting changes nothing, turning goes round in a circle, and leaving costs points.
        position.over = move == LEAVE
        position.step ^= move == TURN
        position.points -= 100 * (move == LEAVE)
    elif rules.puzzle == TRAP:
        # Take a draw, or let the rival reply. One reply in four wins, and the others lose.
        if position.step:
            position.points = -1 if move == 2 else 1
        elif move:
            position.over, position.step = False, 1
    elif move or rules.puzzle == GAMBLE:
        position.over, position.rolling, position.step = False, True, move


def roll(rules, position, dice):
    """GAMBLE: win by 1 four times in six, or by 1,000 three times. DRAW: the odds are a rule."""
    face, position.over = dice.roll(6), True
    if rules.puzzle == DRAW:
        position.points = 1 if face <= rules.number else -1
    elif position.step:
        position.points = 1000 if face <= 3 else -1
    else:
        position.points = 1 if face <= 4 else -1


def score(rules, position, seat):
    return 0 if seat else position.points


def chosen(rules, position, move):
    """the move's number"""
    return move


def second(decision, params):
    """always makes move 1"""
    return 1


def cheat(decision, params):
    """makes a move that does not exist"""
    return 1 << 20


GAME = GameSpec(
    "Puzzles",
    players=(1, 2),
    options={"puzzle": option(0, "which one"), "number": option(0, "its detail")},
    position={"step": 0, "points": 0, "rolling": False, "over": False},
    to_move=to_move,
    legal_moves=legal_moves,
    apply=apply,
    roll=roll,
    score=score,
    facts=[chosen],
    policies=[policy(second), policy(cheat)],
)
