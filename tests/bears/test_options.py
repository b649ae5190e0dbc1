"""The options for owners and designers, each on a case worked out by hand."""

import numpy as np
import pytest

from rollsim.engine.game import CellDetails
from rollsim.errors import InputError
from rollsim.games.bears.game import BEARS
from rollsim.games.bears.notation import faults, narration, records
from rollsim.games.bears.policies import heuristic, weights
from rollsim.games.bears.policies.deciding import ANY_MOVE
from rollsim.games.bears.rules.position import MAX_TURNS, PASS
from rollsim.inputs.documents import from_python
from rollsim.simulation.match import play, records_of_game
from rollsim.workflows.loading import load_experiment
from tests.bears import plain
from tests.bears.setups import (
    VARIANTS,
    give,
    late,
    new_game,
    rules_of,
    sets_in,
    table_of,
    take_of,
    win_share,
)
from tests.coach.asking import advice_on


def texts(state):
    return {", ".join(f"{color} {face}" for color, face in dice) for dice in sets_in(state)}


def test_matches_and_runs_have_their_own_least_size():
    pool = "blue 1, blue 1, grey 2, bear, bear"
    assert texts(late(new_game("wuppertal", min_match=3), pool)) == {"blue 1, grey 2"}
    assert texts(late(new_game("wuppertal", min_match=3, min_run=1), pool)) == {
        *("blue 1", "grey 2", "blue 1, grey 2")
    }
    state = late(new_game("wuppertal", min_run=3), pool)
    assert texts(state) == {"blue 1, blue 1", "black animal, black animal"}
    why = faults.explain_move(state.setup, state.position, take_of("blue 1, grey 2"))
    assert "3 for a run (min_run)" in why


def test_a_set_that_could_be_larger_may_not_be_taken():
    state = late(new_game("hollandica", largest_set=True), "blue 1, blue 2, raven, grey 2, fish")
    assert texts(state) == {"blue animal, blue 1, blue 2", "blue 2, grey 2"}
    why = faults.explain_move(state.setup, state.position, take_of("blue 1, blue 2", blue=5))
    assert why.endswith("(largest_set): add blue animal.")


@pytest.mark.parametrize(
    ("options", "seats"),
    [
        ({}, [0, 1, 2]),
        ({"round_ends": "first_miss"}, [0]),
        ({"pool_floor": 3}, []),
        ({"turn_order": "snake"}, [0, 0, 1, 2]),
    ],
)
def test_who_misses_before_the_round_ends(options, seats):
    state, seen = late(new_game("wuppertal", 3, **options), "blue 1, grey 4", rolled=False), []
    state.position["turn"] = 5  # in a snake of three, the first player's second turn
    while not state.round_is_over:
        seen.append(state.seat)
        state.land({})
        assert state.apply(PASS)
    assert seen == seats


@pytest.mark.parametrize(
    ("variant", "takes", "points"),
    [
        ("wuppertal", [["wolf, wolf"], ["raven, raven", "bear"]], [16, 0]),
        ("wuppertal", [["wolf, wolf"], ["fish, fish", "bear, bear"]], [0, 16]),
        ("wuppertal", [["wolf, wolf", "fish"], ["wolf, wolf"]], [16, 16]),
        ("wuppertal", [["bear, bear"], ["fish, fish, fish"]], [0, 24]),
        (
            "hollandica",
            [["black 1, bear", "green 1, fish"], ["grey 1, wolf", "blue 1, raven"]],
            [20, 0],
        ),
        (
            "hollandica",
            [["black 1, bear", "green 1, fish"], ["black 1, bear", "blue 1, raven"]],
            [0, 20],
        ),
    ],
)
def test_rank_breaks_a_tie_of_animals(variant, takes, points):
    state = new_game(variant, animal_tie="rank", min_set=1)
    for seat, own in enumerate(takes):
        for value, dice in enumerate(own, 1):
            give(state, seat, dice, **({dice.split()[0]: value} if variant == "hollandica" else {}))
    assert [state.round_points(seat)[2] for seat in (0, 1)] == points


@pytest.mark.parametrize(
    ("rule", "totals", "starter"),
    [
        ("rotate", [1, 9, 1, 9], 2),
        ("same", [1, 9, 1, 9], 1),
        ("loser", [1, 1, 9, 9], 0),
        ("loser", [5, 1, 9, 9], 1),
        ("winner", [9, 9, 1, 9], 3),
    ],
)
def test_who_starts_after_seat_two(rule, totals, starter):
    state = late(new_game("wuppertal", 4, next_start=rule), "", rolled=False)
    state.position["totals"], state.position["starter"] = totals, 1
    state.finish_round()
    assert state.seat == starter


@pytest.mark.parametrize(("target", "rounds"), [(2000, 2), (2001, 3), (10**6, 100)])
def test_a_target_ends_the_game(target, rounds):
    worthless = {"animal_points": 0, "color_values": dict.fromkeys(plain.COLORS, 0)}
    options = {"position_bonus": [1000], "next_start": "same", "target_score": target}
    table = table_of("wuppertal", ["greedy"] * 2, **worthless, **options)
    played = play(table, 1, 0, 40)
    assert played.scores.T.tolist() == [[1000 * rounds, 0]] * 40
    points, turns = BEARS.drawings.sections([CellDetails("cell", table, 40, played.details)])
    assert points.blocks[-1].rows == [["cell", "500.0", "500.0"]]
    assert turns.blocks[-1].rows[0][-1].startswith(f"{rounds}.00")


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("least", [1, 5])
def test_the_longest_rounds_end(variant, least):
    options = {"must_take": False, "turn_order": "snake", "pool_floor": 0, "max_reroll": 30}
    seats = ["random", "greedy", "heuristic", "heuristic"]
    table = table_of(variant, seats, **options, min_match=least, min_run=least)
    lengths = play(table, 1, 0, 30).details["round_lengths"]
    assert (len(lengths), lengths.sum()) == (MAX_TURNS + 1, 30 * 4)


