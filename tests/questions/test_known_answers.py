"""Questions whose answers are known some other way."""

from itertools import product

import numpy as np
import pytest

from rollsim.analyses.questions.analysis import QuestionsAnalysis
from rollsim.analyses.questions.answers import Answer, Asked, question_sums
from rollsim.engine.totals import add_totals
from rollsim.simulation.match import play
from rollsim.stats.wins import win_shares
from rollsim.workflows.loading import load_experiment
from tests.authoring.exact_pig import first_seat_wins, holding_at, solve
from tests.authoring.pig import PIG

AMERICA = {"game": "rolling-america"}
BEARS = {"game": "rolling-bears", "rules": {"variant": "hollandica"}}
HOLD_OR_ROLL = {"roll": "not hold", "hold": "hold"}


def asked(experiment, when, options, **more):
    question = {"ask": "?", "when": when, "options": options} | more
    loaded = load_experiment(experiment | {"questions": [question]})
    return Asked(loaded.cells[0].table, loaded.asked(QuestionsAnalysis)[0].questions[0])


def answer(question, games, seed=1):
    return Answer(question, question_sums(question, seed, 0, games))


def within(estimate, exact):
    return abs(estimate.mean - exact) < 1.75 * estimate.margin


@pytest.mark.parametrize("policy", ["greedy", "heuristic", "expert", "playbook"])
def test_a_guard_against_an_x_on_the_last_die_is_exactly_one(policy):
    # With guards to spare, and no other powers, there is always one left for the last die.
    rules = {"guards": 60, "dupes": 0, "color_changes": 0}
    params = {} if policy == "greedy" else {"habits": [{"avoid": "guard"}]}
    params |= {"allow_mismatch": True} if policy == "expert" else {}
    experiment = AMERICA | {"rules": rules, "policies": {"policy": policy, "params": params}}
    found = answer(asked(experiment, "dice_left == 1", {"guard": "guard", "x": "cross"}), 300)
    assert found.once.samples > 50
    assert found.once.difference(1, 0).mean == 1
    assert found.once.difference(1, 0).margin < 0.05


@pytest.mark.parametrize(
    ("experiment", "one", "other"),
    [
        (AMERICA | {"policies": "heuristic"}, "neighbors < 4", "neighbors <= 3"),
        (AMERICA | {"policies": "random"}, "dupe", "dupe == 1"),
        (BEARS | {"policies": "heuristic"}, "size == 2", "1 < size < 3"),
    ],
)
def test_two_equal_options_give_exactly_zero(experiment, one, other):
    found = answer(asked(experiment, "round == 2", {"a": one, "b": other}), 60)
    assert found.once.difference(1, 0).mean == found.habit.difference(1, 0).mean == 0
    assert found.habit.apart[0, 1] == 0 < found.habit.apart[0, 2]


def test_a_habit_is_what_a_separate_experiment_finds():
    # Until the sheet fills up, the wild die has a move that meets each of these.
    options = {"hub": "neighbors > 3 and not power", "edge": "neighbors < 4 and not power"}
    when = "wild and round == 1"
    found = answer(asked(AMERICA | {"policies": "heuristic"}, when, options), 2000)
    policies = [
        {
            "name": name,
            "policy": "heuristic",
            "params": {"habits": {"prefer": f"{when} and {text}"}},
        }
        for name, text in options.items()
    ]
    cells = load_experiment(AMERICA | {"policies": [*policies, "heuristic"]}).cells
    hub, edge, own = (play(cell.table, 1, 0, 2000).scores.mean() for cell in cells)
    assert found.habit.difference(1, 0).mean == pytest.approx(edge - hub)
    assert found.habit.difference(2, 0).mean == pytest.approx(own - hub)


@pytest.mark.parametrize("game", [AMERICA, BEARS], ids=["america", "bears"])
def test_a_habit_at_a_table_is_a_share_of_wins(game):
    option = "not power" if game is AMERICA else "animals == 0"

    def table(**params):
        policies = [{"policy": "heuristic", "params": params}, "greedy", "heuristic"]
        policies[0]["name"] = "me"
        return game | {"policies": policies, "tables": [["me", "greedy", "heuristic"]]}

    def wins(experiment):
        seated = load_experiment(experiment).cells[0].table
        shares = win_shares(play(seated, 1, 0, 300).utilities.T) / 720_720
        return shares[seated.seatings[np.arange(300) % len(seated.seatings)] == 0].mean()

    found = answer(asked(table(), "round == 3", {"only": option}), 300)
    apart = wins(table()) - wins(table(habits={"prefer": f"round == 3 and {option}"}))
    assert found.asked.metric == "win_rate"
    assert found.habit.difference(1, 0).mean == pytest.approx(apart, abs=0.01)
    assert apart > 0.02


