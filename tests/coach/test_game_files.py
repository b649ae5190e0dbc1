"""A game file is advised on, played and reviewed with no code of its own."""

import json
import shlex
import shutil
from functools import cache
from itertools import combinations, product
from pathlib import Path

import pytest

from rollsim.errors import InputError
from tests.america.sample_games import saved
from tests.coach.asking import advice_json, history_of
from tests.coach.test_play import play, record

EXAMPLES = Path(__file__).parents[2] / "examples"
TARGET = 20
PIG = {"game": "pig.py", "rules": {"target": TARGET}}


@pytest.fixture(autouse=True)
def _examples(here):
    for file in EXAMPLES.glob("*/*.py"):
        shutil.copy(file, here)


@cache
def pig_chances():
    """Of the player to move, by both banks and the turn total, from plain value iteration."""
    places = [p for p in product(range(TARGET), repeat=3) if p[0] + p[2] < TARGET]
    wins = dict.fromkeys(places, 0.5)

    def moves(own, other, total):
        rolls = sum(wins.get((own, other, total + face), 1) for face in range(2, 7))
        return {
            "roll": (1 - wins[other, own, 0] + rolls) / 6,
            "hold": 1 - wins[other, own + total, 0],
        }

    for _ in range(40):
        for place in reversed(places):
            wins[place] = max(moves(*place).values())
    return moves


@cache
def open_sum_to_expect(tiles):
    rolls = [*map(sum, product(range(1, 7), repeat=2 if sum(tiles) > 6 else 1))]
    ends = (min(ways_to_shut(tiles, roll).values(), default=sum(tiles)) for roll in rolls)
    return sum(ends) / len(rolls) if tiles else 0


@cache
def ways_to_shut(tiles, roll):
    ways = (way for n in range(1, 5) for way in combinations(sorted(tiles), n) if sum(way) == roll)
    return {"shut " + " ".join(map(str, way)): open_sum_to_expect(tiles - set(way)) for way in ways}


@pytest.mark.parametrize("place", [(0, 0, 0), (6, 15, 9), (3, 4, 12), (1, 1, 1)])
def test_advice_in_pig_is_exact_even_where_no_game_leads(place):
    advice = advice_json(PIG | {"position": {"banks": place[:2], "turn_total": place[2]}})
    chances = {move["text"]: move["win_chance"] for move in advice["moves"]}
    assert chances == pytest.approx(pig_chances()(*place), abs=1e-6)
    assert [*chances.values()] == sorted(chances.values(), reverse=True)
    assert (advice["rollouts"], advice["policy"]) == (0, "optimal")


def test_a_position_that_is_too_far_from_the_solution_is_left_to_search(monkeypatch):
    monkeypatch.setattr("rollsim.coach.judges.SMALL_GAME", 1000)
    advice = advice_json(PIG | {"position": {"banks": [-150, -150], "turn_total": 9}})
    assert advice["policy"] == "search" and advice["rollouts"] > 0


def test_advice_is_for_the_seat_to_move():
    position = {"banks": [15, 6], "player": 1, "turn_total": 9}
    best = advice_json(PIG | {"position": position})["moves"][0]
    assert best["win_chance"] == pytest.approx(max(pig_chances()(6, 15, 9).values()), abs=1e-6)


@pytest.mark.parametrize(
    ("given", "tiles", "roll"),
    [
        ({"position": {"roll": 12}}, range(1, 10), 12),
        ({"position": {"open": 0b100110111, "roll": 6}}, [1, 2, 3, 5, 6, 9], 6),
        ({"turns": [{"dice": [4, 5]}, {"move": "Shut 9", "dice": "3, 4"}]}, range(1, 9), 7),
    ],
)
def test_advice_in_shut_the_box_is_exact(given, tiles, roll):
    moves = advice_json({"game": "shut_the_box.py"} | given)["moves"]
    expected = ways_to_shut(frozenset(tiles), roll)
    assert {move["text"]: move["expected"] for move in moves} == pytest.approx(expected, abs=1e-6)
    assert moves[-1]["gap"] == pytest.approx(max(expected.values()) - min(expected.values()))
    assert "highest tile" in " ".join(moves[-1]["reasons"])


@pytest.mark.parametrize("game", [PIG, {"game": "shut_the_box.py"}])
def test_a_review_of_optimal_finds_no_mistake_and_one_of_random_finds_many(cli, here, game):
    costs = {}
    for policy in "optimal", "random":
        experiment = game | {"games": 8, "records": 8, "policies": [policy]}
        cli("run", saved(here, experiment, "experiment.yaml"), "--out", policy)
        games = json.loads(cli("review", f"{policy}/records.jsonl", "--json").stdout)["games"]
        costs[policy] = [turn["mistake"] for each in games for turn in each["turns"]]
        for each in games:
            for seat in each.get("seats", [each]):
                assert seat["unexplained"] == pytest.approx(0, abs=0.02)
    assert costs["optimal"] and not any(costs["optimal"])
    assert sum(map(bool, costs["random"])) > 5


