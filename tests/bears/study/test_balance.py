"""The balance study from an experiment to its report, with planted effects and nulls."""

import json
from dataclasses import replace

import pytest

import rollsim
from rollsim.games.bears.study import parts, rule_books

pytestmark = pytest.mark.usefixtures("no_pictures")

WUPPERTAL = {"rules.variant": "wuppertal"}


def study(out, games, threads=1, **keys):
    experiment = {"game": "rolling-bears", "policies": ["greedy"], "studies": ["balance"], **keys}
    return rollsim.run(experiment, out=out, games=games, threads=threads).findings["balance"]


@pytest.fixture
def vary_only(monkeypatch):
    """Most of a study's games go into varying the assumed rules."""

    def keep(*names, books=0, cures=False):
        for part in () if cures else ("CURE_FIT", "CURE_CHECK"):
            monkeypatch.setattr(parts, part, replace(getattr(parts, part), most=100))
        kept = [each for each in rule_books.VARIATIONS if each.name in names]
        assert len(kept) == len(names)
        monkeypatch.setattr(rule_books, "VARIATIONS", kept)
        draw = rule_books.draw_books
        monkeypatch.setattr(rule_books, "draw_books", lambda _, *rest: draw(books, *rest))

    return keep


def test_it_finds_the_seat_advantage_of_one_round_and_that_rotation_hides_it(tmp_path, vary_only):
    vary_only("a round for each player", "free passing")
    found = study(tmp_path, 500, players=4, rules={"variant": "wuppertal", "rounds": 1})
    seats, (measured,) = found["table"]["seat_fairness"], found["measurements"]
    assert seats["verdict"] == found["table"]["position_fairness"]["verdict"] == "unfair"
    assert seats["sensitivity"]["by_variation"]["free passing"] == "holds"
    assert seats["sensitivity"]["by_variation"]["a round for each player"] != "holds"
    assert measured["seat_wins"] == measured["position_wins"]
    assert measured["seat_wins"][0]["ci_low"] > 0.27
    assert not measured["rotation_forces_equality"]
    assert found["table"]["comebacks"]["verdict"] == "needs two rounds"
    assert found["table"]["skill"]["verdict"] == "nothing to compare"
    assert found["claims"]["hollandica_more_tactical"]["verdict"] == "not tested"
    assert "the seats are unfair" in found["answer"]
    report = (tmp_path / "report.md").read_text()
    assert all(sentence in report for sentence in found["answer"].split(". "))


def test_a_verdict_on_two_rule_sets_is_shown_in_its_color(tmp_path, vary_only):
    vary_only()
    rules = {"rounds": 1, "position_bonus": [1000]}
    study(tmp_path, 100, rules=rules, sweep={"rules.variant": ["wuppertal", "hollandica"]})
    assert '"badge no">unfair in both<' in (tmp_path / "report.html").read_text()


def test_a_verdict_is_counted_over_the_rule_books(tmp_path):
    found = study(tmp_path, 2, sweep={"rules.variant": ["wuppertal", "hollandica"]})
    counted = found["table"]["position_fairness"]["rule_books"]
    assert len(found["rule_books"]) == 4
    assert counted is None or counted["share"] == counted["holds"] / 4


def test_the_last_place_is_not_the_worst_with_sets_of_three(tmp_path, vary_only, monkeypatch):
    monkeypatch.setattr(parts, "EQUALS", replace(parts.EQUALS, multiple=50, if_varied=50))
    vary_only("sets of at least three", "sets of at least two")
    keys = {"players": 4, "rules": {"variant": "hollandica"}}
    found = study(tmp_path / "two", 20, **keys)
    assert "unfair: whoever moves last wins least" in found["answer"]
    fared = (found["table"][key]["sensitivity"] for key in ("position_fairness", "order_matters"))
    assert [each["by_variation"]["sets of at least three"] for each in fared] == ["flips", "holds"]
    found = study(tmp_path / "three", 20, players=4, rules=keys["rules"] | {"min_set": 3})
    assert "the turn order is unfair." in found["answer"]
    # This cure was fitted to a mere hundred rounds.
    assert "Its check is too close to call for Hollandica with 4 players" in found["answer"]


