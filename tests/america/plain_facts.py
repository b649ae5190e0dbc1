"""The facts of Rolling America, worked out from the plain sheet."""

from itertools import product

from tests.america.plain_rules import WILD
from tests.america.policy_bench import after


def _fitting(sheet, state):
    return [number for number in range(1, 7) if sheet.fits(state, number)]


def _places(sheet, color, number):
    return [state for state in sheet.blanks(color) if sheet.fits(state, number)]


def position_facts(sheet, index, die, other, drawn):
    """`index` counts the game's dice from 0, and `drawn` are the colors seen this round."""
    (color, number), rounds = die, sheet.rules["rounds"]
    dead = [state for state in sheet.blanks() if not _fitting(sheet, state)]
    places = _places(sheet, color, number)
    plain = [("write", (state, False)) for state in places]
    return {
        "round": index // 6 + 1,
        "turn": index % 6 // 2 + 1,
        "dice_left": 6 * rounds - index,
        "number": number,
        "color": {color},
        "wild": color == WILD,
        "other_number": other[1] if other else 0,
        "other_color": {other[0]} if other else set(),
        "wild_in_bag": WILD not in drawn,
        "in_bag": set(range(WILD + 1)) - drawn,
        "lead": 0,
        "region_blanks": len(sheet.blanks(color)),
        "region_dead": len(set(dead) & set(sheet.blanks(color))),
        "region_dice_left": rounds - index // 6 - 1,
        "fits": len(places),
        "fits_elsewhere": len(set(_places(sheet, WILD, number)) - set(places)),
        "stuck": bool(sheet.blanks(color)) and not places,
        "least_kills": min((_kills(sheet, after(sheet, *die, m)) for m in plain), default=0),
        "blank": set(sheet.blanks()),
        "blank_states": len(sheet.blanks()),
        "dead_states": len(dead),
        "crosses": list(sheet.marks.values()).count("x"),
        **{f"{power}_left": count for power, count in sheet.left.items()},
    }


def _kills(before, later):
    return sum(bool(_fitting(before, s)) and not _fitting(later, s) for s in later.blanks())


def move_facts(sheet, index, die, other, drawn, move):
    later = after(sheet, *die, move)
    states = [state for state in later.marks if state not in sheet.marks]
    cost = sheet.cost(die[0], move[1:]) if move[0] == "write" else dict.fromkeys(sheet.left, 0)

    def most(counts):
        return max((sum(map(counts, sheet.neighbors[s])) for s in states), default=0)

    def surplus(color):
        this_round = color not in drawn and index % 6 < 4
        return len(sheet.blanks(color)) - (sheet.rules["rounds"] - index // 6 - 1 + this_round)

    def options(of):
        return sum(of.fits(*pair) for pair in product(of.blanks(), range(1, 7)))

    fewest = min((len(_fitting(sheet, state)) for state in states), default=0)
    return {
        "guard": cost["guards"] > 0,
        "dupe": cost["dupes"],
        "color_change": cost["color_changes"],
        "power": any(cost.values()),
        "cross": move[0] == "x",
        "skip": move[0] == "skip",
        "state": set(states),
        "region": {sheet.region[state] for state in states},
        "borders": {each for state in states for each in sheet.neighbors[state]},
        "neighbors": most(lambda _: 1),
        "blank_neighbors": most(lambda state: state not in sheet.marks),
        "same_neighbors": most(lambda state: sheet.marks.get(state, "x")[0] == die[1]),
        "numbers_fit": fewest,
        "dead": bool(states) and not fewest,
        "surplus": max((surplus(sheet.region[state]) for state in states), default=0),
        "adjacent": len(states) == 2 and states[0] in sheet.neighbors[states[1]],
        "blocks_other": bool(other and _places(sheet, *other) and not _places(later, *other)),
        "kills": _kills(sheet, later),
        "squeezes": sum(
            len(_fitting(sheet, state)) > 1 == len(_fitting(later, state))
            for state in later.blanks()
        ),
        "spares": sum(
            _fitting(sheet, state) == _fitting(later, state) != []
            for state in later.blanks()
            if set(states) & set(sheet.neighbors[state])
        ),
        "options_lost": options(sheet) - options(later),
    }
