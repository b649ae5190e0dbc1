"""The balance study on the built-in games, and on a game with strategies that never end."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

import rollsim
from rollsim.analyses.studies.balance import answer, cures, evidence
from rollsim.analyses.studies.balance.scope import Scope
from rollsim.games.bears.study import balance
from rollsim.stats.intervals import Estimate
from rollsim.workflows.loading import load_experiment
from tests.balance.studying import EXAMPLES, study, verdicts
from tests.running import experiment_file

pytestmark = pytest.mark.usefixtures("no_pictures")


@pytest.fixture
def quick_bears(monkeypatch):
    """A weaker strong player, and only the readings of who starts."""
    guide = balance.GUIDE
    starts = [each for each in guide.assumptions if "starts" in each.question]
    strong = replace(guide.strong, params={"budget": 1})
    monkeypatch.setattr(balance, "GUIDE", replace(guide, strong=strong, assumptions=starts))
    monkeypatch.setattr(evidence, "BOOKS", 0)
    monkeypatch.setattr(cures, "AT_FULL_STRENGTH", replace(cures.AT_FULL_STRENGTH, most=30))


def test_a_planted_bonus_is_unfair_and_its_cure_works_elsewhere(tmp_path, quick_bears):
    rules = {"variant": "hollandica", "position_bonus": [0, 20]}
    cases = {"planted": {}, "usual": {"rules.position_bonus": [0]}}
    found = study(tmp_path, "rolling-bears", 3000, rules=rules, cases=cases)
    assert verdicts(found)["better_balanced"] == "usual"
    assert found["measurements"][0]["rotation_forces_equality"]
    assert sum(
        x["mean"] for x in found["measurements"][0]["point_shares"].values()
    ) == pytest.approx(1)
    assert [each["verdict"] for each in found["cures"]] == ["fair", "fair"]
    assert found["claims"]["hollandica_more_tactical"]["verdict"] == "not tested"
    assert found["claims"]["animal_set_matters"]["verdict"] == "supported"
    assert "instead of the present bonus" in (tmp_path / "report.md").read_text()
    # Between two equal players, new dice change the winner about half the time.
    assert all(0.4 < each["mean"] < 0.65 for each in found["claims"]["some_luck"]["verdicts"])
    assert found["claims"]["some_luck"]["verdicts"][0]["mean"] == pytest.approx(
        found["measurements"][0]["luck"]["mean"]
    )

    cured = found["cures"][0]["rules"] | {"rounds": 1}
    player = {"policy": "expert", "params": {"budget": 1}}
    experiment = {"game": "rolling-bears", "rules": cured, "policies": [player], "seed": 99}
    shares = rollsim.run(experiment, out=tmp_path / "again", games=20_000).fairness["win_rate"]
    assert (abs(shares - 0.5) < 0.02).all()


@pytest.mark.parametrize(("other_seats", "is_mended"), [(0.5, True), (0.6, False)])
def test_a_cure_does_not_mend_the_seats_of_a_table_that_has_none(other_seats, is_mended):
    def trial(name, first):
        shares = [Estimate(each, each - 0.001, each + 0.001) for each in (first, 1 - first)]
        return SimpleNamespace(name=name, count=2, wins=lambda _: shares)

    found = SimpleNamespace(
        trials=[trial("cured", 0.6), trial("other", other_seats)],
        cures=[SimpleNamespace(after=trial("cured", 0.5))],
    )
    assert answer._do_cures_mend_seats(found) == is_mended


def test_the_smallest_bonus_repays_a_known_handicap():
    scores = np.random.default_rng(0).integers(0, 25, (60_000, 3)) - [0, 4, 30]
    gap, bonus = cures.smallest_bonus(scores, np.ones(len(scores), int), 1000)
    assert bonus == (0, 4, 30)
    assert gap < 0.01
    assert max(cures.smallest_bonus(scores, np.ones(len(scores), int), 10)[1]) == 10


def scope_of(**keys):
    return Scope(load_experiment(experiment_file(game="rolling-bears", **keys)))


def test_what_the_experiment_settles_is_not_guessed_again(here):
    def guessed(**keys):
        readings = (r for each in scope_of(**keys).assumptions() for r in each.readings.values())
        return {option for reading in readings for option in reading}

    variant = {"variant": "wuppertal"}
    usual = guessed(rules=variant)
    assumed = Scope.assumed(scope := scope_of(rules=variant), scope.rule_sets["Wuppertal"][2])
    assert set(assumed) - usual == {"animal_face"}  # It changes only how dice are written.
    assert usual - guessed(rules=variant | {"rounds": 3}) == {"rounds", "target_score"}
    assert usual - guessed(rules=variant, sweep={"rules.must_take": [True]}) == {"must_take"}


def test_cases_that_differ_only_in_players_are_one_rule_set(here):
    cases = {"two": {"players": 2}, "four": {"players": 4}}
    scope = scope_of(cases=cases, sweep={"rules.variant": ["wuppertal", "hollandica"]})
    assert {name: list(own) for name, own in scope.rule_sets.items()} == {
        "Wuppertal": [2, 4],
        "Hollandica": [2, 4],
    }


@pytest.mark.parametrize("game", ["rolling-america", "rolling-japan"])
def test_players_who_never_meet_get_the_solo_scorecard(tmp_path, monkeypatch, game):
    monkeypatch.setattr(evidence, "BOOKS", 2)
    found = study(tmp_path, game, 100, players=3)
    (measured,) = found["measurements"]
    assert verdicts(found) == {"skill_pays": "yes", "dominant_strategy": "no"}
    assert (measured["played_by"], measured["decisions"]["mean"]) == ("expert", 48)
    assert measured["strategies"][0]["player"] == "heuristic"
    assert found["table"]["skill_pays"]["rule_books"]["holds"] == 2


def test_a_strategy_that_never_stops_does_not_stop_the_study(tmp_path):
    text = (EXAMPLES / "cant-stop/cant_stop.py").read_text()
    short = text.replace("3, 5, 7, 9, 11, 13, 11, 9, 7, 5, 3", "1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1")
    assert short != text
    (tmp_path / "short.py").write_text(short)
    found = study(tmp_path / "out", tmp_path / "short.py", 300, rules={"columns": 4})
    assert verdicts(found)["skill_pays"] == "yes"
