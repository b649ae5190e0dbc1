"""Seats built-in policies, and follows their games with the plain rules."""

from copy import copy

from rollsim.engine.table import Table
from rollsim.experiment.players import built_in_player
from rollsim.games.america.notation.recording import log_of
from rollsim.games.america.rules import position as bits
from rollsim.games.america.rules.options import AMERICA_OPTIONS
from rollsim.inputs.options import resolve
from rollsim.plugins.registry import find_game
from rollsim.simulation.match import Match
from tests.america.plain_rules import PlainSheet

AMERICA = resolve(AMERICA_OPTIONS, {})


def player_with(policy, rules, **params):
    return built_in_player(find_game("rolling-america"), rules, policy, **params)


class Seated:
    def __init__(self, policy, rules=AMERICA, **params):
        self.rules, self.setup = rules, bits.make_setup(rules)
        table = Table("rolling-america", rules, (player_with(policy, rules, **params),))
        self.match = Match(table, 2024, 1)
        self.bot = self.match.bots[0]

    def scores(self, games, start=0):
        """The engine raises at any illegal move."""
        return self.match.play(start, start + games).scores[0]

    def log(self, game):
        return log_of(self.match, game)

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
