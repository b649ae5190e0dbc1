"""`heuristic` and `expert`: strength, tactics, and what they cannot see."""

import random

import numpy as np
import pytest

from rollsim.coach.history import Step
from rollsim.coach.setting import Setting
from rollsim.errors import InputError
from rollsim.games.bears import observer
from rollsim.games.bears.coach.judge import PoolJudge, ranked_moves
from rollsim.games.bears.game import BEARS
from rollsim.games.bears.policies import expert, heuristic
from rollsim.games.bears.policies.deciding import ANY_MOVE
from rollsim.games.bears.policies.weights import DEFAULT_TACTICS, TACTICS
from rollsim.games.bears.rules.position import decode_take
from rollsim.inputs.documents import from_python
from rollsim.inputs.options import resolve
from rollsim.simulation.match import Match, play
from tests.bears import plain
from tests.bears.endgames import Endgame
from tests.bears.setups import (
    VARIANTS,
    give,
    late,
    new_game,
    plain_dice,
    player,
    put,
    table_of,
    take_of,
    win_share,
)


def heuristic_take(state, **tactics):
    memory = heuristic.make_heuristic(state.setup, DEFAULT_TACTICS | tactics)
    return heuristic.choose_by_weights(state.setup, state.position, memory, ANY_MOVE)


@pytest.mark.parametrize(("variant", "least"), [("wuppertal", 0.58), ("hollandica", 0.76)])
def test_heuristic_beats_greedy(variant, least):
    assert win_share(table_of(variant, ["heuristic", "greedy"]), 5000)[0] > least


@pytest.mark.parametrize(
    ("variant", "tactic"),
    [
        ("wuppertal", "points"),
        ("wuppertal", "animals"),
        ("wuppertal", "reroll"),
        ("hollandica", "color_bonus"),
        ("hollandica", "denial"),
    ],
)
def test_switching_a_tactic_off_costs_games(variant, tactic):
    share, error = win_share(
        table_of(variant, [player("heuristic", **{tactic: 0}), "heuristic"]), 2000
    )
    assert share < 0.5 - 2 * error


@pytest.mark.parametrize(
    ("variant", "tactic", "source"),
    [("wuppertal", "animals", observer.ANIMALS), ("hollandica", "color_bonus", observer.BONUS)],
)
def test_leaning_on_a_tactic_earns_more_of_its_points(variant, tactic, source):
    table = table_of(variant, [player("heuristic", **{tactic: 4}), "heuristic"])
    leaning, usual = play(table, 1, 0, 500).details["points"][:2, source]
    assert leaning > 1.05 * usual


def test_high_columns_are_saved_for_colors_with_more_to_come():
    state = new_game("hollandica")
    give(state, 1, "green 1, green 2, green 3, green 4", green=5)
    put(state, "green 1, fish")
    state.position["seat"] = 0
    assert heuristic_take(state, columns=0) == take_of("green 1, fish", green=5)
    assert heuristic_take(state) in [take_of("green 1, fish", green=low) for low in (1, 2)]


def test_a_liking_for_high_colors_shows():
    state = late(new_game("wuppertal"), "blue 1, blue 1, blue 1, blue 1, black 5, black 5")
    assert heuristic_take(state) == take_of("blue 1, blue 1, blue 1, blue 1")
    assert heuristic_take(state, high_colors=2) == take_of("black 5, black 5")


def test_animal_denial_breaks_up_what_the_opponent_needs():
    state = new_game("hollandica")
    give(state, 0, "white 1, hedgehog", white=1)
    give(state, 0, "grey 1, wolf", grey=3)
    give(state, 0, "blue 1, green 1", blue=4, green=5)
    give(state, 1, "green 1, fish", green=5)
    give(state, 1, "blue 1, raven", blue=4)
    # Grey 3 is all that ties the opponent's wolf to a run.
    late(state, "green 3, blue 3, grey 3, wolf, black 1, black 1")
    own, spoiling = take_of("green 3, blue 3"), take_of("green 3, blue 3, grey 3")
    search = expert.make_search(state.setup, 100)

    def advantage(weight):
        tactics = DEFAULT_TACTICS | {"animal_denial": weight}
        search["weights"] = heuristic.make_heuristic(state.setup, tactics)["weights"]
        search["takes"] = 16
        worths = ranked_moves(state, search)
        return worths[spoiling] - worths[own]

    assert advantage(1) > advantage(0)


def test_weights_follow_the_rule_options():
    pool, wolves = "black 1, black 1, wolf, wolf", take_of("wolf, wolf")
    assert heuristic_take(late(new_game("wuppertal"), pool)) == wolves
    assert heuristic_take(late(new_game("wuppertal", animal_points=1), pool)) != wolves
    dear = new_game("wuppertal", color_values={"black": 40})
    assert heuristic_take(late(dear, pool)) != wolves


