"""The whole `powers` study: it finds what is there, and nothing where there is nothing."""

import html
import json
import math
import re

import pytest
import yaml

import rollsim
from rollsim.analyses.studies.schedule import Schedule
from rollsim.errors import MissingModelError
from rollsim.games.america.study import sayings
from rollsim.games.america.study.scope import PARTS, Subject
from rollsim.games.america.study.study import prepare
from rollsim.stats.intervals import UNKNOWN, Estimate
from rollsim.workflows.loading import load_experiment

GAMES = 80
STUDY = {"game": "rolling-america", "games": GAMES, "policies": ["greedy"], "studies": ["powers"]}
NOTHING = {"mean": 0, "ci_low": 0, "ci_high": 0}


def run(folder, **changes):
    results = rollsim.run(STUDY | changes, out=folder, threads=1)
    return results.findings["powers"], (folder / "report.md").read_text("utf-8")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("powers") / "out"


@pytest.fixture(scope="module")
def usual(folder):
    return run(folder)


def test_it_finds_that_guards_help(usual):
    guard = usual[0]["guard"]
    assert guard["saves_against_never"]["ci_low"] > 0
    assert guard["worth"]["expert"]["all"]["ci_low"] > 0
    assert guard["worth"]["heuristic"]["all"]["ci_low"] > 0
    each = [rank["mean"] for rank in guard["worth"]["expert"]["each"]]
    assert sum(each) == pytest.approx(guard["worth"]["expert"]["all"]["mean"])


def test_the_report_opens_with_the_rule_and_shows_what_is_assumed(usual):
    found, text = usual
    opening = text[: text.index("Summary")]
    assert f"Use a guard when {found['guard']['words']}" in opening
    assert "Rules assumed" in opening
    assert not re.search(r"\bnan\b", text)


def test_a_longer_rule_that_is_not_shown_to_be_better_is_not_given(usual):
    assert usual[0]["guard"]["rule"] == "stuck"


@pytest.mark.usefixtures("no_pictures")
def test_with_guards_to_spare_it_finds_that_they_should_be_spent(tmp_path):
    policy = {"policy": "expert", "params": {"allow_mismatch": True}}
    found, text = run(tmp_path / "out", games=130, rules={"guards": 24}, policies=[policy])
    guard = found["guard"]
    assert "least_kills" in guard["rule"]
    assert guard["saves_against_stuck"]["ci_low"] > 0
    assert "against guarding every die that would cost an X" in text
    assert guard["card"]["stuck"]["habit"]["mean"] > 1
    assert guard["examples"][0]["picked_as"] == "guard"


@pytest.mark.usefixtures("no_pictures")
def test_in_one_round_placing_is_worth_nothing(tmp_path):
    """Six dice and three dupes always fit on a blank map."""
    policy = {"policy": "expert", "params": {"allow_mismatch": True}}
    found, text = run(tmp_path / "out", games=20, rules={"rounds": 1}, policies=[policy])
    assert abs(found["playbook"]["placing_saves"]["mean"]) < 0.1
    assert "matters more" not in text
    assert not any("Use a guard" in line["words"] for line in found["playbook"]["lines"])


def test_the_policies_in_the_report_score_the_same_on_other_dice(usual):
    found, text = usual
    pasted = yaml.safe_load(re.search(r"```\w*\n(policies:.*?)```", text, re.DOTALL)[1])
    lists = [each["params"]["habits"] for each in pasted["policies"][:2]]
    assert lists == [found["family"]["habits"], found["playbook"]["habits"]]
    summary = rollsim.simulate({"game": "rolling-america", **pasted}, games=400, seed=99).summary
    means = dict(zip(summary["policy"], summary["mean"], strict=True))
    for name, key in ("card", "family"), ("playbook", "playbook"), ("rule", "guard"):
        claimed = found[key]
        assert abs(means[name] - claimed["mean"]) < 2 * (claimed["ci_high"] - claimed["mean"])


def test_the_playbook_is_short_and_far_better_than_greedy(usual):
    playbook = usual[0]["playbook"]
    assert len(playbook["habits"]) == len(playbook["lines"]) <= 10
    assert playbook["ci_high"] < 11  # greedy scores 16.3
    assert playbook["placing_saves"]["ci_low"] > 1
    assert playbook["without_powers"]["ci_low"] > 13


