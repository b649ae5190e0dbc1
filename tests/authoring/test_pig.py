"""Pig's simulated win rates against exact ones."""

import numpy as np
import pytest

import rollsim
from rollsim.authoring import check_game
from rollsim.simulation.match import matches, play
from rollsim.workflows.loading import load_experiment
from tests.authoring.exact_pig import first_seat_wins, holding_at
from tests.authoring.pig import PIG

GAMES = 400_000


def seated(*points, **keys):
    """A seat for each number of points to hold at; None is `random`."""
    policies = [
        {"name": f"p{seat}", "policy": "hold_at", "params": {"points": each}}
        if each
        else {"name": f"p{seat}", "policy": "random"}
        for seat, each in enumerate(points)
    ]
    return {"game": str(PIG), "policies": policies, "tables": [["p0", "p1"]]} | keys


@pytest.mark.parametrize(
    ("target", "points"),
    [(1, (20, 20)), (30, (20, 20)), (30, (6, 15)), (20, (None, None)), (25, (None, 10))],
)
def test_win_rates_agree_with_dynamic_programming(here, no_pictures, target, points):
    exact = first_seat_wins(target, *map(holding_at, points))
    given = seated(*points, rules={"target": target}, rotate=False, games=GAMES)
    rate = rollsim.run(given).summary["win_rate"][0]
    assert rate == pytest.approx(exact, abs=3.5 * (exact * (1 - exact) / GAMES) ** 0.5)


def test_the_exact_values_match_one_worked_by_hand():
    # Whoever first rolls above 1 wins: p = 5/6 + p/36.
    assert first_seat_wins(1, lambda _: 0, lambda _: 0) == pytest.approx(6 / 7)


def test_the_winner_banks_the_turn_total_and_the_loser_is_short_of_the_target():
    scores = play(load_experiment(seated(20, 20)).cells[0].table, 1, 0, 2000).scores
    assert set(scores.max(axis=0)) == set(range(100, 106))
    assert scores.min(axis=0).max() < 100


def test_facts_describe_the_position_and_the_move():
    experiment = load_experiment(seated(20, 20))
    state = next(matches(experiment.cells[0].table, 1)).latest
    own = state.position["own"]
    own["banks"], own["player"], own["turn_total"] = [30, 55], 1, 7
    facts = {"turn_total": 7, "banked": 55, "opponent_banked": 30, "needed": 38}
    assert experiment.game.facts.values_in(state) == facts
    assert experiment.game.facts.values_in(state, 1) == facts | {"hold": 1}


@pytest.mark.parametrize(
    "habits",
    [
        [{"prefer": "hold and turn_total >= 20"}],
        [{"prefer": "hold and turn_total > 19"}, {"least": "hold"}],
    ],
)
def test_a_playbook_plays_exactly_as_hold_at(habits):
    policies = [{"policy": "playbook", "params": {"habits": habits}}, "hold_at"]
    cells = load_experiment({"game": str(PIG), "policies": policies}).cells
    book, built_in = (play(cell.table, 1, 0, 5000).scores for cell in cells)
    assert np.array_equal(book, built_in)


def test_search_beats_random():
    policies = [{"policy": "search", "params": {"budget": 2000}}, "random"]
    given = {"game": str(PIG), "policies": policies, "tables": [["search", "random"]]}
    scores = play(load_experiment(given | {"rotate": False}).cells[0].table, 1, 0, 300).scores
    assert (scores[0] > scores[1]).mean() > 0.8


def test_pig_conforms():
    assert check_game(PIG, games=3) is None
