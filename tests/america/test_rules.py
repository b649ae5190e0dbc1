import json
from collections import Counter
from itertools import chain, combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

from rollsim.engine.stepping import Stepper
from rollsim.engine.table import Player, Table
from rollsim.games.america.notation import recording
from rollsim.games.america.rules import position as bits
from rollsim.games.america.rules import protocol
from rollsim.games.america.rules.mechanics import LEGAL
from rollsim.games.america.rules.options import AMERICA_OPTIONS
from rollsim.games.america.rules.stepping import (
    after_move,
    blank_sheet,
    move_fault,
    score_of,
    with_dice,
)
from rollsim.inputs.documents import from_python
from rollsim.inputs.files import Sources
from rollsim.inputs.options import resolve
from rollsim.simulation.match import matches, play
from tests.america.plain_rules import PlainSheet

GREEDY, RANDOM = Player("greedy", "greedy", {}), Player("random", "random", {})


def rules_with(regions=None, **options):
    sources = Sources(None, {"map.json": json.dumps({"regions": regions})})
    options |= {"map": "map.json"} if regions else {}
    return resolve(AMERICA_OPTIONS, from_python(options, sources=sources).fields(options))


@st.composite
def small_rules(draw):
    colors = [*range(6), *draw(st.lists(st.integers(0, 5), max_size=4))]
    borders = draw(st.sets(st.sampled_from(list(combinations(range(len(colors)), 2))), min_size=4))
    regions = {f"c{color}": {} for color in range(6)}
    for state, color in enumerate(colors):
        others = [a + b - state for a, b in sorted(borders) if state in (a, b)]
        regions[f"c{color}"][f"s{state}"] = [f"s{other}" for other in others]
    powers = {power: draw(st.integers(0, 2)) for power in ("guards", "dupes", "color_changes")}
    flags = ("guard_covers_dupe", "wild_dupe_splits", "voluntary_x")
    return rules_with(
        regions,
        rounds=2,
        unplaceable_wild=draw(st.sampled_from(["x", "skip"])),
        **powers,
        **{flag: draw(st.booleans()) for flag in flags},
    )


def coded(move):
    if move[0] != "write":
        return bits.CROSS | move[1] if move[0] == "x" else bits.SKIP
    code = bits.WRITE | move[1][0] | bits.GUARD * move[1][1]
    if len(move) == 3:
        code |= bits.DUPE | move[2][0] << 6 | bits.GUARD_SECOND * move[2][1]
    return code


def every_move(size):
    copies = list(product(range(size + 1), (False, True)))
    yield ("skip",)
    yield from (("x", state) for state in range(size + 1))
    yield from (("write", copy) for copy in copies)
    yield from (("write", *pair) for pair in product(copies, repeat=2))


def log_of(rules, player, seed, index=0):
    match = next(matches(Table("rolling-america", rules, (player,)), seed))
    return recording.log_of(match, index), match.play(index, index + 1).scores[0, 0]


@settings(max_examples=60)
@given(small_rules(), st.randoms(use_true_random=True))
def test_legal_moves_and_scores_match_the_plain_rules(rules, chance):
    setup, plain = bits.make_setup(rules), PlainSheet(rules)
    position, moves = blank_sheet(setup), list(every_move(len(plain.region)))
    for _turn in range(5):
        dice = [(color, chance.randint(1, 6)) for color in chance.sample(range(7), 2)]
        position = with_dice(position, *(color << 3 | number for color, number in dice))
        order = chance.choice([0, bits.OTHER_DIE])
        for die, flag in zip(dice[::-1] if order else dice, (order, 0), strict=True):
            legal = plain.legal_moves(*die)
            assert legal == {
                m for m in moves if move_fault(setup, position, coded(m) | flag) == LEGAL
            }
            if not flag:
                listed = Stepper(protocol, setup, position).legal_moves()
                assert sorted(listed) == sorted(
                    coded(m) for m in legal if list(m[1:]) == sorted(m[1:])
                )
            # Most legal moves are dupes, so the kind is drawn first.
            kind = chance.choice(sorted({(move[0], len(move)) for move in legal}))
            move = chance.choice(sorted(m for m in legal if (m[0], len(m)) == kind))
            plain.play(*die, move)
            position = after_move(setup, position, coded(move) | flag)
            assert list(position["left"]) == list(plain.left.values())
        assert score_of(position) == plain.score()


@settings(max_examples=40)
@given(small_rules(), st.integers(0, 1000))
def test_greedy_matches_the_plain_rules(rules, seed):
    log, score = log_of(rules, GREEDY, seed)
    plain = PlainSheet(rules)
    for die, move in log:
        expected = plain.greedy_move(*divmod(die, 8))
        assert move == coded(expected)
        plain.play(*divmod(die, 8), expected)
    assert score == plain.score()


def test_a_map_of_64_states_uses_the_last_one():
    regions = {f"c{color}": {f"s{color}": []} for color in range(6)}
    regions["c5"] |= {f"s{state}": [] for state in range(6, 64)}
    rules = rules_with(regions, rounds=100)
    for player in GREEDY, RANDOM:
        assert not play(Table("rolling-america", rules, (player,)), 1, 0, 20).scores.any()


# The figures come from an independent C program, and are good to 0.002.
@pytest.mark.parametrize(
    ("player", "mean", "sd"), [(RANDOM, 19.454, 2.236), (GREEDY, 16.272, 1.888)]
)
def test_the_baselines_score_as_known(player, mean, sd):
    scores = play(Table("rolling-america", rules_with(), (player,)), 5, 0, 200_000).scores
    assert scores.mean() == pytest.approx(mean, abs=0.02)
    assert scores.std() == pytest.approx(sd, abs=0.015)


def test_the_dice_are_fair_and_the_same_for_every_policy():
    rules = rules_with(rounds=100)
    games = [[divmod(die, 8) for die, _ in log_of(rules, GREEDY, 3, n)[0]] for n in range(100)]
    assert games[7] == [divmod(die, 8) for die, _ in log_of(rules, RANDOM, 3, 7)[0]]
    rounds = [game[start : start + 6] for game in games for start in range(0, 600, 6)]
    assert all(len({color for color, _ in dice}) == 6 for dice in rounds)
    seen = [
        (42, [dice[0] for dice in rounds]),
        (42, [dice[5] for dice in rounds]),
        (42, [(dice[2][0], dice[3][0]) for dice in rounds]),
        (216, [(dice[0][1], dice[1][1], dice[2][1]) for dice in rounds]),
        (36, [(a[1], b[1]) for a, b in zip(chain(*games[::2]), chain(*games[1::2]), strict=True)]),
    ]
    for kinds, outcomes in seen:
        counts = Counter(outcomes)
        assert len(counts) == kinds
        assert chisquare(list(counts.values())).pvalue > 0.001


def test_an_illegal_move_leads_to_no_position():
    setup = bits.make_setup(rules_with())
    position = with_dice(blank_sheet(setup), bits.make_die(bits.WILD, 3))
    with pytest.raises(ValueError, match="illegal"):
        after_move(setup, position, bits.SKIP)
