"""Rolling Bears a second time, slowly and plainly. It shares no code with the core.

A die is a (color, face) pair, with face 1 to 5 or "animal".
"""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations, product

COLORS = ("green", "white", "blue", "grey", "black")
FACES = (1, 2, 3, 4, 5, "animal")


def die(text):
    color, face = text.split()
    return color, face if face == "animal" else int(face)


def in_order(dice):
    return tuple(sorted(dice, key=str))


@dataclass(frozen=True)
class Board:
    dice: tuple = ()
    columns: tuple = ()  # (color, value) pairs

    def plus(self, dice, columns=()):
        return Board(in_order(self.dice + tuple(dice)), in_order(self.columns + tuple(columns)))

    @property
    def animals(self):
        return Counter(color for color, face in self.dice if face == "animal")

    @property
    def numbers(self):
        return Counter(color for color, face in self.dice if face != "animal")


def consecutive(numbers):
    return sorted(numbers) == list(range(min(numbers), min(numbers) + len(numbers)))


def is_set(rules, board, dice):
    colors = [color for color, _ in dice]
    numbers = [face for _, face in dice if face != "animal"]
    wilds = len(dice) - len(numbers)
    one_color, all_differ = len(set(colors)) == 1, len(set(colors)) == len(dice)
    if len(dice) < rules["min_set"]:
        return False
    if rules["variant"] == "wuppertal":
        return len(set(dice)) == 1 or (not wilds and all_differ and consecutive(numbers))
    if not wilds:
        return (all_differ and len(set(numbers)) == 1) or (one_color and consecutive(numbers))
    if wilds > 1 or not numbers or not one_color or colors[0] in board.animals:
        return False
    return any(consecutive([*numbers, stand_in]) for stand_in in range(1, 6))


def legal_sets(rules, board, pool):
    """Any set lies within one color, or has at most one die of each."""
    by_color = [[each for each in pool if each[0] == color] for color in COLORS]
    tried = {
        in_order(dice)
        for alike in by_color
        for size in range(1, len(alike) + 1)
        for dice in combinations(alike, size)
    }
    for picks in product(*[{None, *alike} for alike in by_color]):
        dice = [each for each in picks if each]
        if len({face for _, face in dice}) in (1, len(dice)):
            tried.add(in_order(dice))
    return {dice for dice in tried if is_set(rules, board, dice)}


def free_columns(rules, board):
    used = Counter(value for _, value in board.columns)
    return sorted((Counter(rules["column_values"]) - used).elements(), reverse=True)


def new_colors(rules, board, dice):
    if rules["variant"] == "wuppertal":
        return []
    return [color for color in COLORS if color in Board(dice).numbers.keys() - board.numbers.keys()]


def herd(rules, board):
    if rules["variant"] == "wuppertal":
        return max(board.animals.values(), default=0)
    return len(board.animals)


def number_points(rules, board):
    if rules["variant"] == "wuppertal":
        return sum(rules["color_values"][color] * count for color, count in board.numbers.items())
    return sum(
        dict(board.columns)[color] * count + rules["color_bonus"].get(count, 0)
        for color, count in board.numbers.items()
    )


def scores(rules, boards):
    herds = [herd(rules, board) for board in boards]
    scoring = herds.count(max(herds)) == 1 or rules["animal_tie"] == "all"
    return [
        number_points(rules, board)
        + (scoring and size == max(herds)) * size * rules["animal_points"]
        for board, size in zip(boards, herds, strict=True)
    ]


def without(pool, dice):
    assert not Counter(dice) - Counter(pool)
    return list((Counter(pool) - Counter(dice)).elements())


def follow_round(rules, players, first_seat, turns, visit=lambda *_: None):
    """Check a recorded round against the rules, and give its scores.

    `visit(turn index, board, pool, dice taken, columns chosen)` is called for each turn.
    """
    wuppertal = rules["variant"] == "wuppertal"
    opening = [[color] * 6 for color in COLORS] if wuppertal else [list(COLORS)] * 6
    pool, boards, misses, over = [], [Board()] * players, 0, False
    for index, turn in enumerate(turns):
        assert not over
        seat, landed = (first_seat + index) % players, list(map(die, turn["roll"]))
        lifted = list(map(die, turn.get("reroll", [])))
        due = opening[index] if index < len(opening) else [color for color, _ in lifted]
        assert sorted(color for color, _ in landed) == sorted(due)
        assert len(lifted) <= rules["max_reroll"]
        pool = without(pool, lifted) + landed

        board, taken = boards[seat], in_order(map(die, turn["take"]))
        columns = turn.get("columns", {})
        visit(index, board, pool, taken, columns)
        if taken:
            assert is_set(rules, board, taken)
        else:
            assert not (rules["must_take"] and legal_sets(rules, board, pool))
        assert set(columns) == set(new_colors(rules, board, taken))
        if columns:
            without(free_columns(rules, board), columns.values())
        pool, boards[seat] = without(pool, taken), board.plus(taken, columns.items())

        rolled = Counter(color for clutch in opening[: index + 1] for color in clutch)
        everywhere = pool + [each for board in boards for each in board.dice]
        assert Counter(color for color, _ in everywhere) == rolled
        misses = misses + 1 if not taken and index >= len(opening) else 0
        over = index + 1 >= len(opening) and (len(pool) < rules["min_set"] or misses == players)
    assert over
    assert sum(rolled.values()) == 30
    return scores(rules, boards)
