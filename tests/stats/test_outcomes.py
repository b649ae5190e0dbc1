"""Estimates from sums, against the same estimates from each game's raw scores."""

from collections import Counter

import numpy as np
import pytest
from scipy import stats

from rollsim.engine.game import Played
from rollsim.runner import groups
from rollsim.runner.groups import Grouping, play_group
from rollsim.runner.outcomes import Outcomes, Row
from rollsim.simulation.match import play
from rollsim.workflows.loading import load_experiment

BEARS = {"game": "rolling-bears", "rules": {"variant": "wuppertal"}}
AMERICA = {"game": "rolling-america"}


def tables_of(game, *seatings):
    experiment = load_experiment(game | {"policies": ["greedy", "random"], "tables": seatings})
    return [cell.table for cell in experiment.cells]


def outcomes_of(tables, games, seed=1, partners=None):
    grouping = Grouping(tables, partners or {}, ())
    sums = [(games, play_group(group, seed, 0, games)) for group in grouping.groups]
    return Outcomes(grouping, sums)


def per_game(table, policy, games):
    played: Played = play(table, 1, 0, games)
    scores, wins = [], []
    for game in range(games):
        seating = table.seatings[game % len(table.seatings)]
        own = [seat for seat, p in enumerate(seating) if table.players[p].name == policy]
        winners = np.flatnonzero(played.utilities[:, game] == played.utilities[:, game].max())
        scores.append([played.scores[seat, game] for seat in own])
        wins.append(np.mean([(seat in winners) / len(winners) for seat in own]))
    return np.array(scores), np.array(wins)


def interval(values):
    return (
        values.mean(),
        *stats.t.interval(0.95, len(values) - 1, values.mean(), stats.sem(values)),
    )


def test_a_mixed_table_matches_the_raw_games():
    tables = tables_of(BEARS, ["greedy", "random", "greedy"])
    found, greedy, random = outcomes_of(tables, 301), Row(0, "greedy"), Row(0, "random")
    scores, wins = per_game(tables[0], "greedy", 301)
    other_scores, _ = per_game(tables[0], "random", 301)
    for estimate, values in [
        (found.estimate(greedy), scores.mean(axis=1)),
        (found.difference(random, greedy), other_scores[:, 0] - scores.mean(axis=1)),
    ]:
        assert (estimate.mean, estimate.low, estimate.high) == pytest.approx(interval(values))
    assert found.estimate(greedy, "win_rate").mean == pytest.approx(wins.mean())
    assert found.spread(greedy) == pytest.approx(scores.std(ddof=1))
    assert found.counts(greedy).tolist() == sorted(Counter(scores.ravel().tolist()).items())


def test_win_rate_differences_match_the_raw_games_and_never_claim_certainty():
    twin = {"name": "twin", "policy": "greedy"}
    given = BEARS | {"policies": ["greedy", twin], "tables": [["greedy", "twin", "greedy"]]}
    table = load_experiment(given).cells[0].table
    gap = outcomes_of([table], 3000).difference(Row(0, "twin"), Row(0, "greedy"), "win_rate")
    raw = per_game(table, "twin", 3000)[1] - per_game(table, "greedy", 3000)[1]
    assert (gap.mean, gap.low, gap.high) == pytest.approx(interval(raw), abs=0.001)
    rout = outcomes_of(tables_of(BEARS, ["greedy", "random", "greedy"]), 50)
    gap = rout.difference(Row(0, "random"), Row(0, "greedy"), "win_rate")
    assert gap.mean == pytest.approx(-0.5)
    assert gap.high > -0.45


def test_identical_seats_do_not_narrow_an_interval():
    found = outcomes_of(tables_of(AMERICA, ["greedy"], ["greedy"] * 9), 200)
    assert found.estimate(Row(1, "greedy")).low == pytest.approx(
        found.estimate(Row(0, "greedy")).low
    )


@pytest.mark.parametrize(
    ("game", "seats", "truth"), [(BEARS, 2, 99.02), (AMERICA, 1, 16.272), (AMERICA, 2, 16.272)]
)
def test_intervals_cover_95_percent_despite_correlated_seats(game, seats, truth):
    tables = tables_of(game, ["greedy"] * seats)
    estimates = [outcomes_of(tables, 40, seed).estimate(Row(0, "greedy")) for seed in range(1500)]
    assert 0.932 < np.mean([each.low <= truth <= each.high for each in estimates]) < 0.968


def test_partners_stay_paired_across_groups(monkeypatch):
    tables = tables_of(AMERICA, ["greedy"], ["random"], ["random"] * 2)
    pair = Row(2, "random"), Row(0, "greedy")
    together = outcomes_of(tables, 100).difference(*pair)
    monkeypatch.setattr(groups, "GROUP_ROWS", 1)
    assert outcomes_of(tables, 100, partners={2: [0]}).difference(*pair) == together
    apart = outcomes_of(tables, 100).difference(*pair)
    assert apart.low < together.low < together.high < apart.high
