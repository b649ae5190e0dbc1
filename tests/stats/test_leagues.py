"""A round robin's estimates, against each game's raw results."""

from dataclasses import astuple
from itertools import combinations

import numpy as np
import pytest

from rollsim.runner import groups
from rollsim.runner.groups import Grouping, play_group
from rollsim.runner.outcomes import Outcomes, Row
from rollsim.simulation.match import play
from rollsim.stats.intervals import share_of
from rollsim.stats.leagues import League, league_sums
from rollsim.stats.wins import WIN_UNIT, win_shares
from rollsim.workflows.loading import load_experiment
from tests.stats.test_outcomes import AMERICA, BEARS, per_game


def league_of(tables, games, seed=1):
    grouping = Grouping(tables, {n: [0] for n in range(len(tables))}, (), [range(len(tables))])
    sums = [(games, play_group(group, seed, 0, games)) for group in grouping.groups]
    return Outcomes(grouping, sums)


def tables_of(game, policies, players):
    named = [{"name": f"p{n}", "policy": policy} for n, policy in enumerate(policies)]
    keys = {"policies": named, "players": players, "tables": "round-robin"}
    return [cell.table for cell in load_experiment(game | keys).cells]


@pytest.mark.parametrize("most_rows", [64, 3])
@pytest.mark.parametrize(("game", "players"), [(BEARS, 2), (BEARS, 3), (AMERICA, 3)])
def test_a_policys_tables_are_added_up_within_each_game(monkeypatch, game, players, most_rows):
    monkeypatch.setattr(groups, "GROUP_ROWS", most_rows)
    tables, games = tables_of(game, ["random", "greedy", "greedy", "random"], players), 60
    outcomes = league_of(tables, games)
    league = outcomes.leagues[0]
    for name, rate in league.win_rates.items():
        own = [table for table in tables if name in table.title]
        wins = np.rint(6 * sum(per_game(table, name, games)[1] for table in own)).astype(int)
        assert np.allclose(astuple(rate), astuple(share_of(games, wins.sum(), wins @ wins, 18)))
    ahead = []
    for table in (table for table in tables if table.title.startswith("p0 vs p1")):
        for index, utilities in enumerate(play(table, 1, 0, games).utilities.T):
            first, second = (utilities[table.seating(index).index(n)] for n in (0, 1))
            ahead.append((first > second) + (first == second) / 2)
    assert league.ahead("p0", "p1").mean == pytest.approx(np.mean(ahead))
    last, first = per_game(tables[-1], "p3", games)[0], per_game(tables[0], "p0", games)[0]
    gap = outcomes.difference(Row(len(tables) - 1, "p3"), Row(0, "p0"))
    assert gap.mean == pytest.approx((last - first).mean())
    assert gap.margin == pytest.approx(2.001 * (last - first).std(ddof=1) / games**0.5, rel=1e-3)


def test_intervals_cover_the_truth_though_all_tables_share_their_dice():
    """Nine equals, whose luck in a game is the same at all of their tables."""
    names, games = [f"p{n}" for n in range(9)], 40
    random, covered, false_leads = np.random.default_rng(3), [], []
    tables = list(combinations(names, 2))
    for _ in range(300):
        luck = random.integers(0, 10, (9, games))
        utilities = [luck[list(pair)] for pair in combinations(range(9), 2)]
        wins = [win_shares(each.T).T for each in utilities]
        league = League(names, 2, league_sums(tables, wins, utilities, utilities))
        covered += [rate.low <= 0.5 <= rate.high for rate in league.win_rates.values()]
        false_leads.append(len(league.tied_with(next(iter(league.win_rates)))) < 8)
    assert 0.93 < np.mean(covered) < 0.97
    assert np.mean(false_leads) < 0.06


def planted(chances, games, seed=0):
    """Three policies. The first of each pair (a-b, a-c, b-c) wins with its chance."""
    tables = list(combinations("abc", 2))
    won = np.random.default_rng(seed).random((3, games)) < np.array(chances)[:, None]
    utilities = [np.array([each, ~each], np.int64) for each in won]
    wins = [WIN_UNIT * each for each in utilities]
    return League(list("abc"), 2, league_sums(tables, wins, utilities, utilities))


def test_a_circle_is_found_only_beyond_noise():
    assert "".join(planted([0.6, 0.4, 0.6], 2000).circle()) in "abcab"
    assert len(planted([0.6, 0.4, 0.6], 2000).circle()) == 3
    assert not planted([0.6, 0.6, 0.6], 2000).circle()
    assert not any(planted([0.5] * 3, 100, seed).circle() for seed in range(200))
    assert not planted([1, 0, 1], 20).circle()  # too few games


def test_the_very_same_wins_share_a_rank():
    league = league_of(tables_of(AMERICA, ["random", "greedy", "greedy"], 2), 100).leagues[0]
    assert [(name, league.rank(name)) for name in league.win_rates] == [
        ("p1", 1),
        ("p2", 1),
        ("p0", 3),
    ]
    assert league.tied_with("p1") == ["p2"]
