"""Which rule sets, player counts and policies the balance study takes from an experiment."""

from pathlib import Path

import pytest

from rollsim.games.bears.rules.options import rule_notes
from rollsim.games.bears.study.claims import DESIGNER_CLAIMS
from rollsim.games.bears.study.parts import PARTS
from rollsim.games.bears.study.rule_books import VARIATIONS, draw_books
from rollsim.games.bears.study.scope import Scope
from rollsim.workflows.loading import load_experiment

WUPPERTAL, HOLLANDICA = {"rules.variant": "wuppertal"}, {"rules.variant": "hollandica"}
SHIPPED = Path(__file__).parents[3] / "experiments" / "wuppertal-vs-hollandica.yaml"


def scope(**keys):
    return Scope(load_experiment({"game": "rolling-bears", "policies": ["greedy"], **keys}))


def names(found):
    return [each.name for each in found.rule_sets]


def test_the_shipped_experiment_has_both_variants_at_every_count():
    found = Scope(load_experiment(SHIPPED))
    assert (names(found), found.counts) == (["Wuppertal", "Hollandica"], [2, 3, 4])
    assert [found.rule_sets[0].rules(players)["rounds"] for players in found.counts] == [2, 3, 4]
    assert found.guests == []


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"rules": {"variant": "hollandica"}}, ["Hollandica"]),
        ({"cases": {"a": WUPPERTAL, "b": WUPPERTAL}}, ["a", "b"]),
        ({"cases": {"wuppertal": WUPPERTAL, "ours": HOLLANDICA}}, ["Wuppertal", "ours"]),
        (
            {"cases": {"two": WUPPERTAL, "three": WUPPERTAL | {"players": 3}}},
            ["Wuppertal"],
        ),
        (
            {"rules": {"variant": "wuppertal"}, "sweep": {"rules.min_set": [2, 3]}},
            ["Wuppertal, min_set = 2", "Wuppertal, min_set = 3"],
        ),
        (
            {"cases": {"a": WUPPERTAL}, "sweep": {"rules.rounds": [1, 2], "players": [2, 3]}},
            ["a, rounds = 1", "a, rounds = 2"],
        ),
        (
            {
                "rules": {"variant": "wuppertal"},
                "policies": ["heuristic"],
                "cases": {"shy": {"heuristic.denial": 0}, "bold": {"heuristic.denial": 2}},
            },
            ["Wuppertal"],
        ),
    ],
)
def test_rule_sets_come_from_cases_and_sweeps(keys, expected):
    assert names(scope(**keys)) == expected


def test_given_rounds_stay_fixed_even_where_they_equal_the_players():
    found = scope(rules={"variant": "wuppertal", "rounds": 2}, sweep={"players": [2, 4]})
    (rule_set,) = found.rule_sets
    assert [rule_set.rules(players)["rounds"] for players in found.counts] == [2, 2]


def test_tables_give_the_player_counts():
    found = scope(rules={"variant": "wuppertal"}, tables=[["greedy"] * 4, ["greedy"] * 2])
    assert found.counts == [2, 4]
    assert found.rule_sets[0].rules(2)["rounds"] == 2


def test_rule_sets_and_guests_are_capped():
    own = [{"name": f"h{n}", "policy": "heuristic", "params": {"denial": n}} for n in range(2, 7)]
    found = scope(
        rules={"variant": "wuppertal"},
        policies=["heuristic", *own],
        sweep={"rules.max_reroll": list(range(7))},
    )
    assert (len(found.rule_sets), found.rule_sets_left_out) == (4, 3)
    assert ([guest.name for guest in found.guests], found.guests_left_out) == (
        ["h2", "h3", "h4"],
        2,
    )


@pytest.mark.parametrize("variant", ["wuppertal", "hollandica"])
@pytest.mark.parametrize("house", [{}, {"rounds": 1, "must_take": False, "animal_tie": "none"}])
def test_every_main_assumed_option_is_varied_alone_and_no_other(variant, house):
    (rule_set,) = scope(rules={"variant": variant, **house}).rule_sets
    rules, changed = rule_set.rules(2), set()
    for variation in VARIATIONS:
        varied = variation.applied(rule_set).rules(2)
        differing = {option for option in varied if varied[option] != rules.get(option)}
        assert len(differing) <= 1
        changed |= differing
    # These finer corrections are varied only in the rule books.
    finer = {"largest_set", "round_ends", "animal_face", "next_start"}
    assumed = {note.option for note in rule_notes(rules) if note.standing == "assumed"}
    assert changed == (assumed & rules.keys()) - finer


@pytest.mark.parametrize("variant", ["wuppertal", "hollandica"])
def test_rule_books_draw_every_assumed_option_and_are_legal(variant):
    found = scope(rules={"variant": variant})
    (rule_set,) = found.rule_sets
    books = [book.applied(rule_set).rules(3) for book in draw_books(24, 1, found.settled)]
    usual = rule_set.rules(3)
    drawn = {name for book in books for name in book if book[name] != usual.get(name)}
    assert drawn == {*rule_set.assumed(3)} - {"animal_face"}  # which changes only the notation
    assert sum(book["min_set"] == 3 for book in books) == 8
    assert len({str(book) for book in books}) == 24
    for book in books:
        assert scope(players=3, rules=book).rule_sets[0].rules(3) == book


@pytest.mark.parametrize(
    ("keys", "kept"),
    [
        ({"rules": {"min_set": 3}}, {"min_set", "min_match", "min_run"}),
        ({"rules": {"min_run": 3}}, {"min_set", "min_run"}),
        ({"rules": {"rounds": 5}}, {"rounds", "target_score"}),
        ({"rules": {"target_score": 50}}, {"rounds", "target_score"}),
        ({"sweep": {"rules.must_take": [True]}}, {"must_take"}),
        ({"cases": {"a": {"rules.color_values.green": 2}}}, {"color_values", "column_values"}),
    ],
)
def test_rule_books_leave_alone_what_the_experiment_sets(keys, kept):
    def drawn(settled):
        return {option for book in draw_books(10, 1, settled) for option in book.options}

    found = scope(**keys | {"rules": {"variant": "wuppertal", **keys.get("rules", {})}})
    assert drawn(()) - drawn(found.settled) == kept


def test_the_manual_gives_every_size_and_threshold():
    manual = (SHIPPED.parents[1] / "docs" / "balance-study.md").read_text()
    cells = [[cell.strip(" `") for cell in line.split("|")[1:-1]] for line in manual.splitlines()]
    rows = {row[0]: row for row in cells if row}
    for part in PARTS:
        assert rows[part.title][-2:] == [f"{part.multiple:g}", f"{part.if_varied:g}"]
    for tested in DESIGNER_CLAIMS:
        assert float(rows[tested.key][-1]) == pytest.approx(100 * tested.threshold)
