"""`expert`'s playouts keep their own boards, so they are checked against the rules."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rollsim.compiled.jit import kernel
from rollsim.games.bears.policies import expert, playouts
from rollsim.games.bears.rules import mechanics, takes
from rollsim.games.bears.rules.position import PASS
from rollsim.games.bears.rules.stepping import legal_sets
from tests.bears import setups
from tests.bears.setups import give, late, new_game, take_of

play_out = kernel(playouts.play_out)
round_is_over, round_score = kernel(mechanics.round_is_over), kernel(mechanics.round_score)
with_highest_columns = kernel(takes.with_highest_columns)


def totals_after(state, move, blocks=1):
    """By seat and playout."""
    search, totals = expert.make_search(state.setup, 1), np.zeros((blocks, 4, 16), np.int32)
    for key, block in enumerate(totals):
        weights, instincts = search["weights"], search["instincts"]
        play_out(state.setup, weights, instincts, state.position, move, key, block)
    return np.hstack(totals)[: state.setup["players"]]


@settings(max_examples=150, deadline=None, derandomize=True)
@given(setups.any_options(), st.integers(2, 4), st.data())
def test_a_round_without_choices_ends_as_the_rules_say(options, players, data):
    """Each board may hold a set, and the pool has room for one more."""
    options |= {"max_reroll": 0, "min_match": 2, "min_run": 2, "must_take": True}
    if options["variant"] == "hollandica":
        # The last set's column is a choice, so all columns are alike.
        options["column_values"] = [5] * 5
        sets = ["green 1, fish", "white 1, hedgehog", "blue 1, blue 2", "grey 3, wolf"]
        pools = ["black 1, bear", "green 2, green 3", "green 4, fish", "blue 4, grey 4"]
    else:
        sets = ["fish, fish", "wolf, wolf, wolf", "blue 1, blue 1", "raven, raven"]
        pools = ["bear, bear", "fish, fish", "green 2, black 3", "black 1, black 1"]
    state = new_game(players=players, **options | {"animal_face": 6})
    for seat, text in enumerate(data.draw(st.permutations(sets))[:players]):
        columns = {text.split()[0]: 5} if options["variant"] == "hollandica" else {}
        give(state, seat, text, **columns)
    pool = data.draw(st.sampled_from(pools))
    late(state, pool, seat=data.draw(st.integers(0, players - 1)), rolled=False)
    found = totals_after(state, 0)
    state.position["rolled"] = True
    while True:
        (take,) = legal_sets(state.setup, state.position) or [PASS]
        state.apply(with_highest_columns(state.setup, state.position, take))
        if round_is_over(state.setup, state.position):
            break
        state.position["rolled"] = True
    scores = [round_score(state.setup, state.position, seat) for seat in range(players)]
    assert (scores == found.T).all()


def test_imagined_dice_are_fair():
    # Two dice of one color match one time in six. Animals score 16 and numbers 10.
    state = late(new_game("wuppertal", round_ends="first_miss"), "black 1, black 2", rolled=False)
    own, other = totals_after(state, state.pool, blocks=2000)
    assert not other.any()
    assert (own == 16).mean() == pytest.approx(1 / 36, abs=0.004)
    assert (own == 10).mean() == pytest.approx(5 / 36, abs=0.008)


def test_the_next_player_rerolls_what_a_take_leaves():
    pool = "green 1, green 1, black 1, black 4"
    state = late(new_game("wuppertal", round_ends="first_miss"), pool)
    own, other = totals_after(state, take_of("green 1, green 1"), blocks=2000)
    assert (own == 2).all()
    assert (other > 0).mean() == pytest.approx(1 / 6, abs=0.008)
