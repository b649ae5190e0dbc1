"""What every game must do. A new game is tested here once it is in game_names()."""

import json
import pickle
import subprocess
import sys

import numpy as np
import pytest

from rollsim.authoring import check_game
from rollsim.engine.totals import add_totals
from rollsim.inputs.documents import from_python
from rollsim.inputs.options import as_data
from rollsim.plugins.registry import find_game, game_names
from rollsim.simulation.match import play, records_of_game
from rollsim.system.fingerprint import fingerprint
from rollsim.workflows.loading import load_experiment
from tests.running import NO_PICTURES

REQUIRED_RULES = {"rolling-bears": {"variant": "hollandica"}}
# A house rule gets a note only while it is in use.
HOUSE_RULES = {
    "rolling-bears": {
        "position_bonus": [0, 1, 0, 0],
        "turn_order": "snake",
        "opening_order": ["black", "grey", "blue", "white", "green"],
    }
}
POLICIES = ["random", "greedy", "heuristic", "expert", "search"]


@pytest.fixture(params=game_names())
def game(request):
    return find_game(request.param)


def table_of(game, *policies):
    rules = REQUIRED_RULES.get(game.name, {})
    given = {"game": game.name, "rules": rules, "policies": POLICIES, "tables": [policies]}
    return load_experiment(given).cells[0].table


@pytest.mark.parametrize("policy", POLICIES)
def test_a_game_depends_only_on_the_seed_and_its_number(game, policy):
    table = table_of(game, policy, "random")
    whole = play(table, 1, 0, 7)
    sent = pickle.loads(pickle.dumps(table))
    assert fingerprint(sent) == fingerprint(table)
    parts, details = [play(sent, 1, 0, 3), play(sent, 1, 3, 7)], {}
    for part in parts:
        add_totals(details, part.details)
    assert whole.scores.shape == whole.utilities.shape == (2, 7)
    assert np.array_equal(whole.scores, np.hstack([part.scores for part in parts]))
    assert np.array_equal(whole.utilities, np.hstack([part.utilities for part in parts]))
    np.testing.assert_equal(details, whole.details)
    assert not np.array_equal(whole.scores, play(table, 2, 0, 7).scores)


def test_it_conforms(game):
    assert check_game(game.name, rules=REQUIRED_RULES.get(game.name), games=2) is None


def test_search_is_far_better_than_random(game):
    table = table_of(game, "search", "random")
    utilities, first = (
        play(table, 1, 0, 40).utilities,
        table.seatings[np.arange(40) % len(table.seatings), 0],
    )
    assert np.mean((utilities[0] > utilities[1]) == (first == 0)) > 0.8


def test_the_better_score_wins(game):
    played = play(table_of(game, "greedy", "random"), 1, 0, 100)
    lead = np.sign(played.scores[0] - played.scores[1]) * (-1 if game.lower_is_better else 1)
    assert np.array_equal(lead, np.sign(played.utilities[0] - played.utilities[1]))


def test_records_tell_the_game_that_was_played(game):
    table = table_of(game, "heuristic", "random")
    records = json.loads(json.dumps(records_of_game(table, 1, 5)))
    scores = [score for each in records for score in each.get("scores") or [each["score"]]]
    assert scores == list(play(table, 1, 5, 6).scores[:, 0])
    assert {(each["game"], each["format_version"]) for each in records} == {(game.name, 1)}
    assert str(scores[0]) in "\n".join(game.notation.narrate(table, records[0]))


def test_every_setting_can_be_stored_and_every_rule_has_a_standing(game):
    rules = table_of(game, "greedy", "greedy").rules
    settings = [(option, rules.get(option.name)) for option in game.rulebook.options]
    settings += [(o, o.default) for policy in game.policies for o in game.params_of(policy)]
    for option, value in settings:
        assert option.about
        assert value is None or option.parse(from_python(as_data(value))) == value
    in_use = rules | HOUSE_RULES.get(game.name, {})
    assert {note.option for note in game.rulebook.notes(in_use)} >= set(in_use)


@pytest.mark.parametrize(
    ("name", "other"), [("rolling-america", "bears"), ("rolling-bears", "america")]
)
def test_running_one_game_loads_nothing_of_the_other(here, name, other):
    given = {"game": name, "rules": REQUIRED_RULES.get(name), "policies": "greedy", "games": 2}
    script = f"{NO_PICTURES}; import rollsim, sys; rollsim.run({given}); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert "rollsim.games." in modules
    assert f"rollsim.games.{other}" not in modules
