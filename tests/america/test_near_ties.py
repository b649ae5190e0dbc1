"""Copies of `heuristic` or `expert` at a table get the same dice, and must not play one game."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from rollsim.engine.table import Table
from rollsim.games.america.notation.recording import log_of
from rollsim.games.america.rules.options import JAPAN_OPTIONS
from rollsim.inputs.options import resolve
from rollsim.simulation.match import matches, play
from tests.america.policy_bench import AMERICA, player_with
from tests.running import experiment_file

WASTE = {"habits": [{"prefer": "guard", "when": "dice_left == 48"}]}
JAPAN = resolve(JAPAN_OPTIONS, {})


def table_of(*seats, rules=AMERICA):
    return Table("rolling-america", rules, seats)


@pytest.mark.parametrize("policy", ["heuristic", "expert"])
@pytest.mark.parametrize(
    ("rules", "params"),
    [
        (AMERICA, {}),
        (JAPAN, {}),
        (AMERICA, {"guard_when": "stuck"}),
        (AMERICA, {"habits": [{"avoid": "power"}, {"prefer": "neighbors >= 4"}]}),
    ],
)
def test_copies_make_different_moves(policy, rules, params):
    player = player_with(policy, rules, **params)
    first, second = matches(table_of(player, player, rules=rules), 0)
    assert sum(log_of(first, game) == log_of(second, game) for game in range(20)) <= 4


@pytest.mark.parametrize(("policy", "games"), [("heuristic", 20_000), ("expert", 1500)])
def test_blunders_lose_among_copies(policy, games):
    sound = player_with(policy, AMERICA)
    rivals = play(table_of(sound, sound, sound), 0, 0, games).utilities
    for params in WASTE, {"mistakes": 0.02}:
        unsound = replace(player_with(policy, AMERICA, **params), name="unsound")
        *_, fourth = matches(table_of(sound, sound, sound, unsound), 0)
        utilities = np.vstack([rivals, fourth.play(0, games).utilities])
        is_best = utilities == utilities.max(axis=0)
        assert (is_best[3] / is_best.sum(axis=0)).mean() < 0.245


@pytest.mark.parametrize(("policy", "games"), [("heuristic", 20_000), ("expert", 1500)])
def test_breaking_ties_by_chance_costs_little(policy, games):
    player = player_with(policy, AMERICA)
    seated = play(table_of(player, player), 0, 0, games).scores
    cost = seated.mean(axis=0) - play(table_of(player), 0, 0, games).scores[0]
    assert cost.mean() - cost.std() / games**0.5 < 0.05


def test_a_question_finds_that_a_wasted_guard_loses(cli, no_pictures):
    question = {"ask": "Waste one?", "when": "dice_left == 48", "options": {"waste": "guard"}}
    settings = {"game": "rolling-america", "players": 4, "policies": ["heuristic"], "games": 4000}
    cli("run", experiment_file(**settings, questions=[question]), "--out", "out")
    # Each row is what the player's own move gains over the first option.
    assert (pd.read_csv("out/questions.csv").iloc[:, -2] > 0).all()


def test_records_replay_and_kept_games_are_the_games_played(cli, no_pictures):
    settings = {"game": "rolling-america", "policies": ["heuristic", "expert"], "games": 6}
    settings |= {"players": 3, "keep": {"games": "all"}}
    cli("run", experiment_file(**settings, records=6), "--out", "kept")
    cli("run", experiment_file(**settings), "--out", "bare")
    records = [json.loads(line) for line in Path("kept/records.jsonl").read_text().splitlines()]
    assert [each["score"] for each in records] == list(pd.read_parquet("kept/games.parquet").score)
    replayed = cli("replay", "bare", "6", "--cell", "2", "--json").stdout.splitlines()
    assert [json.loads(line) for line in replayed] == records[-3:]
