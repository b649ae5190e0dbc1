"""Whatever saves time must not change a move."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from rollsim.engine.loop import INTERLEAVED
from rollsim.engine.protocol import NO_MOVE
from rollsim.engine.totals import add_totals
from tests.america.policy_bench import Seated

UTILITIES = """
from tests.america.policy_bench import Seated
names = "random", "greedy", "heuristic", "expert"
utilities = [Seated(name).match.play(0, 200).utilities.tolist() for name in names]
"""


@pytest.mark.parametrize("policy", ["random", "greedy"])
def test_interleaved_games_end_as_they_do_one_by_one(policy):
    match, games = Seated(policy).match, range(5, 5 + 2 * INTERLEAVED + 3)
    together, scores, details = match.play(games.start, games.stop), [], {}
    assert match.struct["sitting"] == 1  # it did not fail, and start again
    for game in games:
        add_totals(details, match.play(game, game + 1).details)
        list(match.steps(game))
        scores.append(match.latest.score(0))
    assert together.scores.tolist() == [scores]
    np.testing.assert_equal(together.details, details)


def test_heuristic_keeps_a_second_move_only_for_the_position_that_it_expected():
    seated, fresh = Seated("heuristic"), Seated("heuristic").bot
    for game in range(10):
        for state, move in seated.match.steps(game):
            if move == NO_MOVE:
                continue
            fresh.memory["expected"]["die"] = 0
            assert state.ask(fresh) == move
            branch = state.copy()
            branch.apply(branch.legal_moves()[-1])
            if branch.to_move == 0:
                fresh.memory["expected"]["die"] = 0
                assert branch.ask(seated.bot) == branch.ask(fresh)


def test_a_processor_with_no_extensions_makes_the_same_moves():
    here = {}
    exec(UTILITIES, here)
    plain = subprocess.check_output(
        [sys.executable, "-c", UTILITIES + "print(utilities)"],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"NUMBA_CPU_NAME": "generic"},
    )
    assert json.loads(plain) == here["utilities"]