def test_the_animal_on_the_one_changes_only_how_dice_are_written():
    tables = [table_of("hollandica", ["greedy"] * 2, animal_face=face) for face in (6, 1)]
    usual, shifted = (records_of_game(table, 2, 0)[0] for table in tables)
    raised = str(usual["rounds"][0][0]["roll"]).translate(str.maketrans("12345", "23456"))
    assert (str(shifted["rounds"][0][0]["roll"]), shifted["scores"]) == (raised, usual["scores"])
    assert records.read_record(from_python(shifted)).state.totals == usual["scores"]
    with pytest.raises(InputError, match=r"numbers are 2 to 6.*animal_face"):
        records.read_record(from_python(usual | {"rules": shifted["rules"]}))


def test_the_usual_turn_order_is_not_spelt_out():
    record = records_of_game(table_of("wuppertal", ["greedy"] * 2), 2, 0)[0]
    position = record | {"rounds": [[{"roll": record["rounds"][0][0]["roll"]}]], "scores": []}
    lines = narration.state_lines(records.read_position(from_python(position)))
    assert not any("started the round" in line for line in lines)


def test_a_position_knows_who_started_its_round():
    options = {"next_start": "same", "turn_order": "snake", "target_score": 150}
    record = records_of_game(table_of("wuppertal", ["greedy"] * 2, **options), 2, 0)[0]
    with pytest.raises(InputError, match="reaches the 'target_score' of 150"):
        records.read_record(from_python(record | {"rounds": record["rounds"] * 2}))
    *earlier, last = record.pop("rounds")
    position = record | {"rounds": [*earlier, [last[0], {"roll": last[1]["roll"]}]], "scores": []}
    lines = narration.state_lines(records.read_position(from_python(position)))
    assert lines[1] == "Seat 1 started the round. Seat 2 has the next turn."
    assert advice_on(position).rollouts > 500


def test_heuristic_prefers_the_animal_that_wins_a_tie():
    def take(rule):
        state = new_game("wuppertal", animal_tie=rule)
        give(state, 1, "raven, raven")
        late(state, "fish, fish, grey 1, grey 1")
        memory = heuristic.make_heuristic(state.setup, weights.DEFAULT_TACTICS)
        return heuristic.choose_by_weights(state.setup, state.position, memory, ANY_MOVE)

    assert (take("all"), take("rank")) == (take_of("fish, fish"), take_of("grey 1, grey 1"))


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize(
    "options",
    [
        {"min_match": 4, "min_run": 1},
        {"min_match": 1, "min_run": 4, "largest_set": True},
        {"round_ends": "first_miss", "must_take": False, "pool_floor": 8},
        {"animal_tie": "rank", "turn_order": "snake"},
        {"target_score": 120, "next_start": "loser", "position_bonus": [0, 6]},
    ],
    ids=str,
)
def test_heuristic_beats_greedy(variant, options):
    share, error = win_share(table_of(variant, ["heuristic", "greedy"], **options), 1000)
    assert share - 3 * error > 0.5


def test_spelling_out_a_default_changes_nothing():
    spelled = {"turn_order": "around", "position_bonus": [0], "target_score": "none"}
    assert rules_of("wuppertal", **spelled) == rules_of("wuppertal")


def test_corrections_are_assumed_and_house_rules_changed():
    notes = BEARS.rulebook.notes(rules_of("wuppertal", min_set=3, min_run=4, turn_order="snake"))
    shown = {note.option: (note.value, note.standing) for note in notes}
    assert shown["min_match"] == shown["pool_floor"] == ("3", "assumed")
    assert (shown["target_score"], shown["turn_order"]) == (
        ("none", "assumed"),
        ("snake", "changed"),
    )
    assert "position_bonus" not in shown


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"next_start": "loser", "rounds": 1}, "a game has one round"),
        ({"min_set": 3, "min_match": 2, "min_run": 2}, "are both given"),
        ({"position_bonus": [0, 0, 5]}, "places that no player has"),
    ],
)
def test_an_option_without_effect_is_noted(options, cause):
    rules = {"variant": "wuppertal", **options}
    experiment = load_experiment({"game": BEARS.name, "rules": rules, "policies": ["greedy"]})
    assert [cause in note for note in experiment.notes] == [True]


@pytest.mark.parametrize(
    ("variant", "options", "words"),
    [
        ("wuppertal", {"position_bonus": [1] * 5}, "at most four places"),
        ("wuppertal", {"position_bonus": [-1]}, "from 0 to 1,000"),
        ("wuppertal", {"opening_order": ["black"] * 5}, "each of the five colors once"),
        ("hollandica", {"opening_order": list(plain.COLORS)}, "belongs to Wuppertal"),
        ("wuppertal", {"animal_face": 3}, "1 or 6"),
        ("wuppertal", {"min_run": 6}, "from 1 to 5"),
        ("wuppertal", {"next_start": "looser"}, "Did you mean 'loser'"),
    ],
)
def test_bad_values_are_named(variant, options, words):
    with pytest.raises(InputError, match=words):
        rules_of(variant, **options)


def test_the_opening_order_keeps_each_colors_dice():
    def opening(**options):
        turns = records_of_game(table_of("wuppertal", ["greedy"] * 2, **options), 1, 0)[0][
            "rounds"
        ][0]
        return np.array([turn["roll"] for turn in turns[:5]])

    assert np.array_equal(opening(opening_order=list(plain.COLORS[::-1])), opening()[::-1])
