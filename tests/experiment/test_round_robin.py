"""The cells of `tables: round-robin`, and its refusals."""

from pathlib import Path

import pytest

from rollsim.analyses.cells.pairings import pairings
from rollsim.workflows.loading import load_experiment

BEARS = {"game": "rolling-bears", "rules": {"variant": "wuppertal"}, "tables": "round-robin"}


def named(names):
    return [{"name": name, "policy": "greedy"} for name in names]


def seatings(experiment):
    return [[cell.table.title.replace(" vs ", "") for cell in each] for each in experiment.by_point]


@pytest.mark.parametrize("word", ["round-robin", "Round Robin", "round_robin", ["round-robin"]])
@pytest.mark.parametrize("game", [BEARS, {"game": "rolling-america"}])
def test_two_players_meet_unless_more_are_asked_for(game, word):
    experiment = load_experiment(game | {"policies": named("abc"), "tables": word})
    assert seatings(experiment) == [["ab", "ac", "bc"]]


def test_players_may_be_swept_and_the_stored_experiment_gives_the_same_cells():
    keys = {"sweep": {"players": [2, 3]}, "cases": {"x": {}, "y": {"rules.min_set": 3}}}
    experiment = load_experiment(BEARS | keys | {"policies": named("abc")})
    assert seatings(experiment) == [["ab", "ac", "bc"], ["abc"]] * 2
    assert load_experiment(experiment.resolved).cells == experiment.cells
    settings = {
        (p.row.table, p.baseline.table) for p in pairings(experiment) if p.varies != "policy"
    }
    assert settings == {(4, 0), (5, 1), (6, 2), (7, 3)}


def test_a_policy_of_that_name_is_still_a_table_of_one():
    keys = {"game": "rolling-america", "policies": named(["a", "round-robin"])}
    assert seatings(load_experiment(keys | {"tables": "round-robin"})) == [["round-robin"]]


@pytest.mark.parametrize(
    ("policies", "lines", "message"),
    [
        (1, "", "line 3: a round robin of 2 players needs at least 2 different policies"),
        (3, "sweep: {players: [2, 4]}", "line 4: a round robin of 4 players"),
        (3, "players: 1", "line 4: a round robin needs rivals"),
        (142, "", "line 3: a round robin of 142 policies makes too many cells"),
        (200, "players: 99", "The limit is 10,000"),
        (100, "sweep: {rules.guards: [1, 2, 3]}", "too many cells"),
        (3, "bin", "Did you mean 'round-robin'?"),
    ],
)
def test_refusals(cli, policies, lines, message):
    listed = ", ".join(f"{{name: p{n}, policy: greedy}}" for n in range(policies))
    tables = "round-robbin" if lines == "bin" else f"round-robin\n{lines}"
    Path("e.yaml").write_text(f"game: rolling-america\npolicies: [{listed}]\ntables: {tables}\n")
    assert message in cli("run", "e.yaml", status=2).output
    assert not Path("reports").exists()
