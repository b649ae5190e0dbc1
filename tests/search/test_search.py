"""`search`, against answers that can be worked out by hand or by the solver."""

from itertools import permutations
from pathlib import Path

import pytest

import rollsim
from rollsim.compiled.structs import new_struct
from rollsim.engine.protocol import MOVES
from rollsim.errors import InputError, MissingModelError, PolicyError
from rollsim.experiment.equipment import settings_played
from rollsim.games.bears.rules import protocol as bears
from rollsim.games.bears.rules.options import COLORS
from rollsim.games.bears.rules.position import decode_take
from rollsim.players.lookahead import every_move_kernel
from rollsim.simulation.match import Match, play
from rollsim.workflows.loading import load_experiment
from tests.authoring.pig import PIG
from tests.bears import plain, setups
from tests.search import puzzles

EXAMPLES, PUZZLES = PIG.parents[1], Path(puzzles.__file__)


def experiment(game, players=1, rules=None, **params):
    policies = [{"policy": "search", "params": params}]
    given = {"game": str(game), "players": players, "rules": rules, "policies": policies}
    return load_experiment(given)


def scores(game, games, **keys):
    return play(experiment(game, **keys).cells[0].table, 1, 0, games).scores[0]


def first_moves(puzzle, players, number=0, **params):
    rules = {"puzzle": puzzle, "number": number}
    match = Match(experiment(PUZZLES, players, rules, **params).cells[0].table, 1, 2)
    return {next(match.steps(index))[1] for index in range(20)}


def test_it_finds_a_line_that_random_play_would_miss():
    """At random the lock is worth 10/64, against a sure 5."""
    assert set(scores(PUZZLES, 20, rules={"puzzle": puzzles.LOCK})) == {10}


def test_it_expects_a_rivals_best_reply():
    assert first_moves(puzzles.TRAP, 2) == {0}


def test_it_plays_to_win_and_not_for_the_lead():
    assert first_moves(puzzles.GAMBLE, 2) == {0}


@pytest.mark.parametrize(("sixths", "move"), [(2, 0), (4, 1)])
def test_a_draw_is_half_a_win(sixths, move):
    assert first_moves(puzzles.DRAW, 2, sixths) == {move}


def test_solo_it_plays_for_the_mean():
    assert first_moves(puzzles.GAMBLE, 1) == {1}


@pytest.mark.parametrize("needle", [0, 1234, puzzles.STRAWS - 1])
def test_it_tries_every_move(needle):
    assert first_moves(puzzles.HAYSTACK, 1, needle) == {needle}


def test_among_equal_moves_it_makes_its_playouts():
    assert first_moves(puzzles.HAYSTACK, 1, puzzles.STRAWS, playout="second") == {1}


def test_it_takes_the_best_move_that_its_habits_leave():
    habits = [{"avoid": "chosen < 5"}]
    assert first_moves(puzzles.HAYSTACK, 1, 7, habits=habits) == {7}
    assert min(first_moves(puzzles.HAYSTACK, 1, 1, playout="second", habits=habits)) >= 5


@pytest.mark.parametrize("playout", ["random", "second"])
@pytest.mark.parametrize("budget", [1, 10_000])
def test_it_ends_a_game_that_it_could_drag_out(playout, budget):
    """`second` turns in a circle for ever, and the score is better before the end than at it."""
    rules = {"puzzle": puzzles.MAZE}
    match = Match(
        experiment(PUZZLES, 1, rules, playout=playout, budget=budget).cells[0].table, 1, 2
    )
    for index in range(10):
        assert len(list(match.steps(index))) < 100


def test_it_does_not_see_the_coming_dice():
    """With even odds, a player who saw the die would never lose."""
    found = scores(PUZZLES, 200, players=2, rules={"puzzle": puzzles.DRAW, "number": 3})
    assert (found < 0).sum() > 25
    assert abs(found.mean()) < 0.15


@pytest.mark.parametrize(
    ("playout", "words"),
    [("secnd", "second"), ("search", "cannot be a playout"), ("playbook", "cannot be a playout")],
)
def test_a_playout_that_cannot_play_is_refused(playout, words):
    with pytest.raises(InputError, match=words):
        experiment(PUZZLES, playout=playout)


def test_a_playouts_illegal_move_is_blamed_on_it():
    with pytest.raises(PolicyError, match=r"playout.*illegal move"):
        scores(PUZZLES, 1, playout="cheat")


def test_a_playout_needs_its_model_and_counts_for_training():
    with pytest.raises(MissingModelError, match="train"):
        experiment(PUZZLES, playout="expert")
    assert settings_played(experiment("rolling-america", playout="expert"), "expert")


def test_with_no_budget_to_speak_of_it_is_as_good_as_its_playout():
    """`expert` scores about 6, and `greedy` twice that."""
    assert scores("rolling-america", 4, playout="expert", budget=1).mean() < 9


def test_the_playout_can_be_swept_and_stored(here, no_pictures):
    given = {"game": str(PUZZLES), "players": 1, "policies": ["search"], "games": 4}
    rollsim.run(given | {"sweep": {"search.playout": ["random", "second"]}}, out="out")
    assert list(rollsim.load("out").summary["search.playout"]) == ["random", "second"]


def test_it_beats_the_rule_of_28_with_that_rule_as_its_playout():
    """The rule takes 10.7 turns, with a standard deviation of about 3."""
    assert scores(EXAMPLES / "cant-stop/cant_stop.py", 40, playout="rule_of_28").mean() < 9.7


def test_it_saves_americas_powers_for_when_they_pay():
    assert scores("rolling-america", 100).mean() < 10.5


def test_in_bears_it_is_offered_every_take_with_every_choice_of_columns():
    state = setups.new_game("hollandica")
    setups.give(state, 0, "green 1, green animal", green=3)
    setups.late(state, "green 2, white 2, blue 2, blue 3, grey 4, grey 4, black 4, white animal")
    board = plain.Board().plus([("green", 1), ("green", "animal")], [("green", 3)])
    pool = setups.plain_dice(state.kinds(state.pool))
    expected = [
        (dice, sorted(zip(colors, values, strict=True)))
        for dice in plain.legal_sets(state.rules, board, pool)
        for colors in [plain.new_colors(state.rules, board, dice)]
        for values in permutations(plain.free_columns(state.rules, board), len(colors))
    ]
    moves = new_struct(MOVES)
    every_move_kernel(bears)(state.setup, state.position, moves)
    listed = [
        (setups.plain_dice(kinds), sorted((COLORS[c], 5 - place) for c, place in columns.items()))
        for kinds, columns in map(decode_take, moves["moves"][: moves["count"]].tolist())
    ]
    assert len(expected) > 50
    assert sorted(listed, key=str) == sorted(expected, key=str)


def test_in_bears_it_makes_takes_that_the_short_list_lacks():
    match = Match(setups.table_of("hollandica", ["search", "search"]), 1, 2)
    assert any(
        state.position["rolled"] and move not in state.legal_moves()
        for index in range(5)
        for state, move in match.steps(index)
    )