def test_a_cure_that_fails_its_check_is_said_to(tmp_path, vary_only, monkeypatch):
    """A cure fitted to a few rounds is far off, and a long check shows it."""
    vary_only()
    monkeypatch.setattr(parts, "EQUALS", replace(parts.EQUALS, multiple=50))
    monkeypatch.setattr(parts, "CURE_FIT", replace(parts.CURE_FIT, fewest=12, most=12))
    monkeypatch.setattr(parts, "CURE_CHECK", replace(parts.CURE_CHECK, most=4000))
    found = study(tmp_path, 20, players=4, rules={"variant": "hollandica"})
    assert "Its check failed for Hollandica with 4 players" in found["answer"]


def test_the_figures_follow_from_the_seed(tmp_path, vary_only):
    vary_only()
    keys = {"rules": {"variant": "wuppertal", "rounds": 1}}
    first, again, other = (
        study(tmp_path / str(run), 4, seed=seed, **keys)["measurements"]
        for run, seed in enumerate([1, 1, 2])
    )
    assert first == again != other


def test_the_opening_warns_of_a_finding_that_other_rule_books_deny(
    tmp_path, vary_only, monkeypatch
):
    monkeypatch.setattr(parts, "EQUALS", replace(parts.EQUALS, multiple=50, if_varied=50))
    vary_only()
    books = [rule_books.Variation("three", {"min_set": 3}), rule_books.Variation("usual", {})]
    monkeypatch.setattr(rule_books, "draw_books", lambda *_: books)
    answer = study(tmp_path, 20, players=4, rules={"variant": "hollandica"})["answer"]
    warning = "(That showed in only 1 of 2 other readings of the unpublished rules; leaving aside"
    assert f"wins least. {warning} which place suffers, in 2.)" in answer
    assert answer.count("That showed") == 1


def test_a_cure_runs_as_it_stands_and_is_fair_on_other_dice(tmp_path, vary_only):
    vary_only(cures=True)
    rules = {"variant": "hollandica", "position_bonus": [9]}
    found = study(tmp_path, 400, rules=rules)
    (cure,) = json.loads((tmp_path / "findings.json").read_text())["balance"]["cures"]
    assert cure["rules"]["position_bonus"] == [0, 4, 0, 0]
    assert "Skill pays, by all three" in found["answer"]
    assert "at most 4 points makes a round fair" in found["answer"]
    experiment = {"game": "rolling-bears", "policies": ["heuristic"]}
    experiment |= {"players": cure["players"], "rules": cure["rules"]}
    shares = rollsim.simulate(experiment, games=8000, seed=99).fairness.query("by == 'place'")
    assert list(shares.win_rate) == pytest.approx([0.5, 0.5], abs=0.015)
    # Two greedy players in Hollandica lose much by not liking large sets.
    (measured,) = found["measurements"]
    assert "size" in measured["simple_player"]["params"]["habits"][1]["most"]
    assert measured["skill"][0]["ci_high"] < 0.83


def test_a_cure_changes_the_animals_too_where_whole_points_are_too_coarse(
    tmp_path, vary_only, monkeypatch
):
    """By a bonus alone, one of three places in Wuppertal stays 1.5 in 100 from an equal share."""
    vary_only(cures=True)
    monkeypatch.setattr(parts, "CURE_FIT", replace(parts.CURE_FIT, fewest=150_000))
    found = study(tmp_path, 50, threads=2, players=3, rules={"variant": "wuppertal"})
    (cure,) = found["cures"]
    assert (cure["rules"]["animal_points"], cure["rules"]["position_bonus"]) == (10, [0, 1, 3, 0])
    assert "(and animals worth 10 in Wuppertal with 3 players)" in found["answer"]
    opening, details = (tmp_path / "report.md").read_text().split("A cure for the turn order")
    assert ("some luck" in opening, "also claims: \u201cBoth variants" in details) == (False, True)


def test_a_variant_does_not_differ_from_itself(tmp_path, vary_only, monkeypatch):
    vary_only()
    monkeypatch.setattr(parts, "EQUALS", replace(parts.EQUALS, multiple=400))
    found = study(tmp_path, 60, cases={"left": WUPPERTAL, "right": WUPPERTAL})
    verdicts = {key: line["verdict"] for key, line in found["table"].items()}
    for key in ("skill", "comebacks", "length", "choices", "animal_points"):
        assert verdicts[key] == "alike"
    assert verdicts["seat_fairness"] == "fair in both"
    assert verdicts["skill_agreed"] == verdicts["sets_on_offer"] == "alike"
    assert not any(forced in found["answer"] for forced in ("seats", "omeback", "lead s", "luck"))
    assert "that forces fair seats" in (tmp_path / "report.md").read_text()


