import numpy as np
import pytest

from rollsim.analyses.cells.pairings import pairings
from rollsim.errors import InputError
from rollsim.workflows.loading import load_experiment

AMERICA = {"game": "rolling-america", "policies": ["greedy", "random"]}
VARIED = AMERICA | {
    "sweep": {"rules.guards": [0, 3], "Players": [1, 2]},
    "cases": {"house": {"rules": {"voluntary-x": "yes"}}, "printed": {}},
}
BEARS = {
    "game": "rolling-bears",
    "policies": ["greedy", "random"],
    "tables": [["random", "greedy"], ["random", "random"]],
    "sweep": {"rules.variant": ["wuppertal", "hollandica"]},
}


def test_cases_are_crossed_with_the_sweep_and_the_policies():
    cells = load_experiment(VARIED).cells
    assert [cell.number for cell in cells] == list(range(1, 17))
    assert [
        (c.table.rules["voluntary_x"], c.table.rules["guards"], c.table.title) for c in cells
    ] == [
        (house, guards, " vs ".join([policy] * players))
        for house in (True, False)
        for guards in (0, 3)
        for players in (1, 2)
        for policy in ("greedy", "random")
    ]
    assert cells[3].point.swept == {"rules.guards": 0, "players": 2}


def test_the_resolved_experiment_gives_the_same_cells():
    swept = {"heuristic.guard_when": ["never", "stuck"]}
    heuristic = AMERICA | {"policies": ["heuristic"], "sweep": swept}
    counts = {"game": "rolling-bears", "rules": {"variant": "hollandica"}, "policies": "heuristic"}
    for given in VARIED, BEARS, heuristic, counts | {"sweep": {"players": [2, 3]}}:
        first = load_experiment(given)
        again = load_experiment(first.resolved)
        assert (again.cells, again.resolved) == (first.cells, first.resolved)


def test_only_bears_tables_rotate():
    def seatings(**keys):
        table = [["greedy", "greedy", "random"]]
        return load_experiment(keys | {"tables": table}).cells[0].table.seatings.tolist()

    assert seatings(**BEARS) == [[0, 0, 1], [0, 1, 0], [1, 0, 0]]
    assert seatings(**BEARS, rotate=False) == seatings(**AMERICA, rotate=True) == [[0, 0, 1]]


def test_no_raw_points_across_variants_and_no_win_rates_in_self_play():
    found = {(*pair.row, *pair.baseline, pair.metric) for pair in pairings(load_experiment(BEARS))}
    assert found == {
        (0, "random", 0, "greedy", "score"),
        (0, "random", 0, "greedy", "win_rate"),
        (1, "random", 0, "greedy", "score"),
        (2, "random", 2, "greedy", "score"),
        (2, "random", 2, "greedy", "win_rate"),
        (3, "random", 2, "greedy", "score"),
        (2, "random", 0, "random", "win_rate"),
        (2, "greedy", 0, "greedy", "win_rate"),
    }


def test_a_policy_meets_the_baseline_at_the_most_similar_table():
    policies = ["greedy", "random", "heuristic"]
    g, r, h = policies
    tables = [[g, g], [g, g, g], [g, r, r], [h, h, h], [r, h, r], [h, h, h, h]]
    pairs = pairings(
        load_experiment(
            BEARS
            | {
                "policies": policies,
                "tables": tables,
                "sweep": {},
                "rules": {"variant": "wuppertal"},
            }
        )
    )
    hosts = {pair.row.table: pair.baseline.table for pair in pairs if pair.row.policy == h}
    assert hosts == {3: 1, 4: 2, 5: 0}


def test_what_has_no_effect_is_noted():
    idle, players = load_experiment(AMERICA | {"tables": [["greedy"] * 2], "players": 3}).notes
    assert "'random'" in idle
    assert "players: 3" in players
    assert not load_experiment(AMERICA | {"players": 3, "games": np.array(200)}).notes


def bears(variant, rules=None, **keys):
    rules = {"variant": variant} | (rules or {})
    return {"game": "rolling-bears", "policies": "greedy", "rules": rules} | keys


def colors(*values):
    return dict(zip(["green", "white", "blue", "grey", "black"], values, strict=True))


GREEN = {"color_values": {"green": 9}}
BLACKS = [colors(9, 2, 3, 4, 1), colors(9, 2, 3, 4, 7)]


