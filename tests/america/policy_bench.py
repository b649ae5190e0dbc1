"""Seats built-in policies, and follows their games with the plain rules."""

from copy import copy

import numpy as np

from rollsim.compiled.structs import new_struct
from rollsim.engine.table import Player
from rollsim.games.america.policies.catalog import POLICIES, equip, make_brain
from rollsim.games.america.rules import position as bits
from rollsim.games.america.rules.engine import SEAT, play_games
from rollsim.games.america.rules.options import AMERICA_OPTIONS
from rollsim.inputs.documents import from_python
from rollsim.inputs.options import resolve
from tests.america.plain_rules import PlainSheet

AMERICA = resolve(AMERICA_OPTIONS, {})


def player_with(policy, rules, **params):
    return equip(
        Player(
            policy, policy, resolve(POLICIES[policy].params, from_python(params).fields(params))
        ),
        rules,
    )


class Seated:
    def __init__(self, policy, rules=AMERICA, **params):
        self.rules, self.setup = rules, bits.make_setup(rules)
        self.brain = make_brain(player_with(policy, rules, **params), rules)
        self.seat = new_struct(SEAT)
        self.seat["entry"], self.seat["memory"] = self.brain.entry, self.brain.memory_address

    def scores(self, games, start=0):
        """The engine raises at any illegal move."""
        scores = np.zeros(games, np.int64)
        play_games(self.setup, self.seat, 2024, 1, start, scores, np.zeros_like(scores))
        return scores

    def log(self, game):
        self.scores(1, game)
        return self.seat["log"][: 2 * self.setup["turns"]].tolist()

    def steps(self, game):
        """For each die: its index, the plain sheet before it, its color and number, the move."""
        sheet = PlainSheet(self.rules)
        for index, (die, code) in enumerate(self.log(game)):
            yield index, sheet, die >> 3, die & 7, plain_move(code)
            sheet.play(die >> 3, die & 7, plain_move(code))


def plain_move(code):
    first, second = code & 63, code >> 6 & 63
    if not code & bits.WRITE:
        return ("x", first) if code & bits.CROSS else ("skip",)
    copies = [(first, bool(code & bits.GUARD)), (second, bool(code & bits.GUARD_SECOND))]
    return ("write", *copies[: 2 if code & bits.DUPE else 1])


def powers_in(sheet, color, move):
    cost = sheet.cost(color, move[1:]) if move[0] == "write" else {}
    return frozenset(power for power, amount in cost.items() if amount)


def after(sheet, color, number, move):
    changed = copy(sheet)
    changed.marks, changed.left = dict(sheet.marks), dict(sheet.left)
    changed.play(color, number, move)
    return changed
