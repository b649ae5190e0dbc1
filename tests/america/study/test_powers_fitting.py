"""The search for a guard rule, on made-up surveys whose best rule is known."""

import numpy as np
import pytest

from rollsim.experiment.loading import load_experiment
from rollsim.games.america.facts import FACTS
from rollsim.games.america.study.contest import Situations, shortlist, situation_shape, terms_for
from rollsim.games.america.study.forks import GAIN_UNIT
from rollsim.games.america.study.scope import periods
from rollsim.inputs.condition_parser import parse_condition
from rollsim.inputs.documents import from_python


def rules_with(**rules):
    source = {"game": "rolling-america", "games": 1, "rules": rules, "policies": ["greedy"]}
    return load_experiment(source).cells[0].table.rules


def situations(rules):
    """Every possible situation, with the values that a condition would see in it."""
    for index in np.ndindex(situation_shape(rules)):
        period, stock, edge, wild, blanks, fits, changes = index
        if fits <= blanks:
            yield (
                index,
                {
                    "round": periods(rules)[period][-1],
                    "guards_left": stock + 1,
                    "number": 6 - edge,
                    "wild": wild,
                    "region_blanks": blanks,
                    "fits": fits,
                    "stuck": blanks > 0 and fits == 0,
                    "color_changes_left": changes,
                },
            )


def holds(condition, values):
    """A condition is also a Python expression, which gives a second opinion on its meaning."""
    return bool(eval(condition, {}, values))


def survey_of(rules, gain_of, dice_of=lambda values: 1):
    survey = np.zeros((*situation_shape(rules), 4), np.int64)
    for index, values in situations(rules):
        gain = round(gain_of(values) * GAIN_UNIT)
        survey[index] = dice_of(values) * np.array([1, gain, max(gain, 0), 1])
    return survey


@pytest.mark.parametrize("rounds", [1, 8, 20])
def test_each_term_means_what_its_condition_says(rounds):
    rules = rules_with(rounds=rounds)
    indices, values = zip(*list(situations(rules))[::7], strict=True)
    for term, truth in terms_for(rules, Situations(*np.array(indices).T)).items():
        parse_condition(from_python(term.condition), FACTS.position_names)
        assert truth.tolist() == [holds(term.condition, each) for each in values], term


@pytest.mark.parametrize(
    "planted",
    [
        "stuck and round >= 4",
        "stuck and number in [1, 6] and not wild",
        "stuck and (round >= 6 or color_changes_left == 0)",
        "round >= 8 or (stuck and number in [1, 6])",
    ],
)
def test_a_planted_rule_comes_first(planted):
    rules = rules_with()
    survey = survey_of(rules, lambda values: 1 if holds(planted, values) else -1)
    best = shortlist(rules, survey, 5)[0][0]
    parse_condition(from_python(best.condition), FACTS.position_names)
    assert all(holds(best.condition, v) == holds(planted, v) for _, v in situations(rules))


def test_with_no_planted_difference_the_shortest_rule_comes_first():
    rules = rules_with()
    best = shortlist(rules, survey_of(rules, lambda values: 0), 3)[0][0]
    assert " and " not in best.condition
    assert " or " not in best.condition


def test_a_rule_pays_for_its_mistakes_only_while_it_has_a_guard():
    # Every die of round 2 is worth guarding, and the one guard goes on the first of them. Holding
    # it for round 3, where guarding gains nothing and loses nothing, must cost more.
    rules = rules_with(guards=1, rounds=3)
    survey = survey_of(rules, lambda values: {1: -1, 2: 1, 3: 0}[values["round"]])
    assert shortlist(rules, survey, 1)[0][0].condition == "round >= 2"


def test_shortlisted_rules_differ_in_practice():
    rules = rules_with()
    survey = survey_of(rules, lambda values: 1 if values["stuck"] else -1)
    listed, considered = shortlist(rules, survey, 6)
    seen = [values for _, values in situations(rules)]
    assert len({tuple(holds(rule.condition, each) for each in seen) for rule in listed}) == 6
    assert considered > 10_000
