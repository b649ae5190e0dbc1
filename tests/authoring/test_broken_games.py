"""Each fault in a game file is reported with its line."""

import re
from pathlib import Path

import pytest

from rollsim.authoring import check_game
from rollsim.errors import InputError
from tests.authoring.pig import line_of, pig_experiment, pig_file, switched

SCORE, FACE, LIST = "return position.banks[seat]", "face = dice.roll(6)", "moves.append(HOLD)"


@pytest.mark.parametrize(
    ("old", "new", "blamed", "cause"),
    [
        ("if face == 1:", "if face = 1:", "if face = 1:", "SyntaxError"),
        ("ROLL, HOLD = 0, 1", "ROLL, HOLD = 0, one", "= 0, one", "NameError"),
        ("option(100,", "option(0,", "option(0,", "must lie between low=1"),
        ("players=2,", "players=20,", "GAME = ", "players must be from 1 to 8"),
        ("players=2,", "player=2,", "GAME = ", "unexpected keyword argument 'player'"),
        ('"won": False', '"won": "no"', "GAME = ", "the field 'won' must start as a number"),
        ("def score(rules, position, seat)", "def score(seat)", "GAME = ", "must take (rules,"),
        ("policy(hold_at, points=", "policy(hold_at, a=1, points=", "a=1", "as option(20"),
        (FACE, "face = position.die", "position.die", "no parameter or field 'die'"),
        (FACE, "face = dice.roll(rules.sides)", "rules.sides", "no parameter or field 'sides'"),
        (FACE, "face = dice.roll(6.5)", "6.5", "a whole number is needed"),
        (FACE, "rules.target = face = 5", "rules.target =", "target can only be read"),
        (LIST, "position.player = 1", "position.player = 1", "player can only be read"),
        (SCORE, f"position.won = False\n    {SCORE}", "won = False", "won can only be read"),
        (FACE, "position.die = face = 2", "position.die", "field 'die'"),
        (LIST, "position.banks[0] = 1", "banks[0] = 1", "can only be read"),
        ("total += face", "total += face / 2", "face / 2", "only whole numbers"),
        (FACE, FACE + "; position.banks[face % 2] += 0.5", "0.5", "only whole numbers"),
        (FACE, FACE + "; position.banks[:] = position.banks / 2", "/ 2", "only whole numbers"),
        (FACE, FACE + "; position.banks.fill(0.5)", "0.5", "only whole numbers"),
        (FACE, FACE + "; position.banks *= 0.5", "0.5", "cannot hold this result"),
        (FACE, FACE + "; position['won'] = face", "['won']", "only True or False"),
        ("won = True", "won = 2", "won = 2", "only True or False"),
        ("= 1 - position.player", "= rules.players", "= rules.players", "'rules' is not defined"),
        (FACE, FACE + "; position.banks = [6, 4]", "[6, 4]", "Write banks[:] ="),
        (FACE, "face = dice.roll(1, 6)", "(1, 6)", "Write dice.roll(6)"),
        ("if position.rolling", "if position['rolling']", "['rolling']", "with a dot"),
        (LIST, "moves.append((1, 2))", "(1, 2)", "A move is one whole number"),
        ("params.points:", "max(decision.moves, key=lambda m: -m):", "lambda", "Write a loop"),
        (FACE, FACE + "; hand = []; hand += [face]", "hand", "Fill an empty list with append"),
        (FACE, FACE + "; position.player = [1]", "= [1]", "the type that is needed"),
        (FACE, FACE + "; face(2)", "face(2)", "compiled code cannot do this"),
        (LIST, "return [ROLL, HOLD]", "def legal_moves", "call moves.append(move)"),
        (SCORE, "return 0.5", "def score", "returns float64, but must always return a whole"),
        ("    return position.player\n", "", "def to_move", "can end without returning"),
        ("return move == HOLD", "return mvoe == HOLD", "mvoe", "mvoe"),
        ("params.points:", "params.pionts:", "pionts", "no parameter or field 'pionts'"),
    ],
)
def test_a_fault_names_its_line(cli, old, new, blamed, cause):
    pig_file(old, new)
    assert_blames(cli("run", pig_experiment(), status=1).stderr, blamed, cause)


def assert_blames(message, blamed, cause):
    assert f"pig.py, line {line_of(blamed)}" in message
    assert cause in message
    assert not re.search(r"Record|Literal|i8\*|iv=|_rollsim|[Nn]umba|0x", message)


