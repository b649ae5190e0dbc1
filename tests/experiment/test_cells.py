import numpy as np

from rollsim.experiment.loading import load_experiment
from rollsim.stats.comparisons import pairings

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
