"""A game with planted answers: each turn scores a die, and `prize` more for the greedy move."""

from rollsim.authoring import CHANCE, OVER, GameSpec, option, policy

TURNS = 6  # for each player


def to_move(rules, position):
    if position.turn == TURNS * rules.players:
        return OVER
    return position.turn % rules.players if position.rolled or not rules.dice else CHANCE


def legal_moves(rules, position, moves):
    moves.append(0)
    moves.append(1)


def apply(rules, position, move):
    # With `alternate`, the prize goes to each move in turn, so no fixed choice is best.
    wanted = position.turn // rules.players % 2 if rules.alternate else 1
    position.points[position.turn % rules.players] += rules.prize * (move == wanted)
    position.turn += 1
    position.rolled = False


def roll(rules, position, dice):
    position.points[position.turn % rules.players] += dice.roll(3)
    position.rolled = True


def score(rules, position, seat):
    return position.points[seat] + (rules.head_start if seat == 0 else 0)


def greed(rules, position, move):
    """the greed of the move"""
    return move


def modest(decision, params):
    """never takes the greedy move"""
    return 0


GAME = GameSpec(
    "Picks",
    players=(1, 2),
    options={
        "dice": option(True, "a die is rolled each turn"),
        "prize": option(1, "points for the right move"),
        "alternate": option(True, "the right move changes each turn"),
        "head_start": option(0, "points for the first seat", assumed=True, alternatives=[2]),
        "paint": option(0, "the color of the box", assumed=True, alternatives=[1]),
    },
    position={"points": [0, 0], "turn": 0, "rolled": False},
    to_move=to_move,
    legal_moves=legal_moves,
    apply=apply,
    roll=roll,
    score=score,
    facts=[greed],
    policies=[policy(modest)],
)
