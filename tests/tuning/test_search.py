"""`tune` on a game whose best settings are known."""

import json
import re
import shutil
from pathlib import Path

import pytest
import yaml

import rollsim
from rollsim.analyses.tuning import proposals
from rollsim.runner import stages
from tests.running import experiment_file, rows_of

pytestmark = pytest.mark.usefixtures("no_pictures")

PLANTED = {"rules.x": {"from": 0, "to": 30}, "rules.y": {"from": 0, "to": 2}}
RIVALS = [
    {"name": "kid", "policy": "steady"},
    {"name": "adult", "policy": "steady", "params": {"edge": 12}},
]


@pytest.fixture
def planted(here):
    shutil.copy(Path(__file__).with_name("planted.py"), here)

    def experiment(vary, goal="score", trials=100, player=None, **keys):
        tune = {"goal": goal, "vary": vary, "trials": trials, "player": player}
        return {"game": "planted.py", "policies": "steady", "games": 2000, "tune": tune} | keys

    return experiment


def test_a_planted_best_is_found_and_its_gain_is_right(planted):
    vary = PLANTED | {"rules.flag": [False, True], "rules.unused": {"from": 0, "to": 9}}
    results = rollsim.run(planted(vary))
    found = results.findings["tune"]
    kept = found["kept"]
    assert (kept["rules.x"], kept["rules.flag"], kept["rules.unused"]) == (7, True, 0)
    assert kept["rules.y"] == pytest.approx(0.35, abs=0.05)
    true_gain = 5 + 3 * 7 + int(40 * 0.65) - int(40 * abs(kept["rules.y"] - 0.35))
    assert found["gain"]["ci_low"] < true_gain < found["gain"]["ci_high"]
    assert found["verdict"] == "gain"
    matters, idle = (each["claim"] for each in found["findings"])
    assert matters.startswith("These settings matter: x, y and flag.")
    assert idle.startswith("Moving unused alone")

    trials = results.trials
    assert list(trials["trial"]) == list(range(1, 101))
    assert not trials.duplicated(list(vary)).any()
    assert trials["rules.x"].between(0, 30).all()
    assert trials["games"].median() < trials["games"].max() / 10

    again = rollsim.run(results.folder / "tuned.yaml")
    assert again.folder != results.folder
    assert again.trials.empty
    assert again.summary["mean"][0] == pytest.approx(found["winner"]["mean"])
    assert results.summary["mean"][0] == pytest.approx(found["start"]["mean"])


def test_luck_is_not_claimed_as_a_gain(planted):
    vary = {"rules.salt": {"from": 0, "to": 100}}
    experiments = (planted(vary, trials=12, games=200, seed=seed) for seed in range(20))
    runs = [rollsim.simulate(each).findings["tune"] for each in experiments]
    # Most searches do crown a lucky trial, and one check in 200 would pass it.
    assert sum(each["winner"]["values"] != each["start"]["values"] for each in runs) >= 10
    assert sum(each["verdict"] == "gain" for each in runs) <= 1


def test_without_a_gain_the_starting_values_are_kept(cli, planted):
    vary = {"rules.x": {"from": 10, "to": 12}}
    output = cli("run", experiment_file(**planted(vary, rules={"x": 7})), "--out", "out").stdout
    assert "Nothing was gained. On other dice, the best of 3 trials (x = 10) is worse" in output
    assert yaml.safe_load(Path("out/tuned.yaml").read_text("utf-8"))["rules"] == {"x": 7}
    assert sorted(row["rules.x"] for row in rows_of("out", "trials.csv")) == ["10", "11", "12"]


def test_a_setting_with_no_effect_leaves_the_start_as_the_winner(planted):
    found = rollsim.simulate(planted({"rules.unused": [0, 1, 2]})).findings["tune"]
    assert found["answer"].startswith("Nothing was gained. None of 3 trials did better")


def test_a_fair_order_is_found(planted):
    results = rollsim.simulate(
        planted({"rules.bonus": {"from": 0, "to": 30}}, "fair_order"), games=20_000
    )
    found = results.findings["tune"]
    assert found["kept"] == {"rules.bonus": 9}
    # Of 2,500 pairs of rolls, the second is more than 9 ahead in 820, and just 9 ahead in 41.
    assert found["start"]["ci_low"] < 0.5 - (820 + 41 / 2) / 2500 < found["start"]["ci_high"]
    assert found["winner"]["ci_low"] == 0
    now, before = map(float, re.findall(r"(?:seat 1 now wins|against) (\S+)%", found["answer"]))
    assert (now, before) == pytest.approx((50, 100 - (820 + 41 / 2) / 25), abs=1.5)


def test_a_setting_that_is_best_as_written_is_not_said_to_matter(planted):
    vary = {"rules.x": {"from": 7, "to": 30}, "rules.flag": [False, True]}
    found = rollsim.simulate(planted(vary, rules={"x": 7})).findings["tune"]
    matters, leave = (each["claim"] for each in found["findings"])
    assert matters.startswith("This setting matters: flag.") and leave.startswith("Leave x as")


@pytest.mark.parametrize(("goal", "edge"), [("even", 12), ("win_rate", 30)])
def test_a_player_is_tuned_against_a_rival(planted, goal, edge):
    keys = {"policies": RIVALS, "tables": ["kid", "adult"], "games": 20_000}
    results = rollsim.simulate(
        planted({"kid.edge": {"from": 0, "to": 30}}, goal, player="kid", **keys)
    )
    assert results.findings["tune"]["kept"] == {"kid.edge": edge}


