"""`solve` and `optimal`, against published figures and values worked out by hand."""

import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import rollsim
from rollsim.players.solver import solving, store
from tests.authoring.pig import PIG, pig_file
from tests.authoring.throws import throws_file
from tests.running import experiment_file

EXAMPLES = PIG.parents[1]
BOX = EXAMPLES / "shut-the-box/shut_the_box.py"


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    """Each test starts with no solution."""
    monkeypatch.setattr(store, "_solutions", {})
    monkeypatch.setattr(store, "solutions_folder", lambda: tmp_path / "solutions")
    return lambda: sorted((tmp_path / "solutions").glob("*"))


@pytest.fixture
def solve(cli):
    def run(game, *options, status=0, **keys):
        Path("game.yaml").write_text(json.dumps({"game": str(game)} | keys), "utf-8")
        result = cli("solve", "game.yaml", "--json", *options, status=status)
        return result.stderr if status else json.loads(result.stdout)

    return run


def test_pig_has_the_value_that_neller_and_presser_give(solve):
    found = solve(PIG)
    assert found["metric"] == "win_rate"
    assert found["value"] == pytest.approx([0.530592725, 0.469407275], abs=1e-9)


def test_shut_the_box_has_its_published_values(solve):
    assert solve(BOX)["value"] == pytest.approx([11.021121], abs=1e-6)
    text = BOX.read_text("utf-8").replace(
        "seat):\n    return total_of(position.open)", "seat):\n    return position.open != 0"
    )
    Path("shut.py").write_text(text, "utf-8")
    assert 1 - solve("shut.py")["value"][0] == pytest.approx(956177159 / 9795520512, abs=1e-12)


def test_the_last_turn_of_yahtzee_has_its_known_values(solve):
    """Three rolls make five alike 2,783,176 times in 6**10. Each die of chance is worth 14/3."""
    text = (EXAMPLES / "yahtzee/yahtzee.py").read_text("utf-8")
    for box, value in (11, 50 * 2783176 / 6**10), (12, 5 * 14 / 3):
        last = text.replace("[False] * BOX_COUNT", f"[box != {box} for box in range(BOX_COUNT)]")
        Path("last.py").write_text(last, "utf-8")
        assert solve("last.py")["value"] == pytest.approx([value], abs=1e-12)


LOWER = "players=1,", "players=1, lower_is_better=True,"
FREE_THROWS = "position.throws_left -= 1", "pass"
COSTLY_THROWS = (
    *("position.throws_left -= 1", "position.paid += 1", '"face": 0', '"paid": 0, "face": 0'),
    *(
        "return position.face",
        "return position.face - position.paid",
        "players=1,",
        "players=1, tally='paid',",
    ),
)
IDLE_MOVE = (
    "    moves.append(KEEP)",
    "    moves.append(2)\n    moves.append(KEEP)",
    "    else:",
    "    elif move == AGAIN:",
)
AGAIN_AND_AGAIN = (
    "face = dice.roll(6)",
    "face = 1\n    while position.face == 1:\n        position.face = dice.roll(6)",
)


@pytest.mark.parametrize(
    ("changes", "value"),
    [
        ((), Fraction(14, 3)),  # keep 5 or 6 at first, and then 4 or more
        (LOWER, Fraction(7, 3)),
        (FREE_THROWS, 6),
        ((*FREE_THROWS, *LOWER), 1),
        (COSTLY_THROWS, 3),  # keep 4 or more: a mean face of 5, after two throws on average
        ((*IDLE_MOVE, *LOWER), Fraction(7, 3)),
        (AGAIN_AND_AGAIN, Fraction(124, 25)),  # 4, then 4.6, then 4.96 for a die of 2 to 6
    ],
)
def test_small_solo_games_have_the_values_worked_out_by_hand(solve, changes, value):
    game = throws_file(*changes)
    assert solve(game)["value"] == pytest.approx([float(value)], abs=1e-9)
    played = rollsim.simulate({"game": game, "policies": "optimal"}, games=20_000).summary
    assert played["mean"][0] == pytest.approx(float(value), abs=0.04)


