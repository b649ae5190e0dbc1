"""Whole runs: rankings, circles, the fairest settings, and the cell that a sweep passes through."""

import shutil
from pathlib import Path

import pytest

import rollsim
from rollsim.report.outline import Outline
from rollsim.workflows.output.stored_report import load_report
from tests.report.pictures import assert_legible
from tests.running import claims, experiment_file, rows_of
from tests.test_stored_data import FIXTURES

pytestmark = pytest.mark.usefixtures("here", "no_pictures")

BEARS = {"game": "rolling-bears", "rules": {"variant": "wuppertal"}}
# Seat 1 wins `first` percent of games; `edge` more with the winning hand, or less with the loser.
HANDS = """
from rollsim.authoring import CHANCE, OVER, GameSpec, option, policy

def to_move(rules, position):
    return position.step if position.step < 2 else CHANCE if position.step == 2 else OVER

def legal_moves(rules, position, moves):
    for hand in range(3):
        moves.append(hand)

def apply(rules, position, move):
    position.hands[position.step] = move
    position.step += 1

def roll(rules, position, dice):
    lead = (position.hands[0] - position.hands[1] + 4) % 3 - 1
    position.winner = 0 if dice.roll(100) <= rules.first + rules.edge * lead else 1
    position.step += 1

def score(rules, position, seat):
    return 1 if position.winner == seat else 0

def show(decision, params):
    "always shows one hand"
    return params.hand

GAME = GameSpec(
    "Hands", players=2, position={"step": 0, "hands": [0, 0], "winner": 0},
    options={"first": option(50, "a chance"), "edge": option(20, "a chance")},
    to_move=to_move, legal_moves=legal_moves, apply=apply, roll=roll, score=score,
    policies=[policy(show, hand=option(0, "rock, paper or scissors", high=2))],
)
"""
ROCK, PAPER, SCISSORS = (
    {"name": name, "policy": "show", "params": {"hand": hand}}
    for hand, name in enumerate(["rock", "paper", "scissors"])
)


def hands(**keys):
    Path("hands.py").write_text(HANDS)
    return experiment_file(**{"game": "hands.py", "games": 4000, "policies": [ROCK]} | keys)


def report_of(folder="out"):
    return load_report(Path(folder, "rollsim-state/report.json").read_bytes())


def figures():
    return {figure.name: figure for figure in Outline(report_of()).figures}


@pytest.mark.parametrize("edge", [20, 0])
def test_rock_paper_scissors_runs_in_a_circle(cli, edge):
    file = hands(policies=[ROCK, PAPER, SCISSORS], tables="round-robin", rules={"edge": edge})
    shown = cli("run", file, "--out", "out").stdout
    assert "no clear winner" in shown and "ranks first" not in shown
    for step in "paper beats rock", "scissors beats paper", "rock beats scissors", "circle":
        assert (step in shown) == bool(edge)
    (ranking,) = rollsim.load("out").findings["ranking"]["rankings"]
    ahead = {each["policy"]: each["ahead_of"] for each in ranking["policies"]}
    assert ahead["paper"]["rock"]["mean"] == pytest.approx(0.5 + edge / 100, abs=0.025)


def test_a_ranking_for_each_player_count(cli):
    names = ["<b>x</b> with a rather long name", "=1+1", "a|b"]
    policies = ["greedy", *({"name": name, "policy": "random"} for name in names)]
    keys = {"policies": policies, "tables": "round-robin", "sweep": {"players": [2, 3, 4]}}
    results = rollsim.run(BEARS | keys, games=60, out="out")
    assert ",".join(rows_of("out", "ranking.csv")[0]) == (
        "case,players,rank,policy,games,win_rate,win_ci_low,win_ci_high"
    )
    ranking, summary = results.ranking, results.summary.groupby(["players", "policy"])
    assert list(ranking.policy[::4]) == ["greedy"] * 3 and list(ranking["rank"][::4]) == [1] * 3
    for row in ranking.itertuples():
        tables = summary.get_group((row.players, row.policy))
        assert (row.games, row.win_rate) == (
            tables.games.sum(),
            pytest.approx(tables.win_rate.mean()),
        )
    assert all("greedy ranks first" in claim for claim in claims("out", "ranking"))
    assert "greedy vs <b>x</b>" in cli("replay", "out", 1, "--cell", 11).stdout
    for name in "ranking", "who-beats-whom", "wins-by-order", "sweep-1":
        assert_legible(figures()[name])
    again = rollsim.run(results.manifest["experiment"], out="again", threads=1)
    assert again.ranking.equals(ranking) and again.fairness.equals(results.fairness)


@pytest.mark.parametrize("sweep", [{}, {"rules.rounds": [1, 2, 3]}])
def test_scores_among_copies_are_not_a_ranking(cli, sweep):
    file = experiment_file(**BEARS, sweep=sweep)
    assert "'tables: round-robin'" in cli("run", file, "--out", "out").stdout
    first, *others = claims("out")
    assert "only copies of itself" in first
    for words in "best", "most", "than greedy", "from greedy":
        assert not [claim for claim in others if words in claim]
    assert "policy-score-differences" not in figures()
    assert all("copies" in each.label for each in figures()["distribution"].panels[0].series)


