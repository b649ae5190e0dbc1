"""Reads the words of a reason, and checks each claim on the plain sheets."""

import re

from tests.america.plain_facts import _fitting as fitting
from tests.america.plain_rules import PlainSheet
from tests.america.policy_bench import after, plain_move

POWERS = {"guard": "guards", "dupe": "dupes", "color change": "color_changes"}
TO_COME = r"with (?:up to |at most )?(\d+|no) more (?:die|dice) of its color to come"
CHECKS = {}


def claim(pattern):
    return lambda check: CHECKS.setdefault(re.compile(pattern + r"\.", re.IGNORECASE), check)


def items(text):
    return re.split(r", and |, | and | or ", text)


def number(word):
    return {"no": 0, "none": 0, "a": 1}.get(word.lower()) if word.isalpha() else int(word)


def powers(text):
    pairs = (re.fullmatch(r"(\w+) (.+?)s?", each).groups() for each in items(text) if each)
    return {POWERS[name]: number(count) for count, name in pairs}


def scenes(rules, log):
    """For each turn of a game, what a Comparison starts from."""
    sheet = PlainSheet(rules)
    for turn in range(len(log) // 2):
        yield sheet, turn, [die >> 3 for die, _ in log[turn // 3 * 6 : 2 * turn + 2]]
        for die, move in log[2 * turn : 2 * turn + 2]:
            sheet = after(sheet, die >> 3, die & 7, plain_move(move))


class Comparison:
    """Two ways to play the dice of the turn with this index. `drawn` are this round's colors."""

    def __init__(self, sheet, turn, drawn, better, worse):
        self.sheet, self.map = sheet, sheet.rules["map"]
        self.better, self.worse = (
            {(die >> 3, die & 7): plain_move(move) for die, move in steps}
            for steps in (better, worse)
        )
        self.good, self.bad = self._played(self.better), self._played(self.worse)
        self.turns_left = 3 * sheet.rules["rounds"] - turn - 1
        rounds_left = sheet.rules["rounds"] - turn // 3 - 1
        self.to_come = [rounds_left + (c not in drawn and turn % 3 < 2) for c in range(6)]

    def _played(self, moves):
        sheet = self.sheet
        for die, move in moves.items():
            sheet = after(sheet, *die, move)
        return sheet

    def bears_out(self, text):
        try:
            ((check, found),) = [(c, m) for p, c in CHECKS.items() if (m := p.fullmatch(text))]
            check(self, *found.groups())
        except (AssertionError, ValueError, KeyError):
            return False
        return True

    def states(self, text):
        return [self.map.labels.index(name) for name in items(text)]

    def die(self, color, face):
        return [*self.map.colors, "wild"].index(color), int(face)

    def new_marks(self, later):
        return {state: mark for state, mark in later.marks.items() if state not in self.sheet.marks}

    def with_only(self, text):
        """The sheet with only the worse move's numbers that the text names."""
        sheet = after(self.sheet, 0, 0, ("skip",))
        for each in items(text):
            face, name = re.fullmatch(r"[Aa] (\d) in (.+)", each).groups()
            (state,) = self.states(name)
            sheet.marks[state] = self.new_marks(self.bad)[state]
            assert sheet.marks[state][0] == int(face)
        return sheet

    def cut_to(self, later, *counts):
        fits = {s: (len(fitting(self.sheet, s)), len(fitting(later, s))) for s in later.blanks()}
        return [state for state, (was, now) in fits.items() if was > now in counts]

    def lost(self, later):
        return sum(len(fitting(self.sheet, s)) - len(fitting(later, s)) for s in later.blanks())

    def blank_neighbors(self, state):
        return len(set(self.sheet.neighbors[state]) & set(self.sheet.blanks()))

    def spent(self, later):
        return {power: left - later.left[power] for power, left in self.sheet.left.items()}

    def swapped(self, mark, here, there=None):
        """The worse move marks one state where the better move marks the other."""
        own, other = self.new_marks(self.bad), self.new_marks(self.good)
        assert str(own[here][0]) == mark[-1].lower() and here not in other
        assert there is None or (other[there][0] == own[here][0] and there not in own)

    def region(self, name, to_come):
        color = self.map.colors.index(name)
        assert self.to_come[color] == number(to_come)
        return color


@claim(r"(.+) leaves? no number for (.+)")
def _kills(c, written, names):
    for state in c.states(names):
        assert state in c.cut_to(c.bad, 0) and not fitting(c.with_only(written), state)
        assert fitting(c.good, state) if state in c.good.blanks() else c.good.marks[state] != "x"
    assert len(c.cut_to(c.bad, 0)) > len(c.cut_to(c.good, 0))


@claim(r"(.+?) leaves? (only a .+)")
def _squeezes(c, written, parts):
    for part in parts.split(", and "):
        face, names = re.fullmatch(r"only a (\d) for (.+)", part).groups()
        for state in c.states(names):
            assert state in c.cut_to(c.bad, 1)
            assert fitting(c.with_only(written), state) == fitting(c.bad, state) == [int(face)]
            assert state not in c.cut_to(c.good, 0, 1)
    assert len(c.cut_to(c.bad, 0, 1)) > len(c.cut_to(c.good, 0, 1))


@claim(
    r"(.+) rules? out (\d+) numbers?(?: in all)? for (.+); the better move rules out \D*(\d+|none)"
)
def _narrows(c, written, lost, names, fewer):
    states, alone = c.cut_to(c.bad, *range(6)), c.with_only(written)
    assert names == f"{len(states)} blank states" or c.states(names) == states
    assert all(fitting(alone, state) == fitting(c.bad, state) for state in states)
    assert c.lost(c.bad) == int(lost) > number(fewer) == c.lost(c.good)


@claim(
    r"the (\w+) (\d) (?:goes unused|crosses out (.+)); "
    r"the better move writes it in (.+?)(?: with (.+))?"
)
def _unused(c, color, face, crossed, names, spent):
    die = c.die(color, face)
    assert c.worse[die] == (("x", *c.states(crossed)) if crossed else ("skip",))
    assert [state for state, _ in c.better[die][1:]] == c.states(names)
    cost = c.sheet.cost(die[0], c.better[die][1:])
    assert powers(spent or "") == {power: count for power, count in cost.items() if count}
    assert c.good.score() < c.bad.score()


@claim(r"the (\w+) (\d) fills one state, where a dupe fills (.+)")
def _dupe(c, color, face, names):
    die = c.die(color, face)
    assert c.worse[die][0] == "write" and len(c.worse[die]) == 2
    assert [state for state, _ in c.better[die][1:]] == c.states(names)
    assert c.good.score() < c.bad.score()


@claim(r"(a [2-5]) uses up (.+), where a later 1 or 6 would harm no neighbor")
def _free(c, mark, name):
    (state,) = c.states(name)
    c.swapped(mark, state)
    assert {1, 6} <= set(fitting(c.sheet, state)) and not c.blank_neighbors(state)


@claim(r"(a \d|the X) takes (.+), which was open to \D*(\d) .+, and not (.+), which \D*?(\d|no) .+")
def _easier(c, mark, name, fit, other, fewer):
    (here,), (there,) = c.states(name), c.states(other)
    c.swapped(mark, here, there)
    assert len(fitting(c.sheet, here)) == int(fit) > number(fewer) == len(fitting(c.sheet, there))


@claim(
    r"(a \d|the X) takes (.+), which had (\w+) .+, and not the more crowded (.+), which had (\d+)"
)
def _less_crowded(c, mark, name, near, other, more):
    (here,), (there,) = c.states(name), c.states(other)
    c.swapped(mark, here, there)
    assert c.blank_neighbors(here) == number(near) < int(more) == c.blank_neighbors(there)


@claim(r"a guard is spent on a (\d) in (.+), where it protects nothing")
def _idle_guard(c, face, name):
    (state,) = c.states(name)
    assert c.new_marks(c.bad)[state] == (int(face), True)
    assert c.sheet.fits(state, int(face)) and not c.blank_neighbors(state)
    assert c.bad.left["guards"] < c.good.left["guards"]


@claim(
    r"spending (.+) on (.+) leaves (.+) for the (\d+) turns? to come; the better move keeps (\d+)"
)
def _spent(c, spent, written, left, turns, kept):
    ((power, count),) = powers(spent).items()
    assert c.spent(c.bad)[power] == count and c.turns_left == int(turns)
    assert ({power: 0} if left == "none" else powers(left)) == {power: c.bad.left[power]}
    assert c.bad.left[power] < int(kept) == c.good.left[power]
    for state in c.new_marks(c.with_only(written)):
        ((die, move),) = [(d, m) for d, m in c.worse.items() if (state, c.bad.marks[state][1]) in m]
        assert c.sheet.cost(die[0], move[1:])[power]


@claim(
    r"(.+) (?:is|are) still unspent (?:at the end|with only (\d+) turns? to go); "
    r"the better move spends (.+)"
)
def _unspent(c, held, turns, spent):
    assert c.turns_left == int(turns or 0) and powers(held).keys() == powers(spent).keys()
    for power, count in powers(held).items():
        assert c.bad.left[power] == count > c.good.left[power]
        assert c.spent(c.good)[power] == powers(spent)[power]


@claim(rf"(.+) no longer fits anywhere in the (\w+) region, {TO_COME}")
def _shut_out(c, faces, name, to_come):
    color = c.region(name, to_come)
    for face in (int(each[2:]) for each in items(faces)):
        fits = [any(s.fits(b, face) for b in s.blanks(color)) for s in (c.sheet, c.good, c.bad)]
        assert fits == [True, True, False]


@claim(r"(.+) has only (\d+) places? left in the (\w+) region; the better move leaves (\d+)")
def _few_places(c, faces, own, name, other):
    color = c.map.colors.index(name)
    for face in (int(each[2:]) for each in items(faces)):
        places = [sum(s.fits(b, face) for b in s.blanks(color)) for s in (c.bad, c.good)]
        assert places[0] == int(own) < int(other) == places[1] and c.to_come[color]


@claim(rf"the (\w+) region is (?:full|down to (\d+) blank states?), {TO_COME}")
def _filled(c, name, blanks, to_come):
    color = c.region(name, to_come)
    assert len(c.bad.blanks(color)) == int(blanks or 0) < len(c.good.blanks(color))
    assert int(blanks or 0) < c.to_come[color]


@claim(rf"the (\w+) region still has (\d+) blank states?, {TO_COME}; the better move fills (.+)")
def _lags(c, name, blanks, to_come, names):
    color = c.region(name, to_come)
    assert len(c.bad.blanks(color)) == int(blanks) > len(c.good.blanks(color))
    assert int(blanks) > c.to_come[color]
    assert all(s in c.bad.blanks(color) and c.good.marks[s] != "x" for s in c.states(names))
