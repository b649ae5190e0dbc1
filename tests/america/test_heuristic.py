import pytest

from rollsim.games.america.policies.heuristic import WEIGHT_PARAMS, choose_heuristically
from rollsim.games.america.rules.sheet_map import built_in_map
from tests.america.policy_bench import AMERICA, Seated
from tests.america.test_rules import rules_with


def test_it_averages_at_most_8_6_xs():
    scores = Seated("heuristic").scores(30_000)
    assert scores.mean() + 1.96 * scores.std() / len(scores) ** 0.5 <= 8.6


@pytest.mark.parametrize("powers", [0, 3])
def test_it_beats_greedy_on_japan(powers):
    rules = AMERICA | {"map": built_in_map("japan"), "guards": 0, "dupes": 0}
    rules["color_changes"] = powers
    assert (
        Seated("heuristic", rules).scores(2000).mean() < Seated("greedy", rules).scores(2000).mean()
    )


@pytest.mark.parametrize("power", ["guards", "dupes", "color_changes"])
def test_more_of_a_power_helps(power):
    means = [Seated("heuristic", AMERICA | {power: n}).scores(2000).mean() for n in (0, 3, 99)]
    assert means == sorted(means, reverse=True)


@pytest.mark.parametrize("weight", [weight.name for weight in WEIGHT_PARAMS])
def test_every_weight_matters_and_compiles_nothing(weight):
    assert (
        Seated("heuristic", **{weight: 9}).scores(500).mean()
        > Seated("heuristic").scores(500).mean()
    )
    assert len(choose_heuristically.overloads) == 1


@pytest.mark.parametrize("policy", ["heuristic", "expert"])
@pytest.mark.parametrize(("rounds", "powers"), [(1, 99), (100, 0), (100, 99), (11, 1)])
def test_play_is_legal_at_the_limits_of_the_rules(policy, rounds, powers):
    # 64 states in a ring, nearly all in one region.
    regions = {f"c{color}": {} for color in range(6)}
    for state in range(64):
        regions[f"c{min(state, 5)}"][f"s{state}"] = [f"s{(state + step) % 64}" for step in (1, -1)]
    rules = rules_with(regions, rounds=rounds, guards=powers, dupes=powers, color_changes=powers)
    params = {"allow_mismatch": True} if policy == "expert" else {}
    scores = Seated(policy, rules, **params).scores(3)
    assert scores.mean() < Seated("random", rules).scores(3).mean()
