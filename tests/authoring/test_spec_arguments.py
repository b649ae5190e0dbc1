"""`rank`, `tally`, the two texts, `alternatives`, and habits for a game's own policies."""

import json
from pathlib import Path

import numpy as np
import pytest

import rollsim
from rollsim.authoring import check_game, option
from rollsim.errors import RollsimError
from rollsim.simulation.match import play
from rollsim.workflows.loading import load_experiment
from tests.authoring.pig import PIG, line_of, pig_experiment, pig_file, switched
from tests.authoring.throws import throws_file

SPEC = "GAME = GameSpec("


def pig_with(function, argument):
    return pig_file(SPEC, f"{function}\n\n\n{SPEC}", "    move_text=move_text,", f"    {argument},")


def test_rank_says_who_wins_and_leaves_the_scores(here):
    game = pig_with(
        "def rank(rules, position, seat):\n    return -position.banks[seat]", "rank=rank"
    )
    given = {"policies": ["hold_at", "random"], "tables": [["hold_at", "random"]]}
    usual, reverse = (
        rollsim.simulate(given | {"game": g}, games=400).summary for g in (str(PIG), game)
    )
    assert reverse["mean"].tolist() == usual["mean"].tolist()
    assert reverse["win_rate"].tolist() == usual["win_rate"].tolist()[::-1]


def test_texts_may_read_the_rules_and_the_position(cli, no_pictures):
    functions = (
        "def told(rules, position, move):\n"
        "    return f'{move_text(move)} at {position.turn_total} of {rules.target}'\n"
        "def board(rules, position):\n"
        "    return f'{rules.players} banks\\nfirst {position.banks[0]}'"
    )
    pig_with(functions, "move_text=told, position_text=board")
    question = {
        "ask": "Hold?",
        "when": "turn_total == 10",
        "options": {"h": "hold", "r": "not hold"},
    }
    keys = {"policies": "hold_at", "rules": {"target": 40}, "keep": {"turns": 30}, "games": 40}
    cli("run", pig_experiment(**keys, questions=[question]), "--out", "out")
    turns = rollsim.load("out").turns
    words = np.where(turns["hold"], "hold", "roll")
    assert turns["move"].tolist() == [
        f"{w} at {n} of 40" for w, n in zip(words, turns["turn_total"], strict=True)
    ]
    record = json.loads(cli("replay", "out", 1, "--json").stdout)
    assert [turn["move"] for turn in record["turns"][1:]] == turns.query("game == 1")[
        "move"
    ].tolist()
    assert "2 banks\nfirst " in Path("out/report.md").read_text("utf-8")


def test_a_text_that_fails_names_its_line(cli):
    pig_with("def told(rules, position, move):\n    return position.bank", "move_text=told")
    said = cli("run", pig_experiment(), status=1).stderr
    assert f"line {line_of('return position.bank' + chr(10))}" in said
    assert "no field 'bank'" in said


def throws_with_tally():
    """The score is the sum of all faces thrown."""
    return throws_file(
        *('"face": 0', '"total": 0, "face": 0', "return position.face", "return position.total"),
        *(
            "    position.throws_left -= 1",
            "    position.throws_left -= 1\n    position.total += position.face",
        ),
        *("    players=1,", '    players=1, tally=["total"],'),
        *("import CHANCE,", "import option, CHANCE,"),
        *("players=1,", 'players=1, options={"fault": option(0, "which fault it has")},'),
        *switched(DEPENDENCES),
    )


SCORE, ADDING = "return position.total", "position.total += position.face"
# Each has the text that it goes before, its statement, and the cause.
DEPENDENCES = [
    ("return 0 if position.", "if position.total >= 40: return OVER", "end of the game"),
    ("moves.append(AGAIN)", "if position.total >= 9: return", "legal moves"),
    (ADDING, "position.total += position.total > 30", "adds to a tally"),
    (ADDING, "position.total = 0", "adds to a tally"),
    (ADDING, "position.face = dice.roll(6 + (position.total > 5))", "another field"),
    (SCORE, f"{SCORE} + 35 * (position.total > 62)", "the same to the score"),
    (SCORE, f"{SCORE} * position.face", "the same to the score"),
]


