"""The rounds of a game file, whatever steps begin and end them."""

from pathlib import Path

import pytest

import rollsim

# Round n opens with a roll worth 10 n. Only round 2 has a decision, which is worth 1.
OPENERS = """
from rollsim.authoring import CHANCE, OVER, GameSpec, option

def start(rules, position):
    position.round = 0 if rules.roll_counts else 1

def to_move(rules, position):
    return 0 if position.deciding else OVER if position.rolls == 4 else CHANCE

def legal_moves(rules, position, moves):
    moves.append(0)

def apply(rules, position, move):
    position.total, position.deciding = position.total + 1, False
    position.round += not rules.roll_counts

def roll(rules, position, dice):
    position.rolls += 1
    position.total, position.deciding = position.total + 10 * position.rolls, position.rolls == 2
    position.round += rules.roll_counts or not position.deciding

def score(rules, position, seat):
    return position.total

def round(rules, position):
    return position.round

GAME = GameSpec(
    "Openers", players=1, position={"round": 0, "rolls": 0, "total": 0, "deciding": False},
    options={"roll_counts": option(False, "a round's roll counts it, not the step before")},
    start=start, to_move=to_move, roll=roll, legal_moves=legal_moves, apply=apply, score=score,
    facts=[round],
)
"""


@pytest.mark.parametrize("roll_counts", [False, True])
def test_a_roll_that_opens_a_round_scores_in_it_and_every_round_has_a_row(here, roll_counts):
    Path("openers.py").write_text(OPENERS)
    experiment = {"game": "openers.py", "policies": "random", "keep": {"rounds": "all"}}
    rounds = rollsim.simulate(experiment | {"rules": {"roll_counts": roll_counts}}, games=3).rounds
    assert (
        rounds[["round", "points"]].to_numpy().tolist() == [[1, 10], [2, 21], [3, 30], [4, 40]] * 3
    )
