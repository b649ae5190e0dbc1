from collections import Counter

import pytest

from rollsim.coach.reasons import Kind
from rollsim.games.america.coach import reasons
from rollsim.games.america.coach.evaluator import ExpertEvaluator
from rollsim.games.america.notation.moves import parse_move
from rollsim.games.america.notation.records import read_position
from rollsim.games.america.rules import stepping
from rollsim.inputs.documents import from_python
from tests.america.plain_reasons import Comparison, scenes
from tests.america.policy_bench import Seated
from tests.america.sample_games import rules_of


def turns_of(policy, rules, games):
    """The evaluator's best and the policy's choice in each turn, and how to compare the two."""
    evaluator, seated = ExpertEvaluator(rules), Seated(policy, rules)
    for log in map(seated.log, range(games)):
        sheets = stepping.sheets_of(evaluator.setup, log)[:-1]
        for sheet, steps, scene in zip(
            sheets, stepping.turns_of(log), scenes(rules, log), strict=True
        ):
            position = stepping.with_dice(sheet, *(die for die, _ in steps))
            best = evaluator.best(position)
            yield best, evaluator.judged(position, steps), scene


def checked(better, worse, scene, find=reasons.all_reasons):
    found, comparison = find(better, worse), Comparison(*scene, better.steps, worse.steps)
    for reason in found:
        assert comparison.bears_out(reason.text), f"{worse.text}, not {better.text}: {reason.text}"
    return found


@pytest.mark.parametrize(("policy", "games"), [("greedy", 20), ("heuristic", 80)])
def test_real_mistakes_get_reasons_that_the_plain_rules_bear_out(policy, games):
    mistakes = [
        (played.value - best.value, checked(best, played, scene, reasons.reasons_for))
        for best, played, scene in turns_of(policy, rules_of(), games)
        if played.value - best.value >= 0.1
    ]
    costly = [found for cost, found in mistakes if cost > 0.5]
    assert len(mistakes) >= 200 and len(costly) >= 20
    assert sum(map(bool, costly)) >= 0.9 * len(costly)
    for _, found in mistakes:
        assert len(found) <= 3 and found == sorted(found, key=lambda reason: -reason.weight)


def test_the_plain_rules_refuse_a_reason_about_the_wrong_move():
    for best, played, scene in turns_of("greedy", rules_of(), 2):
        swapped = Comparison(*scene, played.steps, best.steps)
        assert not any(swapped.bears_out(r.text) for r in reasons.all_reasons(best, played))


def test_every_kind_of_reason_is_true_of_any_two_moves():
    kinds = Counter()
    for game, policy in [
        ("rolling-america", "random"),
        ("rolling-america", "heuristic"),
        ("rolling-japan", "heuristic"),
    ]:
        for best, played, scene in turns_of(policy, rules_of(game), 8):
            kinds.update(
                r.kind for r in checked(best, played, scene) + checked(played, best, scene)
            )
            assert reasons.all_reasons(played, played) == []
    assert set(kinds) == {each.name for each in vars(reasons).values() if isinstance(each, Kind)}


def reasons_in(position, better, worse):
    situation = read_position(from_python({"game": "rolling-america", **position}))
    evaluator = ExpertEvaluator(situation.rules)
    choices = [
        evaluator.judged(
            situation.position, [parse_move(evaluator.map, m) for m in turn.split(",")]
        )
        for turn in (better, worse)
    ]
    return reasons.reasons_for(*choices)


def test_a_kill_is_named_in_full_and_carries_its_states():
    position = {
        "round": 2,
        "sheet": {"MI": 1, "WV": 6, "VA": 5, "OH": "X"},
        "dice": "blue 4, red 5",
    }
    first = reasons_in(position, "blue 4 MT, red 5 NC", "blue 4 IL, red 5 NC")[0]
    assert first.text == "A 4 in Illinois leaves no number for Indiana or Wisconsin."
    assert (first.kind, first.states) == ("kills", ("IN", "WI"))


def test_a_guard_in_hawaii_protects_nothing():
    position = {"dice": "orange 6, red 3"}
    (reason,) = reasons_in(position, "orange 6 HI, red 3 PA", "orange 6 HI guard, red 3 PA")
    assert reason.text == "A guard is spent on a 6 in Hawaii, where it protects nothing."
