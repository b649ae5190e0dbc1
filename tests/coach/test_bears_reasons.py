"""Every sentence is read back, and checked by the plain rules."""

import random
import re
from collections import Counter

import pytest

from rollsim.coach.reasons import Kind
from rollsim.coach.setting import Setting
from rollsim.compiled.bits import members
from rollsim.games.bears.coach import reasons
from rollsim.games.bears.coach.choices import PoolChoice
from rollsim.games.bears.game import BEARS
from rollsim.games.bears.notation.narration import replay_of
from rollsim.simulation.match import records_of_game
from tests.bears import plain
from tests.bears.setups import VARIANTS, table_of

A_SET = r"(?:a set worth (\d+) points?|no set that scores for numbers)"
CHECKS = {}


def claim(pattern):
    return lambda check: CHECKS.setdefault(re.compile(pattern + r"\."), check)


class Scene:
    """A take or a re-roll that is due, for the plain rules."""

    def __init__(self, rules, boards, seat, pool, turn, missed):
        self.rules, self.boards, self.seat, self.pool = rules, boards, seat, pool
        self.turn, self.missed, self.board = turn, missed, boards[seat]

    def check(self, text, better, worse):
        for sentence in re.split(r"(?<=\.) ", text):
            ((check, found),) = [(c, m) for p, c in CHECKS.items() if (m := p.fullmatch(sentence))]
            check(self, better, worse, *(each or 0 for each in found.groups()))

    def animal_gain(self, move):
        def points(board):
            boards = [*self.boards[: self.seat], board, *self.boards[self.seat + 1 :]]
            total = plain.scores(self.rules, boards)[self.seat]
            return total - plain.number_points(self.rules, board)

        return points(self.after(move)) - points(self.board)

    def worth(self, move):
        """By the words with which a reason owns up to each."""
        if "reroll" in move:
            return {"keep": self.best_left(self.board, move)}
        return {
            "for numbers": self.gain(self.board, self.after(move)),
            "for animals": self.animal_gain(move),
            "bring the herd": plain.herd(self.rules, self.after(move)),
        }

    def after(self, move):
        return self.board.plus(moved(move), move.get("columns", {}).items())

    def gain(self, board, later):
        return plain.number_points(self.rules, later) - plain.number_points(self.rules, board)

    def best_left(self, board, move):
        points = [0]
        for dice in plain.legal_sets(self.rules, board, plain.without(self.pool, moved(move))):
            colors = plain.new_colors(self.rules, board, dice)
            free = plain.free_columns(self.rules, board) if colors else []
            points.append(self.gain(board, board.plus(dice, zip(colors, free, strict=False))))
        return max(points)

    def adds_to_herd(self, board, die):
        return plain.herd(self.rules, board.plus([die])) > plain.herd(self.rules, board) and (
            self.rules["variant"] == "wuppertal" or die[0] not in board.animals
        )

    @property
    def rivals(self):
        return [board for seat, board in enumerate(self.boards) if seat != self.seat]

    def unclaimed(self, color):
        return 6 - sum(die[0] == color for board in self.boards for die in board.dice)


def moved(move):
    return [plain.die(name) for name in move.get("take", move.get("reroll"))]


def animals(text):
    named = re.findall(r"(a|\d) (\w+) animal", text)
    return Counter({(color, "animal"): int(count.replace("a", "1")) for count, color in named})


@claim(r"It adds (\d+) points? for numbers; the better move adds (\d+)")
def _points(s, better, worse, fewer, more):
    gains = [s.gain(s.board, s.after(move)) for move in (worse, better)]
    assert gains[0] == int(fewer) < int(more) == gains[1]


@claim(
    r"It leaves the herd at (\d), where the largest of an opponent is (\d); .+ brings it to (\d)"
)
def _herd(s, better, worse, own, rival, larger):
    herds = [plain.herd(s.rules, s.after(move)) for move in (worse, better)]
    assert herds[0] == int(own) < int(larger) == herds[1]
    assert max(plain.herd(s.rules, board) for board in s.rivals) == int(rival)


@claim(
    rf"It leaves seat (\d) {A_SET} in the pool; the better move (?:(ends) the round|leaves {A_SET})"
)
def _set_left(s, better, worse, seat, left, ends, less):
    assert int(seat) - 1 == (s.seat + 1) % len(s.boards)
    assert s.best_left(s.boards[int(seat) - 1], worse) == int(left) > int(less)
    if ends:
        run_out = len(s.pool) - len(moved(better)) < s.rules["min_set"]
        assert run_out or (not moved(better) and len(s.missed | {s.seat}) == len(s.boards))
    else:
        assert s.best_left(s.boards[int(seat) - 1], better) == int(less)


@claim(
    r"It gives the column worth (\d) to (\w+), with (\d) \w+ unclaimed before this take; "
    r"the better move (?:keeps it free|gives it to (\w+), with (\d) \w+ unclaimed before this take)"
)
def _column(s, better, worse, value, color, unclaimed, other, more):
    assert worse["columns"][color] == int(value) and s.unclaimed(color) == int(unclaimed)
    if other:
        assert better["columns"][other] == int(value)
        assert s.unclaimed(other) == int(more) > int(unclaimed)
    else:
        assert int(value) in plain.free_columns(s.rules, s.after(better))


