import json
import re
from pathlib import Path

import pytest

from tests.running import experiment_file, rows_of

pytestmark = pytest.mark.usefixtures("no_pictures")

HEAD = "from rollsim.america import WILD, Die, cross, dupe, skip, write\n"
PLAIN = """
def plain(sheet, die):
    if sheet.fits(die):
        return write(sheet.fits(die)[0])
    return skip() if sheet.may_skip(die) else cross(sheet.blanks(die)[0])
"""
GREEDY = """
def removed(sheet, state, number):
    count = len(sheet.options(state))
    for other in sheet.neighbors(state):
        for option in sheet.options(other):
            count += number > 0 and abs(option - number) > 1
    return count

def choose(sheet, die, params):
    if sheet.may_skip(die):
        return skip()
    fits = sheet.open_to(die.number) & sheet.region(die.color)
    best, fewest = 0, 999
    for state in fits if fits else sheet.blanks(die):
        count = removed(sheet, state, die.number if fits else 0)
        if count < fewest:
            best, fewest = state, count
    return write(best) if fits else cross(best)
"""
GREEDY_AT_ONCE = """
def choose(sheet, die, params):
    if sheet.fits(die):
        return write(sheet.gentlest(sheet.fits(die), die.number))
    return skip() if sheet.may_skip(die) else cross(sheet.gentlest(sheet.region(die.color), 0))
"""


def with_policy(source, **keys):
    Path("mine.py").write_text(HEAD + source)
    return experiment_file(**{"policies": ["greedy", "mine.py"]} | keys)


def test_the_starter_policy_beats_greedy_and_obeys_its_parameter(cli):
    cli("init", "policy")
    with Path("experiment.yaml").open("a") as file:
        file.write("sweep: {mine.guard_from: [1, 9]}\nrecords: 20\n")
    cli("run", "experiment.yaml", "--games", 500)
    greedy, early, _, never = (float(row["mean"]) for row in rows_of("reports/experiment"))
    assert early < min(greedy, never) - 1
    records = map(json.loads, Path("reports/experiment/records.jsonl").read_text().splitlines())
    assert {each["cell"] for each in records if "guard" in str(each["turns"])} == {2}


@pytest.mark.parametrize(
    ("source", "options"),
    [(GREEDY, []), (GREEDY_AT_ONCE, []), (GREEDY_AT_ONCE, ["--debug"])],
    ids=["counting", "gentlest", "uncompiled"],
)
def test_greedy_written_by_a_user_plays_as_the_built_in(cli, source, options):
    cli("run", with_policy(source), *options)
    [gap] = rows_of("reports/experiment", "comparisons.csv")
    assert float(gap["ci_low"]) <= float(gap["diff"]) == 0 <= float(gap["ci_high"])


def test_swapping_dupes_and_chance_and_the_tie_break(cli):
    source = """
PARAMS = {"waste": False}

def swap(sheet, first, second, params):
    return second.number < first.number

def choose(sheet, die, params):
    assert sheet.other_die.number == 0 or sheet.other_die.number >= die.number
    assert die.color not in sheet.bag and 0 <= sheet.roll(3) < 3
    filled = (6 - sheet.dice_left) + (3 - sheet.dupes_left)
    assert sheet.rounds == 1 and len(sheet.blank) == 50 - filled
    if sheet.dice_left == 6:
        return dupe(sheet.fits(die)[0], sheet.fits(die)[-1], guard_second=params.waste)
    if sheet.dice_left == 5:
        assert len(sheet.guarded) == params.waste and not sheet.crossed
    return write(sheet.blanks(die)[0], guard=True)
"""
    policies = ["mine.py", {"name": "waster", "policy": "mine.py", "params": {"waste": "yes"}}]
    rules, tables = {"rounds": 1, "guards": 9}, [["mine", "waster", "mine"]]
    cli("run", with_policy(source, policies=policies, rules=rules, tables=tables))
    mine, waster = rows_of("reports/experiment")
    # Seven states are filled either way, so the fewest powers win, and the two copies share.
    assert (mine["mean"], mine["seats"], mine["win_rate"]) == ("43.0", "2", "0.5")
    assert (waster["mean"], waster["win_rate"]) == ("43.0", "0.0")


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return write(1.5)", ["line 3", "whole number"]),
        ("return 3", ["line 2", "must always return write"]),
        ("if die.wild: return skip()", ["line 2", "without returning"]),
        ("return write(sheet.blnak[0])", ["line 3", "blnak"]),
        ("return write(params.missing)", ["line 3", "missing"]),
        ("sheet.guards_left = 9\n    return skip()", ["line 3", "does not compile"]),
        ("return write(W[0])\nW = [1, 2]", ["a tuple or a numpy array"]),
        ("return write(sum(1 for _ in sheet.blank))", ["line 3", "as a loop"]),
        ("return skip()\nimport helpers", ["line 4", "beside this file"]),
        ("return write(", ["line 3", "SyntaxError"]),
        ("return write(random.randrange(9))\nimport random", ["line 3", "roll(n)"]),
    ],
)
def test_a_failing_policy_is_named_and_yields_no_figure(cli, body, words):
    assert_fails(cli, with_policy(f"def choose(sheet, die, params):\n    {body}\n"), words)


