"""Every game's chance can be drawn, listed with its odds, or given."""

from collections import Counter
from itertools import product

import pytest

from rollsim.engine.protocol import CHANCE
from rollsim.simulation.match import matches
from rollsim.workflows.loading import load_experiment
from tests.authoring.throws import throws_file

# A six adds a die of four sides.
ROLL = "position.face = dice.roll(6)"
EXPLODING = ROLL, f"{ROLL}\n    if position.face == 6:\n        position.face += dice.roll(4)"


def opening(game, **rules):
    table = load_experiment({"game": game, "rules": rules, "policies": "random"}).cells[0].table
    state = next(matches(table, 1)).latest
    assert state.to_move == CHANCE
    return state


def test_a_later_die_may_depend_on_an_earlier_one(here):
    throws = list(opening(throws_file(*EXPLODING)).throws())
    expected = [([n], 1 / 6, n) for n in range(1, 6)] + [
        ([6, n], 1 / 24, 6 + n) for n in (1, 2, 3, 4)
    ]
    assert [(faces, p, after.position["own"]["face"]) for faces, p, after in throws] == expected


@pytest.mark.parametrize(
    ("faces", "cause"),
    [
        ([7], "cannot show 7"),
        ([0], "cannot show 0"),
        ([6, 5], "4 sides"),
        ([6], "more"),
        ([1, 1], "fewer"),
    ],
)
def test_faces_that_cannot_fall_are_refused_and_change_nothing(here, faces, cause):
    state = opening(throws_file(*EXPLODING))
    before = state.position.tobytes()
    with pytest.raises(ValueError, match=cause):
        state.roll_given(faces)
    assert state.position.tobytes() == before


def test_the_faces_of_a_drawn_roll_give_the_same_position(here):
    start = opening(throws_file(*EXPLODING))
    for index in range(40):
        drawn, noted, given = start.copy(), start.copy(), start.copy()
        drawn.roll(5, index)
        given.roll_given(noted.roll_noting(5, index))
        assert drawn.position == noted.position == given.position


def test_america_lists_each_pair_of_colors_and_numbers_once():
    start = opening("rolling-america")
    dice = Counter()
    for _, probability, after in start.throws():
        dice[tuple(divmod(int(after.position[name]), 8) for name in ("die", "other"))] += (
            probability
        )
    each = list(product(range(7), range(1, 7)))
    expected = {(a, b): 1 / (42 * 36) for a, b in product(each, each) if a[0] != b[0]}
    assert dice == pytest.approx(expected)
    listed = {after.position.tobytes() for *_, after in start.throws()}
    for index in range(50):
        drawn = start.copy()
        drawn.roll(1, index)
        assert drawn.position.tobytes() in listed


def test_bears_takes_a_face_for_each_die_and_lands_them_as_a_drawn_roll_does():
    start = opening("rolling-bears", variant="wuppertal")
    drawn, given = start.copy(), start.copy()
    drawn.roll(3, 0)
    dice = [die for die in range(32) if drawn.position["rolls"][die]]
    given.roll_given([int(drawn.position["kinds"][die]) // 5 + 1 for die in dice])
    assert given.position == drawn.position
    faces, probability, _ = next(start.throws())
    assert (faces, probability) == ([1] * len(dice), pytest.approx(6.0 ** -len(dice)))
