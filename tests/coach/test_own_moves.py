"""A position's `moves` and `target`, and the reasons that come with advice."""

import json
import re
from itertools import product
from pathlib import Path

import pytest

from rollsim.coach.advice_text import advice_data
from rollsim.errors import InputError
from rollsim.games.america.notation.moves import write_record
from tests.america.policy_bench import Seated
from tests.america.sample_games import document, greedy_game, rules_of, saved
from tests.coach.asking import advice_on
from tests.coach.test_advise import best_by_brute_force, cut, last_turn

START = "game: rolling-america\nturns:\n  - [blue 4 MT, red 1 PA]\ndice: [green 6, wild 2]\n"
ROLL = "roll: [green 2, white 5, blue 4, grey 2, black animal]"


def advice_in(cli, name="position.yaml"):
    return json.loads(cli("advise", name, "--json").stdout)


def starter(cli, name, more=""):
    """A starter position with its optional keys switched on."""
    cli("init", name)
    path = Path("position.yaml")
    path.write_text(re.sub(r"^# (moves:|  - )", r"\1", path.read_text(), flags=re.M) + more)


def test_a_poor_move_of_ones_own_is_ranked_marked_and_explained(cli):
    starter(cli, "position")
    *others, last = advice_in(cli)["moves"]
    assert last["move"] == ["green 6 X NM", "yellow 2 TN"] and last["gap_ci_low"] > 0.5
    assert last["own"] and not any(move["own"] for move in others) and "chance" not in last
    reason = "A 2 in Tennessee leaves no number for Alabama or Georgia."
    assert reason in last["reasons"]
    assert others[0]["reasons"][0].startswith("Move ")
    assert all(move["gap_ci_low"] > 0 for move in others[1:] if move["reasons"])
    printed = cli("advise", "position.yaml").stdout
    assert "yellow 2 TN (yours)" in printed and f"- {reason}" in printed


@pytest.mark.parametrize(
    "moves",
    [
        "\n  - [green 6 KS, wild 2 HI]\n  -",
        "\n  - Green 6 in Kansas, clear 2 Hawaii",
        "\n  - - green 6 KS\n    - wild 2 HI",
        " [green 6 KS, wild 2 HI]",
        " green 6 KS, wild 2 HI",
        " [[KS, HI]]",
        " [KS and HI]",
    ],
)
def test_a_move_may_be_typed_in_many_ways(tmp_path, moves):
    advice = advice_on(document(tmp_path, f"{START}Moves:{moves}"))
    assert [move.choice.text for move in advice.moves if move.is_own] == ["green 6 KS, wild 2 HI"]


def test_no_move_of_ones_own_is_dropped_and_none_of_the_coachs_is_repeated(tmp_path):
    usual = advice_on(document(tmp_path, START)).moves
    twice = json.dumps([usual[0].choice.text.split(", ")] * 2)
    moves = advice_on(document(tmp_path, f"{START}moves: {twice}")).moves
    assert sorted(m.choice.text for m in moves) == sorted(m.choice.text for m in [usual[0], *usual])
    assert [move.choice.text for move in moves if move.is_own] == [usual[0].choice.text] * 2


def test_a_last_die_takes_single_moves(tmp_path):
    text = "game: rolling-america\nturns: [[blue 4 MT]]\ndice: red 1\nmoves: [red 1 PA, red 1 SC]"
    advice = advice_on(document(tmp_path, text))
    assert {move.choice.text for move in advice.moves if move.is_own} == {"red 1 PA", "red 1 SC"}


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (
            "moves:\n  - [KS, HI]\n  - [green 6 WY, wild 2 HI]",
            "line 7: .*clashes with the 4 in Mon",
        ),
        ("moves:\n  - [green 6 KS]", "line 6: .*half a turn. Add the move of wild 2"),
        ("moves:\n  - [green 5 KS, wild 2 HI]", "line 6: .*green 5 is not waiting"),
        ("moves:\n  - [green 6 Kansaz, wild 2 HI]", "line 6: .*Did you mean 'Kansas'"),
        ("moves:\n  - [KS, HI, AK]", "line 6: .*one move for each die"),
        ("moves:\n  - []", "line 6: .*one move for each die"),
        ("moves:\n  - {green 6: KS}", "line 6: .*holds a colon"),
        ("moves: [[[KS, HI]]]", "line 5: .*must be text"),
        ("moves:\n" + "  - [KS, HI]\n" * 51, "51 moves, and the limit is 50"),
        ("target: 51", "line 5: 'target' must be a whole number from 0 to 50"),
        ("target: 7.5", "line 5: 'target' must be a whole number"),
        ("taget: 7", "line 5: .*Did you mean 'target'"),
    ],
)
def test_a_bad_move_or_target_is_refused_with_its_line(tmp_path, more, message):
    with pytest.raises(InputError, match=f"game.yaml.*{message}"):
        advice_on(document(tmp_path, START + more))


def test_turns_under_moves_are_pointed_out(cli, here):
    saved(here, "game: rolling-america\nmoves:\n  - [blue 4 MT, red 1 PA]\n")
    for command in "advise", "play":
        assert "go under 'turns'" in cli(command, "game.yaml", status=2).stderr


