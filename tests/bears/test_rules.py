"""Each published rule, each assumption, and agreement with the plain implementation."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

from rollsim.errors import InputError
from rollsim.games.bears.game import BEARS
from rollsim.games.bears.notation import narration
from rollsim.games.bears.rules.position import decode_take, encode_take
from rollsim.games.bears.rules.stepping import legal_sets
from rollsim.simulation.match import play, records_of_game
from tests.bears import plain
from tests.bears.setups import (
    VARIANTS,
    any_options,
    give,
    late,
    new_game,
    plain_dice,
    player,
    rules_of,
    sets_in,
    table_of,
    take_of,
)

quick = settings(max_examples=70, deadline=None, derandomize=True)
# `optimal` would first try to solve each game, and most of these are too large.
POLICIES = [name for name in BEARS.policies if name != "optimal"]


def rounds_of(variant, games=1, policy="random", players=2):
    table = table_of(variant, [policy] * players)
    return [turns for n in range(games) for turns in records_of_game(table, 3, n)[0]["rounds"]]


def colors_of(dice):
    return [each.split()[0] for each in dice]


def is_set(variant, dice, **options):
    state = late(new_game(variant, **options), dice)
    return plain.in_order(map(plain.die, dice.split(", "))) in sets_in(state)


def is_legal(state, kinds):
    colors = {kind % 5 for kind in kinds if kind < 25 and state.setup["hollandica"]}
    take = encode_take(kinds, {color: color for color in colors})
    return take is not None and state.is_legal(take)


def points(state):
    return [sum(state.round_points(seat)) for seat in range(state.players)]


def test_thirty_fair_dice_each_have_five_numbers_and_an_animal():
    rounds = rounds_of("wuppertal", games=100)
    shown = Counter(die for turns in rounds for turn in turns[:5] for die in turn["roll"])
    assert set(shown) == {f"{color} {face}" for color in plain.COLORS for face in plain.FACES}
    assert shown.total() == 30 * len(rounds)
    assert chisquare(list(shown.values())).pvalue > 0.001


def test_each_color_has_its_animal():
    named = "green fish, white hedgehog, blue raven, grey wolf, black bear"
    state = late(new_game("wuppertal"), named)
    assert set(plain_dice(state.kinds(state.pool))) == {(c, "animal") for c in plain.COLORS}


def test_a_set_comes_from_the_whole_pool():
    takes = [(turn["take"], turn["roll"]) for turn in rounds_of("wuppertal", 1, "greedy")[0][1:5]]
    assert any(set(colors_of(take)) - set(colors_of(roll)) for take, roll in takes)


def test_wuppertal_opens_with_one_color_a_turn():
    turns = rounds_of("wuppertal")[0]
    assert [colors_of(turn["roll"]) for turn in turns[:5]] == [[c] * 6 for c in plain.COLORS]
    assert ["reroll" in turn for turn in turns[:6]] == [False] * 5 + [True]


def test_hollandica_opens_with_six_clutches():
    turns = rounds_of("hollandica")[0]
    assert [colors_of(turn["roll"]) for turn in turns[:6]] == [list(plain.COLORS)] * 6
    assert ["reroll" in turn for turn in turns[:7]] == [False] * 6 + [True]


@pytest.mark.parametrize("variant", VARIANTS)
def test_any_pool_dice_may_be_rerolled_up_to_six(variant):
    pool = "green 1, green 2, green 3, green 4, green 5, green animal, white animal"
    state = late(new_game(variant), pool, rolled=False)
    assert [dice for dice in range(256) if state.is_legal(dice)] == list(range(127))


def test_a_reroll_can_take_away_an_animal_that_an_opponent_wants():
    state = late(new_game("hollandica"), "black 2, black animal", rolled=False)
    assert sets_in(state)
    state.land({25: 4})
    assert not sets_in(state)


@pytest.mark.parametrize(
    ("dice", "wuppertal", "hollandica"),
    [
        ("blue 3, blue 3, blue 3", True, False),
        ("blue 3, green 3, black 3", False, True),
        ("blue 3, green 3, green 3", False, False),
        ("blue 2, green 3, black 4", True, False),
        ("blue 2, green 3, blue 4", False, False),
        ("blue 2, blue 3, blue 4", False, True),
        ("blue 2, green 4", False, False),
        ("blue 5, green 1", False, False),
        ("blue 5, blue 1", False, False),
        ("grey animal, grey animal", True, False),
        ("grey animal, blue animal", False, False),
        ("grey 2, grey animal", False, True),
        ("grey 2, grey 3, grey animal", False, True),
        ("grey 2, grey 4, grey animal", False, True),
        ("grey 1, grey 4, grey animal", False, False),
        ("grey 2, grey 3, blue animal", False, False),
        ("grey 2, blue 2, blue animal", False, False),
        ("grey 1, grey 4, grey animal, grey animal", False, False),
        ("grey 1, grey 2, grey 3, grey 4, grey 5, grey animal", False, False),
        ("grey 1", False, False),
    ],
)
def test_what_makes_a_set(dice, wuppertal, hollandica):
    assert (is_set("wuppertal", dice), is_set("hollandica", dice)) == (wuppertal, hollandica)


def test_min_set_counts_every_die():
    assert is_set("hollandica", "grey 2, grey 3, grey animal", min_set=3)
    assert not is_set("hollandica", "grey 2, grey animal", min_set=3)
    assert not is_set("wuppertal", "grey animal, grey animal", min_set=3)
    assert is_set("wuppertal", "grey animal", min_set=1)
    assert not is_set("hollandica", "grey animal", min_set=1)


def test_no_second_animal_of_a_kind_in_hollandica():
    state = new_game("hollandica")
    give(state, 0, "grey 1, grey animal", grey=1)
    assert sets_in(late(state.copy(), "grey 4, grey animal", seat=1))
    assert not sets_in(late(state, "grey 4, grey animal", seat=0))


def test_wuppertal_scores_by_color_with_no_bonus():
    state = new_game("wuppertal")
    give(state, 0, ", ".join(["blue 1"] * 5))
    give(state, 1, "green 1, white 2, blue 3, grey 4, black 5")
    assert points(state) == [5 * 3, 1 + 2 + 3 + 4 + 5]


def test_hollandica_scores_by_the_chosen_column():
    state = new_game("hollandica")
    give(state, 0, "green 1, black 1", green=5, black=2)
    give(state, 0, "green 3, green 4")
    give(state, 1, "green 1, green 2", green=1)
    assert points(state) == [3 * 5 + 2, 2]
    late(state, "blue 1, blue 2")
    legal = [
        value for value in range(1, 6) if state.is_legal(take_of("blue 1, blue 2", blue=value))
    ]
    assert legal == [1, 3, 4]


@pytest.mark.parametrize(("second", "bonus"), [(1, 0), (2, 10), (3, 20), (4, 30)])
def test_color_bonus(second, bonus):
    state = new_game("hollandica", min_set=1)
    give(state, 0, "white 1, white 2", white=1)
    give(state, 0, ", ".join(f"white {n + 1}" for n in range(second)))
    assert state.round_points(0) == (2 + second, bonus, 0)


def test_a_wild_earns_neither_column_nor_bonus():
    state = new_game("hollandica")
    give(state, 0, "white 1, white 2, white 3, white animal", white=2)
    assert state.round_points(0) == (6, 0, 10)


def test_most_animals_of_one_kind_score_eight_each_and_others_nothing():
    state = new_game("wuppertal")
    for seat, dice in [(0, "bear, bear"), (0, "bear, bear"), (0, "fish, fish")]:
        give(state, seat, dice)
    for dice in ["wolf, wolf, wolf", "raven, raven, raven"]:
        give(state, 1, dice)
    assert points(state) == [32, 0]


def test_most_kinds_of_animal_score_ten_each_and_others_nothing():
    state = new_game("hollandica")
    give(state, 0, "green 1, fish", green=1)
    give(state, 0, "grey 1, wolf", grey=2)
    give(state, 1, "black 1, bear", black=1)
    assert [state.round_points(seat)[2] for seat in (0, 1)] == [20, 0]


@pytest.mark.parametrize(("tie", "expected"), [("all", [24, 24, 0]), ("none", [0, 0, 0])])
def test_animal_ties(tie, expected):
    state = new_game("wuppertal", 3, animal_tie=tie)
    for seat, dice in enumerate(["bear, bear, bear", "wolf, wolf, wolf", "fish, fish"]):
        give(state, seat, dice)
    assert points(state) == expected


def test_round_scores_add_up_and_the_start_moves_on():
    state = new_game("wuppertal", 3)
    for seat, dice in [(1, "black 1, black 1"), (1, "blue 1, blue 1")]:
        give(state, seat, dice)
        late(state, "", rolled=False).finish_round()
    assert (state.totals, points(state), state.seat) == ([0, 16, 0], [0, 0, 0], 2)


def test_the_position_bonus_goes_by_the_order_of_first_moves():
    assert rules_of("wuppertal", position_bonus=[0, 7])["position_bonus"] == [0, 7, 0, 0]
    state = new_game("wuppertal", 3, position_bonus=[1, 20, 300, 1000])
    late(state, "", rolled=False).finish_round()
    assert state.totals == [1, 20, 300]
    late(state, "", rolled=False).finish_round()
    assert state.totals == [1 + 300, 20 + 1, 300 + 20]


@quick
@given(any_options(), st.lists(st.sampled_from(POLICIES), min_size=2, max_size=4))
def test_games_agree_with_the_plain_rules(options, policies):
    """The plain side also checks that all thirty dice are somewhere, and that the round ends."""
    seats = [player(name, budget=20) if name == "expert" else name for name in policies]
    table = table_of(seats=seats, **options)
    record = records_of_game(table, 1, 7)[0]
    rounds = narration.replay_of(table, record).rounds

    def visit(index, turn, board, pool, *_taken):
        listed = sets_in(rounds[index][turn].before)
        assert Counter(listed) == Counter(plain.legal_sets(table.rules, board, pool))

    totals = plain.follow_game(table.rules, len(seats), record["rounds"], visit)
    assert play(table, 1, 7, 8).scores[:, 0].tolist() == totals == record["scores"]


@quick
@given(
    any_options(),
    st.lists(st.integers(0, 5), min_size=30, max_size=30),
    st.randoms(use_true_random=True),
)
def test_the_legality_check_agrees_with_the_plain_rules(options, faces, chance):
    state = new_game(**options)
    state.land(dict(enumerate(faces)))
    pool = state.kinds(state.pool)
    table = state.rules, plain.Board(), plain_dice(pool, state.setup)
    assert set(sets_in(state)) == plain.legal_sets(*table)
    for kinds in (decode_take(take)[0] for take in legal_sets(state.setup, state.position)):
        assert is_legal(state, kinds)
    for _ in range(150):
        start = chance.choice(pool)
        near = [k for k in pool if k % 5 == start % 5 or abs(k // 5 - start // 5) <= 1]
        kinds = chance.sample(near, min(chance.randint(1, 4), len(near)))
        assert is_legal(state, kinds) == plain.may_take(*table, plain_dice(kinds, state.setup))


@pytest.mark.parametrize(
    ("variant", "options", "words"),
    [
        ("wuppertal", {"color_bonus": {4: 1}}, "'color_bonus' belongs to Hollandica"),
        ("wuppertal", {"column_values": [1] * 5}, "'column_values' belongs to Hollandica"),
        ("hollandica", {"color_values": {"grey": 1}}, "'color_values' belongs to Wuppertal"),
        ("hollandica", {"column_values": [1, 2]}, "five values"),
        ("hollandica", {"color_bonus": {7: 1}}, "'7'"),
        ("wuppertal", {"color_values": {"gren": 1}}, "green"),
        ("wupertal", {}, "wuppertal"),
        ("wuppertal", {"min_set": 4}, "from 1 to 3"),
    ],
)
def test_bad_options_are_named(variant, options, words):
    with pytest.raises(InputError, match=words):
        rules_of(variant, **options)


def test_notes_tell_published_from_assumed():
    notes = BEARS.rulebook.notes(rules_of("hollandica", max_reroll=3, min_set=2))
    standing = {note.option: note.standing for note in notes}
    assert standing["animal_points"] == standing["color_bonus"] == "published"
    assert (standing["max_reroll"], standing["min_set"]) == ("changed", "assumed")
    assert "color_values" not in standing
    assert any(not note.option and note.standing == "assumed" for note in notes)


def test_no_move_is_legal_while_chance_is_to_move():
    assert not new_game("wuppertal").is_legal(0)
    state = late(new_game("wuppertal"), "green 1, green 1, blue 4")
    state.position["rolled"] = False
    assert state.apply(state.pool)
    assert not state.is_legal(0)
