"""Rolling Bears a second time, slowly and plainly. It shares no code with the core.

A die is a (color, face) pair, with a number or "animal" as its face. Rules may leave out any option
that has its default.
"""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cache, partial
from itertools import combinations, product

COLORS = ("green", "white", "blue", "grey", "black")
FACES = (1, 2, 3, 4, 5, "animal")
_as_text = cache(str)


def die(text):
    color, face = text.split()
    return color, face if face == "animal" else int(face)


def in_order(dice):
    return tuple(sorted(dice, key=_as_text))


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
    if not dice:
        return False
    if rules["variant"] == "wuppertal":
        matching, running = len(set(dice)) == 1, not wilds and all_differ and consecutive(numbers)
    elif not wilds:
        matching, running = (
            all_differ and len(set(numbers)) == 1,
            one_color and consecutive(numbers),
        )
    elif wilds > 1 or not numbers or not one_color or colors[0] in board.animals:
        return False
    else:
        stand_ins = set(range(1, 7)) - {rules.get("animal_face", 6)}
        matching, running = False, any(consecutive([*numbers, each]) for each in stand_ins)
    min_match, min_run = least_sizes(rules)
    return (matching and len(dice) >= min_match) or (running and len(dice) >= min_run)


def least_sizes(rules):
    return [rules.get(option, rules["min_set"]) for option in ("min_match", "min_run")]


def may_take(rules, board, pool, dice):
    if not is_set(rules, board, dice):
        return False
    others = set(without(pool, dice)) if rules.get("largest_set") else ()
    return not any(is_set(rules, board, (*dice, other)) for other in others)


def legal_sets(rules, board, pool):
    """Any set lies within one color, or has one die of each of its colors.

    Those show one face, or numbers in a row.
    """
    by_color = [[each for each in pool if each[0] == color] for color in COLORS]
    by_face = {face: {each for each in pool if each[1] == face} for face in (*FACES, 6)}
    tried = [
        dice
        for alike in (*by_color, *by_face.values())
        for size in range(1, len(alike) + 1)
        for dice in combinations(alike, size)
    ]
    for low, high in combinations(range(1, 7), 2):
        rows = product(*(by_face[face] for face in range(low, high + 1)))
        tried += [dice for dice in rows if len(dict(dice)) == len(dice)]
    return {dice for dice in set(map(in_order, tried)) if may_take(rules, board, pool, dice)}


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
    best = [seat for seat, size in enumerate(herds) if size == max(herds)]
    if len(best) > 1 and rules["animal_tie"] == "none":
        best = []
    if rules["animal_tie"] == "rank":
        highest = max(ranks(rules, boards[seat]) for seat in best)
        best = [seat for seat in best if ranks(rules, boards[seat]) == highest]
    return [
        number_points(rules, board) + (seat in best) * herds[seat] * rules["animal_points"]
        for seat, board in enumerate(boards)
    ]


def ranks(rules, board):
    """Of the kinds of animal that would score, the highest first."""
    kinds = sorted(board.animals, key=COLORS.index, reverse=True)
    if rules["variant"] == "wuppertal":
        kinds = [color for color in kinds if board.animals[color] == herd(rules, board)][:1]
    return [COLORS.index(color) for color in kinds]


def without(pool, dice):
    assert not Counter(dice) - Counter(pool)
    return list((Counter(pool) - Counter(dice)).elements())


def follow_round(rules, players, first_seat, turns, visit=lambda *_: None):
    """Check a recorded round against the rules, and give its scores.

    `visit(turn index, board, pool, dice taken, columns chosen)` is called for each turn.
    """
    wuppertal = rules["variant"] == "wuppertal"
    colors = rules.get("opening_order", COLORS)
    opening = [[color] * 6 for color in colors] if wuppertal else [list(COLORS)] * 6
    order = [(first_seat + place) % players for place in range(players)]
    cycle = order + order[::-1] if rules.get("turn_order") == "snake" else order
    pool, boards, missed, over = [], [Board()] * players, set(), False
    for index, turn in enumerate(turns):
        assert not over
        seat, landed = cycle[index % len(cycle)], list(map(die, turn["roll"]))
        lifted = list(map(die, turn.get("reroll", [])))
        due = opening[index] if index < len(opening) else [color for color, _ in lifted]
        assert sorted(color for color, _ in landed) == sorted(due)
        assert all(face != rules.get("animal_face", 6) for _, face in landed)
        assert len(lifted) <= rules["max_reroll"]
        pool = without(pool, lifted) + landed

        board, taken = boards[seat], in_order(map(die, turn["take"]))
        columns = turn.get("columns", {})
        visit(index, board, pool, taken, columns)
        if taken:
            assert may_take(rules, board, pool, taken)
        else:
            assert not (rules["must_take"] and legal_sets(rules, board, pool))
        assert set(columns) == set(new_colors(rules, board, taken))
        if columns:
            without(free_columns(rules, board), columns.values())
        pool, boards[seat] = without(pool, taken), board.plus(taken, columns.items())

        rolled = Counter(color for clutch in opening[: index + 1] for color in clutch)
        everywhere = pool + [each for board in boards for each in board.dice]
        assert Counter(color for color, _ in everywhere) == rolled
        missed = missed | {seat} if not taken and index >= len(opening) else set()
        stalled = missed if rules.get("round_ends") == "first_miss" else len(missed) == players
        run_out = len(pool) < rules.get("pool_floor", min(least_sizes(rules)))
        over = index + 1 >= len(opening) and (stalled or run_out)
    assert over
    assert sum(rolled.values()) == 30
    bonus = dict(zip(order, rules.get("position_bonus", []), strict=False))
    return [points + bonus.get(seat, 0) for seat, points in enumerate(scores(rules, boards))]


def follow_game(rules, players, rounds, visit=lambda *_: None):
    """Check a recorded game, and give its totals. `visit` is told the round's index first."""
    totals, starter, over = [0] * players, 0, False
    for index, turns in enumerate(rounds):
        assert not over
        gained = follow_round(rules, players, starter, turns, partial(visit, index))
        totals = [sum(pair) for pair in zip(totals, gained, strict=True)]
        over = index + 1 == rules["rounds"] or max(totals) >= rules.get("target_score", math.inf)
        after = [(starter + step) % players for step in range(1, players + 1)]
        starter = {
            "rotate": after[0],
            "same": starter,
            "loser": min(after, key=totals.__getitem__),
            "winner": max(after, key=totals.__getitem__),
        }[rules.get("next_start", "rotate")]
    assert over
    return totals