def test_a_typed_game_is_split_into_exact_luck_and_cost(cli, here):
    turns = (
        "turns:\n- dice: 4 5\n- {move: shut 1 8, dice: [6, 6]}\n- {move: shut 3 9, dice: [1, 2]}"
    )
    saved(here, f"game: shut_the_box.py\n{turns}")
    review = json.loads(cli("review", "game.yaml", "--json").stdout)
    tiles = frozenset(range(1, 10))
    first = ways_to_shut(tiles, 9)
    assert review["score"] == 2 + 4 + 5 + 6 + 7
    assert review["expected"] == pytest.approx(open_sum_to_expect(tiles))
    assert review["turns"][0]["luck"] == pytest.approx(min(first.values()) - review["expected"])
    assert review["turns"][0]["mistake"] == round(first["shut 1 8"] - min(first.values()), 2)
    assert review["expected"] + review["luck"] + review["loss"] == pytest.approx(24)
    assert sum(turn["luck"] for turn in review["turns"]) == pytest.approx(review["luck"])


def test_pig_is_played_with_a_break_and_an_undo_and_then_reviewed(cli, here, no_pictures):
    saved(here, {"game": "pig.py", "rules": {"target": 60}})
    printed = play(["hint", "hold", "undo", "1", "why", "quit"], "game.yaml", "--seed", "2")
    assert "Seat 2 (optimal): roll" in printed and "Taken back: hold" in printed
    assert record(here)["turns"][0]["move"] == "roll"
    assert "The game is over." in play(["roll"] * 200, "game.yaml")
    assert max(record(here)["scores"]) >= 60
    cli("review", "game.yaml", "--out", "out")
    assert "seat 1 (you)" in (here / "out" / "report.md").read_text("utf-8")


def test_people_type_the_dice_of_a_real_table(here):
    saved(here, PIG)
    lines = ["roll", "7", "3 4", "six", "6", "hold", "roll", "2", "undo", "1"]
    printed = play(lines, "game.yaml", "--typed-dice", "--against", "person")
    assert all(cause in printed for cause in ("cannot show 7", "only 1 die", "'six' is not"))
    turns = [(turn["seat"], turn["move"], turn.get("dice")) for turn in record(here)["turns"]]
    assert turns == [(1, "roll", [6]), (1, "hold", None), (2, "roll", [1])]


def test_a_record_in_another_folder_finds_its_game(cli, here):
    (here / "games").mkdir()
    play(["1"] * 9, "games/box.yaml", "--game", "shut_the_box.py", "--seed", "1")
    assert record(here, "games/box.yaml")["game"] == "../shut_the_box.py"
    assert json.loads(cli("review", "games/box.yaml", "--json").stdout)["turns"]


def test_moves_that_are_worded_alike_are_told_apart(here):
    game = here / "shut_the_box.py"
    game.write_text(game.read_text().replace("move_text=move_text", "move_text=lambda _: 'shut'"))
    start = {"game": game.name, "turns": [{"dice": [1, 2]}]}
    with pytest.raises(InputError, match=r"Write shut \(move 4\) or shut \(move 3\)"):
        history_of(start | {"turns": [*start["turns"], "shut"]})
    for turn in {"move": "shut (move 3)"}, {"move": "shut", "changes": {"open": 508}}:
        history = history_of(start | {"turns": [*start["turns"], turn]})
        assert history.record()["turns"][1] == {"move": "shut (move 3)"}


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"position": {"bank": [1, 2]}}, "Did you mean 'banks'"),
        ({"position": {"banks": [1]}}, "must list 2 items, not 1"),
        ({"position": {"turn_total": 2.5}}, "must be a whole number"),
        ({"position": {"rolling": True}}, "dice are due"),
        ({"position": {"won": True}}, "game is over"),
        ({"position": {"player": 5}}, "to_move must give"),
        ({"turns": ["rol"]}, "Did you mean 'roll'"),
        ({"turns": ["roll", "hold"]}, "turn 2: dice are due"),
        ({"turns": [{"move": "roll", "dice": [3, 4]}]}, "1 number more than"),
        ({"turns": [{"move": "roll", "dice": 0}]}, "cannot show 0"),
        ({"turns": [{"seat": 2, "move": "hold"}]}, "seat 1 is to move"),
        ({"turns": [{"move": "hold", "changes": {"player": 0}}]}, "the rules give player 1"),
        ({"turns": ["hold"], "scores": [0, 0]}, "do not finish the game"),
        ({"moves": ["stop"]}, "not a legal move"),
        ({"target": 50}, "Put it under 'rules'"),
        ({"players": 3}, "must be 2"),
        ({"bots": {2: "evil.py"}}, "unknown policy"),
    ],
)
def test_a_faulty_file_gets_its_cause(cli, here, given, cause):
    assert cause in " ".join(cli("advise", saved(here, PIG | given), status=2).stderr.split())


