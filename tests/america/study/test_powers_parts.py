"""The study's guard rules, the words of its card, and its jobs."""

import json
import re

import numpy as np
import pytest

import rollsim
from rollsim.analyses.studies.advice.tips import AVOID, FALSE, LEAST, ONLY, Tip, check, habits_of
from rollsim.engine.totals import add_totals
from rollsim.games.america.study import card, contest
from rollsim.games.america.study.scope import Subject
from rollsim.games.america.study.watching import Openings, watch
from rollsim.simulation.match import play
from rollsim.stats.moments import Moments
from rollsim.workflows.loading import load_experiment
from tests.america.policy_bench import AMERICA, Seated, after, powers_in
from tests.stats.exact import exact

GAME = {"game": "rolling-america", "games": 1, "policies": ["greedy"]}


def only(power, *checks):
    return Tip(ONLY, check(power), (checks,))


@pytest.fixture(scope="module")
def subject():
    return Subject(load_experiment(GAME))


def test_no_guard_rule_has_over_four_terms_or_keeps_a_guard_from_the_last_stuck_die(subject):
    last_die = {"stuck": True, "round": 8, "dice_left": 0, "least_kills": 0, "region_dead": 0}
    last_die |= {"number": 3, "color_changes_left": 3}
    for stuck in contest.stuck_rules(subject.rules):
        for rule in map(stuck.or_killing, range(4)):
            assert len(re.split(" and | or ", rule.condition)) <= 4
            assert eval(rule.condition, {}, last_die)


def test_the_playbook_guards_just_when_its_first_line_says():
    tip = only("guard", check("stuck"), check("round", ">=", 5))
    policy = {"policy": "playbook", "params": {"habits": [tip.habit]}}
    source = GAME | {"policies": [policy], "keep": {"turns": 50}}
    turns = rollsim.simulate(source, games=50, seed=1).turns
    is_due = turns["stuck"] & (turns["round"] >= 5) & (turns["guards_left"] > 0)
    assert is_due.sum() > 50
    assert turns["guard"].tolist() == is_due.tolist()


def test_watching_does_not_depend_on_how_games_are_split(subject):
    table, pieces = subject.table("expert"), {}
    whole = watch(table, 5, 0, 9)
    for start, stop in ((4, 9), (0, 1), (1, 4)):
        add_totals(pieces, watch(table, 5, start, stop))
    assert whole["openings"].any()
    np.testing.assert_equal(whole.pop("openings"), pieces.pop("openings"))
    assert exact(whole) == exact(pieces)


def test_watching_finds_a_planted_opening_and_no_guard_on_a_die_that_fits(subject):
    habits = [{"avoid": "power"}, {"prefer": "number in [2, 5] and state == TN"}]
    habits = [{"prefer": "guard and stuck and not (dupe or color_change)"}, *habits]
    seen = watch(subject.table("playbook", habits=habits), 1, 0, 200)
    openings = Openings(seen["openings"], subject.rules["map"])
    assert "TN" in openings.names[2, 5]
    assert "TN" not in openings.names[1, 6]
    on_fits, spent = (Moments(seen["guards"]).sums(n)[1] for n in range(2))
    assert on_fits == 0 and spent > 400


def test_the_opening_map_is_a_condition_whatever_the_states_are_called(tmp_path):
    names = ["O'Hare,", "OR", "St.-Ives", "7", "[x]", "Zürich"]
    sheet = {"regions": {f"c{n}": {name: []} for n, name in enumerate(names)}}
    (tmp_path / "map.yaml").write_text(json.dumps(sheet))
    source = GAME | {"rules": {"map": str(tmp_path / "map.yaml")}}
    subject = Subject(load_experiment(source))
    openings = Openings(np.array([[1] * 6, [0] * 6, [0] * 6]), subject.rules["map"])
    assert openings.names == {(1, 6): ["OR", "St.-Ives", "7", "Zürich"]}
    table = subject.table("playbook", habits=[{"prefer": openings.condition}])
    assert play(table, 1, 0, 5).scores.shape == (1, 5)