def test_several_cells_count_by_their_mean_or_their_worst(planted):
    keys = {"policies": RIVALS, "tables": ["kid", "adult"], "games": 20_000, "player": "kid"}
    keys["sweep"] = {"adult.edge": [2, 4, 18]}
    vary = {"kid.edge": {"from": 0, "to": 20}}
    even = rollsim.simulate(planted(vary, "even", **keys))
    assert even.findings["tune"]["kept"] == {"kid.edge": 10}
    best = rollsim.simulate(planted(vary, "win_rate", **keys))
    own = best.summary[best.summary["policy"] == "kid"]
    assert best.findings["tune"]["start"]["mean"] == pytest.approx(own["win_rate"].mean())


def test_cells_on_the_same_dice_do_not_narrow_the_interval(planted):
    vary = {"rules.x": [0, 7]}
    one, four = (
        rollsim.simulate(planted(vary, sweep={"rules.unused": list(range(cells))})).findings["tune"]
        for cells in (1, 4)
    )
    assert four["gain"] == pytest.approx(one["gain"])


@pytest.mark.filterwarnings("error::FutureWarning", "error::DeprecationWarning")
def test_many_settings_are_searched_too(planted):
    names = [f"p{number}" for number in range(7)]
    policies = [{"name": name, "policy": "steady"} for name in ["kid", *names]]
    vary = {f"{name}.edge": {"from": 0, "to": 40} for name in names}
    keys = {"policies": policies, "tables": [["kid", name] for name in names]}
    results = rollsim.run(
        planted(vary, "even", 60, "kid", **keys | {"cases": {"a": {"kid.edge": 20}}})
    )
    assert "CMA-ES" in (results.folder / "report.md").read_text("utf-8")
    assert results.findings["tune"]["verdict"] == "gain"


def test_a_stopped_search_resumes_to_the_same_bytes_on_any_threads(cli, planted, monkeypatch):
    file = experiment_file(**planted(PLANTED, trials=30))
    assert "100%: 30 of 30 trials" in cli("run", file, "--out", "whole", "--threads", 1).stderr
    work, stages_played, limit = stages.Runner._work, [], 20

    def counting(*arguments):
        if len(stages_played) == limit:
            raise KeyboardInterrupt
        stages_played.append(work(*arguments))

    monkeypatch.setattr(stages.Runner, "_work", counting)
    with pytest.raises(KeyboardInterrupt):
        rollsim.run(file, out="parts", threads=3)
    limit = None
    rollsim.run(file, out="parts", threads=3)
    in_parts = len(stages_played)
    rollsim.run(file, out="anew")
    assert len(stages_played) == 2 * in_parts
    for name in "trials.csv", "tuned.yaml", "findings.json":
        assert Path("parts", name).read_bytes() == Path("whole", name).read_bytes()
    other = rollsim.run(file, out="anew", seed=5)
    assert json.loads(Path("whole/findings.json").read_bytes()) != other.findings


@pytest.mark.parametrize("settings", [2, 15])
def test_a_search_goes_on_where_the_sampler_would_propose_otherwise(planted, monkeypatch, settings):
    names = [f"p{number}" for number in range(settings)]
    policies = [{"name": name, "policy": "steady"} for name in ["kid", *names]]
    vary = {f"{name}.edge": {"from": 0, "to": 40} for name in names}
    keys = {"policies": policies, "tables": [["kid", name] for name in names], "games": 30}
    experiment = planted(vary, "win_rate", 20, "kid", **keys)
    tell, tried = proposals.Proposals.tell, []

    def stopping(self, levels, loss):
        tried.append(list(levels))
        if len(tried) == 16:
            raise KeyboardInterrupt
        tell(self, levels, loss)

    monkeypatch.setattr(proposals.Proposals, "tell", stopping)
    with pytest.raises(KeyboardInterrupt):
        rollsim.run(experiment)
    # Another seed for the sampler stands for another processor's rounding.
    begin = proposals.Proposals.__init__
    monkeypatch.setattr(
        proposals.Proposals, "__init__", lambda self, space, _, first: begin(self, space, 1, first)
    )
    trials = rollsim.run(experiment).trials[list(vary)].to_numpy().tolist()
    assert (trials[:16], len(trials)) == (tried[:16], 20)
    assert rollsim.simulate(experiment).trials[list(vary)].to_numpy().tolist()[1] != trials[1]


def fragile(decision, params):
    return 99 if params.edge == 3 else 0


@pytest.mark.parametrize(
    ("keys", "place"),
    [
        ({"sweep": {"mine.edge": [1, 3, 5]}}, r"cell 2 \(mine.edge = 3\)"),
        ({"cases": {"calm": {}, "wild": {"mine.edge": 3}}}, r"cell 2 \(wild\)"),
        (
            {"tune": {"goal": "score", "vary": {"mine.edge": [0, 3], "rules.x": [0, 7]}}},
            r"trial \d, with mine.edge = 3, rules.x = [07]",
        ),
    ],
)
def test_a_failure_names_its_values(planted, keys, place):
    policy = {"name": "mine", "policy": fragile, "params": {"edge": 0}}
    experiment = {"game": "planted.py", "policies": [policy], "games": 5} | keys
    with pytest.raises(rollsim.PolicyError, match=rf"(?s)illegal.*\nThis happened in {place}\.$"):
        rollsim.simulate(experiment)
