"""Yahtzee, for one player, without bonuses or jokers.

In each of thirteen turns, roll five dice, and then twice more roll any of them again. Then fill one
empty box with what the dice are worth there, which may be nothing.
"""

from rollsim.authoring import CHANCE, OVER, GameSpec, policy

BOXES = (
    *("ones", "twos", "threes", "fours", "fives", "sixes"),
    *("three of a kind", "four of a kind", "full house", "small straight", "large straight"),
    *("yahtzee", "chance"),
)
THREE_OF_A_KIND, FOUR_OF_A_KIND, FULL_HOUSE, SMALL_STRAIGHT, LARGE_STRAIGHT, YAHTZEE = range(6, 12)
BOX_COUNT, DICE, ROLLS = len(BOXES), 5, 3

# A move below KEEP fills that box. Any other is KEEP plus the dice that stay, as a number in base
# 8 whose last digit counts the ones, whose next digit counts the twos, and so on.
KEEP = 100

# Dice are counted by face, since their order does not matter. That keeps the game small enough to
# solve, and so does making `total` a tally.
POSITION = {
    "showing": [0] * 6,  # how many dice show each face; those in the cup are left out
    "filled": [False] * BOX_COUNT,
    "rolls_left": ROLLS,
    "total": 0,
}


def to_move(rules, position):
    if position.showing.sum() == DICE:
        return 0
    return OVER if position.filled.all() else CHANCE


def legal_moves(rules, position, moves):
    for box in range(BOX_COUNT):
        if not position.filled[box]:
            moves.append(box)
    # Count up through the dice that could stay, and stop short of keeping them all.
    kept = 0
    while position.rolls_left:
        face = 0
        following = kept
        while face < 6 and kept_of(following, face) == position.showing[face]:
            following -= position.showing[face] << 3 * face
            face += 1
        if face == 6:
            break
        moves.append(KEEP + kept)
        kept = following + (1 << 3 * face)


def kept_of(kept, face):
    """How many dice of a face stay. Faces count from 0 here."""
    return kept >> 3 * face & 7


def apply(rules, position, move):
    if move >= KEEP:
        for face in range(6):
            position.showing[face] = kept_of(move - KEEP, face)
        return
    position.total += worth(position.showing, move)
    position.filled[move] = True
    position.showing[:] = 0
    position.rolls_left = ROLLS


def roll(rules, position, dice):
    for _ in range(DICE - position.showing.sum()):
        position.showing[dice.roll(6) - 1] += 1
    position.rolls_left -= 1


def score(rules, position, seat):
    return position.total


def worth(showing, box):
    if box < 6:
        return (box + 1) * showing[box]
    pips = most = faces = run = longest = 0
    for face in range(6):
        pips += (face + 1) * showing[face]
        most = max(most, showing[face])
        faces += showing[face] > 0
        run = run + 1 if showing[face] else 0
        longest = max(longest, run)
    if box == THREE_OF_A_KIND:
        return pips if most >= 3 else 0
    if box == FOUR_OF_A_KIND:
        return pips if most >= 4 else 0
    if box == FULL_HOUSE:
        return 25 if most == 3 and faces == 2 else 0
    if box == SMALL_STRAIGHT:
        return 30 if longest >= 4 else 0
    if box == LARGE_STRAIGHT:
        return 40 if longest == 5 else 0
    if box == YAHTZEE:
        return 50 if most == 5 else 0
    return pips


def dice_text(counts):
    return " ".join(str(face + 1) for face in range(6) for _ in range(counts[face])) or "nothing"


def move_text(rules, position, move):
    if move >= KEEP:
        return "keep " + dice_text([kept_of(move - KEEP, face) for face in range(6)])
    return f"{BOXES[move]} for {worth(position.showing, move)}"


def position_text(rules, position):
    empty = ", ".join(name for box, name in enumerate(BOXES) if not position.filled[box])
    return (
        f"Dice: {dice_text(position.showing)}. Rolls left: {position.rolls_left}.\n"
        f"Empty boxes: {empty or 'none'}.\nTotal: {position.total}."
    )


def turn(rules, position):
    """the turn, from 1 to 13"""
    return position.filled.sum() + 1


def rolls_left(rules, position):
    """the rolls left in this turn"""
    return position.rolls_left


def most_alike(rules, position):
    """the most dice that show one face"""
    return position.showing.max()


def fills(rules, position, move) -> bool:
    """the move fills a box"""
    return move < KEEP


def upper(rules, position, move) -> bool:
    """the move fills one of the boxes for ones to sixes"""
    return move < 6


def points(rules, position, move):
    """the points that the move scores"""
    return worth(position.showing, move) if move < KEEP else 0


def dice_kept(rules, position, move):
    """the number of dice that the move keeps"""
    count = 0
    for face in range(6 if move >= KEEP else 0):
        count += kept_of(move - KEEP, face)
    return count


def kept_alike(rules, position, move):
    """the most dice of one face that the move keeps"""
    most = 0
    for face in range(6 if move >= KEEP else 0):
        most = max(most, kept_of(move - KEEP, face))
    return most


def chase_a_face(decision, params):
    """keeps the face that most dice show, and then fills the box that is worth most"""
    position, best, face = decision.position, -1, 0
    for other in range(6):
        if position.showing[other] >= position.showing[face]:
            face = other
    if position.rolls_left and position.showing[face] < DICE:
        return KEEP + (position.showing[face] << 3 * face)
    for box in decision.moves:
        if box < KEEP and (
            best < 0 or worth(position.showing, box) > worth(position.showing, best)
        ):
            best = box
    return best


GAME = GameSpec(
    "Yahtzee",
    players=1,
    position=POSITION,
    tally=["total"],
    to_move=to_move,
    legal_moves=legal_moves,
    apply=apply,
    roll=roll,
    score=score,
    move_text=move_text,
    position_text=position_text,
    facts=[turn, rolls_left, most_alike, fills, upper, points, dice_kept, kept_alike],
    policies=[policy(chase_a_face)],
)
