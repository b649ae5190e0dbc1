"""Settings that can have no effect."""

from pathlib import Path

import pytest

from rollsim.simulation.match import play
from rollsim.workflows.loading import load_experiment

AMERICA = {"game": "rolling-america"}
JAPAN = {"game": "rolling-japan"}
WUPPERTAL, HOLLANDICA = (
    {"game": "rolling-bears", "rules": {"variant": name}} for name in ("wuppertal", "hollandica")
)


def under(game, params=None, **rules):
    policy = {"policy": "heuristic", "params": params or {}}
    return game | {"rules": game.get("rules", {}) | rules, "policies": [policy]}


def scores(experiment):
    return [play(each.table, 1, 0, 200).scores.tolist() for each in experiment.cells]


ORDERS = [["guard", "color_change"], ["color_change", "guard"]]
RESCUES = {"guard_when": "stuck", "color_change_when": "stuck"}


@pytest.mark.parametrize(
    ("key", "values", "idle", "effective"),
    [
        ("heuristic.guard_price", [0, 3], under(JAPAN), under(JAPAN, guards=1)),
        ("heuristic.guard_hurry", [0, 30], under(AMERICA, {"guard_when": "never"}), under(AMERICA)),
        ("heuristic.dupe_crowding", [0, 3], under(JAPAN), under(AMERICA)),
        ("heuristic.dupe_when", ["wild", "never"], under(JAPAN), under(AMERICA)),
        ("heuristic.color_change_price", [0, 3], under(JAPAN, color_changes=0), under(JAPAN)),
        ("heuristic.rescue_order", ORDERS, under(JAPAN, RESCUES), under(AMERICA, RESCUES)),
        (
            "heuristic.rescue_order",
            ORDERS,
            under(AMERICA, {"guard_when": "stuck"}),
            under(AMERICA, RESCUES),
        ),
        ("rules.guard_covers_dupe", [True, False], under(JAPAN, dupes=3), under(AMERICA)),
        ("rules.guard_covers_dupe", [True, False], under(JAPAN, guards=3), under(AMERICA)),
        ("rules.wild_dupe_splits", [True, False], under(JAPAN), under(AMERICA)),
        ("rules.animal_tie", ["all", "none"], under(WUPPERTAL, animal_points=0), under(WUPPERTAL)),
        ("heuristic.columns", [0, 1], under(WUPPERTAL), under(HOLLANDICA)),
        ("heuristic.columns", [0, 1], under(HOLLANDICA, column_values=[3] * 5), under(HOLLANDICA)),
        (
            "heuristic.high_colors",
            [0, 1],
            under(HOLLANDICA, column_values=[3] * 5),
            under(WUPPERTAL),
        ),
        ("heuristic.points", [0, 1], under(HOLLANDICA, column_values=[0] * 5), under(WUPPERTAL)),
        ("heuristic.color_bonus", [0, 1], under(WUPPERTAL), under(HOLLANDICA)),
        ("heuristic.color_bonus", [0, 1], under(HOLLANDICA, color_bonus={}), under(HOLLANDICA)),
        ("heuristic.animals", [0, 1], under(WUPPERTAL, animal_points=0), under(WUPPERTAL)),
        ("heuristic.animal_denial", [0, 1], under(WUPPERTAL, animal_points=0), under(WUPPERTAL)),
        ("heuristic.animal_denial", [0, 1], under(HOLLANDICA, {"denial": 0}), under(HOLLANDICA)),
        ("heuristic.reroll", [0, 1], under(WUPPERTAL, max_reroll=0), under(WUPPERTAL)),
    ],
)
def test_a_sweep_is_noted_just_where_its_cells_play_alike(key, values, idle, effective):
    idle, effective = (
        load_experiment(each | {"sweep": {key: values}}) for each in (idle, effective)
    )
    assert any(f"'{key}'" in note and "no effect" in note for note in idle.notes)
    assert not effective.notes
    first, second = scores(idle)
    assert first == second
    first, second = scores(effective)
    assert first != second


PRICE = {"heuristic.guard_price": 2}
GUARDS = {"sweep": {"rules.guards": [0, 3]}}


@pytest.mark.parametrize(
    ("given", "is_noted"),
    [
        (under(JAPAN), False),
        (under(JAPAN, {"guard_price": 2}), True),
        (under(JAPAN, {"guard_price": 2}) | GUARDS, False),
        (under(JAPAN) | {"cases": {"a": PRICE}} | GUARDS, False),
        (under(JAPAN) | {"cases": {"a": PRICE, "b": PRICE | {"rules.guards": 1}}}, True),
        (under(JAPAN) | {"cases": {"a": {}, "b": PRICE | {"rules.guards": 1}}}, False),
        (under(JAPAN) | {"sweep": GUARDS["sweep"] | PRICE}, True),
    ],
)
def test_where_a_setting_is_expected_to_matter(given, is_noted):
    experiment = load_experiment(given)
    note = "'heuristic.guard_price' can have no effect where the rules give no guards."
    assert experiment.notes == (note,) * is_noted
    assert load_experiment(experiment.resolved).notes == experiment.notes


@pytest.mark.parametrize("players", [1, 2])
def test_a_lead_is_noted_in_solo_play(players):
    question = {"ask": "Guard?", "options": {"yes": "guard"}, "by": "lead"}
    for given in (
        under(AMERICA, {"guard_when": "lead < 0"}),
        under(AMERICA) | {"questions": [question]},
    ):
        notes = load_experiment(given | {"players": players}).notes
        assert ["'lead' is always 0" in note for note in notes] == [True] * (players == 1)


def test_a_note_reaches_the_terminal_and_the_report(cli, no_pictures):
    Path("e.yaml").write_text(
        "{game: rolling-japan, games: 50, policies: greedy, rules: {guard_covers_dupe: yes}}"
    )
    assert "can have no effect" in " ".join(cli("run", "e.yaml").output.split())
    assert "can have no effect" in Path("reports/e/report.html").read_text("utf-8")
