"""Policies as a newcomer to numba writes them, and what is said when one fails."""

from pathlib import Path

import pytest

import rollsim
from rollsim.errors import PolicyError
from rollsim.simulation.match import play
from rollsim.workflows.loading import load_experiment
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
# The line in `choose`, and what else is in the file.
UNCOMPILABLE = {
    "key": ("return write(min(fits, key=lambda s: len(sheet.neighbors(s))))", ""),
    "dict": ("return write(fits[AT[die.number > 3]])", "AT = {True: 0, False: -1}"),
    "class": (
        "return write(Bot().pick(fits))",
        "class Bot:\n    def pick(self, fits):\n        return fits[-1]",
    ),
    "counter": ("global n; n += 1; return write(fits[n % len(fits)])", "n = 0"),
    "history": ("seen.append(die.number)" + FIRST, "seen = []"),
    "format": ("print(f'{die.number / 3:.2f}')" + FIRST, ""),
    "random": ("return write(random.choice(fits))", ""),
    "generator": ("return write(fits[any(sheet.number(s) for s in fits) - 1])", ""),
    "library": ("Counter(sheet.color(s) for s in fits)" + FIRST, ""),
    "sets": ("return write(sorted(set(fits) - {99})[:2][0])", ""),
}
# Those that compile share a file, as each file takes seconds to compile.
_SAYING = """\
if params["says"] == 1: print(die, fits)
    if params.says == 2: print(sheet)
    if params.says == 3: print(f"{die.number / 4} {die.wild} {fits} {[1, die.number]} {sheet}")
    if params.says == 4: print(sheet.fits)
    params["calls"] += 1
    assert params.calls <= 49 - sheet.dice_left
    return write(fits[0])"""
PRINTING = FRAME.format(_SAYING, "PARAMS = {'says': 0, 'calls': 0}")


def played(source, is_compiled, params=None, **keys):
    Path("mine.py").write_text(source)
    entry = {"policy": "mine.py", "compile": is_compiled, "params": params or {}}
    experiment = {"game": "rolling-america", "policies": [entry]} | keys
    return rollsim.simulate(experiment, games=2, threads=1)  # so that prints keep their order


@pytest.mark.parametrize("name", UNCOMPILABLE)
def test_each_runs_as_python_and_compiled_says_what_to_do(name):
    source = FRAME.format(*UNCOMPILABLE[name])
    assert played(source, False).summary["games"][0] == 2
    with pytest.raises(PolicyError, match=r"(?s)mine.py, line 9\).*'compile: false'"):
        played(source, True)


@pytest.mark.parametrize(
    ("line", "rest", "remedy"),
    [
        ("return write(np.array([s for s in fits])[0])", "import numpy as np", "list(fits)"),
        ("return write(np.array(fits)[0])", "import numpy as np", "list(fits)"),
        ("return write(min(list(fits), key=abs))", "", "in place of key="),
        ("return write(f(1))", "import functools\nf = functools.cache(abs)", "Remove the cache"),
    ],
)
def test_a_compile_error_names_the_small_change_that_would_do(line, rest, remedy):
    with pytest.raises(PolicyError) as caught:
        played(FRAME.format(line, rest), True)
    assert remedy in str(caught.value)


@pytest.mark.parametrize(
    ("says", "words"), [(1, ") NumberSet(["), (2, "Sheet(round=1"), (3, "0.75 False NumberSet([")]
)
def test_compiled_code_prints_what_python_does(says, words, capfd):
    played(PRINTING, False, {"says": says})
    printed = capfd.readouterr().out
    assert words in printed
    played(PRINTING, True, {"says": says})
    assert capfd.readouterr().out == printed


def test_printing_a_method_is_no_error(capfd):
    played(PRINTING, True, {"says": 4})
    assert set(capfd.readouterr().out.split()) == {"<method>"}


def test_what_a_compiled_policy_writes_to_params_ends_with_the_game():
    Path("mine.py").write_text(PRINTING)
    experiment = load_experiment({"game": "rolling-america", "policies": ["mine.py"]})
    # In one call, so that the games share a bot. The policy asserts its count.
    assert play(experiment.cells[0].table, 1, 0, 5).scores.shape == (1, 5)


def test_games_share_no_params_that_are_written_by_a_named_key():
    line = "p[KEY] += 1; return write(fits[p.calls % len(fits)])"
    source = FRAME.format(line, "KEY = 'calls'\nPARAMS = {KEY: 0}").replace("params", "p")
    Path("mine.py").write_text(source)
    policies = ["mine.py", {"name": "plain", "policy": "mine.py", "compile": False}]
    experiment = load_experiment({"game": "rolling-america", "policies": policies})
    compiled, plain = (play(cell.table, 1, 0, 20).scores.tolist() for cell in experiment.cells)
    assert compiled == plain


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


PIG_POLICY = """\
def choose(decision, params):
    params.limit += 5
    if params.says: print(decision.position)
    last = decision.moves[1 + params.slip * decision.seat]
    return last * (decision.position.turn_total >= params.limit)
PARAMS = {"limit": 10, "slip": 0, "says": False}
"""


def test_a_failure_in_an_authored_game_counts_the_seats_turns():
    with pytest.raises(PolicyError, match=r"(?s)line 4\).*game 1, turn 1 of seat 2:\n  banks"):
        played(PIG_POLICY, True, {"slip": 1}, game=pig_file())


@pytest.mark.parametrize("is_compiled", [True, False])
def test_in_an_authored_game_each_decision_gets_new_params(is_compiled, capfd):
    holding = {"policy": "hold_at", "params": {"points": 15}}
    wanted = rollsim.simulate({"game": pig_file(), "policies": [holding]}, games=2)
    found = played(PIG_POLICY, is_compiled, {"says": True}, game="pig.py")
    assert found.distribution["score"].equals(wanted.distribution["score"])
    assert capfd.readouterr().out.startswith("(banks=[0, 0], ")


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
