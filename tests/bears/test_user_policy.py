"""A user's own Bears policy: what it sees, and how its failures are reported."""

import pytest

from rollsim.engine.table import Player, UserCode
from rollsim.errors import PolicyError
from rollsim.games.bears.game import BEARS
from rollsim.plugins.user_code.hooks import user_options
from rollsim.simulation.match import play, records_of_game
from tests.bears import plain
from tests.bears.setups import VARIANTS, table_of, win_share

# Compiling is slow, so one file plays every part, chosen by `part`.
ACTOR = """\
from rollsim.bears import ANIMAL, BLACK, only

PARAMS = {"part": 0}


def rate(table, choice, params):
    if params.part == 1:
        return -choice.size
    if params.part == 2 and table.round == 2:
        raise ValueError("no idea")
    if params.part == 3:
        return table.herd(table.players)
    if params.part == 4:
        return float("nan")
    if params.part == 5:
        check(table, choice)
    return choice.points + table.animal_points * choice.herd_gain


def reroll(table, best, params):
    if params.part == 6:
        return table.pool
    if params.part == 7:
        return only(0) | only(6) | only(12)
    return table.pick(table.pool - best.dice, table.max_reroll)


def column(table, choice, color, params):
    return 0 if params.part == 8 else 99 if params.part == 9 else choice.free_columns[0]


def check(table, choice):
    assert len(choice.dice) == choice.size and not choice.dice - table.pool
    assert len(choice.dice & table.showing(ANIMAL)) == choice.animals
    assert len(choice.dice & table.of_color(BLACK) - table.showing(ANIMAL)) == choice.numbers(BLACK)
    for die in table.pool:
        assert die in table.showing(table.face(die)) & table.of_color(table.color(die))
    for color in range(5):
        dice = table.unclaimed(color)
        for player in range(table.players):
            dice += table.numbers(player, color) + table.animals(player, color)
        assert dice == 6
        assert (table.value(0, color) > 0) == (table.numbers(0, color) > 0 or not table.hollandica)
    assert table.in_opening == (table.turn <= 5 + table.hollandica)
    assert table.round <= table.rounds and 0 <= table.roll(3) < 3
    assert table.column_value(0) == 5 * table.hollandica
    assert table.turn > 1 or (table.score(1) > 0) == (table.round > 1)
"""


def user(source, **params):
    code = UserCode("mine.py", source)
    defaults = {each.name: each.default for each in user_options(code)}
    return Player("mine", "mine.py", defaults | params, code)


@pytest.mark.parametrize(("variant", "mean"), [("wuppertal", 99.02), ("hollandica", 184.03)])
def test_greedy_written_by_a_user_scores_as_greedy(variant, mean):
    scores = play(table_of(variant, [user(ACTOR)] * 2), 1, 0, 6000).scores
    error = scores.mean(axis=0).std() / 6000**0.5
    assert scores.mean() == pytest.approx(mean, abs=3.5 * error)


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_views_agree_with_each_other(variant):
    table = table_of(variant, [user(ACTOR, part=5), "random", "greedy"])
    assert play(table, 1, 0, 50).scores.shape == (3, 50)


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_round_ends_when_nobody_ever_takes(variant):
    table = table_of(variant, [user(ACTOR, part=1)] * 3, must_take=False, min_set=1)
    turns = records_of_game(table, 1, 0)[0]["rounds"][0]
    assert len(turns) == (5 if variant == "wuppertal" else 6) + 3
    assert plain.follow_round(table.rules, 3, 0, turns) == [0, 0, 0]


@pytest.mark.parametrize(
    ("part", "message"),
    [
        (2, "in game 4 it raised ValueError: no idea"),
        (3, "IndexError: a player is 0 for you"),
        (4, "rate returned NaN"),
        (6, r"illegal move in game \d+, round \d, turn \d+: \d+ dice are re-rolled.* most is 6"),
        (7, "illegal move .* not in the pool"),
        (8, "illegal move .* column is not free"),
        (9, "illegal move in game 4, .* column is not free"),
    ],
)
def test_failures_name_the_policy_and_the_game(part, message):
    table = table_of("hollandica", ["greedy", user(ACTOR, part=part)])
    with pytest.raises(PolicyError, match=rf"policy 'mine' \(mine.py(, line \d+)?\): .*{message}"):
        play(table, 1, 3, 20)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def rate(table, choice, params):\n    return choice.pionts\n", "line 2.*pionts"),
        ("def rate(table, choice, params):\n    return choice\n", "must always return a number"),
        ("def rate(table, choice, params):\n    table.turn = 1\n    return 1\n", "line 2"),
        ("def choose(table):\n    return 1\n", r"must define rate\(table, choice, params\)"),
        (
            "def rate(t, c, p):\n    return 1\ndef reroll(t, b, p):\n    return 3\n",
            "line 3.*a set of dice",
        ),
    ],
)
def test_compile_errors_name_the_line(source, message):
    with pytest.raises(PolicyError, match=message):
        play(table_of("wuppertal", [user(source)] * 2), 1, 0, 1)


def test_the_template_beats_random():
    source = BEARS.templates["bears-policy"].files["my_policy.py"].read_text("utf-8")
    assert win_share(table_of("hollandica", [user(source), "random"]), 300)[0] > 0.9


def test_a_policy_sees_the_order_of_play_and_the_target():
    source = """
def rate(table, choice, params):
    step = (table.turn - 1) % 6
    if table.place(0) != (1, 2, 3, 3, 2, 1)[step] or table.next_player != (1, 1, 0, 2, 2, 0)[step]:
        raise ValueError("not a snake")
    if table.target_score != 90:
        raise ValueError("no target")
    return choice.points
"""
    options = {"turn_order": "snake", "next_start": "loser", "target_score": 90}
    scores = play(table_of("wuppertal", [user(source)] * 3, **options), 1, 0, 20).scores
    assert scores.max(axis=0).min() >= 90