def test_a_true_tally_conforms(here):
    assert check_game(throws_with_tally(), rules={"fault": len(DEPENDENCES)}) is None


@pytest.mark.parametrize("fault", range(len(DEPENDENCES)), ids=lambda n: DEPENDENCES[n][1])
def test_a_tally_on_which_anything_depends_is_refused(cli, fault):
    game = throws_with_tally()
    with pytest.raises(AssertionError, match=f"'total' cannot be a tally.*{DEPENDENCES[fault][2]}"):
        check_game(game, rules={"fault": fault})
    Path("game.yaml").write_text(f"game: {game}\nrules: {{fault: {fault}}}", "utf-8")
    assert "'total' cannot be a tally" in cli("solve", "game.yaml", status=2).stderr


@pytest.mark.parametrize(
    ("tally", "cause"),
    [("'bank'", "Did you mean 'banks'"), ("['won']", "whole numbers"), ("3", "must name")],
)
def test_a_tally_must_be_a_field_of_whole_numbers(here, tally, cause):
    with pytest.raises(RollsimError, match=cause):
        check_game(pig_with("", f"tally={tally}"))


def test_alternatives_are_other_values_of_an_assumed_rule():
    assert option(2.0, "", assumed=True, alternatives=[1, 2, 3.5, 1]).alternatives == (1.0, 3.5)
    for keys in (
        {"alternatives": [3]},
        *({"assumed": True, "alternatives": each} for each in ([0.5], [-1], 3)),
    ):
        with pytest.raises((TypeError, ValueError), match="alternative"):
            option(2, "", **keys)


def test_a_bound_that_is_too_large_is_blamed_in_place_of_the_default():
    with pytest.raises(ValueError, match="low and high must lie between"):
        option(2, "", high=float("inf"))


def test_one_fact_without_a_list_is_explained(here):
    game = throws_file("score=score,", "score=score, facts=to_move,")
    with pytest.raises(RollsimError, match="facts and policies must be lists"):
        check_game(game)


def scores_of(game, *params):
    policies = [{"name": f"p{n}", "policy": "hold_at", "params": p} for n, p in enumerate(params)]
    cells = load_experiment({"game": game, "policies": policies}).cells
    return [play(cell.table, 1, 0, 500).scores for cell in cells]


def test_a_games_own_policy_obeys_habits_and_makes_mistakes():
    habits = [{"prefer": "hold", "when": "turn_total >= 12"}]
    obeying, low, usual, erring = scores_of(
        str(PIG), {"habits": habits}, {"points": 12}, {}, {"mistakes": 0.3}
    )
    assert np.array_equal(obeying, low)
    assert not np.array_equal(usual, low)
    assert not np.array_equal(usual, erring)


def test_an_own_parameter_named_mistakes_keeps_its_meaning(here):
    game = pig_file("params.points", "params.mistakes", "points=option", "mistakes=option")
    assert np.array_equal(*scores_of(game, {"mistakes": 12}), *scores_of(str(PIG), {"points": 12}))


def test_dividing_by_zero_is_an_error_also_when_the_files_check_is_already_cached(cli, monkeypatch):
    monkeypatch.setattr("rollsim.plugins.authored.game.checked_once", lambda *_: None)
    game = throws_file("face = dice.roll(6)", "face = 7 // (dice.roll(6) - 1)")
    said = cli("run", pig_experiment(game=game, policies="random"), status=1).stderr
    assert "ZeroDivisionError" in said


def test_check_game_tries_the_text_of_positions(here):
    game = pig_with(
        "def board(rules, position):\n    return position.bank",
        "position_text=board, move_text=move_text",
    )
    with pytest.raises(RollsimError, match=r"no field 'bank'\. Did you mean 'banks'"):
        check_game(game, games=1)