def test_an_option_that_ranks_acts_only_where_its_condition_can_be_met():
    options = {"most": {"prefer": "cross", "most": "neighbors"}, "any": [{"least": "options_lost"}]}
    plain = {"guards": 0, "dupes": 0, "color_changes": 0}
    found = answer(
        asked(AMERICA | {"policies": "greedy", "rules": plain}, "round > 2", options), 500
    )
    lines = [{"most": "neighbors", "when": "stuck and round > 2"}]
    # Where greedy's own X has the most neighbors it stays, and otherwise the first such is taken.
    policies = [
        {"policy": "playbook", "params": {"habits": [*lines, {"least": "options_lost"}]}},
        "greedy",
    ]
    cells = load_experiment(AMERICA | {"policies": policies, "rules": plain}).cells
    book, greedy = (play(cell.table, 1, 0, 500).scores.mean() for cell in cells)
    assert found.habit.difference(2, 1).mean == 0
    assert found.habit.difference(0, 2).mean == pytest.approx(book - greedy, abs=0.05)
    assert book > greedy + 0.15


def pig(target, points):
    policy = {"policy": "hold_at", "params": {"points": points}}
    return {"game": str(PIG), "rules": {"target": target}, "policies": policy}


def exact_once(target, points, total):
    """The mean gain of holding over rolling at a turn total, weighted by how often it is met."""
    player = holding_at(points)
    by_move, gain, visits = solve(target, player, player)[0], 0, 0
    waiting = {(0, 0, 0): 1.0}  # the chance of each (mover's bank, other bank, turn total)
    while sum(waiting.values()) > 1e-9:
        following = {}
        for (own, other, turn), chance in waiting.items():
            if turn == total:
                gain += chance * (by_move[own, other, turn, 1] - by_move[own, other, turn, 0])
                visits += chance
            rolls = [
                (own, other, turn + face) for face in range(2, 7) if own + turn + face < target
            ]
            ends = [(other, own + turn, 0)] * 6 if player(turn) else [(other, own, 0), *rolls]
            for end in ends:
                following[end] = following.get(end, 0) + chance / 6
        waiting = following
    return gain / visits, visits / 2


def test_answers_in_pig_agree_with_dynamic_programming():
    found = answer(asked(pig(30, 12), "turn_total == 6", HOLD_OR_ROLL), 100_000)
    gain, visits = exact_once(30, 12, 6)
    assert within(found.once.difference(1, 0), gain)
    assert found.once.samples / 100_000 == pytest.approx(visits, rel=0.02)
    usual, timid = holding_at(12), lambda total: float(total >= 12 or total == 6)
    in_both_seats = (first_seat_wins(30, timid, usual) + 1 - first_seat_wins(30, usual, timid)) / 2
    assert within(found.habit.difference(1, 0), in_both_seats - 0.5)
    assert found.once.difference(1, 0).margin < abs(gain) / 5


def test_intervals_cover_although_the_forks_of_a_game_are_related():
    # Holding at once, at every turn's start: each game has several forks that end alike.
    question, (exact, _) = asked(pig(40, 8), "turn_total == 0", HOLD_OR_ROLL), exact_once(40, 8, 0)
    found = [answer(question, 300, seed).once for seed in range(600)]
    estimates = [each.difference(1, 0) for each in found]
    assert np.mean([each.low < exact < each.high for each in estimates]) == pytest.approx(
        0.95, abs=0.025
    )
    assert found[0].samples > 4 * found[0].moments.games


def test_intervals_cover_where_the_winner_rarely_changes():
    # Far behind, the choice seldom matters: most runs see only a few games turn on it.
    target, points, when = 30, 12, "banked == 0 and opponent_banked > 23 and turn_total == 2"
    question = asked(pig(target, points), when, HOLD_OR_ROLL)
    exact = answer(question, 4_000_000, seed=0).once.difference(1, 0).mean
    estimates = [answer(question, 4000, seed).once.difference(1, 0) for seed in range(1, 200)]
    told = [each for each in estimates if not np.isnan(each.margin)]
    assert min(each.margin for each in told) > 0
    assert np.mean([each.low < exact < each.high for each in told]) > 0.92


def test_a_habit_that_acts_in_a_handful_of_games_gets_no_verdict():
    when = "dice_left == 48 and number == 6 and wild"
    options = {"a": "state == ME and not power", "b": "state == WA and not power"}
    found = answer(asked(AMERICA | {"policies": "greedy"}, when, options), 500)
    assert 0 < found.once.samples < 30
    assert np.isnan(found.once.difference(1, 0).margin)
    assert found.habit.difference(1, 0).sign == 0


def test_groups_add_up_and_a_split_run_changes_nothing():
    experiment = AMERICA | {
        "policies": {"policy": "heuristic", "params": {"mistakes": 0.1}},
        "players": 3,
    }
    question = asked(
        experiment, "number == 6", {"a": "dupe", "b": "not dupe"}, by=["round", "color"]
    )
    whole, parts = answer(question, 90), {}
    for start, stop in (0, 1), (1, 32), (32, 90):
        add_totals(parts, question_sums(question, 1, start, stop))
    assert repr(list(Answer(question, parts).rows())) == repr(list(whole.rows()))
    groups = whole.groups.values()
    assert sum(each.samples for each in groups) == whole.once.samples
    gain = sum(each.samples * each.difference(1, 0).mean for each in groups)
    assert gain == pytest.approx(whole.once.samples * whole.once.difference(1, 0).mean)
    colors = (*question.table.rules["map"].colors, "wild")
    labels = {f"round={number}, color={color}" for number, color in product(range(1, 9), colors)}
    assert set(map(whole.label_of, whole.groups)) <= labels
