"""A game whose best settings are known: `x` = 7, `y` = 0.35 and `flag` on.

`salt` throws dice away, so it changes every game's luck and no one's prospects. The second seat
starts 9 points behind, which `bonus` = 9 makes up. `edge` is a player's own head start.
"""

from rollsim.authoring import CHANCE, OVER, GameSpec, option, policy


def to_move(rules, position):
    if position.seat == 2:
        return OVER
    return CHANCE if position.rolling else position.seat


def legal_moves(rules, position, moves):
    for move in range(41):
        moves.append(move)


def apply(rules, position, move):
    position.scores[position.seat] = move
    position.rolling = True


def roll(rules, position, dice):
    for _ in range(rules.salt + rules.x):
        dice.roll(6)
    position.scores[position.seat] += dice.roll(50)
    position.seat += 1
    position.rolling = False


def score(rules, position, seat):
    planted = 5 * rules.flag - 3 * abs(rules.x - 7) - int(40 * abs(rules.y - 0.35))
    return position.scores[seat] + planted + seat * (rules.bonus - 9)


def steady(decision, params):
    """takes its head start"""
    return params.edge


GAME = GameSpec(
    "Planted",
    players=2,
    options={
        "x": option(0, "whole", high=100),
        "y": option(1.0, "real", high=10),
        "flag": option(False, "a switch"),
        "salt": option(0, "no effect but on luck", high=100),
        "unused": option(0, "no effect at all"),
        "bonus": option(0, "for the second seat"),
    },
    position={"scores": [0, 0], "seat": 0, "rolling": False},
    to_move=to_move,
    legal_moves=legal_moves,
    apply=apply,
    roll=roll,
    score=score,
    policies=[policy(steady, edge=option(0, "points to start with", high=40))],
)
