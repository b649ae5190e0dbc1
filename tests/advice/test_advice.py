"""The `advice` study finds what is known to be good, in games that it knows only by their facts."""

import html
import json
from pathlib import Path

import numpy as np
import pytest

import rollsim
from rollsim.analyses.studies.advice.grammar import Grammar, carried, edited
from rollsim.analyses.studies.advice.tips import AVOID, LEAST, MOST, ONLY, Tip, check
from rollsim.analyses.studies.advice.words import in_turn, tip_in_words
from rollsim.engine.facts import Fact, Vocabulary
from rollsim.engine.totals import histogram
from rollsim.errors import InputError
from rollsim.workflows.loading import load_experiment

EXAMPLES = Path(__file__).parents[2] / "examples"
BOX, PIG = str(EXAMPLES / "shut-the-box/shut_the_box.py"), str(EXAMPLES / "pig/pig.py")
PICK = '''
from rollsim.authoring import CHANCE, OVER, GameSpec

def to_move(rules, position):
    return OVER if position.points else 0 if position.dice[0] else CHANCE

def roll(rules, position, dice):
    for index in range(4):
        position.dice[index] = dice.roll(6)

def legal_moves(rules, position, moves):
    moves.append(0)
    moves.append(1)

def left(rules, position, move):
    """the left die, as it lies"""
    return position.dice[2 * move]

def right(rules, position, move):
    """the right die"""
    return position.dice[2 * move + 1]

def nothing(rules, position, move):
    return 0

def apply(rules, position, move):
    a, b = left(rules, position, move), right(rules, position, move)
    position.points = {score}

def score(rules, position, seat):
    return position.points

GAME = GameSpec("Pick a pair", players=1, position=dict(dice=[0, 0, 0, 0], points=0),
    to_move=to_move, legal_moves=legal_moves, apply=apply, roll=roll, score=score, facts=[{facts}])
'''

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
        (
            Tip(AVOID, check("turn_total", "<=", 9), ((check("hold", "not"),),)),
            "Avoid a move where the turn total is at most 9, if the move banks the turn total.",
        ),
        (
            Tip(
                "prefer",
                check("hold"),
                (
                    (check("turn_total", ">=", 20),),
                    (check("turn_total", ">=", 9), check("banked", "<=", 5)),
                ),
            ),
            "Prefer a move that banks the turn total, if either the turn total is at least 20, "
            "or else the turn total is at least 9 and the player's bank is at most 5.",
        ),
    ],
)
def test_a_line_in_words(tip, words):
    facts = load_experiment({"game": PIG, "policies": ["random"]}).game.facts
    assert tip_in_words(tip, facts) == words


def test_a_sum_is_a_rating_where_more_is_better_and_later_lines_break_ties():
    facts = load_experiment({"game": PIG, "policies": ["random"]}).game.facts
    total = check("turn_total").plus(check("hold"), -1).plus(check("hold"), -1)
    early = Tip(LEAST, total, ((check("turn_total", "<=", 9),),))
    tips = early, Tip(MOST, check("turn_total")), Tip(AVOID, check("hold"))
    assert in_turn(tips, [tip_in_words(tip, facts) for tip in tips]) == [
        "When the turn total is at most 9, rate each move, and choose the highest:\n"
        "\u2003\u2022 Add 2 if the move banks the turn total.\n"
        "\u2003\u2022 Subtract the turn total.",
        "If line 1 does not apply, or leaves a tie, choose the move where the turn total is "
        "highest.",
        "If moves still tie, avoid a move that banks the turn total.",
    ]


def picking(folder, score, facts="left, right"):
    (folder / "pick.py").write_text(PICK.format(score=score, facts=facts), "utf-8")
    return study(folder / "out", game=str(folder / "pick.py"), games=200)


@pytest.mark.parametrize(("score", "has_sum"), [("a + b", True), ("6 * a + b", False)])
def test_a_sum_is_advised_only_where_plain_lines_clearly_fall_short(tmp_path, score, has_sum):
    """The second score is best served by the left die, and then the right."""
    found = picking(tmp_path, score)
    assert ("rate each move" in " ".join(found["playbook"]["words"]).lower()) == has_sum
    assert found["playbook"]["mean"] > 0.97 * found["strong"]["mean"]
    page = html.unescape((tmp_path / "out/how-to-play.html").read_text("utf-8"))
    assert "the whole list" in page and "more line" not in page
    assert "is \u201cthe left die, as it lies\u201d" in page


def test_a_game_whose_facts_tell_nothing_gets_no_list(tmp_path):
    assert picking(tmp_path, "a", facts="nothing")["playbook"]["habits"] == []


def test_a_count_that_never_passes_one_is_not_read_as_a_statement():
    facts = Vocabulary(
        Fact(name, about, None, True)
        for name, about in (("sixes", "the number of sixes taken"), ("six", "the move takes a six"))
    )
    grammar = Grammar(facts, {}, dict.fromkeys(facts, histogram(np.array([0, 1]))), 6)
    assert grammar.is_flag("six") and not grammar.is_flag("sixes")


def test_a_change_follows_its_line_to_a_newer_list():
    a, b, c, other = Tip(LEAST, check("a")), *(Tip(MOST, check(name)) for name in "bcd")
    change = ((1, (other,)),)
    assert edited((c, a, b), carried(change, (a, b), (c, a, b))) == (c, a, other)
    assert carried(change, (a, b), (a, c)) == ()