def test_play_and_review_pass_over_moves_and_target(cli, here):
    text = f"{START}moves: [[KS, HI]]\ntarget: 7\n"
    saved(here, text)
    cli("play", "game.yaml")
    assert (here / "game-original.yaml").read_text() == text
    record, score = greedy_game(rules_of())
    saved(here, record | {"moves": [["KS", "HI"]], "target": 7})
    assert json.loads(cli("review", "game.yaml", "--json").stdout)["score"] == score


def test_on_the_last_turn_a_target_is_met_or_missed():
    for seed, slack in product(range(6), (-1, 0)):
        position, sheet, dice = last_turn(seed)
        target = best_by_brute_force(sheet, dice) + slack
        moves = advice_on(position | {"target": max(target, 0)}).moves
        assert [m.chance.mean for m in moves] == [m.expected.mean <= max(target, 0) for m in moves]
        assert all(move.chance.margin == 0 for move in moves)


def test_a_target_ranks_by_chance(cli, here):
    position = cut(3, 19)
    mean = advice_on(position).moves[0].expected.mean
    saved(here, position | {"target": round(mean)})
    advice = advice_in(cli, "game.yaml")
    chances = [move["chance"] for move in advice["moves"]]
    assert chances == sorted(chances, reverse=True) and 0.3 < chances[0] < 1
    assert [m["gap"] for m in advice["moves"]] == pytest.approx([chances[0] - c for c in chances])
    assert all(m["chance_ci_low"] <= m["chance"] <= m["chance_ci_high"] for m in advice["moves"])
    assert advice["target"] == round(mean) and "not for the target" in advice["method"]


def test_the_chances_of_all_targets_add_up_to_the_mean():
    position = cut(3, 22)
    own = advice_on(position).moves[-1]
    mean = 0
    for target in range(round(own.expected.mean) - 4, round(own.expected.mean) + 4):
        moves = advice_on(position | {"target": target, "moves": [own.choice.entry]}).moves
        mean = mean or target
        mean += next(1 - move.chance.mean for move in moves if move.is_own)
    assert mean == pytest.approx(own.expected.mean, abs=0.1)


@pytest.mark.parametrize(("target", "words"), [(0, "No trial game"), (50, "Every trial game")])
def test_a_target_out_of_reach_or_certain_leaves_the_ranking_to_the_xs(target, words):
    advice = advice_on(cut(3, 19) | {"target": target})
    means = [move.expected.mean for move in advice.moves]
    assert means == sorted(means) and advice_data(advice)["explanation"].startswith(words)


def test_a_far_target_calls_for_a_gamble_from_outside_the_usual_shortlist(monkeypatch):
    monkeypatch.setattr("rollsim.games.america.coach.judge.ROLLOUT_TURNS", 30_000)
    turns = write_record("rolling-america", rules_of(), Seated("heuristic").log(0))["turns"]
    dice = [" ".join(move.split()[:2]) for move in turns[20]]
    position = {"game": "rolling-america", "turns": turns[:20], "dice": dice}
    usual = advice_on(position).moves
    advice = advice_on(position | {"target": 9})
    gamble = advice.moves[0]
    assert {move.choice.text for move in advice.moves} - {move.choice.text for move in usual}
    assert gamble.expected.low > usual[0].expected.high
    assert "but reaches the target less often" in advice_data(advice)["explanation"]


@pytest.mark.parametrize(
    "more",
    [
        "",
        "  - [blue 5, blue 4]\n",
        f"  - {{{ROLL}, take: 'blue 4, blue 5', columns: {{blue: 4}}}}\n",
    ],
)
def test_bears_ranks_and_explains_a_take_of_ones_own(cli, more):
    starter(cli, "bears-position", more)
    moves = advice_in(cli)["moves"]
    own = [move for move in moves if move["own"]]
    assert [move["move"] for move in own] == [{"take": ["blue 4", "blue 5"]}] * (1 + bool(more))
    assert all(move["gap_ci_low"] > 0 for move in moves[1:] if move["reasons"])


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("  - {take: [blue 1, blue 2]}", "under 'moves': .*blue 1"),
        ("  - {take: [black 2, grey 2]}", "under 'moves': .*column"),
        ("  - {reroll: [blue 4]}", "under 'moves': a take is due"),
        ("  - {roll: [blue 4], take: [blue 4, blue 5]}", "under 'moves': 'roll' is not that of"),
        ("target: 100", "takes no 'target'"),
    ],
)
def test_bears_refuses_a_bad_move_with_its_line(cli, here, more, message):
    starter(cli, "bears-position", more)
    line = len((here / "position.yaml").read_text().splitlines())
    error = " ".join(cli("advise", "position.yaml", status=2).stderr.split())
    assert re.search(f"position.yaml, line {line}: .*{message}", error)


def test_bears_ranks_a_reroll_of_ones_own(cli, here):
    turns = [
        {"roll": [f"{color} 1"] * 6, "take": [f"{color} 1"] * 6}
        for color in ("green", "white", "blue", "grey")
    ]
    turns.append({"roll": ["black 5"] * 6, "take": []})
    rules = {"variant": "wuppertal", "rounds": 1, "must_take": False}
    moves = [{"reroll": []}, {"reroll": ["black 5"] * 6}]
    saved(here, {"game": "rolling-bears", "rules": rules, "rounds": [turns], "moves": moves})
    own = [move for move in advice_in(cli, "game.yaml")["moves"] if move["own"]]
    assert [move["move"] for move in own] == moves
