"""The balance study on games whose answers are published, planted or worked out here."""

from functools import cache
from itertools import combinations, product
from statistics import mean

import numpy as np
import pytest

from rollsim.analyses.studies.balance import evidence
from rollsim.analyses.studies.balance.words import ordinal
from tests.balance.studying import EXAMPLES, PICKS, covers, study, verdicts

pytestmark = pytest.mark.usefixtures("no_pictures")


@pytest.fixture
def no_books(monkeypatch):
    monkeypatch.setattr(evidence, "BOOKS", 0)


def test_pigs_first_seat_wins_as_published(tmp_path):
    found = study(tmp_path, EXAMPLES / "pig/pig.py", 20_000)
    (measured,) = found["measurements"]
    assert measured["played_by"] == "optimal"
    assert covers(measured["seat_wins"][0], 0.530592725)
    assert verdicts(found) == {
        "seat_fairness": "unfair",
        "skill_pays": "yes",
        "dominant_strategy": "no",
    }
    assert measured["strategies"][0]["player"] == "hold_at"
    assert "favor some seats" in found["answer"]


@cache
def open_sum(tiles, mistakes):
    """Shut the Box's mean score, if this share of the moves is random and the rest are best."""
    rolls = list(map(sum, product(range(1, 7), repeat=2 if sum(tiles) > 6 else 1)))

    @cache
    def after(roll):
        sets = (s for size in range(1, 5) for s in combinations(tiles, size) if sum(s) == roll)
        if not (left := [tiles.difference(each) for each in sets]):
            return sum(tiles)
        least = min(open_sum(each, 0) for each in left)
        best = mean(open_sum(each, mistakes) for each in left if open_sum(each, 0) < least + 1e-9)
        return (1 - mistakes) * best + mistakes * mean(open_sum(each, mistakes) for each in left)

    return sum(map(after, rolls)) / len(rolls)


def test_skill_in_a_solved_solo_game_is_what_mistakes_cost_exactly(tmp_path):
    found = study(tmp_path, EXAMPLES / "shut-the-box/shut_the_box.py", 20_000)
    (measured,) = found["measurements"]
    best, careless, random = (open_sum(frozenset(range(1, 10)), rate) for rate in (0, 0.2, 1))
    assert covers(measured["score"], best)
    assert covers(measured["skill"][0], careless - best)
    assert covers(measured["ladder"][0], random - best)
    assert not {"seat_wins", "comebacks", "margin"} & set(measured)
    assert "Seats" not in (tmp_path / "report.md").read_text().split("Method")[0]


def test_skill_and_comebacks_at_a_table_are_those_of_a_plain_simulation(tmp_path, no_books):
    (measured,) = study(tmp_path, PICKS, 10_000, players=2)["measurements"]
    chance = np.random.default_rng(1)
    dice = chance.integers(1, 4, (2, 400_000, 6))
    lead = dice[0].sum(axis=1) - dice[1].sum(axis=1)
    slips = chance.binomial(6, 0.2 / 2, len(lead))
    assert covers(measured["skill"][0], np.mean((np.sign(lead - slips) + 1) / 2))
    # At the seventh decision, the first seat has a fourth die and each has three prizes.
    halfway = dice[0, :, :4].sum(axis=1) - dice[1, :, :3].sum(axis=1)
    assert covers(measured["comebacks"], np.mean((halfway * lead < 0)[halfway != 0]))
    assert covers(measured["ties"], np.mean(lead == 0))
    assert measured["decisions"]["mean"] == measured["choices"]["mean"] == 12


@pytest.mark.parametrize("players", [1, 2])
def test_choices_that_change_nothing_show_no_skill(tmp_path, no_books, players):
    found = study(tmp_path, PICKS, 10_000, players=players, rules={"prize": 0})
    assert verdicts(found)["skill_pays"] == verdicts(found)["dominant_strategy"] == "no"
    assert found["measurements"][0]["skill"][0]["mean"] == pytest.approx(
        (players - 1) / 2, abs=1e-4
    )
    assert found["measurements"][0]["luck"]["ci_low"] > 0


@pytest.mark.parametrize("players", [1, 2])
def test_a_game_without_dice_shows_no_luck(tmp_path, no_books, players):
    found = study(tmp_path, PICKS, 1000, players=players, rules={"dice": False})
    assert found["measurements"][0]["luck"]["mean"] == 0
    assert verdicts(found)["skill_pays"] == "yes"
    assert "no luck" in (tmp_path / "report.md").read_text()


@pytest.mark.parametrize("players", [1, 2])
def test_a_planted_dominant_strategy_is_found_and_loses_the_comparison(tmp_path, no_books, players):
    cases = {"fixed": {"rules.alternate": False}, "changing": {}}
    found = study(tmp_path, PICKS, 10_000, players=players, cases=cases)
    assert [each["verdict"] for each in found["table"]["dominant_strategy"]["verdicts"]] == [
        "yes",
        "no",
    ]
    assert found["measurements"][0]["strategies"][0]["player"] == "most greed"
    assert verdicts(found)["better_balanced"] == "changing"
    assert found["answer"].startswith("Under the rules that we assume, changing is better balanced")


def test_a_clear_finding_holds_in_copies_of_one_rule_book(tmp_path):
    cases = {"tilted": {"rules.head_start": 1}, "level": {}}
    found = study(tmp_path, PICKS, 2000, players=2, cases=cases)
    assert {key for book in found["rule_books"] for key in book} == {"paint"}
    assert verdicts(found)["better_balanced"] == "level"
    for line in map(found["table"].get, ("better_balanced", "skill_pays", "dominant_strategy")):
        assert line["rule_books"]["books"] == 24
        assert line["rule_books"]["holds"] >= 22
        assert line["flips"] == []


