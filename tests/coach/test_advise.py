import copy
import json
import random

import numpy as np
import pytest

from rollsim.coach.rollouts import gap_between
from rollsim.games.america.coach.advising import advise
from rollsim.games.america.coach.evaluator import ExpertEvaluator
from rollsim.games.america.coach.rollouts import play_out
from rollsim.games.america.notation.records import read_position, read_situation
from rollsim.inputs.documents import from_python
from tests.america.plain_rules import PlainSheet
from tests.america.sample_games import greedy_game, rules_of, saved

RULES = rules_of()
MAP = RULES["map"]


def cut(seed, turns):
    """A position from one of greedy's games."""
    record, _ = greedy_game(RULES, seed)
    dice = [" ".join(move.split()[:2]) for move in record["turns"][turns]]
    return {"game": "rolling-america", "turns": record["turns"][:turns], "dice": dice}


def advice_on(content):
    return advise(from_python(content))


def last_turn(seed):
    """A random sheet with few blanks, as a position and for the plain rules."""
    chance, sheet = random.Random(seed), PlainSheet(RULES)
    for state in chance.sample(range(50), 46):
        fitting = [number for number in range(1, 7) if sheet.fits(state, number)]
        sheet.marks[state] = (chance.choice(fitting), False) if fitting else "x"
    sheet.left = {power: chance.randint(0, 2) for power in sheet.left}
    colors = chance.sample(range(7), 6)
    names = [[*MAP.colors, "wild"][color] for color in colors]
    dice = [(color, chance.randint(1, 6)) for color in colors[4:]]
    position = {
        "game": "rolling-america",
        "round": 8,
        "seen": names[:4],
        "sheet": {MAP.states[state]: mark[0] for state, mark in sheet.marks.items()},
        "left": sheet.left,
        "dice": [f"{name} {number}" for name, (_, number) in zip(names[4:], dice, strict=True)],
    }
    return position, sheet, dice


def best_by_brute_force(sheet, dice):
    if not dice:
        return sheet.score()
    scores = []
    for index, die in enumerate(dice):
        for move in sheet.legal_moves(*die):
            after = copy.copy(sheet)
            after.marks, after.left = dict(sheet.marks), dict(sheet.left)
            after.play(*die, move)
            scores.append(best_by_brute_force(after, dice[:index] + dice[index + 1 :]))
    return min(scores)


def test_the_last_turn_gets_the_exact_optimum():
    gains = set()
    for seed in range(40):
        position, sheet, dice = last_turn(seed)
        advice = advice_on(position)
        best = advice.moves[0].expected
        assert best.low == best.mean == best.high == best_by_brute_force(sheet, dice)
        assert advice.rollouts == 0
        gains.add(sheet.score() - best.mean)
    assert len(gains) >= 4


@pytest.mark.parametrize("turns", [0, 14, 22, 23])
def test_advice_is_legal_ranked_and_offers_a_move_without_powers(turns):
    position = cut(1, turns)
    advice = advice_on(position)
    means = [move.expected.mean for move in advice.moves]
    assert means == sorted(means)
    assert [move.gap.mean for move in advice.moves] == pytest.approx(np.array(means) - means[0])
    left = []
    for move in advice.moves:
        played = {"game": "rolling-america", "turns": [*position["turns"], move.move]}
        left.append(read_situation(from_python(played)).position["left"].tolist())
    assert [3, 3, 3] in left
    assert any(guards < 3 for guards, _, _ in left)


def test_advice_is_the_same_on_any_number_of_threads(monkeypatch):
    monkeypatch.setattr("rollsim.system.threads.core_count", lambda: 1)
    alone = advice_on(cut(2, 18))
    monkeypatch.setattr("rollsim.system.threads.core_count", lambda: 3)
    assert advice_on(cut(2, 18)) == alone


def test_a_guard_that_would_go_unused_is_advised_and_explained():
    # Two turns remain. Red 6 fits nowhere, and no later die can save Delaware if it is crossed out.
    sheet = dict.fromkeys(MAP.states[:41], "X") | {"CT": 3, "MA": 3, "ME": 3, "MD": 1}
    del sheet["DE"]
    position = {
        "game": "rolling-america",
        "round": 8,
        "seen": ["wild", "purple"],
        "sheet": sheet | {"WV": "X"},
        "left": {"guards": 3, "dupes": 0, "color_changes": 0},
        "dice": ["red 6", "blue 1"],
    }
    advice = advice_on(position)
    assert "red 6 DE guard" in advice.moves[0].move
    assert "Guarding now (move 1) gains 1.0000 ± 0.0001 Xs over" in advice.explanation[-1]


