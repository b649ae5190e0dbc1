"""The key `subtract_luck`: it narrows intervals, and moves no mean."""

from pathlib import Path

import numpy as np
import pytest

import rollsim
from benchmarks.deciding import (
    bad_models,
    duel,
    exact_lead,
    luck_in_errors,
    margin,
    readme_experiment,
)
from rollsim.runner.luck_pilot import LUCK_NOTE
from rollsim.simulation.luck import luck_at
from rollsim.simulation.match import Match
from rollsim.workflows.loading import load_experiment
from tests.running import sheet_bytes

pytestmark = pytest.mark.usefixtures("here")

DUEL = duel(15, 20) | {"games": 2000}
LATE = {"name": "late", "policy": "expert", "params": {"guard_when": "round >= 5"}}
GUARDS = {"game": "rolling-america", "games": 300, "policies": ["expert", LATE]}


def both_ways(experiment):
    return [rollsim.simulate(experiment | {"subtract_luck": each}) for each in (False, True)]


def test_a_solved_game_needs_a_fifth_of_the_games_and_gets_the_exact_answer():
    played, fair = both_ways(DUEL)
    before, after = (
        each.comparisons.set_index("metric").loc["win_rate"] for each in (played, fair)
    )
    assert (margin(after) / margin(before)) ** 2 < 1 / 5
    assert after["ci_low"] < exact_lead(15, 20) < after["ci_high"]
    assert fair.summary.equals(played.summary) and fair.distribution.equals(played.distribution)


def test_two_guard_rules_of_expert_need_under_half_the_games():
    played, fair = both_ways(GUARDS)
    assert (margin(fair.comparisons.iloc[0]) / margin(played.comparisons.iloc[0])) ** 2 < 1 / 2
    assert fair.summary.equals(played.summary) and fair.distribution.equals(played.distribution)


@pytest.mark.parametrize("experiment", [DUEL, GUARDS | {"policies": ["greedy"]}])
def test_luck_averages_zero_even_with_a_bad_model(experiment):
    table = load_experiment(experiment).cells[0].table
    assert abs(luck_in_errors(table, 3000, seed=1)) < 3
    with bad_models():
        assert abs(luck_in_errors(table, 3000, seed=1)) < 3


def test_under_best_play_all_that_is_left_is_the_value_of_the_position():
    table = load_experiment(DUEL | {"policies": ["optimal"], "tables": [["optimal"] * 2]})
    table = table.cells[0].table
    match = Match(table, 1, 2, luck=luck_at([table]))
    origin = [state.position.copy() for state, _ in match.steps(0)][4]
    played = match.play(0, 50, origin)
    fair = (played.utilities[0] > played.utilities[1]) - played.luck[0]
    assert np.ptp(fair) < 1e-4 and 0.1 < fair[0] < 0.9
    assert played.luck[1] == pytest.approx(-played.luck[0])


def test_a_rollout_has_the_same_luck_however_the_rollouts_are_cut():
    table = load_experiment(GUARDS).cells[0].table
    match = Match(table, 1, 2, luck=luck_at([table]))
    positions = [state.position.copy() for state, _ in match.steps(0)]
    for origin in positions[30:33]:  # before a roll, and before each of its dice
        whole = match.play(0, 4, origin).luck
        assert np.ptp(whole) > 0.1
        assert whole[0, 3] == match.play(3, 4, origin).luck[0, 0]


def test_the_readmes_question_is_as_precise_as_8000_games_with_their_luck_left_in():
    spec = readme_experiment()
    played, fair = (each.questions for each in both_ways(spec | {"games": 300}))
    assert (margin(fair) / margin(played)).mean() ** 2 < 1.1 * spec["games"] / 8000


def test_a_question_gets_narrower_intervals_around_the_same_answer():
    options = {"hold": "hold", "roll": "not hold"}
    question = {"ask": "Hold?", "player": "second", "when": "turn_total >= 15", "options": options}
    played, fair = (each.questions for each in both_ways(DUEL | {"questions": [question]}))
    for kind in "once", "habit":
        before, after = (
            each.set_index(["kind", "option"]).loc[kind, "roll"] for each in (played, fair)
        )
        assert (margin(after) / margin(before)) ** 2 < 1 / 2
        assert before["ci_low"] < after["diff"] < before["ci_high"]


def test_a_tuning_measures_its_gain_without_luck():
    tune = {"goal": "win_rate", "player": "first", "vary": {"first.points": [15, 20]}}
    played, fair = (each.findings["tune"]["gain"] for each in both_ways(DUEL | {"tune": tune}))
    assert margin(fair) < margin(played) * 0.7
    assert fair["ci_low"] < exact_lead(15, 20) / 2 < fair["ci_high"]


def test_a_tuning_that_cannot_tell_says_how_many_games_would():
    tune = {"goal": "win_rate", "player": "first", "vary": {"first.points": [21, 25]}}
    answer = rollsim.simulate(duel(20, 20) | {"games": 200, "tune": tune}).findings["tune"][
        "answer"
    ]
    assert "cannot be told from" in answer and "games would show" in answer


def test_it_is_the_default_only_under_decide_and_in_studies():
    decide = {"decide": {"score": 0.1}}
    for keys, expected in [
        ({}, False),
        (decide, True),
        (decide | {"Subtract-Luck": "no"}, False),
        ({"subtract_luck": "yes"}, True),
    ]:
        assert load_experiment(GUARDS | keys).subtracts_luck == expected
    with pytest.raises(rollsim.InputError, match="subtract_luck"):
        load_experiment(GUARDS | {"subtract_luck": "sometimes"})


def test_quick_policies_are_left_as_played_because_more_games_cost_less():
    played, fair = both_ways(GUARDS | {"policies": ["greedy", "heuristic"]})
    assert fair.comparisons.equals(played.comparisons)


def test_threads_and_extending_change_no_byte_and_the_report_says_what_was_done(no_pictures):
    experiment = DUEL | {"subtract_luck": True, "keep": {"games": 10}}
    rollsim.run(experiment, out="whole", threads=1)
    rollsim.run(experiment, out="parts", games=333)
    rollsim.run(experiment, out="parts", threads=2)
    assert sheet_bytes("whole") == sheet_bytes("parts")
    assert LUCK_NOTE in " ".join(Path("parts/report.md").read_text("utf-8").split())