def test_a_tactic_is_switched_off_by_zero_or_off():
    given = {"denial": from_python("off"), "columns": from_python(0), "points": from_python("2.5")}
    assert resolve(TACTICS, given) == DEFAULT_TACTICS | {"denial": 0, "columns": 0, "points": 2.5}
    with pytest.raises(InputError, match="from 0 to 10"):
        resolve(TACTICS, {"denial": from_python(-1)})


@pytest.mark.parametrize("variant", VARIANTS)
def test_more_budget_is_stronger(variant):
    table = table_of(variant, [player("expert", budget=400), player("expert", budget=1)])
    share, error = win_share(table, 800)
    assert share > 0.5 + 2 * error


ENDGAMES = {
    "wuppertal": (["black", "black", "white", "green"], "wolf, wolf", "blue 1, blue 1", {}, {}),
    "hollandica": (
        ["black", "black", "black", "green"],
        "black 1, black 2",
        "green 1, fish",
        {"black": 3},
        {"green": 4},
    ),
}


@pytest.mark.parametrize(("variant", "deficit"), [("wuppertal", 14), ("hollandica", -2)])
def test_expert_is_near_the_optimum_in_solved_endgames(variant, deficit):
    colors, mine, theirs, my_columns, their_columns = ENDGAMES[variant]
    start = new_game(variant, rounds=1)
    give(start, 0, mine, **my_columns)
    give(start, 1, theirs, **their_columns)
    start.position["totals"][:2] = 50, 50 + deficit
    boards = [
        plain.Board().plus(plain_dice(decode_take(take_of(dice))[0]), columns.items())
        for dice, columns in [(mine, my_columns), (theirs, their_columns)]
    ]
    solved, game = Endgame(start.rules), (*boards, deficit, 0)
    search, chance = expert.make_search(start.setup, expert.BUDGET.default), random.Random(1)
    losses, careless = [], []
    for index in range(120):
        pool = plain.in_order((color, chance.choice(plain.FACES)) for color in colors)
        text = ", ".join(f"{color} {face}" for color, face in pool)
        state = late(start.copy(), text, rolled=index % 2)
        move = expert.choose_by_search(state.setup, state.position, search, ANY_MOVE)
        if state.take_is_due:
            values = {t: solved.after_take(*game, pool, t) for t in solved.takes(boards[0], pool)}
            kinds, columns = decode_take(move)
            chosen = plain.in_order((plain.COLORS[c], 5 - n) for c, n in columns.items())
            value = values[plain_dice(kinds), chosen]
        else:
            values = {d: solved.after_reroll(*game, pool, d) for d in solved.rerolls(pool)}
            value = values[plain_dice(state.kinds(move))]
        losses.append(max(values.values()) - value)
        careless.append(max(values.values()) - np.mean(list(values.values())))
    assert np.mean(losses) < 0.015 < 0.05 < np.mean(careless)


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("policy", ["heuristic", "expert"])
def test_coming_dice_do_not_change_a_move(variant, policy):
    """Two games that differ only in the dice still to come."""
    pool = "green 1, green 2, white 2, white 4, blue 3, raven, grey 4, grey 4, black 3, black 5"
    for rolled in (False, True):
        state = late(new_game(variant, rounds=1), pool, rolled=rolled)
        moves, endings = set(), set()
        for dice_seed in range(6):
            match = Match(table_of(variant, [policy] * 2, rounds=1), dice_seed, 1)
            endings.add(match.play(0, 1, state.position).scores.tobytes())
            moves.add(state.copy().ask(match.bots[0]))
        assert len(moves) == 1 < len(endings)


@pytest.mark.parametrize("rolled", [False, True])
def test_a_shortlist_holds_distinct_legal_moves(rolled):
    pool = "green 1, green 2, fish, white 2, white 4, blue 2, grey 4, grey 4, black 3"
    state = late(new_game("hollandica"), pool, rolled=rolled)
    listed = PoolJudge(Setting(BEARS, state.rules, 2)).shortlist(state)
    assert len({choice.text for choice in listed}) == 6
    assert all(state.is_legal(choice.moves[0]) for choice in listed)
    assert all(("take" if rolled else "reroll") in choice.entry for choice in listed)


def test_rollouts_give_exact_chances():
    # Seat 1 wins only if the re-rolled die lands on 2, and a miss ends the game.
    state = late(new_game("wuppertal", rounds=1), "black 1, black 2", rolled=False)
    state.position["totals"][1], state.position["missed"] = 5, 1 << 1
    starts = [Step.of_move(state, move).after for move in (1 << 24, 0)]
    rollouts = PoolJudge(Setting(BEARS, state.rules, 2)).roll_out(starts, 10_000, "test")
    wins, scores = rollouts.outcomes[..., 0], rollouts.scores[..., 0]
    assert wins[0].mean() == pytest.approx(1 / 6, abs=0.015)
    assert set(scores[0]) == {0, 10}
    assert not wins[1].any()