def test_the_card_is_short_and_needs_no_counting(usual):
    family = usual[0]["family"]
    assert len(family["habits"]) == len(family["lines"]) <= 6
    assert all(len(line["words"].split()) <= 20 for line in family["lines"])
    assert not re.search(
        "options_lost|spares|squeezes|surplus|least_kills| [-+] ", str(family["habits"])
    )
    assert family["ci_high"] < 11


def test_each_verdict_agrees_with_its_words(usual):
    rows = re.findall(r"^\|.*\| (.*) \| (supported|contradicted|unresolved) +\|$", usual[1], re.M)
    assert len(rows) == 9  # Luck and skill share one.
    for words, verdict in rows[:-1]:
        assert (" saves " in words) == (verdict == "supported")
        assert (" costs " in words) == (verdict == "contradicted")


def test_the_best_game_is_a_record_that_ends_on_the_best_score(usual, cli, tmp_path):
    found = usual[0]
    (tmp_path / "best.json").write_text(json.dumps(found["best_game"]))
    reviewed = json.loads(
        cli("review", tmp_path / "best.json", "--json", "--out", tmp_path / "r").stdout
    )
    assert reviewed["score"] == found["scores"][0]["score"]
    shares = [row["expert"]["mean"] for row in found["scores"]]
    assert shares[0] >= 1 / GAMES and shares == sorted(shares)


def test_the_page_to_print_has_the_card_first_and_links_both_ways(usual, folder):
    page, report = (
        html.unescape((folder / name).read_text("utf-8"))
        for name in ("how-to-play.html", "report.html")
    )
    first, second = page.split("A playbook for the keen")
    for sheet, key in (first, "family"), (second, "playbook"):
        assert all(line["words"] in sheet for line in usual[0][key]["lines"])
        assert "Rules assumed" in sheet
    assert "Rules assumed: a wild" in first
    assert first.count("<img") >= len(usual[0]["family"]["lines"])
    assert "Method of the study" in report and "Method of the study" not in page
    assert 'href="how-to-play.html"' in report
    assert f'id="{re.search(r"report.html#([-a-z]+)", page)[1]}"' in report


def test_a_small_run_leaves_close_questions_open(usual):
    found = usual[0]
    assert len(found["claims"]) == 10
    assert found["claims"]["mostly_skill"]["verdict"] == "unresolved"  # from only 24 games
    first_box = found["guard"]["card"]["stuck"]["boxes"][0]
    assert (first_box["rounds"], first_box["guards_left"], first_box["ci_low"]) == ([1], 1, None)


@pytest.mark.usefixtures("no_pictures")
def test_a_power_with_no_uses_has_no_effect(tmp_path):
    found, text = run(tmp_path / "out", rules={"guards": 0, "dupes": 0})
    guard = found["guard"]
    assert guard["rule"] == "never"
    assert guard["saves_against_stuck"]["mean"] == guard["costs_against_expert"]["mean"] == 0
    assert (
        guard["worth"]["expert"] == found["dupe"]["worth"]["expert"] == {"all": NOTHING, "each": []}
    )
    assert found["color_change"]["worth"]["expert"]["all"]["ci_low"] > 0
    for claim in ("save_guards", "dupe_on_wild"):
        assert found["claims"][claim]["verdict"] == "unresolved"
    assert "no guards" in text
    assert not any(
        "guard " in str(habit) or "dupe" in str(habit) for habit in found["playbook"]["habits"]
    )


@pytest.mark.usefixtures("no_pictures")
def test_a_handful_of_games_gives_no_verdict(tmp_path):
    found, text = run(tmp_path / "out", games=3)
    assert {claim["verdict"] for claim in found["claims"].values()} == {"unresolved"}
    assert found["guard"]["saves_against_never"]["ci_low"] is None
    assert "do not show that any rule beats never guarding" in text


@pytest.mark.usefixtures("no_pictures")
def test_it_works_on_another_map(tmp_path):
    found, text = run(tmp_path / "out", game="rolling-japan", games=10)
    assert "How to play Rolling Japan" in text
    assert "the map of Japan is an approximation" in text
    assert found["guard"]["uses"] == 0 and found["color_change"]["uses"] == 3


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
    ("effect", "verdict"),
    [
        (Estimate(0.28, 0.18, 0.38), "supported"),
        (Estimate(0.03, -0.02, 0.08), "unresolved"),
        (Estimate(-0.61, -0.7, -0.52), "contradicted"),
        (Estimate(9, math.nan, math.nan), "unresolved"),
        (UNKNOWN, "unresolved"),
    ],
)
def test_verdicts(effect, verdict):
    assert sayings.Tested("It helps.", "on or off", effect).verdict == verdict
