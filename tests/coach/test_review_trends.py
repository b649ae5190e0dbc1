import json
import shlex
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from rollsim.coach.trends import slope_of
from rollsim.simulation.match import records_of_game
from tests.america.sample_games import greedy_game, rules_of, saved
from tests.bears.setups import table_of


def lines_file(here, records, name="games.jsonl"):
    (here / name).write_text("".join(json.dumps(each) + "\n" for each in records))
    return name


def bears_game(seats, index, variant="hollandica", names=("me", "rival")):
    record = records_of_game(table_of(variant, seats, rounds=1), 3, 2 * index)[0]
    return record | {"seats": list(names)}


def test_the_train_command_for_a_file_of_several_records_works(cli, here, monkeypatch):
    monkeypatch.setenv("ROLLSIM_MODEL_DIR", str(here / "models"))
    rules = rules_of(rounds=1)
    name = lines_file(here, [greedy_game(rules, index)[0] for index in range(2)])
    _, *arguments = shlex.split(cli("review", name, status=2).stderr.splitlines()[-1])
    cli(*arguments, "--minutes", "0.001")
    assert len(json.loads(cli("review", name, "--json").stdout)["games"]) == 2


def test_the_slope_and_its_interval_are_those_of_a_linear_regression():
    costs = [9.0, 7.5, 8.1, 4.0, 5.2, 1.1]
    fit, found = stats.linregress(range(6), costs), slope_of(costs)
    assert found.mean == pytest.approx(fit.slope)
    assert found.margin == pytest.approx(stats.t.ppf(0.975, 4) * fit.stderr)


def test_a_steady_player_is_seldom_given_a_trend():
    costs = np.random.default_rng(5).gamma(4, 1, (1000, 6))
    assert 25 < sum(slope_of(list(row)).sign != 0 for row in costs) < 75
    assert slope_of([0.1] * 7).sign == slope_of([9, 5, 1]).sign == 0


def test_a_trend_follows_the_order_given(cli, here, monkeypatch):
    monkeypatch.setattr("rollsim.games.bears.coach.judge.ROLLOUT_ROUNDS", 800)
    games = [bears_game([policy, "heuristic"], n) for n, policy in enumerate(["random"] * 3)]
    games += [bears_game(["expert", "heuristic"], n) for n in range(3, 6)]
    found = json.loads(cli("review", lines_file(here, games), "--json").stdout)
    mine, rivals = found["series"]
    assert (mine["player"], rivals["player"]) == ("me", "rival")
    assert mine["costs"] == [game["seats"][0]["cost"] for game in found["games"]]
    assert rivals["trend"]["verdict"] == "within noise"
    by_cost = [games[index] for index in np.argsort(mine["costs"])]
    assert "The play is worsening" in cli("review", lines_file(here, by_cost)).stdout
    assert "The play is improving" in cli("review", lines_file(here, by_cost[::-1])).stdout


def test_kinds_recur_with_what_they_cost(cli, here, no_pictures):
    names = ["<b>x|y.yaml", "second.yaml"]
    for seed, name in enumerate(names):
        saved(here, greedy_game(rules_of(), seed=seed)[0], name)
    found = json.loads(cli("review", *names, "--json", "--out", "out").stdout)
    alone = json.loads(cli("review", names[1], "--json").stdout)
    assert found["games"][1] == alone | {"record": names[1]}
    costs = [Counter(), Counter()]
    for game, by_kind in zip(found["games"], costs, strict=True):
        for each in (each for each in game["mistakes"] if each["kinds"]):
            by_kind[each["kinds"][0]] += each["cost"]
    expected = {kind: (costs[0][kind] + costs[1][kind]) / 2 for kind in costs[0] & costs[1]}
    [series] = found["series"]
    assert expected
    assert {each["kind"]: each["cost"] for each in series["kinds"]} == pytest.approx(expected)
    assert series["trend"] == dict.fromkeys(["mean", "ci_low", "ci_high"]) | {
        "verdict": "too few games"
    }
    page = (here / "out" / "report.html").read_text("utf-8")
    assert series["kinds"][0]["label"] in page and "&lt;b&gt;x|y" in page and "<b>x" not in page
    assert "luck above zero is bad luck" in page


def test_repeated_and_unfinished_games_are_left_out_and_other_rules_kept_apart(cli, here):
    seats = ["greedy", "greedy"]
    first, other = bears_game(seats, 0, names="aa"), bears_game(seats, 0, "wuppertal", "aa")
    stopped = {key: first[key] for key in ("game", "rules")} | {"rounds": [first["rounds"][0][:2]]}
    saved(here, first, "first.yaml")
    saved(here, {"game": "rolling-america", "turns": [["blue 4 MT", "red 1 PA"]]}, "open.yaml")
    several = lines_file(here, [other, stopped, first])
    found = json.loads(
        cli("review", "first.yaml", several, "first.yaml", "open.yaml", "--json").stdout
    )
    assert [each["records"] for each in found["series"]] == [["first.yaml"], [f"{several}, line 1"]]
    assert "variant: wuppertal" in found["series"][1]["title"]
    assert found["warnings"][:5] == [
        "games.jsonl, line 2 is left out: the game is not finished.",
        "games.jsonl, line 3 is the same game as first.yaml, and counts once.",
        "first.yaml is given twice, and counts once.",
        "open.yaml is left out: the game is not finished.",
        "Games are compared only with those of the same game and rules.",
    ]
    assert "not finished" in cli("review", "open.yaml", "open.yaml", status=2).stderr


def test_a_bad_record_among_several_is_named_before_anything_is_written(cli, here):
    good = greedy_game(rules_of())[0]
    bad = good | {"turns": [["blue 4 XX", "red 1 PA"]]}
    result = cli("review", lines_file(here, [good, good, bad]), "--out", "out", status=2)
    assert "games.jsonl, line 3: turn 1" in result.stderr
    assert not result.stdout and not (here / "out").exists()
    assert "at most 100 records" in cli("review", lines_file(here, [good] * 101), status=2).stderr


def test_a_record_that_is_cut_short_is_blamed_on_its_line(cli, here):
    line = json.dumps(greedy_game(rules_of())[0])
    (here / "games.jsonl").write_text(f"# January\n{line}\n{line}\n\n{line[:200]}")
    assert "games.jsonl, line 5:" in cli("review", "games.jsonl", status=2).stderr