@claim(r"It leaves (.+) lying, which would add to an opponent's herd; the better move (\S+) \w+")
def _animal_left(s, better, worse, named, verb):
    assert verb.replace("-", "")[:-1] in better
    assert animals(named) and animals(named) <= Counter(moved(better)) - Counter(moved(worse))
    assert all(any(s.adds_to_herd(board, die) for board in s.rivals) for die in animals(named))


@claim(rf"The dice that it keeps hold {A_SET}; the better move keeps {A_SET}")
def _set_broken(s, better, worse, less, sure):
    assert s.best_left(s.board, worse) == int(less) < int(sure) == s.best_left(s.board, better)


@claim(
    rf"It re-rolls (?:no|(\d+)) di\w+; the better move re-rolls (\d+)(?:, and still keeps {A_SET})?"
)
def _few(s, better, worse, fewer, more, sure):
    assert len(moved(worse)) == int(fewer) < int(more) == len(moved(better))
    assert s.best_left(s.board, worse) <= s.best_left(s.board, better) == int(sure)


@claim(r"It re-rolls (.+), which would add to the player's own herd; the better move keeps \w+")
def _animal_rerolled(s, better, worse, named):
    assert animals(named) and animals(named) <= Counter(moved(worse)) - Counter(moved(better))
    assert all(s.adds_to_herd(s.board, die) for die in animals(named))


@claim(r"It does add (\d+) points? (for numbers|for animals), against (\d+)(?:, but only if .+)?")
def _points_gained(s, better, worse, more, what, less):
    assert s.worth(worse)[what] == int(more) > int(less) == s.worth(better)[what]


@claim(r"It does (keep|bring the herd) (?:a set worth|to) (\d+)(?: points?)?, against (\d+)")
def _other_gain(s, better, worse, what, more, less):
    assert s.worth(worse)[what] == int(more) > int(less) == s.worth(better)[what]


def decisions(table, seed):
    """Each state of a game's first round in which a move is due, with its plain scene."""
    game, players = records_of_game(table, seed, 0)[0], len(table.seats)
    turns, rules = replay_of(table, game, 1).rounds[0], game["rules"]
    rules["color_bonus"] = {int(n): bonus for n, bonus in rules.get("color_bonus", {}).items()}
    boards, pool, missed = [plain.Board()] * players, [], set()
    for index, (turn, entry) in enumerate(zip(turns, game["rounds"][0], strict=True)):
        seat = index % players
        if "reroll" in entry:
            yield turns[index - 1].after, Scene(rules, boards, seat, pool, index, missed)
        pool = plain.without(pool, moved({"reroll": entry.get("reroll", [])}))
        pool += map(plain.die, entry["roll"])
        scene = Scene(rules, boards, seat, pool, index, missed)
        yield turn.before, scene
        boards = [*boards[:seat], scene.after(entry), *boards[seat + 1 :]]
        pool = plain.without(pool, moved(entry))
        missed = missed | {seat} if "reroll" in entry and not entry["take"] else set()


def some_move(state, chance):
    if state.take_is_due:
        return chance.choice(state.legal_moves())
    dice = members(state.pool)
    size = chance.randint(0, min(len(dice), state.rules["max_reroll"]))
    return sum(1 << die for die in chance.sample(dice, size))


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_kind_of_reason_is_true_of_any_two_moves(variant):
    chance, kinds = random.Random(1), Counter()
    for seed in range(8):
        table = table_of(variant, ["greedy"] * (2 + seed % 2), must_take=seed < 4)
        for state, scene in decisions(table, seed):
            for _ in range(3):
                moves = some_move(state, chance), some_move(state, chance)
                assert reasons.all_reasons(state, moves[0], moves[0]) == []
                for reason in reasons.all_reasons(state, *moves):
                    setting = Setting(BEARS, state.rules, state.players)
                    entries = (PoolChoice(setting, state, (move,)).entry for move in moves)
                    scene.check(reason.text, *entries)
                    kinds[reason.kind] += 1
    every = {each.name for each in vars(reasons).values() if isinstance(each, Kind)}
    assert every - set(kinds) == ({"column_spent"} if variant == "wuppertal" else set())


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_first_reason_owns_up_to_what_the_worse_move_gains(variant):
    chance, seen = random.Random(2), set()
    for seed in range(8):
        for state, scene in decisions(table_of(variant, ["greedy"] * 2), seed):
            setting = Setting(BEARS, state.rules, state.players)
            for _ in range(3):
                better, worse = (
                    PoolChoice(setting, state, (some_move(state, chance),)) for _ in range(2)
                )
                for first in worse.reasons(better)[:1]:
                    scene.check(first.text, better.entry, worse.entry)
                    own, other = scene.worth(worse.entry), scene.worth(better.entry)
                    ahead = {what for what in own if own[what] > other[what]}
                    ahead -= {"bring the herd"} if "for animals" in ahead else set()
                    assert {what for what in own if what in first.text.partition(". ")[2]} == ahead
                    seen |= ahead
    assert seen >= {"keep", "for numbers", "for animals"}