def test_gaps_between_equal_moves_are_seldom_called_real():
    chance = np.random.default_rng(0)
    alarms = 0
    for _ in range(400):
        outcomes = chance.normal(size=(6, 50)) + chance.normal(size=50)
        best = outcomes.mean(axis=1).argmin()
        alarms += any(gap_between(outcomes, row, best).sign for row in range(6))
    assert alarms <= 0.05 * 400


def test_the_command_draws_the_sheet_and_prints_json(cli):
    cli("init", "position")
    printed = cli("advise", "position.yaml")
    data = json.loads(cli("advise", "position.yaml", "--json").stdout)
    assert {"move", "expected", "ci_low", "ci_high", "gap"} <= set(data["moves"][0])
    assert all(", ".join(move["move"]) in printed.stdout for move in data["moves"])
    assert "(1)" in printed.stdout and "green 6 fits" in printed.stdout
    assert data["warnings"] == []


def test_rules_with_no_model_get_the_train_command(cli, here):
    saved(here, {"game": "rolling-america", "rules": {"rounds": 2}, "dice": "red 1, blue 2"})
    assert "rollsim train game.yaml" in cli("advise", "game.yaml", status=2).stderr


def test_bears_sets_are_ranked_by_the_chance_to_win(cli):
    cli("init", "bears-position")
    data = json.loads(cli("advise", "position.yaml", "--json").stdout)
    chances = [move["win_chance"] for move in data["moves"]]
    assert len(chances) > 1 and chances == sorted(chances, reverse=True)
    assert [move["gap"] for move in data["moves"]] == pytest.approx(chances[0] - np.array(chances))
    assert all("take" in move["move"] for move in data["moves"])
    printed = cli("advise", "position.yaml").stdout
    assert "heuristic played every seat" in printed and "assumed" in printed


def test_bears_advice_is_for_the_seat_whose_reroll_is_due(cli, here):
    # Seat 1 takes six green dice of 1 point and seat 2 six white ones, and so on, but the last
    # roll is left in the pool. Seat 2 is to move, and can end with no less than its 12 + 24.
    turns = [
        {"roll": [f"{color} 1"] * 6, "take": [f"{color} 1"] * 6}
        for color in ("green", "white", "blue", "grey")
    ]
    turns.append({"roll": [f"black {face}" for face in (1, 2, 3, 4, 5, "animal")], "take": []})
    rules = {"variant": "wuppertal", "rounds": 1, "must_take": False}
    saved(here, {"game": "rolling-bears", "rules": rules, "rounds": [turns]})
    moves = json.loads(cli("advise", "game.yaml", "--json").stdout)["moves"]
    assert all(list(move["move"]) == ["reroll"] and move["expected"] >= 36 for move in moves)
    assert moves[0]["win_chance"] > 0.5


def test_bears_moves_that_all_win_are_ranked_by_points(cli, here):
    # Seat 1 has 6 + 18 points against none, and the black dice are the last that can be taken.
    turns = [
        {"roll": [f"{color} 1"] * 6, "take": [f"{color} 1"] * 6 * (color in ("green", "blue"))}
        for color in ("green", "white", "blue", "grey")
    ]
    turns.append({"roll": ["black 5"] * 6})
    values = {"white": 0, "grey": 0, "black": 1}
    rules = {"variant": "wuppertal", "rounds": 1, "must_take": False, "max_reroll": 0}
    rules["color_values"] = values
    saved(here, {"game": "rolling-bears", "rules": rules, "rounds": [turns]})
    advice = json.loads(cli("advise", "game.yaml", "--json").stdout)
    assert {move["win_chance"] for move in advice["moves"]} == {1}
    assert advice["moves"][0]["expected"] == 30
    assert {move["gap"] for move in advice["moves"]} == {0}
    assert "all of these moves win or lose alike" in advice["explanation"]


def test_taking_out_the_luck_keeps_the_mean_and_cuts_the_noise():
    evaluator = ExpertEvaluator(RULES)
    sheet = next(evaluator.choices(read_position(from_python(cut(4, 11))).position)).sheet
    (scores,), (corrected,) = play_out(evaluator, [sheet], 1_500 * 12, "test")
    removed = scores - corrected
    assert abs(removed.mean()) < 3.5 * removed.std() / len(removed) ** 0.5
    assert corrected.var() < 0.75 * scores.var()