@pytest.mark.parametrize(
    ("tip", "words"),
    [
        (only("dupe", check("round", ">=", 7)), "From round 7, use a dupe whenever you can."),
        (
            only("dupe", check("wild"), check("round", "==", 8)),
            "In round 8, use a dupe whenever the die is wild.",
        ),
        (Tip(ONLY, check("guard")), "Never use a guard."),
        (only("guard", check("least_kills", ">=", 2)), ""),
        (only("dupe", check("round", "<=", 3)), ""),
        (Tip(LEAST, check("options_lost")), ""),
        (Tip(LEAST, check("kills").plus(check("numbers_fit"), 1)), ""),
    ],
)
def test_a_card_has_words_only_for_what_a_family_can_see(tip, words):
    assert card.in_words(tip, None) == words


LATE = check("round", ">=", 7)
CARD = (
    only("guard", check("stuck")),
    only("color_change", check("fits", "==", 0), LATE, check("guard", FALSE)),
    only("dupe", LATE),
    Tip(LEAST, check("kills")),
    Tip(LEAST, check("numbers_fit")),
)


def allowed_by_the_words(sheet, color, number):
    """CARD and its notes from round 7 on, as a person would read them."""

    def fitting(on, state):
        return sum(on.fits(state, each) for each in range(1, 7))

    def rank(move):
        spent, then = powers_in(sheet, color, move), after(sheet, color, number, move)
        states = [copy[0] for copy in move[1:]] if move[0] == "write" else move[1:]
        guards = "guards" in spent
        return (
            guards != (has_no_place and bool(sheet.blanks(color))),
            ("color_changes" in spent) != (has_no_place and not guards),
            "dupes" not in spent,
            sum(fitting(sheet, each) > 0 == fitting(then, each) for each in then.blanks()),
            min((fitting(sheet, each) for each in states), default=0),
        )

    has_no_place = not any(sheet.fits(state, number) for state in sheet.blanks(color))
    ranks = {move: rank(move) for move in sheet.legal_moves(color, number)}
    return {move for move, each in ranks.items() if each == min(ranks.values())}


def test_a_card_plays_as_its_words_and_notes_say():
    words = " ".join([*(card.line(tip, None) for tip in CARD), *card.notes(CARD, None, AMERICA)])
    assert "Full regions count too" in words and "Never change color just to" in words
    assert "by lines 4 and 5 too" in words and "it takes two guards" in words
    seated, spent = Seated("playbook", habits=habits_of(CARD)), set()
    for game in range(8):
        for index, sheet, color, number, move in seated.steps(game):
            if index >= 36:
                assert move in allowed_by_the_words(sheet, color, number)
                spent.add(powers_in(sheet, color, move))
    assert {"dupes"} in spent and {"dupes", "color_changes"} in spent


def test_a_card_can_advise_against_an_x_where_one_is_always_allowed():
    tips, rules = (*CARD[:3], Tip(AVOID, check("cross")), CARD[3]), AMERICA | {"voluntary_x": True}
    assert "cross" in card.facts_under(rules) and card.is_easy(tips, None)
    notes = " ".join(card.notes(tips, None, rules))
    assert "even if the die fits" in notes and "by line 5 too" in notes


def test_a_card_never_guards_a_die_and_changes_its_color_too():
    tips = only("guard", check("stuck")), only("color_change", check("fits", "==", 0))
    guard, change = card.with_one_rescue(tips)
    assert change == only("color_change", check("fits", "==", 0), check("guard", FALSE))
    policy = {"policy": "playbook", "params": {"habits": [guard.habit, change.habit]}}
    source = GAME | {"policies": [policy], "keep": {"turns": 20}}
    turns = rollsim.simulate(source, games=20, seed=1).turns
    assert turns["guard"].any() and turns["color_change"].any()
    assert not (turns["guard"] & turns["color_change"]).any()