def test_a_move_that_changes_nothing_does_not_help_at_a_table(solve):
    idle = (
        "moves.append(ROLL)",
        "moves.append(2)\n    moves.append(ROLL)",
        "    else:\n        bank",
        "    elif move == HOLD:\n        bank",
    )
    rules = {"target": 12}
    assert solve(pig_file(*idle), rules=rules)["value"] == pytest.approx(
        solve(PIG, rules=rules)["value"], abs=1e-10
    )


def test_a_score_without_bound_is_refused(solve):
    game = throws_file(*COSTLY_THROWS, "face - position.paid", "face + position.paid")
    assert "never ends" in solve(game, status=2)


def test_optimal_wins_its_share_and_beats_holding_at_twenty(solve):
    value = solve(PIG, rules={"target": 30})["value"][0]
    given = {"game": str(PIG), "rules": {"target": 30}, "rotate": False}
    policies = ["optimal", {"name": "rival", "policy": "optimal"}, "hold_at"]
    tables = [["optimal", "rival"], ["optimal", "hold_at"]]
    summary = rollsim.simulate(
        given | {"policies": policies, "tables": tables}, games=100_000
    ).summary
    assert summary["win_rate"][0] == pytest.approx(value, abs=0.005)
    assert summary["win_rate"][2] > value + 0.02


def test_optimal_takes_its_best_among_the_moves_that_habits_leave():
    policy = {"policy": "optimal", "params": {"habits": [{"most": "tiles_shut"}]}}
    playbook = {"policy": "playbook", "params": policy["params"]}
    means = rollsim.simulate(
        {"game": str(BOX), "policies": [policy, playbook]}, games=50_000
    ).summary["mean"]
    assert 12 < means[0] < means[1]


def test_a_solution_is_kept_until_the_game_changes(solve, stored, monkeypatch):
    solve(throws_file())
    [first] = stored()
    store._solutions.clear()
    with monkeypatch.context() as patch:
        patch.setattr(store, "solve_into", None)
        assert solve("throws.py")["value"] == pytest.approx([14 / 3])
    store._solutions.clear()
    first.write_bytes(first.read_bytes()[:-40] + bytes(40))
    assert solve("throws.py")["value"] == pytest.approx([14 / 3])
    assert solve(throws_file('"throws_left": 3', '"throws_left": 2'))["value"] == [
        pytest.approx(4.25)
    ]
    assert len(stored()) == 1
    assert stored() != [first]


def test_two_walks_give_the_same_values_on_any_threads(solve, stored, monkeypatch):
    monkeypatch.setattr(solving, "_SMALL_GAME_STEPS", 0)
    found = []
    for threads in 1, 2:
        value = solve(PIG, "--threads", threads, rules={"target": 50})["value"]
        found.append((value, stored()[0].read_bytes()))
        stored()[0].unlink()
        store._solutions.clear()
    assert found[0] == found[1]
    assert value[0] == pytest.approx(0.5461508442, abs=1e-9)


@pytest.mark.parametrize(
    "keys",
    [
        {"game": "rolling-america"},
        {"game": "rolling-bears", "rules": {"variant": "wuppertal"}},
        {"game": "rolling-bears", "rules": {"variant": "wuppertal"}, "players": 3},
    ],
)
def test_a_game_that_is_too_large_points_to_train(cli, monkeypatch, keys):
    monkeypatch.setattr(solving, "_SMALL_GAME_STEPS", 0)
    file = experiment_file(**keys, policies="optimal")
    for command in "solve", "run":
        said = cli(command, file, status=2).stderr
        assert "too large" in said
        assert f"rollsim train {file}" in said
    assert not Path("reports").exists()


def test_a_position_that_no_game_reaches_is_solved_from_there(solve):
    solve(throws_file())
    [solution] = store._solutions.values()
    position = solution.problem.opening.position.copy()
    position["own"]["throws_left"] = 4
    assert solution.covering(position, limit=10_000).evaluator().values(position) == pytest.approx(
        [89 / 18]
    )


