"""Every kind of field that the manual allows, in a position and in a policy's memory."""

import json
from pathlib import Path

import pytest

import rollsim
from rollsim.errors import RollsimError
from tests.authoring.throws import throws_file
from tests.running import experiment_file

pytestmark = pytest.mark.usefixtures("here", "no_pictures")

FIELDS = """\
"out": [False, False], "odd": True, "seen": [[False] * 3] * 2, "halves": [[0.5], [1]],
"next": CHANCE, "face": 0"""
ROLLED = """\
position.throws_left -= 1
    position.out[1], position.next = True, OVER
    position.seen[position.face % 2, position.throws_left] = True
    position.halves[0, 0] *= 2"""
FACT = """\
def thrown(rules, position):
    return position.seen.sum() if position.out.any() and not position.out[0] else -1


GAME = """
POLICY = """\
MEMORY = {"asked": [[False, True], [False, False]], "first": True}

def choose(decision, params, memory):
    assert (~decision.position.out)[0] and memory.asked[0, 1] and memory.asked[1, 0] != memory.first
    memory.asked[1, 0], memory.first = True, False
    return 1
"""


def test_lists_of_true_and_false_are_played_searched_kept_and_recorded(cli):
    game = throws_file(
        *('"face": 0', FIELDS, "position.throws_left -= 1", ROLLED, "GAME = ", FACT),
        *("score=score,", "score=score, facts=[thrown],"),
        *("return position.face", "return position.seen.sum()"),
    )
    Path("mine.py").write_text(POLICY)
    policies = ["mine.py", {"name": "plain", "policy": "mine.py", "compile": False}, "search"]
    file = experiment_file(game=game, policies=policies, games=5, keep={"turns": "all"}, records=1)
    results = rollsim.run(file, out="out")
    # Each throw scores a point, so all three policies throw three times.
    assert results.summary["mean"].tolist() == [3, 3, 3]
    assert results.turns["thrown"].tolist() == [1, 2] * 15
    opening = json.loads(cli("replay", "out", 1, "--json").stdout)["turns"][0]["changes"]
    seen = [[False, False, opening["face"] % 2 == row] for row in (0, 1)]
    wanted = {"out": [False, True], "odd": True, "seen": seen, "halves": [[1.0], [1.0]]}
    assert json.dumps({name: opening[name] for name in wanted}) == json.dumps(wanted)
    assert opening["next"] == "OVER"


@pytest.mark.parametrize(
    ("field", "store", "words"),
    [
        ("[False, False]", "position.out[0] = 2", "only True or False"),
        ("[[False], [False, False]]", "pass", "'out' must start as .* equally long"),
    ],
)
def test_a_list_keeps_its_type_and_its_shape(field, store, words):
    game = throws_file('"face": 0', f'"out": {field}, "face": 0', "position.face = 0", store)
    with pytest.raises(RollsimError, match=words):
        rollsim.simulate({"game": game, "policies": ["random"]}, games=2)