def test_doubling_every_score_makes_no_difference(tmp_path, vary_only):
    """These two are one game, on unrelated dice and with unlike raw points."""
    vary_only()
    doubled = {"green": 2, "white": 4, "blue": 6, "grey": 8, "black": 10}
    changes = {"rules.color_values": doubled, "rules.animal_points": 16}
    found = study(tmp_path, 400, cases={"plain": WUPPERTAL, "doubled": WUPPERTAL | changes})
    assert not any("more" in line["verdict"] for line in found["table"].values())
    assert found["table"]["length"]["verdict"] == "alike"
    plain, twice = (each["margin"]["mean"] for each in found["measurements"])
    assert plain != twice
    assert plain == pytest.approx(twice, rel=0.15)


def test_tactics_count_only_where_the_rules_reward_them(tmp_path, vary_only):
    vary_only()
    cases = {
        "rich": WUPPERTAL | {"rules.animal_points": 30},
        "void": WUPPERTAL | {"rules.animal_points": 0, "rules.max_reroll": 0},
    }
    found = study(tmp_path, 400, cases=cases)
    rich, void = found["claims"]["animal_set_matters"]["verdicts"]
    assert rich["verdict"] == "supported"
    assert void["verdict"] != "supported"
    assert found["claims"]["rerolls_are_key"]["verdicts"][1]["verdict"] != "supported"
    assert found["table"]["animal_points"]["verdict"] == "more in rich"


def test_few_games_leave_verdicts_open_and_threads_change_nothing(tmp_path, vary_only):
    vary_only("a one-round game", books=1)
    keys = {
        "sweep": {"rules.variant": ["wuppertal", "hollandica"], "players": [2, 3]},
        "policies": [{"name": "greedy", "policy": "heuristic", "params": {"denial": 0}}],
    }
    found = study(tmp_path / "one", 6, **keys)
    study(tmp_path / "three", 6, threads=3, **keys)
    texts = [(tmp_path / name / "findings.json").read_text() for name in ("one", "three")]
    assert texts[0] == texts[1]
    assert json.loads(texts[0])["balance"] == found
    for key in ("skill", "seat_fairness", "dominant_strategy", "length", "animal_points"):
        assert found["table"][key]["verdict"].startswith("unresolved")
        assert found["table"][key]["sensitivity"]["text"] == "unresolved"
    assert found["measurements"][0]["ladder"][-1]["player"] == "greedy"  # the experiment's own
    assert "your greedy among greedy" in (tmp_path / "one" / "report.md").read_text()


def test_a_single_game_under_odd_rules_still_gives_a_report(tmp_path, vary_only):
    vary_only("sets of one die", books=1)
    rules = {"variant": "wuppertal", "animal_points": 0, "rounds": 3, "must_take": False}
    rules["color_values"] = dict.fromkeys(["green", "white", "blue", "grey", "black"], 0)
    found = study(tmp_path, 1, rules=rules, sweep={"rules.max_reroll": [0, 1, 2, 3, 4]})
    assert found["rule_sets_left_out"] == 1
    report = (tmp_path / "report.md").read_text()
    assert "first 4 rule sets" in report
    assert "nan" not in report.replace("dominan", "").replace("Dominan", "")


def test_it_claims_no_even_rotation_where_the_rules_have_none(tmp_path, vary_only):
    vary_only()
    cases = {
        "race": {"rules.target_score": 70},
        "head start": {"rules.next_start": "same", "rules.position_bonus": [1000]},
    }
    found = study(tmp_path, 40, rules={"variant": "wuppertal"}, cases=cases)
    race, head_start = found["measurements"]
    assert not (race["rotation_forces_equality"] or head_start["rotation_forces_equality"])
    assert (1 < race["rounds"] < 3, head_start["rounds"]) == (True, 2)
    assert head_start["seat_wins"][0]["mean"] == head_start["position_wins"][0]["mean"] == 1
    assert head_start["point_shares"]["position bonus"]["mean"] > 0.85
    assert "position bonus" not in race["point_shares"]
    assert "forces fair seats" not in (tmp_path / "report.md").read_text()