def test_a_planted_dependence_is_traced_to_its_option(tmp_path):
    found = study(tmp_path, PICKS, 6000, players=2)
    seats = found["table"]["seat_fairness"]
    assert seats["verdict"] == "fair"
    assert [each["options"] for each in seats["flips"]] == [{"head_start": 2}]
    assert seats["rule_books"]["surely_fails"] == seats["rule_books"]["holds"] == 12
    opening = (tmp_path / "report.md").read_text().split("| Scorecard")[0]
    assert "(4 different ones). Whole games favor some seats in 12 of them." in opening


def test_rules_set_against_themselves_have_no_winner(tmp_path, no_books):
    found = study(tmp_path, PICKS, 10_000, players=2, cases={"one": {}, "two": {}})
    assert [each["name"] for each in found["rule_sets"]] == ["one", "two"]
    assert verdicts(found)["better_balanced"] == "neither"
    assert verdicts(found)["skill_mistakes"] == "unresolved"


def test_a_ranking_that_most_rule_books_undo_is_not_the_answer(tmp_path, monkeypatch):
    monkeypatch.setattr(evidence, "BOOKS", 3)
    game = tmp_path / "picks.py"
    text = PICKS.read_text().replace("alternatives=[1]", "alternatives=[1, 2]")
    game.write_text(text.replace("if seat == 0 else", "if seat == 0 and not rules.paint else"))
    cases = {"tilted": {"rules.head_start": 2}, "level": {}}
    found = study(tmp_path / "out", game, 4000, players=2, cases=cases)
    line = found["table"]["better_balanced"]
    assert (line["verdict"], line["ahead_under_assumed_rules"]) == ("neither", "level")
    assert "so we name no winner" in (tmp_path / "out/report.md").read_text()
    assert found["answer"].startswith("Neither tilted nor level is clearly better balanced")


def test_the_scorecard_claims_only_what_was_played(tmp_path, no_books):
    game = tmp_path / "picks.py"
    text = PICKS.read_text().replace("facts=[greed],", "")
    game.write_text(text.replace("policies=[policy(modest)],", ""))
    study(tmp_path / "out", game, 200, sweep={"players": [1, 2]})
    opening = (tmp_path / "out/report.md").read_text().split("the details")[0]
    assert "could not test whether one simple strategy" in opening
    assert "is an average over" not in opening  # Solo play is not averaged with the table's.


def test_seats_have_english_ordinals():
    found = [ordinal(seat - 1) for seat in (1, 2, 3, 4, 11, 13, 21, 22, 30)]
    assert " ".join(found) == "1st 2nd 3rd 4th 11th 13th 21st 22nd 30th"


def test_fairness_in_doubt_gets_more_games(tmp_path, no_books):
    cases = {"tilted": {"rules.head_start": 2}, "level": {}}
    found = study(tmp_path, PICKS, 1000, players=2, cases=cases)
    assert [each["games"] for each in found["measurements"]] == [1500, 6000]


def test_a_rank_that_is_silent_until_the_end_leaves_the_lead_to_the_score(tmp_path, no_books):
    rank = """
def rank(rules, position, seat):
    return position.points[seat] if position.turn == TURNS * rules.players else 0

GAME = GameSpec("""
    game = tmp_path / "picks.py"
    text = PICKS.read_text().replace("GAME = GameSpec(", rank)
    game.write_text(text.replace("score=score,", "score=score, rank=rank,"))
    (measured,) = study(tmp_path / "out", game, 4000, players=2)["measurements"]
    dice = np.random.default_rng(1).integers(1, 4, (2, 400_000, 6))
    lead = dice[0].sum(axis=1) - dice[1].sum(axis=1)
    halfway = dice[0, :, :4].sum(axis=1) - dice[1, :, :3].sum(axis=1)
    assert covers(measured["comebacks"], np.mean((halfway * lead < 0)[halfway != 0]))


def test_one_unfair_player_count_does_not_hide_the_doubt_at_another(tmp_path, no_books):
    game = tmp_path / "picks.py"
    text = PICKS.read_text().replace("(1, 2)", "(2, 3)").replace("[0, 0]", "[0, 0, 0]")
    game.write_text(text.replace("if seat == 0 else", "if seat == 0 and rules.players == 2 else"))
    keys = {"rules": {"head_start": 3}, "sweep": {"players": [2, 3]}}
    two, three = study(tmp_path / "out", game, 200, **keys)["measurements"]
    assert three["games"] == 4 * two["games"]
    report = (tmp_path / "out/report.md").read_text()
    assert "unfair with 2 players, and may be with 3." in report
    assert "best moves (for 2 players), and expert (for 3 players)." in report


def test_subtracting_luck_narrows_the_cost_of_mistakes(tmp_path, no_books):
    played, fair = (
        study(tmp_path / str(flag), PICKS, 3000, players=2, subtract_luck=flag)["measurements"][0]
        for flag in (False, True)
    )
    played, fair = played["skill"][0], fair["skill"][0]
    assert covers(played, fair["mean"])
    assert fair["ci_high"] - fair["ci_low"] < 0.9 * (played["ci_high"] - played["ci_low"])


@pytest.mark.parametrize("players", [1, 2])
def test_a_single_game_gives_no_verdict_on_seats(tmp_path, no_books, players):
    found = study(tmp_path, PICKS, 1, players=players)
    assert verdicts(found).get("seat_fairness", "unresolved") == "unresolved"
    assert "nan" not in (tmp_path / "report.md").read_text().replace("dominan", "")


def test_the_findings_do_not_depend_on_the_threads(tmp_path, no_books):
    one, two = (study(tmp_path / str(n), PICKS, 3000, n, players=2) for n in (1, 2))
    assert one == two