@pytest.mark.parametrize(
    ("given", "option", "values"),
    [
        (
            bears("wuppertal", GREEN, sweep={"rules.color_values.black": [1, 7]}),
            "color_values",
            BLACKS,
        ),
        (
            bears("wuppertal", GREEN, sweep={"rules": {"Colour Values": {"BLACK": [1, 7]}}}),
            "color_values",
            BLACKS,
        ),
        (
            bears("wuppertal", GREEN, cases={"a": {"rules": {"color_values.gray": 0}}, "b": {}}),
            "color_values",
            [colors(9, 2, 3, 0, 5), colors(9, 2, 3, 4, 5)],
        ),
        (
            bears(
                "wuppertal",
                cases={"a": {"rules": GREEN}},
                sweep={"rules.color_values.black": [1, 7]},
            ),
            "color_values",
            BLACKS,
        ),
        (
            bears("hollandica", sweep={"rules.color_bonus.3": [5], "rules.color_bonus.6": 0}),
            "color_bonus",
            [{3: 5, 4: 10, 5: 20, 6: 0}],
        ),
        (
            bears("hollandica", sweep={"rules.column_values.1": [0, 8, 9]}),
            "column_values",
            [[0, 2, 3, 4, 5], [2, 3, 4, 5, 8], [2, 3, 4, 5, 9]],
        ),
        (
            bears("hollandica", cases={"a": {"rules": {"column_values": {1: 9, 2: 7}}}}),
            "column_values",
            [[3, 4, 5, 7, 9]],
        ),
    ],
)
def test_a_setting_may_name_part_of_an_option(given, option, values):
    first = load_experiment(given)
    assert [cell.table.rules[option] for cell in first.cells] == values
    assert not first.notes
    again = load_experiment(first.resolved)
    assert (again.cells, again.resolved) == (first.cells, first.resolved)


def test_a_swept_part_is_labelled_with_its_own_value():
    cells = load_experiment(bears("hollandica", sweep={"rules.column-values.1": ["09"]})).cells
    assert cells[0].point.swept == {"rules.column_values.1": 9}


def test_parts_of_a_parameter_are_checked_together():
    policy = {"name": "v1.2", "policy": "heuristic"}
    case = {"v1.2.rescue_order.1": "guard", "v1.2.rescue_order.2": "Color Change"}
    first = load_experiment(AMERICA | {"policies": [policy], "cases": {"a": case}})
    assert first.cells[0].table.seats[0].params["rescue_order"] == ("guard", "color_change")
    assert load_experiment(first.resolved).cells == first.cells


@pytest.mark.parametrize(
    ("variant", "sweep", "message"),
    [
        ("wuppertal", {"rules.color_values.blak": 1}, "unknown color 'blak'. Did you mean 'black'"),
        ("wuppertal", {"rules.color_values.black": 101}, "'black' must be .* 0 to 100"),
        ("wuppertal", {"rules.color_values.black.1": 1}, "no such part"),
        ("wuppertal", {"rules.color_values.black": [1, "01"]}, "twice"),
        ("wuppertal", {"rules.color_values.grey": 1, "rules.color_values.gray": 2}, "twice"),
        ("wuppertal", {"color_values.black": 1}, "Did you mean 'rules.color_values.black'"),
        ("wuppertal", {"rules.min_set.1": 1}, "no such part. Set it as a whole"),
        ("wuppertal", {"players.1": 2}, "unknown setting"),
        ("wuppertal", {"rules.color_bonus.4": 1}, "belongs to Hollandica"),
        ("hollandica", {"rules.column_values.0": 1}, "from 1 to 5"),
        ("hollandica", {"rules.column_values.6": 1}, "from 1 to 5"),
        ("hollandica", {"rules.color_bonus" + ".1" * 5000: 1}, "too deep"),
    ],
)
def test_a_wrong_part_is_explained(variant, sweep, message):
    with pytest.raises(InputError, match=message):
        load_experiment(bears(variant, sweep=sweep))


@pytest.mark.parametrize(
    "varied",
    [
        {"cases": {"a": {"rules.color_values": {"black": 1}}}},
        {"cases": {"a": {"rules": {"color_values": {"black": 1}}}}},
        {"sweep": {"rules.color_values": [{"black": 1}]}},
    ],
)
def test_a_whole_mapping_that_resets_a_part_is_noted(varied):
    experiment = load_experiment(bears("wuppertal", GREEN, **varied))
    assert experiment.cells[0].table.rules["color_values"] == colors(1, 2, 3, 4, 1)
    (note,) = experiment.notes
    assert "'green'" in note and "'rules.color_values.black'" in note
    assert not load_experiment(bears("wuppertal", **varied)).notes
    assert not load_experiment(bears("wuppertal", {"color_values": {"black": 9}}, **varied)).notes
