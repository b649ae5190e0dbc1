import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rollsim.errors import InputError
from tests.america.policy_bench import AMERICA, Seated, player_with, powers_in
from tests.america.test_rules import small_rules

both_policies = pytest.mark.parametrize("policy", ["heuristic", "expert"])
PARAMS = {"guards": "guard_when", "dupes": "dupe_when", "color_changes": "color_change_when"}
CONDITIONS = st.sampled_from(
    [
        *("always", "never", "auto", "stuck", "not stuck", "wild or round >= 2"),
        *("number in [1, 6] or dice_left <= 3", "fits < region_blanks", "region_blanks == 0"),
        "guards_left > dupes_left or color_changes_left == 1",
    ]
)


def seated(policy, rules, **params):
    return Seated(
        policy, rules, **params | ({"allow_mismatch": True} if policy == "expert" else {})
    )


def answers(conditions, index, sheet, color, number):
    """Each power's condition as Python reads it; None for `auto`."""
    blanks = sheet.blanks(color)
    fits = sum(sheet.fits(state, number) for state in blanks)
    names = {
        "round": index // 6 + 1,
        "dice_left": 6 * sheet.rules["rounds"] - index,
        "number": number,
        "wild": color == 6,
        "region_blanks": len(blanks),
        "fits": fits,
        "stuck": bool(blanks) and not fits,
        **{f"{power}_left": n * (conditions[power] != "never") for power, n in sheet.left.items()},
        **{"always": True, "never": False, "auto": None},
    }
    return {power: eval(text, names) for power, text in conditions.items()}, names["stuck"]


@both_policies
@settings(max_examples=120)
@given(
    rules=small_rules(),
    conditions=st.fixed_dictionaries(dict.fromkeys(PARAMS, CONDITIONS)),
    order=st.permutations(["color_change", "guard"]),
    game=st.integers(0, 1000),
)
def test_a_power_is_spent_exactly_when_its_condition_says(policy, rules, conditions, order, game):
    params = {PARAMS[power]: text for power, text in conditions.items()}
    table = seated(policy, rules, rescue_order=order, **params)
    for index, sheet, color, number, move in table.steps(game):
        legal = sheet.legal_moves(color, number)
        assert move in legal
        spendings = {powers_in(sheet, color, each) for each in legal}
        says, stuck = answers(conditions, index, sheet, color, number)
        rescuers = [f"{power}s" for power in order if says[f"{power}s"] and sheet.left[f"{power}s"]]
        if stuck and len(rescuers) == 2:
            chosen = next(power for power in rescuers if {power} in spendings)
            says |= {power: power == chosen for power in rescuers}
        spent = powers_in(sheet, color, move)
        assert not any(says[power] is False for power in spent)
        wanted = {power for power in says if says[power]}
        assert not any(spent < other and other - spent <= wanted for other in spendings)


@both_policies
@pytest.mark.parametrize("power", PARAMS)
def test_never_plays_as_having_none(policy, power):
    never = Seated(policy, **{PARAMS[power]: "never"})
    without = Seated(policy, AMERICA | {power: 0})
    assert [never.log(game) for game in range(20)] == [without.log(game) for game in range(20)]
    assert never.log(0) != Seated(policy).log(0)


@both_policies
def test_always_spends_every_guard_and_dupe_at_once(policy):
    table = Seated(policy, guard_when="always", dupe_when="always")
    assert table.match.play(0, 20).details["spent"][:2, 0].tolist() == [60, 60]


@pytest.mark.parametrize("order", [["guard"], ["guard", "guard"], ["guard", "dupe"]])
def test_rescue_order_names_both_rescuers(order):
    with pytest.raises(InputError, match="color_change"):
        player_with("heuristic", AMERICA, rescue_order=order)