def test_an_authored_games_seats_have_their_planted_shares():
    results = rollsim.run(hands(rules={"first": 60}), out="out")
    first, second = results.fairness.itertuples()
    assert [(row.cell, row.by, row.position) for row in (first, second)] == [
        (1, "seat", 1),
        (1, "seat", 2),
    ]
    assert first.ci_low < 0.6 < first.ci_high and second.ci_low < 0.4 < second.ci_high
    assert claims("out", "fairness")[0].startswith("When rock plays, the seating is unfair: seat 1")


def test_skill_in_fixed_seats_is_not_called_a_seats_advantage():
    keys = {"policies": [PAPER, ROCK], "tables": ["paper", "rock"], "rotate": False}
    report = (rollsim.run(hands(**keys)).folder / "report.md").read_text("utf-8")
    assert "not judged" in report
    assert "favors seat" not in report and "is unfair" not in report


@pytest.mark.parametrize(
    ("chances", "near", "words"),
    [
        ([70, 50, 51, 30], {50, 51}, "which cannot be told from"),
        ([80, 60, 70], {60}, "first = 60. Even the fairest setting is clearly unfair"),
        (
            [60, 61],
            {60, 61},
            "no clear difference between the 2 settings, and is clearly",
        ),
    ],
)
def test_the_fairest_settings_are_named(cli, chances, near, words):
    assert words in cli("run", hands(sweep={"rules.first": chances}), "--out", "out").stdout
    (found,) = rollsim.load("out").findings["fairness"]["fairest"]
    assert {each["sweep"]["rules.first"] for each in (found["best"], *found["tied"])} == near


def test_many_fair_settings_are_not_told_apart():
    rollsim.run(hands(sweep={"rules.edge": list(range(40))}), out="out")
    (claim,) = claims("out", "fairness")
    assert "no clear difference" in claim and "unfair" not in claim
    assert "games would show" in claim


def test_the_most_even_handicap_is_that_of_the_rival():
    policies = ["heuristic", {"name": "kid", "policy": "heuristic"}]
    keys = {"tables": [["heuristic", "kid"]], "sweep": {"kid.rules.guards": [0, 3, 6]}}
    results = rollsim.run(experiment_file(policies=policies, **keys), out="out")
    assert "most even with kid.rules.guards = 3." in claims("out", "fairness")[0]
    assert (
        results.fairness.empty and results.ranking.empty and not Path("out/fairness.csv").exists()
    )
    assert_legible(figures()["fairest-by-policy"])


def test_a_sweep_passes_through_its_best_cell():
    sweep = {"rules.guards": [0, 5, 1, 2], "rules.dupes": [0, 6, 1]}
    results = rollsim.run(experiment_file(policies=["heuristic"], sweep=sweep), out="out")
    best = results.summary.loc[results.summary["mean"].idxmin()]
    assert best.cell == 5
    for name in "sweep-1-best", "sweep-2-best":
        assert min(figures()[name].panels[0].series[0].values) == pytest.approx(best["mean"])
    assert "rules.dupes = 0" in figures()["sweep-1"].caption
    assert "6 of the 12 cells (1, 3, 5, " in Path("out/report.md").read_text("utf-8")


def test_a_sweep_of_parameters_passes_through_the_most_wins():
    sweep = {"rock.hand": [0, 1, 2], "rules.edge": [0, 30, 10]}
    rollsim.run(hands(policies=[ROCK, PAPER], tables=["rock", "paper"], sweep=sweep), out="out")
    assert "(rock.hand = 2, edge = 30), where rock wins" in figures()["sweep-1-best"].caption


def test_an_older_folder_has_no_fairness_and_keeps_a_file_of_that_name(cli, here):
    shutil.copytree(FIXTURES, here, dirs_exist_ok=True)
    assert rollsim.load("bears").fairness.empty
    for folder in "bears", "america":
        Path(folder, "fairness.csv").write_text("mine")
        cli("report", folder)
    assert "fairness.csv" in cli("run", "bears.yaml", "--out", "bears", status=2).output
    assert not Path("bears/rollsim-state/started.json").exists()
    cli("run", experiment_file(), "--out", "america")
    assert {Path(each, "fairness.csv").read_text() for each in ("bears", "america")} == {"mine"}


def test_only_a_place_above_an_equal_share_is_called_favored():
    rules = {"variant": "wuppertal", "position_bonus": [0, 0, 2]}
    keys = {"game": "rolling-bears", "players": 3, "policies": "greedy", "games": 3000}
    results = rollsim.run(keys | {"rules": rules})
    first, second, third = results.fairness.query("by == 'place'").itertuples()
    assert third.win_rate < first.win_rate < 1 / 3 < second.ci_low
    assert "| favors second |" in (results.folder / "report.md").read_text("utf-8")
