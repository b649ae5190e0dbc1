"""Answers that must not mislead: about habits, bad options, endless games and split wins."""

import re
from pathlib import Path

import pytest

import rollsim
from rollsim.analyses.habits.analysis import line_sums
from rollsim.workflows.loading import load_experiment
from tests.running import claims, experiment_file, rows_of

pytestmark = pytest.mark.usefixtures("here", "no_pictures")

# Each throw adds a die to the pot, but a 1 empties it. The game goes on until the pot is banked.
POT = """\
from rollsim.authoring import CHANCE, OVER, GameSpec
BANK, THROW, DUMP = range(3)
def to_move(rules, position):
    return CHANCE if position.throwing else OVER if position.done else 0
def legal_moves(rules, position, moves):
    moves.append(BANK); moves.append(THROW); moves.append(DUMP)
def apply(rules, position, move):
    position.throwing, position.done = move == THROW, move != THROW
    position.pot *= move != DUMP
def roll(rules, position, dice):
    face = dice.roll(6)
    position.pot, position.throwing = 0 if face == 1 else position.pot + face, False
def score(rules, position, seat): return position.pot
def pot(rules, position): return position.pot
def banks(rules, position, move) -> bool: return move == BANK
def throws(rules, position, move) -> bool: return move == THROW
def dumps(rules, position, move) -> bool: return move == DUMP
GAME = GameSpec("Pot", players=1, position={"pot": 5, "throwing": False, "done": False},
    to_move=to_move, legal_moves=legal_moves, apply=apply, roll=roll, score=score,
    facts=[pot, banks, throws, dumps])
"""


def ask(when, options, **keys):
    question = {"ask": "Which?", "when": when, "options": options}
    experiment = {"game": "rolling-america", "policies": "heuristic", "games": 400} | keys
    results = rollsim.simulate(experiment | {"questions": [question]})
    return results.findings["questions"]["findings"][0], results.questions.query("group == ''")


def test_a_habit_that_seldom_has_a_move_is_not_spared_by_that():
    options = {
        "kill": "kills >= 3 and not power",
        "edge": {"prefer": "not power", "least": "neighbors"},
    }
    _, rows = ask("round >= 5", options, games=2000)
    edge = rows.query("option == 'edge'").set_index("kind")
    assert edge.ci_high["once"] < 0
    assert edge.ci_high["habit"] < 0


@pytest.mark.parametrize(
    "options",
    [{"guard": "guard", "dupe": "dupe and guard"}, {"waste": "guard"}],
    ids=["two", "one"],
)
def test_options_that_all_lose_to_the_players_own_choice_are_not_crowned(options):
    finding, _ = ask("dice_left == 48", options)
    first_sentence = finding["claim"].removeprefix("Which? ").split(". ")[0]
    assert "good rule" in first_sentence
    assert "The answer is" not in finding["claim"]
    assert finding["verdict"] == "no good rule"


def test_an_option_that_beats_the_player_is_still_the_answer():
    finding, _ = ask("stuck", {"guard": "guard", "x": "cross"}, policies="greedy")
    assert finding["claim"].startswith("Which? The answer is 'guard'")


def test_among_copies_of_greedy_the_answer_goes_by_score():
    worst = {"prefer": "not power", "most": "options_lost"}
    finding, rows = ask("round == 1", {"worst": worst}, policies="greedy", players=4)
    own = rows.query("kind == 'habit'").set_index("metric")
    assert own.ci_high["win_rate"] < 0  # As played, merely differing wins more often.
    assert own.ci_high["score"] < 0
    assert "'worst' is not a good rule" in finding["claim"]


@pytest.mark.parametrize("threads", [1, 2])
def test_an_option_that_never_ends_is_named_and_the_others_are_answered(threads):
    Path("pot.py").write_text(POT)
    options = {"dump": "dumps", "roll on": "throws", "bank": "banks"}
    question = {"ask": "Which?", "options": options}
    experiment = {"game": "pot.py", "policies": "playbook", "questions": [question]}
    results = rollsim.simulate(experiment, games=3000, threads=threads)
    claim = results.findings["questions"]["findings"][0]["claim"]
    assert "With 'roll on' as a habit, a game never ends" in claim
    diffs = results.questions.set_index(["kind", "option"])["diff"]
    assert diffs["habit"].isna().tolist() == [True, False, False]
    assert diffs["habit", "bank"] == diffs["once", "bank"] == 5
    # One more throw makes 7 to 11, or else nothing: 45 / 6.
    assert diffs["once", "roll on"] == pytest.approx(7.5, abs=0.25)


def test_a_line_that_agrees_with_the_order_of_the_moves_is_credited(cli):
    Path("pot.py").write_text(POT)
    habits = [{"avoid": "dumps"}, {"prefer": "banks"}, {"avoid": "throws"}]
    policy = {"policy": "playbook", "params": {"habits": habits}}
    cli("run", experiment_file(game="pot.py", policies=policy), "--out", "out")
    page = Path("out/report.md").read_text("utf-8")
    # The lines rule out one move of three, one of the two that are left, and then none.
    assert re.search(r"dumps +\| +33% ", page)
    assert re.search(r"banks +\| +50% ", page)
    assert "line 3 (avoid: throws) never decided" in claims("out", "habits")[0]
    assert rows_of("out")[0]["mean"] == "5.0"


def test_counting_stops_once_it_has_tested_its_share_of_moves():
    policy = {"policy": "playbook", "params": {"habits": [{"avoid": "power"}]}}
    table = load_experiment({"game": "rolling-america", "policies": policy}).cells[0].table
    # A sheet with all its powers has hundreds of moves for each of its 48 dice.
    assert line_sums((table, "playbook", 2000, 100_000), 0, 0, 1)["counts"][0] < 20
