"""Small games that are awkward for a learner, each with a best score that is easy to work out."""

from pathlib import Path

_HEAD = "from rollsim.authoring import CHANCE, OVER, GameSpec\n"
_TAIL = """
GAME = GameSpec("Odd", players=PLAYERS, position=POSITION, to_move=to_move, legal_moves=legal_moves,
    apply=apply, roll=roll, score=score, facts=FACTS)
"""

# Three throws of a die, of which one is kept: best play averages 14/3 pips. The die is held as a
# decimal below zero, the total is huge and no tally, and the fact fails where no seat is to move.
# Move 2 changes nothing, and move 3 flips a switch that means nothing.
KEEP_ONE = """
PLAYERS = 1
POSITION = {"die": 0.0, "left": 3, "total": 1_000_000, "switch": False, "unused": [0] * 300}
def to_move(rules, position):
    return 0 if position.die else CHANCE if position.left else OVER
def legal_moves(rules, position, moves):
    for move in (2, 3, 0):
        moves.append(move)
    if position.left:
        moves.append(1)
def apply(rules, position, move):
    if move == 0:
        position.total += 1000 * round(position.die / -0.25)
        position.left = 0
    if move == 3:
        position.switch = not position.switch
    if move < 2:
        position.die = 0.0
def roll(rules, position, dice):
    position.die = -0.25 * dice.roll(6)
    position.left -= 1
def score(rules, position, seat):
    return position.total
def inverse(rules, position):
    "sixty over the die"
    return 60 // round(position.die / -0.25)
FACTS = [inverse]
"""

# Each of three seats names one of 2,000 numbers, and the highest wins.
HIGHEST = """
PLAYERS = 3
POSITION = {"named": [0, 0, 0], "seat": 0}
def to_move(rules, position):
    return OVER if position.seat == 3 else position.seat
def legal_moves(rules, position, moves):
    for move in range(2000):
        moves.append(move)
def apply(rules, position, move):
    position.named[position.seat] = move
    position.seat += 1
def roll(rules, position, dice):
    pass
def score(rules, position, seat):
    return position.named[seat] // 200
FACTS = []
"""

# A slip of the foot goes back to the start, so untaught play never reaches the 40th step. Each
# move costs a point, and best play scores 0.
LADDER = """
PLAYERS = 1
POSITION = {"height": 0, "moves": 0, "rolling": False}
def to_move(rules, position):
    return CHANCE if position.rolling else OVER if position.height == 40 else 0
def legal_moves(rules, position, moves):
    moves.append(0)
    moves.append(1)
def apply(rules, position, move):
    position.height = position.height + 1 if move == position.height % 2 else 0
    position.moves += 1
    position.rolling = True
def roll(rules, position, dice):
    position.rolling = False
def score(rules, position, seat):
    return 40 - position.moves
FACTS = []
"""


def odd_file(text):
    Path("odd.py").write_text(_HEAD + text + _TAIL, "utf-8")
    return "odd.py"