def test_a_sweep_is_solved_for_each_of_its_rules(cli):
    file = experiment_file(game=str(PIG), policies="hold_at", sweep={"rules.target": [1, 2, 3]})
    lines = map(json.loads, cli("solve", file, "--json").stdout.splitlines())
    values = {each["rules"]["target"]: each["value"][0] for each in lines}
    assert list(values) == [1, 2, 3]
    assert np.allclose([values[1], values[2]], 6 / 7)


def test_an_error_in_the_game_names_its_line(solve):
    game = throws_file("face = dice.roll(6)", "face = 6 // (dice.roll(6) - 1)")
    said = solve(game, status=1)
    assert "throws.py, line" in said
    assert "ZeroDivisionError" in said


@pytest.mark.parametrize(
    ("keys", "cause"), [({"rule": {"target": 9}}, "'rules'"), ({"target": 9}, "under 'rules'")]
)
def test_a_misplaced_rule_is_not_ignored(solve, keys, cause):
    assert cause in solve(PIG, status=2, **keys)


def test_a_games_own_policy_named_optimal_keeps_the_name(here):
    game = pig_file("def hold_at", "def optimal", "policy(hold_at", "policy(optimal")
    given = {"policies": {"name": "own", "policy": "optimal", "params": {"points": 5}}}
    assert len(rollsim.simulate(given | {"game": game}, games=10).summary) == 1


def counting_game(roll, legal="", fields=""):
    """`roll` has the game's rules, as it has no choices."""
    text = f"""
from rollsim.authoring import CHANCE, OVER, GameSpec
def to_move(rules, p):
    return OVER if p.left == 0 else CHANCE if p.rolling else 0
def legal_moves(rules, p, moves):
    moves.append(0)
    {legal}
def apply(rules, p, move):
    p.rolling = True
    p.other += move
def roll(rules, p, dice):
    p.rolling = False
    {roll}
def score(rules, p, seat):
    return p.total + p.other
GAME = GameSpec(
    "Counting", players=1, position=dict(total=0, other=0, left=3, rolling=False, {fields}),
    tally={{"total", "other"}}, to_move=to_move, legal_moves=legal_moves, apply=apply, roll=roll,
    score=score,
)
"""
    Path("counting.py").write_text(text, "utf-8")
    return "counting.py"


def test_a_long_wait_for_a_rare_roll_is_valued_to_seven_places(solve):
    game = counting_game("p.total += 1; p.left *= dice.roll(7776) > 1")
    assert solve(game)["value"] == pytest.approx([7776], abs=1e-7, rel=0)


@pytest.mark.parametrize(
    "parts",
    [
        ("p.total += p.total if dice.roll(100_000) == 1 else 1; p.left -= 1",),
        ("p.total -= 1; p.left -= 1 + (p.total < -20 and p.left > 1 and dice.roll(99_999) == 1)",),
        ("p.total += 1; p.left -= 1", "if p.total: moves.append(9)"),
        ("p.other += 1; p.left -= 1", "if p.other: moves.append(9)"),
    ],
)
def test_any_tally_that_the_rules_look_at_is_refused_however_seldom(solve, parts):
    assert "cannot be a tally" in solve(counting_game(*parts), status=2)


def test_a_roll_with_very_many_results_is_merged_and_valued(solve):
    drawn = "(dice.roll(3000) + dice.roll(2)) % 3000 * (p.left == 2)"
    roll = f"p.total += p.last; p.last = {drawn}; p.left -= 1"
    assert solve(counting_game(roll, fields="last=0"))["value"] == pytest.approx([1499.5])


def test_a_game_file_can_be_solved_as_it_is(cli):
    Path("games").mkdir()
    assert "4.6667 points" in cli("solve", throws_file(name="games/my throws.py")).stdout


def test_an_experiment_with_a_stray_key_is_not_taken_for_a_record(solve):
    assert "'note'" in solve(PIG, status=2, sweep={"rules.target": [1, 2]}, note="hi")
    assert solve(PIG, policies=None, rules={"target": 1})["value"][0] == pytest.approx(6 / 7)


def test_a_record_is_solved_for_as_many_players_as_it_has_scores(solve):
    game = throws_file("players=1", "players=(1, 2)")
    assert solve(game, turns=[], scores=[3, 3])["value"] == pytest.approx([0.5, 0.5])
