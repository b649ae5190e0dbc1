"""A game from outside gets all that rollsim's own get."""

import json
from pathlib import Path

import pytest

import rollsim
from tests.authoring.pig import PIG, pig_experiment, pig_file
from tests.running import claims, experiment_file, rows_of, sheet_bytes

pytestmark = pytest.mark.usefixtures("no_pictures")

# Each seat throws `rules.dice` dice once, and scores their sum below zero.
THROWS = """
from rollsim.authoring import CHANCE, OVER, GameSpec, option
from sides import SIDES

def start(rules, position):
    position.left = rules.players

def to_move(rules, position):
    return CHANCE if position.left else OVER

def roll(rules, position, dice):
    position.left -= 1
    for _ in range(rules.dice):
        position.sums[position.left, 0] -= dice.roll(SIDES)

def nothing(rules, position, unused):
    pass

def score(rules, position, seat):
    return position.sums[seat, 0]

GAME = GameSpec(
    "<Throws>", players=(1, 8), position={"left": 0, "sums": [[0]] * 8}, start=start,
    to_move=to_move, legal_moves=nothing, apply=nothing, roll=roll, score=score,
    options={"dice": option(2, "how many", assumed=True)}, lower_is_better=True,
)
"""


def test_the_starter_runs_and_finds_that_holding_at_10_is_too_timid(cli):
    cli("init", "game")
    assert Path("pig.py").read_bytes() == PIG.read_bytes()
    cli("run", "experiment.yaml", "--games", 2000)
    assert float(rows_of("reports/pig")[0]["win_ci_high"]) < 0.4
    [best] = [claim for claim in claims("reports/pig") if "clearly best for challenger" in claim]
    assert "= 20]" in best and "= 10]" not in best
    assert "the turn total, which a 1 would lose" in cli("list", "pig.py").stdout


def test_an_extended_run_on_any_threads_equals_a_whole_one(cli):
    pig_file()
    cli("run", pig_experiment(games=700), "--out", "whole", "--threads", 1)
    for games in 200, 700:
        cli("run", pig_experiment(games=games), "--out", "parts", "--threads", 2)
    assert sheet_bytes("parts") == sheet_bytes("whole")


def test_edits_to_the_game_and_its_helpers_count_and_scores_may_be_negative(here):
    Path("throws.py").write_text(THROWS)
    file = experiment_file(
        game="throws.py", policies="random", games=4000, sweep={"players": [1, 8]}
    )
    for sides, mean in (6, -7), (20, -21):
        Path("sides.py").write_text(f"SIDES = {sides}")
        results = rollsim.run(file)
        assert results.summary["mean"].tolist() == pytest.approx([mean, mean], rel=0.02)
    page = results.report.read_text("utf-8")
    assert "&lt;Throws&gt;" in page
    assert "assumed" in page


def test_a_game_replays_from_its_stored_source_as_it_was_recorded(cli):
    pig_file()
    cli("run", pig_experiment(records=2, rules={"target": 12}), "--out", "kept")
    cli("run", pig_experiment(rules={"target": 12}), "--out", "bare")
    Path("pig.py").unlink()
    kept, bare = (cli("replay", folder, 2).stdout.splitlines()[1:] for folder in ("kept", "bare"))
    assert kept == bare
    record = json.loads(cli("replay", "bare", 2, "--json").stdout)
    ones = [at for at, turn in enumerate(record["turns"]) if turn["dice"] == [1]]
    last_turn = record["turns"][max(ones, default=0) + 1 :]
    assert sum(turn["dice"][0] for turn in last_turn) == max(record["scores"]) >= 12
    cli("report", "bare")


def test_a_policy_file_sees_the_decision_and_may_import_the_game(cli):
    pig_file()
    Path("mine.py").write_text(
        "from pig import HOLD\n"
        "PARAMS = {'enough': 20}\n"
        "def choose(decision, params):\n"
        "    assert decision.seat == decision.position.player and decision.rules.players == 2\n"
        "    assert HOLD in decision.moves and 1 <= decision.dice.roll(3) <= 3\n"
        "    return decision.moves[int(decision.position.turn_total >= params.enough)]\n"
    )
    cli("run", pig_experiment(policies=["mine.py", "hold_at"]), "--out", "out")
    mine, built_in = rows_of("out")
    assert (mine["mean"], mine["sd"]) == (built_in["mean"], built_in["sd"])