def test_a_game_that_cannot_be_solved_and_has_no_model_is_judged_by_search(cli, here, monkeypatch):
    monkeypatch.setattr("rollsim.coach.judges.small_solution", lambda *_: None)
    position = {"banks": [0, 0], "turn_total": 2}
    saved(here, {"game": "pig.py", "rules": {"target": 23}, "position": position})
    advice = json.loads(cli("advise", "game.yaml", "--json").stdout)
    assert (advice["policy"], advice["moves"][0]["text"]) == ("search", "roll")
    assert advice["rollouts"] >= 30 and "rollsim train game.yaml" in advice["warnings"][0]
    cli("train", "game.yaml", "--minutes", "0.02")
    advice = json.loads(cli("advise", "game.yaml", "--json").stdout)
    assert (advice["policy"], advice["warnings"]) == ("expert", [])
    assert advice["moves"][0]["win_ci_low"] < advice["moves"][0]["win_chance"] < 1


def test_a_games_own_optimal_is_not_taken_for_best_play(cli, here):
    source = (here / "shut_the_box.py").read_text("utf-8")
    own = "def optimal(decision, params):\n    return decision.moves[0]\n\n\nGAME ="
    source = source.replace("GAME =", own).replace("policies=[", "policies=[policy(optimal), ")
    (here / "shut_the_box.py").write_text(source, "utf-8")
    saved(here, {"game": "shut_the_box.py"})
    play(["1"] * 9, "game.yaml", "--seed", "1")
    history = history_of(record(here))
    scores = history.judge().own_games.scores
    # Best play leaves 11.02 points open on average.
    assert abs(scores.mean() - 11.02) < 3.5 * scores.std() / scores.size**0.5


SIGNED = """
from rollsim.authoring import OVER, GameSpec
def to_move(rules, position):
    return OVER if position.made == 6 else position.made % 3
def legal_moves(rules, position, moves):
    for move in range(3):
        moves.append(move)
def apply(rules, position, move):
    position.totals[position.made % 3] += (1, -1, 0)[move]
    position.made += 1
def score(rules, position, seat):
    return position.totals[seat]
def roll(rules, position, dice):
    pass
GAME = GameSpec(
    "Signs", players=3, position={"totals": [0, 0, 0], "made": 0}, to_move=to_move,
    legal_moves=legal_moves, apply=apply, score=score, roll=roll,
    move_text=lambda move: ["+1", "-1", "quit"][move],
)
"""


def test_moves_named_like_numbers_or_commands_are_played_as_listed(here):
    (here / "signs.py").write_text(SIGNED, "utf-8")
    saved(here, {"game": "signs.py", "seats": ["Ann", "Bo", "Cy"]})
    play(["1", "2", "quit", "-1", "exit"], "game.yaml", "--against", "person")
    assert [turn["move"] for turn in record(here)["turns"]] == ["+1", "-1", "quit", "-1"]
    play([], "game.yaml", "--against", "random")
    play([], "game.yaml", "--against", "search")
    assert record(here)["seats"] == ["Ann", "Bo", "Cy"]
    with pytest.raises(InputError, match="not a legal move"):
        history_of({"game": "signs.py", "turns": ["1"]})


def test_a_move_whose_words_have_an_unseen_character_is_read_back(here):
    (here / "signs.py").write_text(SIGNED.replace('"quit"', '"qu\u200bit"'), "utf-8")
    saved(here, {"game": "signs.py"})
    play(["3"], "game.yaml", "--against", "person")
    play(["1"], "game.yaml")
    assert [turn["move"] for turn in record(here)["turns"]] == ["quit", "+1"]


def test_the_train_command_for_a_new_game_works(cli, here):
    (here / "signs.py").write_text(SIGNED, "utf-8")
    (here / "my-game.yaml").write_text("game: rolling-america")
    command = "play", "--game", "signs.py", "--against", "expert"
    cli(*shlex.split(cli(*command, status=2).stderr.splitlines()[-1])[1:], "--minutes", "0.01")
    cli(*command)


def test_play_leaves_a_finished_record_as_it_is(here):
    turns = [{"move": "roll", "dice": [6]}] * 4
    before = Path(saved(here, PIG | {"turns": turns})).read_bytes()
    assert "The game is over." in play([], "game.yaml")
    assert (here / "game.yaml").read_bytes() == before


def test_an_experiments_rules_can_be_played_and_its_file_is_left_alone(here):
    (here / "tuned").mkdir()
    text = "game: ../pig.py\nrules: {target: 20}\nplayers: 2\npolicies: [hold_at]\n"
    (here / "tuned" / "house.yaml").write_text(text)
    play(["hold"], "game.yaml", "--game", "tuned/house.yaml")
    assert (record(here)["game"], record(here)["rules"]) == ("pig.py", {"target": 20})
    assert (here / "tuned" / "house.yaml").read_text() == text


def test_errors_of_search_do_not_add_up_to_false_luck(cli, here, monkeypatch):
    monkeypatch.setattr("rollsim.coach.judges.small_solution", lambda *_: None)
    monkeypatch.setattr("rollsim.coach.judging._luck_that_pays", lambda _table: None)
    monkeypatch.setattr("rollsim.coach.judges.ROLLOUT_STEPS", 1_500_000)
    play(["1"] * 13, "game.yaml", "--game", "yahtzee.py", "--seed", "3")
    # This player never re-rolls, and thirteen first rolls hold little luck.
    assert abs(json.loads(cli("review", "game.yaml", "--json").stdout)["luck"]) < 45
