"""The whole `powers` study: it finds what is there, and nothing where there is nothing."""

import math
from dataclasses import replace

import pytest

import rollsim
from rollsim.analysis.claims import Claim
from rollsim.analysis.studies import Schedule
from rollsim.engine.match import play
from rollsim.errors import MissingModelError
from rollsim.experiment.loading import load_experiment
from rollsim.games.america.study.scope import PARTS, Subject
from rollsim.games.america.study.study import prepare
from rollsim.stats.intervals import UNKNOWN, Estimate

GAMES = 60
STUDY = {"game": "rolling-america", "games": GAMES, "policies": ["greedy"], "studies": ["powers"]}
NOTHING = {"mean": 0, "ci_low": 0, "ci_high": 0}


def run(folder, **changes):
    results = rollsim.run(STUDY | changes, out=folder, threads=1)
    return results.findings["powers"], (folder / "report.md").read_text("utf-8")


@pytest.fixture(scope="module")
def usual(tmp_path_factory):
    return run(tmp_path_factory.mktemp("powers") / "out")


def test_it_finds_that_guards_help(usual):
    guard = usual[0]["guard"]
    assert guard["saves_against_never"]["ci_low"] > 0
    assert guard["worth"]["expert"]["all"]["ci_low"] > 0
    assert guard["worth"]["heuristic"]["all"]["ci_low"] > 0
    each = [rank["mean"] for rank in guard["worth"]["expert"]["each"]]
    assert sum(each) == pytest.approx(guard["worth"]["expert"]["all"]["mean"])


def test_a_seed_gives_the_same_figures(usual):
    """They pin the study's dice and method. A release that improves `expert` replaces them."""
    guard, claims = usual[0]["guard"], usual[0]["claims"]
    assert (guard["rule"], guard["mean"]) == (
        "stuck and (region_blanks >= 3 or color_changes_left == 0)",
        pytest.approx(368 / 60),
    )
    assert guard["card"]["stuck"]["overall"]["ci_low"] == pytest.approx(0.08992452)
    assert claims["x_helps_neighbors"]["mean"] == pytest.approx(8 / 35)


def test_the_report_opens_with_the_rule_and_shows_what_is_assumed(usual):
    found, text = usual
    opening = text[: text.index("Summary")]
    assert f"Use a guard when {found['guard']['words']}" in opening
    assert f'guard_when: "{found["guard"]["rule"]}"' in opening
    assert "Rules assumed" in opening
    assert len(found["guard"]["rule"].replace(" or ", " and ").split(" and ")) <= 3
    assert "nan" not in text.split()


def test_the_rule_scores_the_same_on_other_dice(usual):
    guard = usual[0]["guard"]
    policy = {"policy": "expert", "params": {"guard_when": guard["rule"]}}
    source = {"game": "rolling-america", "games": 400, "seed": 99, "policies": [policy]}
    experiment = load_experiment(source)
    scores = play(experiment.cells[0].table, 99, 0, 400).scores
    assert abs(scores.mean() - guard["mean"]) < 2 * (guard["ci_high"] - guard["mean"])


def test_a_small_run_leaves_close_questions_open(usual):
    found = usual[0]
    assert len(found["claims"]) == 10
    assert found["claims"]["mostly_skill"]["verdict"] == "unresolved"  # from only 18 games
    first_box = found["guard"]["card"]["stuck"]["boxes"][0]
    assert (first_box["rounds"], first_box["guards_left"], first_box["ci_low"]) == ([1], 1, None)


@pytest.mark.usefixtures("no_pictures")
def test_a_power_with_no_uses_has_no_effect(tmp_path):
    found, text = run(tmp_path / "out", rules={"guards": 0, "dupes": 0})
    guard = found["guard"]
    assert guard["rule"] == "never"
    assert guard["saves_against_stuck"] == guard["costs_against_expert"] == NOTHING
    assert (
        guard["worth"]["expert"] == found["dupe"]["worth"]["expert"] == {"all": NOTHING, "each": []}
    )
    assert found["color_change"]["worth"]["expert"]["all"]["ci_low"] > 0
    for claim in ("save_guards", "dupe_on_wild"):
        assert found["claims"][claim]["verdict"] == "unresolved"
    assert "no guards" in text
    assert "pocket card" not in text.lower()


@pytest.mark.usefixtures("no_pictures")
def test_a_handful_of_games_gives_no_verdict(tmp_path):
    found, text = run(tmp_path / "out", games=3)
    assert {claim["verdict"] for claim in found["claims"].values()} == {"unresolved"}
    assert found["guard"]["saves_against_never"]["ci_low"] is None
    assert "do not show that any rule beats never guarding" in text


def test_it_studies_the_first_setting_with_most_guards_and_keeps_the_budget():
    policy = {"policy": "expert", "params": {"budget": 2, "guard_when": "never"}}
    sweep = {"rules.guards": [0, 2, 1], "rules.dupes": [1, 3]}
    subject = Subject(load_experiment(STUDY | {"policies": [policy], "sweep": sweep}))
    assert (subject.rules["guards"], subject.rules["dupes"]) == (2, 1)
    assert subject.setting == "guards = 2, dupes = 1"
    params = subject.table("expert").seats[0].params
    assert (params["budget"], params["guard_when"].text) == (2, "auto")


def test_it_needs_a_model_unless_a_mismatch_is_allowed():
    source = STUDY | {"rules": {"rounds": 5}}
    with pytest.raises(MissingModelError, match="rounds: 5"):
        prepare(load_experiment(source))
    policy = {"policy": "expert", "params": {"allow_mismatch": True}}
    experiment = load_experiment(source | {"policies": [policy]})
    prepare(experiment)
    assert "allow_mismatch" in Subject(experiment).table("expert").seats[0].caveat


def test_no_two_parts_share_dice():
    schedule = Schedule("powers", None, GAMES, 1)
    assert len({1, *(schedule.task(part, None, None).seed for part in PARTS)}) == len(PARTS) + 1


@pytest.mark.parametrize(
    ("effect", "as_fact", "as_tactic"),
    [
        (Estimate(0.3, 0.2, 0.4), "supported", "supported"),
        (Estimate(0.1, 0.05, 0.15), "unresolved", "unresolved"),
        (Estimate(0.0, -0.05, 0.05), "contradicted", "not shown"),
        (Estimate(9, math.nan, math.nan), "unresolved", "unresolved"),
        (UNKNOWN, "unresolved", "unresolved"),
    ],
)
def test_verdicts(effect, as_fact, as_tactic):
    claim = Claim("key", "It helps.", "on or off", "Xs saved", 0.1)
    assert claim.judge(effect).verdict == as_fact
    assert replace(claim, is_tactic=True).judge(effect).verdict == as_tactic
