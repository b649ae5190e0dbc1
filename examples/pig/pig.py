"""Pig, for two players: a whole rollsim game in one file.

On your turn, roll one die as often as you dare. Each roll adds to the turn's total, but a 1 loses
that total and ends the turn. Holding banks the total and ends the turn. The first to reach the
target wins. (John Scarne described the game in 1945.)

To make a game of your own, change this file; docs/adding-a-game.md walks through it. The functions
are compiled, so they use numbers, arrays, `if`, `for` and `while`, and may call one another.
"""

from rollsim.authoring import CHANCE, OVER, GameSpec, option, policy

# A move is a whole number from 0 up. What each means is up to the game.
ROLL, HOLD = 0, 1

# What an experiment may set under `rules`. The functions read it as `rules.target`.
OPTIONS = {
    "target": option(100, "the points that win", low=1, high=10_000),
}

# Everything that the players can see, as it is when a game begins.
POSITION = {
    "banks": [0, 0],  # by seat
    "player": 0,  # the seat whose turn it is; seats count from 0 here
    "turn_total": 0,
    "rolling": False,  # the die is in the air
    "won": False,
}


# The rules. Only `apply` and `roll` may change the position.


def to_move(rules, position):
    """Who acts next: a seat, CHANCE, or nobody because the game is OVER."""
    if position.rolling:
        return CHANCE
    if position.won:
        return OVER
    return position.player


def legal_moves(rules, position, moves):
    """Append each move that the seat to move may make."""
    moves.append(ROLL)
    moves.append(HOLD)


def apply(rules, position, move):
    """Make a move. rollsim has already checked that it is legal."""
    if move == ROLL:
        position.rolling = True
    else:
        bank(position)
        end_turn(position)


def roll(rules, position, dice):
    """Chance's step. Every random number comes from `dice`, so any game can be replayed."""
    position.rolling = False
    face = dice.roll(6)
    if face == 1:
        end_turn(position)
        return
    position.turn_total += face
    if needed(rules, position) <= 0:
        bank(position)
        position.won = True


def score(rules, position, seat):
    """A seat's score at the end. The best score wins, and equal scores share the win."""
    return position.banks[seat]


def bank(position):
    position.banks[position.player] += position.turn_total
    position.turn_total = 0


def end_turn(position):
    position.turn_total = 0
    position.player = 1 - position.player


def move_text(move):
    """A move in words, for replays. This one function is ordinary Python."""
    return "roll" if move == ROLL else "hold"


# Facts: what a player can see or count. A fact of a move takes the move as well.


def turn_total(rules, position):
    """the turn total, which a 1 would lose"""
    return position.turn_total


def banked(rules, position):
    """the player's bank"""
    return position.banks[position.player]


def opponent_banked(rules, position):
    """the other player's bank"""
    return position.banks[1 - position.player]


def needed(rules, position):
    """the distance to the target, from the bank and the turn total together"""
    return rules.target - banked(rules, position) - position.turn_total


def hold(rules, position, move) -> bool:
    """the move banks the turn total"""
    return move == HOLD


# Policies. Every game has `random`, `search` and `playbook` without writing them.


def hold_at(decision, params):
    """rolls until the turn total reaches a set number of points"""
    if decision.position.turn_total >= params.points:
        return HOLD
    return ROLL


GAME = GameSpec(
    "Pig",
    players=2,
    options=OPTIONS,
    position=POSITION,
    to_move=to_move,
    legal_moves=legal_moves,
    apply=apply,
    roll=roll,
    score=score,
    move_text=move_text,
    facts=[turn_total, banked, opponent_banked, needed, hold],
    policies=[
        policy(hold_at, points=option(20, "the turn total from which it holds", low=1)),
    ],
)
