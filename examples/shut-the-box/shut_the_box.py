"""Shut the Box, for one player.

Tiles 1 to 9 start open. Roll two dice, and shut any open tiles that add up to the roll. Once the
open tiles add up to 6 or less, roll one die. The game ends when no tiles make the roll, and the
score is the sum of those still open: 0 if the box is shut.
"""

from rollsim.authoring import CHANCE, OVER, GameSpec, option, policy

TILES = 9

OPTIONS = {
    "one_die_at": option(
        6, "one die is rolled once the open tiles add up to this or less", high=45
    ),
}

# A set of tiles is a number with bit 0 for tile 1, bit 1 for tile 2, and so on. So is a move.
POSITION = {
    "open": 2**TILES - 1,
    "roll": 0,  # 0 until the dice are rolled
}


def total_of(tiles):
    total = 0
    for tile in range(1, TILES + 1):
        if has(tiles, tile):
            total += tile
    return total


def has(tiles, tile):
    return tiles >> (tile - 1) & 1 == 1


def can_make(tiles, target):
    totals = 1  # bit n says that some of the tiles add up to n
    for tile in range(1, TILES + 1):
        if has(tiles, tile):
            totals |= totals << tile
    return totals >> target & 1 == 1


def to_move(rules, position):
    if position.roll == 0:
        return CHANCE if position.open else OVER
    return 0 if can_make(position.open, position.roll) else OVER


def legal_moves(rules, position, moves):
    tiles = position.open
    while tiles:
        if total_of(tiles) == position.roll:
            moves.append(tiles)
        tiles = (tiles - 1) & position.open  # the next smaller set of open tiles


def apply(rules, position, move):
    position.open &= ~move
    position.roll = 0


def roll(rules, position, dice):
    position.roll = dice.roll(6)
    if total_of(position.open) > rules.one_die_at:
        position.roll += dice.roll(6)


def score(rules, position, seat):
    return total_of(position.open)


def move_text(move):
    return "shut " + " ".join(str(tile) for tile in range(1, TILES + 1) if has(move, tile))


def position_text(rules, position):
    tiles = (str(tile) if has(position.open, tile) else "." for tile in range(1, TILES + 1))
    return " ".join(tiles) + (f"\nThe roll is {position.roll}." if position.roll else "")


def rolled(rules, position):
    """the roll"""
    return position.roll


def open_sum(rules, position):
    """the sum of the open tiles"""
    return total_of(position.open)


def tiles_shut(rules, position, move):
    """the number of tiles that the move shuts"""
    count = 0
    for tile in range(1, TILES + 1):
        count += has(move, tile)
    return count


def highest(rules, position, move):
    """the highest tile that the move shuts"""
    tile = TILES
    while not has(move, tile):
        tile -= 1
    return tile


def lowest(rules, position, move):
    """the lowest tile that the move shuts"""
    tile = 1
    while not has(move, tile):
        tile += 1
    return tile


def low_tiles_first(decision, params):
    """keeps the high tiles open for as long as it can"""
    return decision.moves.min()


GAME = GameSpec(
    "Shut the Box",
    players=1,
    options=OPTIONS,
    position=POSITION,
    to_move=to_move,
    legal_moves=legal_moves,
    apply=apply,
    roll=roll,
    score=score,
    lower_is_better=True,
    move_text=move_text,
    position_text=position_text,
    facts=[rolled, open_sum, tiles_shut, highest, lowest],
    policies=[policy(low_tiles_first)],
)
