"""Facts and habits in Rolling Bears."""

import pytest

from rollsim.compiled.bits import members
from rollsim.engine.protocol import NO_MOVE
from rollsim.experiment.players import built_in_player
from rollsim.games.bears.facts import FACTS
from rollsim.games.bears.game import BEARS
from rollsim.games.bears.rules.options import ANIMALS, COLORS
from rollsim.simulation.match import Match
from tests.bears.setups import (
    VARIANTS,
    give,
    kinds_of,
    late,
    new_game,
    rules_of,
    table_of,
    take_of,
    win_share,
)

POOL = "bear, bear, wolf, black 5, black 5, green 1, white 2, blue 3"


def facts_of(state, move=NO_MOVE):
    values = FACTS.values_in(state, move)
    for name in (name for name in values if FACTS[name].words):
        words = COLORS if name == "color" else ANIMALS
        values[name] = {words[bit] for bit in members(values[name])}
    return values


def dice_of(state, text):
    kinds = set(kinds_of(text))
    return sum(1 << die for die in members(state.pool) if state.position["kinds"][die] in kinds)


def wuppertal(rolled):
    """Seat 2 leads the animals with two bears. The mover has two fish, too, and two blue dice."""
    state = new_game("wuppertal", 3, animal_tie="none")
    for seat, dice in (0, "fish, fish"), (0, "blue 4, blue 4"), (1, "bear, bear"):
        give(state, seat, dice)
    return late(state, POOL, rolled=rolled)


def test_facts_of_a_position():
    assert facts_of(wuppertal(False)) == {
        **{"round": 1, "rounds_left": 2, "turn": 11, "place": 1, "opening": 0, "rerolling": 1},
        **{"pool_size": 8, "pool_animals": 3, "pool_wanted": 2, "in_pool": {"bear", "wolf"}},
        **{"best_points": 10, "lead": 6, "herd": 2, "opponent_herd": 2, "free_columns": 0},
        **{"holds": {"fish"}, "opponent_holds": {"bear"}},
    }


def test_facts_of_a_reroll():
    state = wuppertal(False)
    found = facts_of(state, dice_of(state, "bear, green 1"))
    expected = {"size": 3, "animals": 2, "animal": {"bear"}, "color": {"black", "green"}}
    expected |= {"wanted": 2, "keeps_best": 1, "points": 0, "run": 0}
    assert {name: found[name] for name in expected} == expected
    assert not facts_of(state, dice_of(state, "black 5"))["keeps_best"]


def test_facts_of_a_take():
    found = facts_of(wuppertal(True), take_of("green 1, white 2, blue 3"))
    expected = {"size": 3, "animals": 0, "points": 6, "run": 1, "herd_gain": 0, "most_of_color": 3}
    assert {name: found[name] for name in expected} == expected
    # The next player would take their two bears, which are no number dice.
    assert found["points_left"] == 0


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_move_that_ends_a_round_is_its_last(variant):
    one = built_in_player(BEARS, rules_of(variant), "random")
    match = Match(table_of(variant, [one] * 3), 1, 2)
    for game in range(5):
        made = [facts_of(state, move) for state, move in match.steps(game) if move != NO_MOVE]
        following = [each["round"] for each in made[1:]] + [None]
        is_last = [each["round"] != later for each, later in zip(made, following, strict=True)]
        assert [each["ends_round"] for each in made] == is_last


def test_facts_of_a_hollandica_take():
    state = new_game("hollandica")
    give(state, 1, "grey 1, wolf", grey=5)
    late(state, "green 2, green 3, fish, wolf, white 2, blue 2")
    found = facts_of(state, take_of("green 2, green 3, fish", green=5))
    expected = {"points": 10, "run": 1, "herd_gain": 1, "new_colors": 1, "wanted": 1}
    expected |= {"pool_wanted": 1, "free_columns": 5, "points_left": 7, "lead": -15, "column": 5}
    assert {name: found[name] for name in expected} == expected


@pytest.mark.parametrize("variant", VARIANTS)
def test_listed_rerolls_hold_every_size_with_and_without_each_animal_and_the_best_set(variant):
    state = late(
        new_game(variant),
        f"{POOL}, green 4, green 2, white 4, grey 1, grey 5, blue 5",
        rolled=False,
    )
    found = [facts_of(state, move) for move in state.legal_moves()]
    for size in range(1, 7):
        alike = [each for each in found if each["size"] == size]
        for animal in "bear", "wolf":
            assert {animal in each["animal"] for each in alike} == {True, False}
        assert {each["keeps_best"] for each in alike} == {0, 1}
    state.position["stream"] = 99
    assert [facts_of(state, move) for move in state.legal_moves()] == found


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize(
    ("policy", "params"),
    [
        ("playbook", {}),
        ("heuristic", {}),
        ("heuristic", {"reroll": 0}),
        ("expert", {"budget": 100}),
        ("search", {"budget": 200}),
    ],
)
def test_every_policy_obeys(variant, policy, params):
    lines = [{"prefer": "rerolling and size == 2"}, {"avoid": "animals > 0"}, {"most": "points"}]
    one = built_in_player(BEARS, rules_of(variant), policy, habits=lines, **params)
    for state, move in Match(table_of(variant, [one, one], rounds=1), 1, 2).steps(0):
        if move == NO_MOVE:
            continue
        chosen, listed = facts_of(state, move), [facts_of(state, m) for m in state.legal_moves()]
        if chosen["rerolling"]:
            listed = [each for each in listed if each["size"] == 2]
            assert chosen["size"] == 2 or not listed
        if plain := [each for each in listed if not each["animals"]]:
            assert not chosen["animals"]
            assert chosen["points"] >= max(each["points"] for each in plain)


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_policy_with_a_habit_still_picks_well_among_what_is_left(variant):
    lines = [{"avoid": "rerolling and size > 3"}, {"avoid": "not rerolling and size == 2"}]
    players = [
        built_in_player(BEARS, rules_of(variant), p, habits=lines)
        for p in ("heuristic", "playbook")
    ]
    assert win_share(table_of(variant, players), 300)[0] > 0.8


@pytest.mark.parametrize("policy", ["playbook", "heuristic", "expert"])
@pytest.mark.parametrize(
    ("line", "values"), [({"least": "column"}, {1}), ({"prefer": "column == 3"}, {3})]
)
def test_a_habit_can_choose_the_column(policy, line, values):
    lines = [{"prefer": "new_colors == 1"}, line]
    one = built_in_player(BEARS, rules_of("hollandica"), policy, habits=lines)
    state = late(new_game("hollandica"), "green 2, green 3, white 2, blue 2, blue 5, grey 1")
    match = Match(table_of("hollandica", [one, one]), 1, 2)
    assert state.apply(state.ask(match.bots[0]))
    assert {5 - column for column in state.position["columns"][0, :5] if column >= 0} == values


def test_mistakes_cost_games():
    clumsy = built_in_player(BEARS, rules_of("hollandica"), "heuristic", "clumsy", mistakes=0.3)
    share, error = win_share(table_of("hollandica", [clumsy, "heuristic"]), 400)
    assert 0.02 < share < 0.5 - 5 * error
