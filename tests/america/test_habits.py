"""Facts and habits in Rolling America, against the plain rules."""

from copy import deepcopy
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rollsim.compiled.bits import members
from rollsim.compiled.jit import kernel
from rollsim.engine.protocol import NO_MOVE
from rollsim.games.america.facts import FACTS
from rollsim.games.america.facts.shortcuts import zero_facts
from rollsim.games.america.rules.position import OTHER_DIE
from tests.america.plain_facts import move_facts, position_facts
from tests.america.plain_rules import PlainSheet
from tests.america.policy_bench import AMERICA, Seated, plain_move
from tests.america.test_rules import small_rules

TWIN = [{"avoid": "guard or dupe or color_change"}, {"least": "options_lost"}]
CONDITIONS = [
    *("guard", "dupe and round < 2", "not power", "guard and stuck", "kills > 0 or cross"),
    *("color_change and not guard", "guard + dupe + color_change >= 2", "stuck", "never"),
    *("neighbors - blank_neighbors >= 1", "dupe and neighbors > 2", "blocks_other", "always"),
    *("dead or skip", "0 < kills", "kills - kills == 0", "adjacent", "cross + cross == 2"),
]
SUMS = [
    "kills",
    "options_lost",
    "neighbors - guard",
    "numbers_fit + dupe",
    "round",
    "cross + skip + kills",
]
LINES = st.builds(
    lambda verb, text: {verb: text},
    st.sampled_from(["avoid", "prefer"]),
    st.sampled_from(CONDITIONS),
) | st.builds(
    lambda verb, text: {verb: text}, st.sampled_from(["least", "most"]), st.sampled_from(SUMS)
)


def decisions(seated, game):
    """Each as (the compiled state with its die first, its move, what the plain facts need)."""
    sheet, index, drawn = PlainSheet(seated.rules), 0, set()
    for state, move in seated.match.steps(game):
        if move == NO_MOVE:
            continue
        canonical = state.copy()
        dice = [int(canonical.position[name]) for name in ("die", "other")]
        canonical.position["die"], canonical.position["other"] = dice[
            :: -1 if move & OTHER_DIE else 1
        ]
        die, other = (divmod(int(canonical.position[name]), 8) for name in ("die", "other"))
        other = other if other[1] else None
        drawn = (drawn if index % 6 else set()) | {each[0] for each in (die, other) if each}
        yield canonical, move & ~OTHER_DIE, (sheet, index, die, other, drawn)
        sheet.play(*die, plain_move(move))
        index += 1


@settings(max_examples=25)
@given(small_rules(), st.integers(0, 1000), st.randoms(use_true_random=False))
def test_every_fact_matches_the_plain_sheet(rules, game, chance):
    for state, _, seen in decisions(Seated("heuristic", rules, mistakes=0.5), game):
        legal = state.legal_moves()
        for move in chance.sample(legal, min(len(legal), 3)):
            values = FACTS.values_in(state, move)
            values |= {name: set(members(values[name])) for name in FACTS if FACTS[name].words}
            assert values == position_facts(*seen) | move_facts(*seen, plain_move(move))


@settings(max_examples=15)
@given(small_rules(), st.integers(0, 1000))
def test_the_facts_that_are_said_to_be_zero_are(rules, game):
    said_of = kernel(zero_facts)
    for state, _, seen in decisions(Seated("heuristic", rules, mistakes=0.5), game):
        for move in state.legal_moves()[::3]:
            plain = move_facts(*seen, plain_move(move))
            family = plain["guard"] | plain["dupe"] << 1 | plain["color_change"] << 2
            said = members(said_of(state.setup, state.position, 1 << family))
            assert not any(plain[list(FACTS)[index]] for index in said)


def left_by(lines, seen):
    sheet, _, die, *_ = seen
    shared = position_facts(*seen) | {"always": True, "never": False}
    in_order = (m for m in sheet.legal_moves(*die) if list(m[1:]) == sorted(m[1:]))
    moves = {move: shared | move_facts(*seen, move) for move in in_order}
    for line in lines:
        [(verb, text)] = line.items()
        values = {move: eval(text, dict(facts)) for move, facts in moves.items()}
        if verb in ("least", "most"):
            wanted = (min if verb == "least" else max)(values.values())
            moves = {move: moves[move] for move in moves if values[move] == wanted}
        else:
            moves = {m: moves[m] for m in moves if bool(values[m]) == (verb == "prefer")} or moves
    return set(moves)


def sorted_move(code):
    kind, *places = plain_move(code)
    return kind, *sorted(places)


def precedence(sheet, color, move):
    copies = move[1:] if move[0] == "write" else [(state, False) for state in move[1:]]
    powers = sum(sheet.cost(color, copies).values()) if move[0] == "write" else 0
    return powers, [state for state, _ in copies] or [0]


