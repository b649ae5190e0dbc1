"""Twelve policies as a newcomer to numba writes them, and what is said when one fails."""

from pathlib import Path

import pytest

import rollsim
from rollsim.errors import PolicyError
from tests.authoring.pig import pig_file

pytestmark = pytest.mark.usefixtures("here")

FRAME = """\
import random
from collections import Counter
from rollsim.america import cross, skip, write

def choose(sheet, die, params):
    fits = sheet.fits(die)
    if not fits:
        return skip() if sheet.may_skip(die) else cross(sheet.blanks(die)[0])
    {}
{}
"""
FIRST = "; return write(fits[0])"
# The line in `choose`, what else is in the file, and whether it compiles.
POLICIES = {
    "key": ("return write(min(fits, key=lambda s: len(sheet.neighbors(s))))", "", False),
    "dict": ("return write(fits[AT[die.number > 3]])", "AT = {True: 0, False: -1}", False),
    "class": (
        "return write(Bot().pick(fits))",
        "class Bot:\n    def pick(self, fits):\n        return fits[-1]",
        False,
    ),
    "counter": ("global n; n += 1; return write(fits[n % len(fits)])", "n = 0", False),
    "history": ("seen.append(die.number)" + FIRST, "seen = []", False),
    "print": ("print(die, fits)" + FIRST, "", True),
    "print the sheet": ("print(sheet)" + FIRST, "", False),
    "f-string": ("print(f'{die.number} fits {fits}')" + FIRST, "", False),
    "random": ("return write(random.choice(fits))", "", False),
    "generator": ("return write(fits[any(sheet.number(s) for s in fits) - 1])", "", False),
    "library": ("Counter(sheet.color(s) for s in fits)" + FIRST, "", False),
    "sets": ("return write(sorted(set(fits) - {99})[:2][0])", "", False),
}


def played(source, is_compiled, games=2, **keys):
    Path("mine.py").write_text(source)
    entry = {"policy": "mine.py", "compile": is_compiled}
    return rollsim.simulate({"game": "rolling-america", "policies": [entry]} | keys, games=games)


@pytest.mark.parametrize("name", POLICIES)
def test_each_runs_as_python_and_compiled_runs_or_says_what_to_do(name, capfd):
    *parts, compiles = POLICIES[name]
    assert played(FRAME.format(*parts), False).summary["games"][0] == 2
    printed = capfd.readouterr().out
    assert ("NumberSet([" in printed or "Sheet(round=1" in printed) == ("print" in parts[0])
    if compiles:
        played(FRAME.format(*parts), True)
        assert sorted(capfd.readouterr().out.split()) == sorted(printed.split())
    else:
        with pytest.raises(PolicyError, match=r"(?s)mine.py, line 9\).*'compile: false'"):
            played(FRAME.format(*parts), True)


FAILING = """\
from rollsim.america import cross, skip, write
PARAMS = {"fault": 0}

def swap(sheet, first, second, params):
    return True

def neighbor(sheet):
    return sheet.number(50)

def choose(sheet, die, params):
    if sheet.dice_left == 40 and params.fault == 1:
        return write(neighbor(sheet))
    if sheet.dice_left == 40 and params.fault == 2:
        return write(63)
    if params.fault == 3 and sheet.guards_left < 3:
        return write(sheet.crossed[49])
    if sheet.fits(die):
        return write(sheet.fits(die)[0])
    return skip() if sheet.may_skip(die) else cross(sheet.blanks(die)[0])
"""


@pytest.mark.parametrize("is_compiled", [True, False])
@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (1, ["line 8): in game 1 it raised IndexError", "line 12, in choose", "round 2, turn 2:"]),
        (2, ["line 14): illegal move in game 1, round 2, turn 2", "    return write(63)"]),
        (3, ["line 16): in game 1", "round 1, turn 1, in a branch", "2 guards"]),
    ],
)
def test_a_failure_has_its_line_game_turn_and_position(fault, words, is_compiled):
    Path("mine.py").write_text(FAILING)
    entry = {"policy": "mine.py", "compile": is_compiled, "params": {"fault": fault}}
    asked = {"ask": "Guard?", "when": "round == 1", "options": {"yes": "guard", "no": "not guard"}}
    with pytest.raises(PolicyError) as caught:
        rollsim.simulate(
            {"game": "rolling-america", "policies": [entry], "questions": [asked]}, games=2
        )
    for word in [*words, "| AK ", " blank; "]:
        assert word in str(caught.value)
    assert "rollsim/" not in str(caught.value)


def test_a_failure_in_an_authored_game_counts_the_seats_turns():
    pig_file()
    source = "def choose(decision, params):\n    return 1 + decision.moves[decision.seat * 2] * 0\n"
    with pytest.raises(PolicyError, match=r"(?s)line 2\).*game 1, turn 1 of seat 2:\n  banks"):
        played(source, True, game="pig.py")


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (
            "def choose(sheet, die, params):\n    return 3",
            r"line 2\): in game 1, choose returned 3",
        ),
        ("def choose(sheet, die, params):\n    sheet.fits(3)", "a Die is needed here"),
        ("def choose(sheet, die, params):\n    sheet.round = 2", "AttributeError"),
        ("def choose(sheet, die, params, memory):\n    pass", "must set MEMORY"),
        ("MEMORY = {'a': []}\ndef choose(s, d, p, memory):\n    pass", "keeps its length"),
        ("MEMORY = {'a': [0] * 1001}\ndef choose(s, d, p, memory):\n    pass", "1,000 numbers"),
        ("MEMORY = {'a': 0}\ndef choose(s, d, p, memory):\n    memory.a = 0.5", "keeps the type"),
    ],
)
def test_mistakes_in_ordinary_python(source, words):
    with pytest.raises(PolicyError, match=words):
        played(source, False)


def test_compiled_memory_does_not_cut_a_fraction_either():
    source = FRAME.format("memory.a = 0.5" + FIRST, "MEMORY = {'a': 0}")
    with pytest.raises(PolicyError, match=r"line 9\).*only whole numbers"):
        played(source.replace("params)", "params, memory)"), True)


def test_what_a_compiled_policy_writes_to_params_ends_with_the_game():
    counting = "def swap(sheet, a, b, params):\n    params.n += 1\n    assert params.n <= 24\n"
    played(
        FRAME.format("return write(fits[0])", f"PARAMS = {{'n': 0}}\n{counting}    return False"),
        True,
    )