# These share a file, in which a parameter picks one, as each new file must be compiled.
FAULTS_IN_PLAY = {
    "return skip()": ["illegal move in game 1", "round 1, turn 1", "must be written"],
    "return write(0, True)": ["illegal move in game 1", "turn 1"],
    "return write(64)": ["game 1", "not on the map"],
    "return write(sheet.number(50))": ["game 1", "no such state"],
    "return write(1 // (sheet.round - 1))": ["game 1", "ZeroDivisionError"],
    "raise ValueError(f'in {sheet.round}')": ["Error: in 1"],
    "return write(sheet.gentlest(sheet.crossed, 1))": ["a blank state"],
    "return write(sheet.gentlest(sheet.blank, 7))": ["from 1 to 6, or 0"],
}


@pytest.mark.parametrize(("fault", "statement"), list(enumerate(FAULTS_IN_PLAY)))
def test_a_policy_that_fails_in_play_is_named_and_yields_no_figure(cli, fault, statement):
    lines = "".join(f"    if params.fault == {n}: {s}\n" for n, s in enumerate(FAULTS_IN_PLAY))
    source = f"def choose(sheet, die, params):\n{lines}    return skip()\nPARAMS = {{'fault': 0}}"
    file = with_policy(
        source, policies=["greedy", {"policy": "mine.py", "params": {"fault": fault}}]
    )
    assert_fails(cli, file, [f"line {fault + 3})", *FAULTS_IN_PLAY[statement]])


def assert_fails(cli, file, words):
    result = cli("run", file, status=1)
    for word in ["policy 'mine'", *words]:
        assert word in result.stderr
    assert not result.stdout
    assert not list(Path().rglob("*.csv"))
    cli("report", "reports/experiment", status=2)


def test_the_first_failing_game_is_blamed_on_any_number_of_threads(cli):
    rare = """
def choose(sheet, die, params):
    assert sheet.roll(99_999)
    return plain(sheet, die)
"""
    file = with_policy(PLAIN + rare, games="1e5")
    messages = {
        cli("run", file, "--threads", n, "--fresh", status=1).stderr.splitlines()[-1]
        for n in (1, 5)
    }
    assert len(messages) == 1
    assert "in game 1 " not in messages.pop()


def test_a_later_game_that_fails_in_an_earlier_round_is_not_blamed(cli):
    often = "def choose(sheet, die, params):\n    assert sheet.roll(90)\n"
    file = with_policy(PLAIN + often + "    return plain(sheet, die)", policies="mine.py")
    compiled, one_by_one = (
        re.findall(r"in game \d+", cli("run", file, *options, status=1).stderr)
        for options in ([], ["--debug"])
    )
    assert compiled == one_by_one != []


def test_what_a_policy_prints_comes_game_by_game(cli):
    telling = "def choose(sheet, die, params):\n    print('left', sheet.dice_left)\n"
    file = with_policy(PLAIN + telling + "    return plain(sheet, die)", policies="mine.py")
    result = cli("run", file, "--threads", 1, "--games", 40)
    counts = re.findall(r"left (\d+)", result.stdout + result.stderr)
    assert counts[: 40 * 48] == [str(left) for left in range(48, 0, -1)] * 40


def test_an_edited_policy_is_never_mixed_with_the_old_one(cli):
    cli("run", with_policy(GREEDY))
    edited = with_policy(PLAIN + "def choose(sheet, die, params):\n    return plain(sheet, die)")
    old_game = cli("replay", "reports/experiment", 1, "--cell", 2, "--json").stdout
    assert (
        json.loads(old_game)["turns"]
        == json.loads(cli("replay", "reports/experiment", 1, "--json").stdout)["turns"]
    )
    assert "the policy file 'mine.py'" in cli("run", edited).stderr
    cli("run", edited, "--out", "clean")
    assert rows_of("reports/experiment") == rows_of("clean")
    assert rows_of("clean")[0]["mean"] != rows_of("clean")[1]["mean"]


def test_data_that_a_policy_loads_is_tracked_like_its_text(cli):
    source = """
import numpy as np
FIRST_ROUND = np.loadtxt("weights.txt")
PARAMS = {"most": np.int64(3)}
print("loaded")

def choose(sheet, die, params):
    if sheet.round >= FIRST_ROUND[0] and sheet.guards_left and sheet.blanks(die):
        return write(sheet.blanks(die)[0], guard=True)
    return plain(sheet, die)
"""
    file = with_policy(PLAIN + source, policies="mine.py")

    def guards_spent(weights):
        Path("weights.txt").write_text(weights)
        messages = cli("run", file).stderr
        record = json.loads(cli("replay", "reports/experiment", 1, "--json").stdout)
        return str(record["turns"]).count("guard"), messages

    assert guards_spent("1 1")[0] == 3
    count, messages = guards_spent("99 99")
    assert count == 0
    assert "the data of 'mine.py'" in messages
