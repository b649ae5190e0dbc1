"""`random` and `greedy` against their definitions, and the sums that a run keeps."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from scipy.stats import chisquare

from rollsim.compiled.structs import new_struct
from rollsim.engine.game import PLACE_WINS
from rollsim.engine.protocol import NO_MEMORY
from rollsim.engine.totals import add_totals
from rollsim.games.bears import observer
from rollsim.games.bears.policies import baselines
from rollsim.games.bears.rules.position import WITHOUT_COLUMNS
from rollsim.simulation.match import matches, play, records_of_game
from rollsim.stats.fairness import place_shares
from tests.bears import plain
from tests.bears.setups import VARIANTS, any_options, late, new_game, sets_in, table_of

# From an independent simulator in C: mean total, its standard deviation, and turns in a round.
REFERENCE = {
    ("wuppertal", 2, "random"): (89.67, 11.68, 13.65),
    ("wuppertal", 3, "random"): (92.04, 13.01, 14.52),
    ("wuppertal", 4, "random"): (93.44, 13.82, 15.14),
    ("wuppertal", 2, "greedy"): (99.02, 12.63, 10.15),
    ("wuppertal", 3, "greedy"): (99.75, 14.35, 10.48),
    ("wuppertal", 4, "greedy"): (100.19, 14.92, 10.67),
    ("hollandica", 2, "random"): (123.70, 21.31, 14.55),
    ("hollandica", 3, "random"): (109.32, 19.73, 15.30),
    ("hollandica", 4, "random"): (105.24, 18.69, 15.86),
    ("hollandica", 2, "greedy"): (184.03, 24.99, 11.45),
    ("hollandica", 3, "greedy"): (171.32, 24.98, 11.75),
    ("hollandica", 4, "greedy"): (166.59, 25.49, 12.03),
}


@pytest.mark.parametrize(("variant", "players", "policy"), REFERENCE)
def test_reference_figures(variant, players, policy):
    mean, sd, turns = REFERENCE[variant, players, policy]
    games = 30_000 // players
    played = play(table_of(variant, [policy] * players), 2, 0, games)
    error = played.scores.mean(axis=0).std() / games**0.5
    assert played.scores.mean() == pytest.approx(mean, abs=3.5 * error + 0.05)
    assert played.scores.std() == pytest.approx(sd, rel=0.015)
    assert played.details["turns"][0] / games / players == pytest.approx(turns, abs=0.04)


def choices(policy, state, times):
    memory = new_struct(NO_MEMORY)
    return [policy(state.setup, state.position, memory) for _ in range(times)]


@pytest.mark.parametrize("variant", VARIANTS)
def test_random_takes_each_distinct_set_equally_often(variant):
    pool = "green 1, green 1, green 2, green 3, fish, white 2, blue 2, blue 3, grey 4, black 1"
    state = late(new_game(variant), pool)
    seen = Counter(
        take & WITHOUT_COLUMNS for take in choices(baselines.choose_randomly, state, 3000)
    )
    assert len(seen) == len(sets_in(state))
    assert chisquare(list(seen.values())).pvalue > 0.001


def test_greedy_breaks_ties_evenly():
    pool = "black 1, black 3, grey 2, grey 4, green animal, blue 5, blue 5, blue 5"
    state = late(new_game("wuppertal", color_values={"blue": 0}), pool)
    # Black and grey make three runs worth 9, and black 3, grey 4, blue 5 is a fourth.
    seen = Counter(choices(baselines.choose_greedily, state, 2000))
    assert len(seen) == 4
    assert chisquare(list(seen.values())).pvalue > 0.001


@settings(max_examples=25, deadline=None, derandomize=True)
@given(any_options())
def test_greedy_takes_the_most_points(options):
    table = table_of(seats=["greedy"] * 2, **options)
    rules = table.rules

    def columns_for(board, dice):
        colors = plain.new_colors(rules, board, dice)
        return dict(zip(colors, plain.free_columns(rules, board), strict=False)) if colors else {}

    def worth(board, dice):
        after = board.plus(dice, columns_for(board, dice).items())
        return plain.number_points(rules, after) + plain.herd(rules, after) * rules["animal_points"]

    def visit(_turn, board, pool, taken, columns):
        sets = plain.legal_sets(rules, board, pool)
        assert bool(taken) == bool(sets)
        assert worth(board, taken) == max(worth(board, dice) for dice in sets or [()])
        assert columns == columns_for(board, taken)

    plain.follow_round(rules, 2, 0, records_of_game(table, 4, 0)[0]["rounds"][0], visit)


def test_results_do_not_depend_on_how_games_are_split():
    table = table_of("hollandica", ["greedy", "random", "heuristic"])
    whole, details = play(table, 9, 0, 40), {}
    parts = [play(table, 9, start, stop) for start, stop in [(0, 1), (1, 17), (17, 40)]]
    for part in parts:
        add_totals(details, part.details)
    assert np.array_equal(whole.scores, np.hstack([part.scores for part in parts]))
    assert all(np.array_equal(details[name], whole.details[name]) for name in whole.details)


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_table_meets_the_same_opening_rolls(variant):
    def openings(seats):
        rounds = records_of_game(table_of(variant, seats), 6, 11)[0]["rounds"]
        return [[turn["roll"] for turn in turns[:5]] for turns in rounds[:2]]

    first, second = openings(["random"] * 2)
    assert [first, second] == openings(["greedy", "random", "greedy"])
    assert first != second


@pytest.mark.parametrize("variant", VARIANTS)
def test_facts_and_details_agree_with_the_records(variant):
    table, games = table_of(variant, ["greedy", "random", "random"]), 4
    kept = observer.counting_rounds(table, games)
    details, counts = next(matches(table, 8)).play(0, games, sums=kept).details, kept[1]
    points = counts[..., : len(observer.SOURCES)]
    wins = np.zeros(3)
    for game in range(games):
        record = records_of_game(table, 8, game)[0]
        assert record["seats"] == [table.players[n].name for n in table.seating(game)]
        for index, turns in enumerate(record["rounds"]):
            choices = np.zeros(3)

            def visit(turn, board, pool, *_taken, choices=choices, index=index):
                choices[(index + turn) % 3] += len(plain.legal_sets(table.rules, board, pool)) > 1

            scores = np.array(plain.follow_round(table.rules, 3, index, turns, visit))
            assert np.array_equal(points[game, index].sum(axis=1), scores)
            assert np.array_equal(counts[game, index, :, observer.CHOICES], choices)
            assert counts[game, index, :, observer.TURNS].sum() == len(turns)
            wins += np.roll(scores == scores.max(), -index) / (scores == scores.max()).sum()
    shares = place_shares(games, details[PLACE_WINS], 1)
    assert [share.mean for share in shares] == pytest.approx(wins / wins.sum())
    greedy_points = points.sum(axis=1)[table.seatings[np.arange(games) % 3] == 0].sum(axis=0)
    assert np.array_equal(details["points"][0], greedy_points)


def test_intervals_by_order_of_play_cover_the_truth():
    table = table_of("wuppertal", ["greedy"] * 2)

    def first_share(start, games):
        details = play(table, 3, start, start + games).details
        return place_shares(games, details[PLACE_WINS], 1)[0]

    shares = [first_share(start, 100) for start in range(0, 60_000, 100)]
    truth = np.mean([share.mean for share in shares])
    assert 0.925 < np.mean([share.low <= truth <= share.high for share in shares]) < 0.975
