"""The `advice` study finds what is known to be good, in games that it knows only by their facts."""

import html
import json
from pathlib import Path

import pytest

import rollsim
from rollsim.analyses.studies.advice.grammar import carried, edited
from rollsim.analyses.studies.advice.tips import AVOID, LEAST, MOST, ONLY, Tip, check
from rollsim.analyses.studies.advice.words import tip_in_words
from rollsim.errors import InputError
from rollsim.workflows.loading import load_experiment

EXAMPLES = Path(__file__).parents[2] / "examples"
BOX, PIG = str(EXAMPLES / "shut-the-box/shut_the_box.py"), str(EXAMPLES / "pig/pig.py")

pytestmark = pytest.mark.usefixtures("no_pictures")


def study(folder, threads=1, **keys):
    source = {"games": 1000, "policies": ["random"], "studies": ["advice"]} | keys
    return rollsim.run(source, out=folder, threads=threads).findings["advice"]


def pasted(found):
    return {"name": "list", "policy": "playbook", "params": {"habits": found["playbook"]["habits"]}}


def test_a_short_list_for_shut_the_box_is_near_best_play_on_other_dice(tmp_path):
    found = study(tmp_path / "out", game=BOX)
    assert len(found["playbook"]["habits"]) <= 3
    summary = rollsim.simulate({"game": BOX, "policies": [pasted(found)]}, games=50_000).summary
    assert summary["mean"][0] < 11.4  # Best play averages 11.02.
    assert (
        found["playbook"]["ci_low"] - 0.3 < summary["mean"][0] < found["playbook"]["ci_high"] + 0.3
    )
    assert found["lists"][0]["buys"]["ci_low"] > 5
    page = html.unescape((tmp_path / "out/how-to-play.html").read_text("utf-8"))
    assert all(words in page for words in found["playbook"]["words"])


def test_at_a_table_it_counts_wins_against_best_play_on_any_threads(tmp_path):
    """Whoever holds at once never scores, so the search must also survive endless games."""
    keys = {"game": PIG, "rules": {"target": 40}, "games": 500}
    found = study(tmp_path / "one", **keys)
    assert (found["metric"], found["played_by"]) == ("win_rate", "optimal")
    assert found["random"]["ci_high"] < 0.2 and 0.4 < found["playbook"]["mean"] < 0.56
    assert json.dumps(study(tmp_path / "two", threads=2, **keys)) == json.dumps(found)


def test_a_game_with_no_fact_about_moves_is_refused_before_anything_is_written(tmp_path):
    text = Path(PIG).read_text("utf-8").replace("needed, hold]", "needed]")
    (tmp_path / "pig.py").write_text(text, "utf-8")
    with pytest.raises(InputError, match="facts about moves"):
        study(tmp_path / "out", game=str(tmp_path / "pig.py"))
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("tip", "words"),
    [
        (
            Tip(ONLY, check("hold"), ((check("turn_total", ">=", 20),),)),
            "Choose a move that banks the turn total when the turn total is at least 20. "
            "Otherwise do not.",
        ),
        (
            Tip(AVOID, check("hold"), ((check("opponent_banked", "<=", 70),),)),
            "Avoid a move that banks the turn total, unless "
            "\u201cthe other player's bank\u201d is at most 70.",
        ),
    ],
)
def test_a_line_in_words(tip, words):
    facts = load_experiment({"game": PIG, "policies": ["random"]}).game.facts
    assert tip_in_words(tip, facts) == words


def test_a_change_follows_its_line_to_a_newer_list():
    a, b, c, other = Tip(LEAST, check("a")), *(Tip(MOST, check(name)) for name in "bcd")
    change = ((1, (other,)),)
    assert edited((c, a, b), carried(change, (a, b), (c, a, b))) == (c, a, other)
    assert carried(change, (a, b), (a, c)) == ()