SEAT, ROLLING, HOLDING = "return position.player\n", "position.turn_total += face", "if decision."
# Each has the text that it goes before, its statement, the text that is blamed, and the cause.
FAULTS_IN_PLAY = [
    (ROLLING, "face = dice.roll(position.player)", "roll(position.p", "needs from 1 to"),
    (HOLDING, "return decision.dice.roll(0)", "roll(0)", "needs from 1 to"),
    (SCORE, "return position.banks[seat + 1]", "seat + 1", "in game 1 it raised IndexError"),
    (ROLLING, "face = 6 // (dice.roll(6) - 1)", "6 //", "it raised ZeroDivisionError"),
    (ROLLING, "assert face < 6, 'a six'", "a six", "AssertionError: a six"),
    (SEAT, "return 2", "def to_move", "a seat, counted from 0"),
    (SEAT, "return position.player - 1", "def to_move", "a seat, "),
    (SEAT, "return position.player - 2", "def to_move", "a seat, "),
    ("moves.append(ROLL)", "return", "def legal_moves", "from 1 to 10,000 moves"),
    (LIST, "moves.append(-1)", "def legal_moves", "a move below 0"),
    (SCORE, "return 10**10", "def score", "must be between"),
    (HOLDING, "return decision.moves[2]", "moves[2]", "IndexError"),
]
ENDLESS, LISTED_TWICE = len(FAULTS_IN_PLAY), len(FAULTS_IN_PLAY) + 1


def faulty_pig(fault):
    others = (ROLLING, "position.banks[:] = 0; face = 0"), (LIST, "moves.append(ROLL)")
    rule = 'OPTIONS = {"fault": option(0, "which fault it has"),'
    pig_file("OPTIONS = {", rule, *switched([*FAULTS_IN_PLAY, *others]))
    return {"fault": fault}


@pytest.mark.parametrize("fault", range(len(FAULTS_IN_PLAY)), ids=lambda n: FAULTS_IN_PLAY[n][1])
def test_a_fault_in_play_names_its_line(cli, fault):
    message = cli("run", pig_experiment(rules=faulty_pig(fault)), status=1).stderr
    assert_blames(message, *FAULTS_IN_PLAY[fault][2:])


def test_stores_that_lose_nothing_are_accepted(here):
    stores = "position.won = 0; position.banks += 0; position.turn_total += face > 9"
    check_game(pig_file(FACE, f"{FACE}; {stores}", "total += face\n", "total += int(face / 2)\n"))


def test_a_policy_file_may_cut_a_decimal_as_it_always_could(cli):
    pig_file()
    Path("mine.py").write_text(
        "import numpy as np\ndef choose(decision, params):\n    kept = np.zeros(1, np.int64)\n"
        "    kept[0] = decision.position.turn_total / 20\n    return min(kept[0], 1)\n"
    )
    cli("run", pig_experiment(policies="mine.py"))


def test_the_conformance_test_says_what_it_takes():
    with pytest.raises(InputError, match="the name of a game or its file"):
        check_game(object())


def test_unseeded_chance_is_refused(cli):
    pig_file(FACE, "face = random.randint(1, 6)", "from rollsim", "import random\nfrom rollsim")
    assert (
        f"line {line_of('randint')}: its own random"
        in cli("run", pig_experiment(), status=1).stderr
    )


def test_a_file_with_no_game_says_what_it_lacks(cli):
    pig_file("GAME = ", "PIG = ")
    assert "must set GAME = GameSpec" in cli("run", pig_experiment(), status=1).stderr


@pytest.mark.parametrize("policy", ["hold_at", "search"])
def test_a_game_that_never_ends_is_stopped(cli, policy):
    player = {"policy": policy, "params": {"budget": 10} if policy == "search" else None}
    file = pig_experiment(policies=[player], rules=faulty_pig(ENDLESS))
    message = cli("run", file, status=1).stderr
    assert f"game 1 ({policy} vs {policy}) never ends" in message
    assert "won false" in message


def test_a_game_that_fails_leaves_no_run_to_draw(cli):
    too_large = [statement for _, statement, *_ in FAULTS_IN_PLAY].index("return 10**10")
    cli("run", pig_experiment(rules=faulty_pig(too_large)), "--out", "out", status=1)
    assert not Path("out/rollsim-state/started.json").exists()


def test_an_illegal_move_is_the_fault_of_its_policy(cli):
    pig_file()
    Path("mine.py").write_text("def choose(decision, params):\n    return 7\n")
    message = cli("run", pig_experiment(policies="mine.py"), status=1).stderr
    assert "policy 'mine' (mine.py, line 2): illegal move in game 1, with banks [0, 0]" in message
    assert "it chose 7; the legal moves are 0 (roll) and 1 (hold)" in message


def test_the_conformance_test_finds_a_move_that_is_listed_twice(here):
    with pytest.raises(AssertionError, match="the move 0 is listed twice"):
        check_game("pig.py", rules=faulty_pig(LISTED_TWICE))
