"""Where seats play identical games, wins are reported as played and verdicts go by score."""

import re

import pytest

import rollsim
from rollsim.analyses.cells.best_cell import best_cell
from rollsim.runner.checkpoints import Checkpoints, Memory
from rollsim.runner.stages import Runner
from rollsim.runner.tasks import Threads
from rollsim.workflows.loading import load_experiment
from rollsim.workflows.playing import play_everything

AS_GREEDY = [{"avoid": "power"}, {"least": "options_lost"}]


def playbook(name, mistakes=0):
    params = {"habits": AS_GREEDY, "mistakes": mistakes}
    return {"name": name, "policy": "playbook", "params": params}


# The slips cost Xs, but win games: the other three share whatever they win.
TABLE = {
    "game": "rolling-america",
    "games": 1500,
    "policies": ["greedy", playbook("slips", 0.02)],
    "tables": [["greedy", "greedy", "greedy", "slips"]],
}


def played(**keys):
    with Threads(1) as workers:
        runner = Runner(Checkpoints(Memory()), workers)
        return play_everything(load_experiment(TABLE | keys), runner)


def said(harvest):
    return " ".join(each.claim for chapter in harvest.report.chapters for each in chapter.findings)


def misleads(harvest):
    return any("Win rates mislead" in warning for warning in harvest.report.warnings)


@pytest.mark.parametrize("rivals", [["greedy"] * 3, ["greedy", "twin", "nearly"]])
def test_merely_differing_wins_no_verdict(rivals):
    policies = [*TABLE["policies"], playbook("twin"), playbook("nearly", 0.001)]
    harvest = played(policies=policies, tables=[[*rivals, "slips"]])
    summary = harvest.frames["summary"].set_index("policy")
    assert summary["win_rate"]["slips"] > 0.25 > summary["win_rate"]["greedy"]
    assert summary["mean"]["slips"] > summary["mean"]["greedy"]
    assert misleads(harvest) and "wins" not in said(harvest)
    best = re.search(r"\w+ does best|clearly best: [^.]+", said(harvest))
    assert best and "slips" not in best[0]


@pytest.mark.parametrize(("mistakes", "is_copy"), [(0.001, True), (0.3, False)])
def test_the_games_decide_and_not_the_names(mistakes, is_copy):
    policies = ["random", playbook("some", mistakes)]
    harvest = played(policies=policies, tables=[["random", "some", "some"]], games=200)
    assert misleads(harvest) == is_copy
    assert ("some wins most often" in said(harvest)) != is_copy


def test_a_round_robin_ranks_by_score():
    policies = [playbook("slips", 0.02), "greedy", playbook("twin"), playbook("triplet")]
    harvest = played(policies=policies, tables="round-robin", players=4)
    ranking = harvest.frames["ranking"].set_index("policy")
    assert ranking["rank"].to_dict() == {"greedy": 1, "twin": 1, "triplet": 1, "slips": 4}
    assert ranking["win_rate"]["slips"] > 0.25
    assert "greedy, twin and triplet average" in said(harvest)


def test_a_sweeps_best_and_most_even_settings_go_by_score():
    harvest = played(sweep={"slips.mistakes": [0.2, 0.02, 0]})
    assert best_cell(harvest.results).cell.point.swept == {"slips.mistakes": 0}
    assert "does best with slips.mistakes = 0." in said(harvest)
    (contest,) = harvest.results.contests
    means = harvest.frames["summary"]["mean"].tolist()
    gaps = [slips - greedy for greedy, slips in zip(means[::2], means[1::2], strict=True)]
    assert [each.distance.mean for each in contest.standings] == pytest.approx(gaps)
    assert "Xs apart" in said(harvest)


@pytest.mark.parametrize("goal", ["win_rate", "even"])
def test_tuning_goes_by_score(goal):
    tune = {"goal": goal, "player": "slips", "vary": {"slips.mistakes": [0, 0.02, 0.2]}}
    policies = ["greedy", playbook("slips", 0.2)]
    found = rollsim.simulate(TABLE | {"policies": policies, "tune": tune}).findings["tune"]
    assert (found["metric"], found["kept"]) == ("score", {"slips.mistakes": 0})
    assert "Xs" in found["answer"] and "went by score" in found["findings"][0]["claim"]


def test_a_sweep_that_is_always_uneven_says_who_is_favored():
    keys = {"policies": ["random", "greedy"], "tables": [["random", "greedy"]], "games": 200}
    harvest = played(**keys, sweep={"rules.guards": [2, 3]})
    rate = harvest.frames["summary"].query("policy == 'greedy'")["win_rate"]
    assert "It favors greedy at every setting" in said(harvest)
    assert any(f"greedy wins {each:.1%}" in said(harvest).split("It favors")[1] for each in rate)