@pytest.mark.parametrize("policy", ["playbook", "heuristic", "expert", "search"])
@settings(max_examples=20)
@given(rules=small_rules(), lines=st.lists(LINES, max_size=4), game=st.integers(0, 1000))
def test_each_move_is_one_that_the_lines_leave(policy, rules, lines, game):
    more = {"expert": {"allow_mismatch": True}, "search": {"budget": 100}}.get(policy, {})
    for _, move, seen in decisions(Seated(policy, rules, habits=lines, **more), game):
        sheet, _, (color, _), *_ = seen
        left = left_by(lines, deepcopy(seen))
        assert sorted_move(move) in left
        if policy == "playbook":
            first = min(precedence(sheet, color, each) for each in left)
            assert precedence(sheet, color, sorted_move(move)) == first


@settings(max_examples=40)
@given(
    lines=st.lists(LINES, min_size=1, max_size=3),
    prices=st.dictionaries(
        st.sampled_from(["guard_price", "dupe_price", "color_change_price"]), st.floats(-1, 2)
    ),
)
def test_heuristic_rules_out_no_family_that_holds_its_best_move(lines, prices):
    def scores():
        return Seated("heuristic", habits=lines, **prices).scores(20).tolist()

    with patch("rollsim.games.america.policies.heuristic.has_bounds", return_value=False):
        in_full = scores()
    assert scores() == in_full


def test_a_line_with_when_acts_only_there():
    late = [
        TWIN[0],
        {"most": "options_lost", "when": "round > 4"},
        {"prefer": "dupe", "when": "never"},
        TWIN[1],
    ]
    mixed, greedy = Seated("playbook", habits=late).log(0), Seated("greedy").log(0)
    assert mixed[:24] == greedy[:24]
    assert mixed[24:] != greedy[24:]


def test_the_twin_of_greedy_makes_its_moves():
    twin, greedy = Seated("playbook", habits=TWIN), Seated("greedy")
    assert [twin.log(game) for game in range(20)] == [greedy.log(game) for game in range(20)]
    assert twin.scores(3000).tolist() == greedy.scores(3000).tolist()


@pytest.mark.parametrize("policy", ["heuristic", "expert"])
def test_habits_that_rule_nothing_out_change_nothing(policy):
    idle = Seated(policy, habits=[{"avoid": "round > 8"}, {"least": "round"}])
    assert idle.scores(100).tolist() == Seated(policy).scores(100).tolist()


@pytest.mark.parametrize(("policy", "games"), [("heuristic", 4000), ("expert", 500)])
def test_the_best_of_what_is_left_is_about_as_good_as_its_own_search(policy, games):
    by_habit = Seated(policy, habits=[{"avoid": "dupe and round < 7"}]).scores(games)
    by_condition = Seated(policy, dupe_when="round >= 7").scores(games)
    assert by_habit.mean() < by_condition.mean() + 0.25


def test_names_of_states_and_colors_may_look_like_keywords():
    line = 'state in [OR, "Indiana", New Mexico] or state == IN and color != wild'
    seated = Seated("playbook", habits=[{"avoid": "power"}, {"prefer": f"color == wild or {line}"}])
    states = AMERICA["map"].states
    first_blue = next(
        move
        for game in range(50)
        for die, move in seated.log(game)[:1]
        if AMERICA["map"].colors[min(die >> 3, 5)] == "blue"
    )
    assert states[first_blue & 63] == "IN"


@pytest.mark.parametrize("policy", ["heuristic", "expert"])
def test_guard_when_narrows_before_habits_and_takes_new_facts(policy):
    barred = Seated(policy, guard_when="never", habits=[{"prefer": "guard"}])
    assert not barred.match.play(0, 20).details["spent"][0].any()
    choosy = Seated(policy, guard_when="color == blue and least_kills + number >= 6")
    for game in range(10):
        for index, sheet, color, number, move in choosy.steps(game):
            if move[0] == "write" and sheet.cost(color, move[1:])["guards"]:
                facts = position_facts(sheet, index, (color, number), None, set())
                assert AMERICA["map"].colors[color] == "blue"
                assert facts["least_kills"] + number >= 6


def test_mistakes_are_the_share_of_moves_that_random_makes():
    assert (
        Seated("expert", mistakes=1).scores(200).tolist() == Seated("random").scores(200).tolist()
    )
    # A first die is guarded unless it is a mistake, since `random` spends no powers.
    clumsy = Seated("playbook", habits=[{"prefer": "guard"}], mistakes=0.3)
    firsts = [next(m for _, m in clumsy.match.steps(game) if m != NO_MOVE) for game in range(2000)]
    assert sum(not plain_move(move)[1][1] for move in firsts) / 2000 == pytest.approx(
        0.3, abs=0.035
    )
